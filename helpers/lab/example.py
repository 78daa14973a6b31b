"""A lab that takes the reader's own example: typed words, files and worksheet codes."""

from base64 import b64decode
from collections.abc import Callable

from ..classroom.problems import problem
from ..draw.sheet import View
from ..draw.text import clipped
from ..files.disk import MOST_BYTES
from ..files.link import Record, recorded_scene, scene_record
from ..files.scene_file import dump_scene
from ..maths.scene import Scene
from .controls import box, button
from .loading import adopted, embeddings_for, saved_scene, to_save, with_matrix, with_words
from .model import Baseline, Download, Model
from .quiz import State


class ExampleModel(Model[State]):
    """A subclass says how its state holds a scene. `view.tab` is the matrix that a file replaces."""

    def _scene_of(self, state: State) -> Scene:
        raise NotImplementedError

    def _holding(self, scene: Scene) -> State:
        raise NotImplementedError

    @property
    def scene(self) -> Scene:
        return self._scene_of(self.state)

    def show(self, scene: Scene, message: str) -> None:
        """Open on another scene than the start, which 戻す still returns to."""
        self._take(self._holding(scene), "開いたときの値")
        self._look(message=message, pick=self._aim(self.state))
        self.handle({"type": "hello"})

    def _record(self) -> Record:
        return scene_record(self.scene)

    def _recorded(self, record: Record) -> State:
        return self._holding(recorded_scene(record, self.scene))

    def _restore(self, state: State) -> None:
        self._take(state, "リンクの値")

    def saved(self) -> bytes:
        return dump_scene(to_save(self.scene, self._controls))

    def on_save(self, value: str = "") -> Download:
        return self._offer("attention_scene.json", self.saved())

    def on_type(self, control: str, value: str) -> None:
        if control in ("X", "Y"):
            self._take(self._holding(with_words(self.scene, control, value)), "入力した文の値")
        elif control != "code":
            super().on_type(control, value)
        elif value.strip():
            self._bring("プリント", lambda: self._adopted(problem(value)), new=True)

    def on_file(self, value: str, name: str, content: str) -> None:
        """A file, in base64, that holds a "scene" or a "matrix"."""
        data = b64decode(content)
        if value == "scene":
            self._bring(f"「{name}」", lambda: self._adopted(saved_scene(data)))
        else:
            self._bring(f"「{name}」", lambda: with_matrix(self.scene, self.view.tab, data))

    def on_paste(self, value: str) -> None:
        self._bring("貼り付けた内容", lambda: with_matrix(self.scene, self.view.tab, value))

    def _adopted(self, file: Scene) -> tuple[Scene, str]:
        return adopted(file, self._scene_of(self._book.state), self.scene, self._controls)

    def _bring(
        self, name: str, read: Callable[[], tuple[Scene, str]], *, new: bool = False
    ) -> None:
        try:
            scene, remark = read()
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        self._take(self._holding(scene), "読み込んだ値", new=new)
        self._look(message=f"{name}を読み込みました。{remark}", drawer="")

    def _take(self, state: State, name: str, *, new: bool = False) -> None:
        """A `new` problem, or one with other tokens or shapes, is marked against itself."""
        new = new or self._scene_of(state).outline != self.scene.outline
        self.state = state
        if self.state == self._book.state:
            self._baseline = self._book
        elif new:
            sheet = self._book.sheet and self._draw(self.state, View(self._aim(self.state)))
            self._baseline = Baseline(name, self.state, sheet)

    def remark(self) -> str:
        scene = self.scene
        words = dict.fromkeys(
            f"「{clipped(word, 80)}」"
            for word in (*scene.tokens, *scene.query_tokens)
            if word in scene.invented
        )
        text = f"{''.join(words)}の埋め込みは、意味とは関係のない仮の値から始めています。"
        return text if words else ""

    def _knobs(self) -> str:
        name, scene = embeddings_for(self.view.tab), self.scene
        label = f"{name} の文" if scene.query_tokens else "文"
        text = " ".join(scene.queries if name == "Y" else scene.tokens)
        words = box(name, label, text, self.view, "空白で区切って Enter")
        return f'<label class="ac-wide">{label}{words}</label>{super()._knobs()}'

    def _drawer(self) -> str:
        most = f'data-most="{MOST_BYTES + 1}"'  # enough of a large file to refuse it
        tab = self.view.tab
        into = f"{tab} へ" if tab == embeddings_for(tab) else f"{tab} へ。語が付いていれば X へ"
        code = box("code", "問題コード", "", self.view, "プリントのコードを入力して Enter")
        return (
            f"{super()._drawer()}<p>ラボの状態（.json）</p>{button('save', '保存')}"
            + button("file", "開く", "scene", f'{most} data-accept=".json"')
            + "<p>自分の行列（CSV など）</p>"
            + button("file", f"行列を読み込む（{into}）", "matrix", most)
            + '<textarea class="ac-paste" rows="2" aria-label="行列を貼り付ける" placeholder="Excel や Web の表は、ここに貼り付けます"></textarea>'
            + button("paste", f"貼り付けを読み込む（{into}）", "", most)
            + f'<label class="ac-wide">問題コード{code}</label>'
        )

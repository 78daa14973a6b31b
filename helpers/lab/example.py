"""A lab that takes the reader's own example: typed words, files and worksheet codes."""

from base64 import b64decode
from collections.abc import Callable

from ..classroom.problems import problem
from ..draw.sheet import View
from ..draw.text import clipped
from ..files.disk import MOST_BYTES
from ..files.link import Record, recorded_scene, scene_record
from ..files.scene_file import dump_scene
from ..language import prose, tr
from ..scene import Scene
from .controls import box, button
from .loading import (
    adopted,
    carried_scene,
    embeddings_for,
    saved_scene,
    to_save,
    with_matrix,
    with_words,
)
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
        self._take(self._holding(scene), tr("開いたときの値"))
        self._look(message=message, pick=self._aim(self.state))
        self.handle({"type": "hello"})

    def _record(self) -> Record:
        return scene_record(self.scene)

    def _recorded(self, record: Record) -> State:
        return self._holding(recorded_scene(record, self.scene))

    def _carried(self, state: State, source: str) -> State:
        return self._holding(carried_scene(self._scene_of(state), source))

    def _restore(self, state: State) -> None:
        self._take(state, tr("リンクの値"))

    def saved(self) -> bytes:
        return dump_scene(to_save(self.scene, self._controls))

    def on_save(self, value: str = "") -> Download:
        return self._offer("attention_scene.json", self.saved())

    def on_type(self, control: str, value: str) -> None:
        if control in ("X", "Y"):
            self._take(self._holding(with_words(self.scene, control, value)), tr("入力した文の値"))
        elif control != "code":
            super().on_type(control, value)
        elif value.strip():
            self._bring(tr("プリント"), lambda: self._adopted(problem(value)), new=True)

    def on_file(self, value: str, name: str, content: str) -> None:
        """A file, in base64, that holds a "scene" or a "matrix"."""
        data = b64decode(content)
        if value == "scene":
            self._bring(tr("「{name}」", name=name), lambda: self._adopted(saved_scene(data)))
        else:
            self._bring(
                tr("「{name}」", name=name), lambda: with_matrix(self.scene, self.view.tab, data)
            )

    def on_paste(self, value: str) -> None:
        self._bring(tr("貼り付けた内容"), lambda: with_matrix(self.scene, self.view.tab, value))

    def _adopted(self, file: Scene) -> tuple[Scene, str]:
        return adopted(file, self._scene_of(self._book.state), self.scene, self._controls)

    def _bring(
        self, name: str, read: Callable[[], tuple[Scene, str]], *, new: bool = False
    ) -> None:
        try:
            scene, remark = read()
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        self._take(self._holding(scene), tr("読み込んだ値"), new=new)
        self._look(message=prose(tr("{name}を読み込みました。", name=name), remark), drawer="")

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
            clipped(word, 80)
            for word in (*scene.tokens, *scene.query_tokens)
            if word in scene.invented
        )
        text = tr(
            "「{words}」の埋め込みは、意味とは関係のない仮の値から始めています。",
            words=tr("」「").join(words),
        )
        return text if words else ""

    def _knobs(self) -> str:
        name, scene = embeddings_for(self.view.tab), self.scene
        label = tr("{name} の文", name=name) if scene.query_tokens else tr("文")
        text = " ".join(scene.queries if name == "Y" else scene.tokens)
        words = box(name, label, text, self.view, tr("空白で区切って Enter"))
        return f'<label class="ac-wide">{label}{words}</label>{super()._knobs()}'

    def _drawer(self) -> str:
        most = f'data-most="{MOST_BYTES + 1}"'  # enough of a large file to refuse it
        tab = self.view.tab
        if tab == embeddings_for(tab):
            upload, paste = (
                tr("行列を読み込む（{tab} へ）", tab=tab),
                tr("貼り付けを読み込む（{tab} へ）", tab=tab),
            )
        else:
            upload = tr("行列を読み込む（{tab} へ。語が付いていれば X へ）", tab=tab)
            paste = tr("貼り付けを読み込む（{tab} へ。語が付いていれば X へ）", tab=tab)
        state, own, code = tr("ラボの状態（.json）"), tr("自分の行列（CSV など）"), tr("問題コード")
        label, hint = tr("行列を貼り付ける"), tr("Excel や Web の表は、ここに貼り付けます")
        typed = box("code", code, "", self.view, tr("プリントのコードを入力して Enter"))
        return (
            f"{super()._drawer()}<p>{state}</p>"
            + button("save", tr("保存"))
            + button("file", tr("開く"), "scene", f'{most} data-accept=".json"')
            + f"<p>{own}</p>{button('file', upload, 'matrix', most)}"
            + f'<textarea class="ac-paste" rows="2" aria-label="{label}" placeholder="{hint}"></textarea>'
            + button("paste", paste, "", most)
            + f'<label class="ac-wide">{code}{typed}</label>'
        )

"""In the file drawer: saving and opening a scene, a matrix of one's own, and a worksheet's code."""

from base64 import b64decode
from collections.abc import Callable
from typing import Any

from ...classroom.problems import problem
from ...files.disk import MOST_BYTES
from ...files.scene_file import dump_scene
from ...language import prose, tr
from ...maths.scene import Scene
from ..elements import box, button
from ..loading import adopted, embeddings_for, saved_scene, to_save, with_matrix
from ..spec import Baseline, Event, Part, Slots, Snapshot
from .exports import offering


def scene_file(lab: Snapshot[Any]) -> bytes:
    return dump_scene(to_save(lab.renamed_scene, lab.scene_access.switches))


def _adopted(lab: Snapshot[Any], file: Scene) -> tuple[Scene, str]:
    return adopted(file, lab.scene_access.book, lab.scene, lab.scene_access.switches)


def _with_loaded(
    lab: Snapshot[Any], name: str, read: Callable[[], tuple[Scene, str]]
) -> Snapshot[Any]:
    try:
        scene, remark = read()
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    lab = lab.with_example(lab.with_scene(scene).state, "loaded")
    return lab.with_view(
        message=prose(tr("{name}を読み込みました。", name=name), remark), drawer=""
    )


class Uploads(Part):
    """A file comes in base64. `view.tab` is the matrix that it replaces."""

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "save"}:
                return offering(lab, "attention_scene.json", scene_file(lab))
            case {"type": "file", "value": kind, "name": name, "content": content}:
                data = b64decode(content)
                name = tr("「{name}」", name=name)
                if kind == "scene":
                    return _with_loaded(lab, name, lambda: _adopted(lab, saved_scene(data)))
                return _with_loaded(lab, name, lambda: with_matrix(lab.scene, lab.view.tab, data))
            case {"type": "paste", "value": text}:
                name = tr("貼り付けた内容")
                return _with_loaded(lab, name, lambda: with_matrix(lab.scene, lab.view.tab, text))
            case {"type": "type", "control": "code", "value": code} if code.strip():
                new = _with_loaded(lab, tr("プリント"), lambda: _adopted(lab, problem(code)))
                # ◤ compares with the worksheet, even if it has the words that were on show.
                return new.reset_to(Baseline(new.spec, "loaded", new.state))
        return lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        if lab.view.drawer != "files":
            return {}
        most = f'data-most="{MOST_BYTES + 1}"'  # the page reads no more than it takes to refuse
        tab = lab.view.tab
        if tab == embeddings_for(tab):
            upload = tr("行列を読み込む（{tab} へ）", tab=tab)
            paste = tr("貼り付けを読み込む（{tab} へ）", tab=tab)
        else:
            upload = tr("行列を読み込む（{tab} へ。語が付いていれば X へ）", tab=tab)
            paste = tr("貼り付けを読み込む（{tab} へ。語が付いていれば X へ）", tab=tab)
        state, own, code = tr("ラボの状態（.json）"), tr("自分の行列（CSV など）"), tr("問題コード")
        label, hint = tr("行列を貼り付ける"), tr("Excel や Web の表は、ここに貼り付けます")
        typed = box("code", code, "", lab.view, tr("プリントのコードを入力して Enter"))
        return {
            "files": (
                f"<p>{state}</p>"
                + button("save", tr("保存"))
                + button("file", tr("開く"), "scene", f'{most} data-accept=".json"')
                + f"<p>{own}</p>{button('file', upload, 'matrix', most)}"
                + f'<textarea class="ac-paste" rows="2" aria-label="{label}" placeholder="{hint}"></textarea>'
                + button("paste", paste, "", most)
                + f'<label class="ac-wide">{code}{typed}</label>'
            )
        }

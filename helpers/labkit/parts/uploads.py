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
from ..plan import Baseline, Event, Now, Part, Slots
from .exports import offering


def saved(now: Now[Any]) -> bytes:
    return dump_scene(to_save(now.named, now.holder.switches))


def _adopted(now: Now[Any], file: Scene) -> tuple[Scene, str]:
    return adopted(file, now.holder.book, now.scene, now.holder.switches)


def _brought(now: Now[Any], name: str, read: Callable[[], tuple[Scene, str]]) -> Now[Any]:
    try:
        scene, remark = read()
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    now = now.taking(now.holding(scene).state, "loaded")
    return now.look(message=prose(tr("{name}を読み込みました。", name=name), remark), drawer="")


class Uploads(Part):
    """A file comes in base64. `view.tab` is the matrix that it replaces."""

    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        match event:
            case {"type": "save"}:
                return offering(now, "attention_scene.json", saved(now))
            case {"type": "file", "value": kind, "name": name, "content": content}:
                data, name = b64decode(content), tr("「{name}」", name=name)
                if kind == "scene":
                    return _brought(now, name, lambda: _adopted(now, saved_scene(data)))
                return _brought(now, name, lambda: with_matrix(now.scene, now.view.tab, data))
            case {"type": "paste", "value": text}:
                name = tr("貼り付けた内容")
                return _brought(now, name, lambda: with_matrix(now.scene, now.view.tab, text))
            case {"type": "type", "control": "code", "value": code} if code.strip():
                new = _brought(now, tr("プリント"), lambda: _adopted(now, problem(code)))
                return new.at(Baseline(new.plan, "loaded", new.state))  # even with the same words
        return now

    def show(self, now: Now[Any]) -> Slots:
        if now.view.drawer != "files":
            return {}
        most = f'data-most="{MOST_BYTES + 1}"'  # enough of a large file to refuse it
        tab = now.view.tab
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
        typed = box("code", code, "", now.view, tr("プリントのコードを入力して Enter"))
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

"""Put a built site in a folder, in place of an earlier one and of nothing else."""

import shutil
from contextlib import suppress
from pathlib import Path

from ..language import tr
from .packages import Files

_LIST = "site-files.txt"
_DRAFT = ".draft"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # left by file managers


def earlier_site(folder: Path) -> set[str]:
    """The files that a build may replace. Refuses a folder that holds any others."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(
            tr("{folder} はファイルです。--out にはフォルダを指定してください。", folder=folder)
        )
    found = {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if not path.is_dir() and path.name not in _LITTER
    }
    found = {name for name in found if not name.startswith(f"{_DRAFT}/")}
    listed = (folder / _LIST).read_text("utf-8", "replace").splitlines() if _LIST in found else []
    if others := found - set(listed):
        raise ValueError(
            tr(
                "{folder} には、Web 版のものではないファイル（{name}）があります。空のフォルダか、新しい名前を指定してください。",
                folder=folder,
                name=min(others),
            )
        )
    return found


def write_site(folder: Path, files: Files) -> None:
    """All is written aside first. Pages and their worker move in last, and so find what they name."""
    earlier, draft = earlier_site(folder), folder / _DRAFT
    names = sorted(files, key=lambda name: (name == "offline.js", name.endswith(".html")))
    moves = [
        (
            _LIST,
            "\n".join(sorted({_LIST, *earlier, *names})).encode(),
        ),  # should the moves be cut short
        *((name, files[name]) for name in names),
        (_LIST, "\n".join([_LIST, *names]).encode()),
    ]
    draft.mkdir(parents=True, exist_ok=True)
    try:
        for at, (_, content) in enumerate(moves):
            (draft / str(at)).write_bytes(content)
        for at, (name, _) in enumerate(moves[:-1]):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / str(at)).replace(folder / name)
        for name in earlier - {_LIST, *names}:
            (folder / name).unlink()
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):  # not empty
                    (folder / parent).rmdir()
        (draft / str(len(moves) - 1)).replace(folder / _LIST)
    finally:
        shutil.rmtree(draft)

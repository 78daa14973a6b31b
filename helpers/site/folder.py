"""Put a built site in a folder, in place of an earlier one and of nothing else."""

import shutil
from contextlib import suppress
from pathlib import Path

from ..language import user_error
from .packages import Files

_LIST = "site-files.txt"
_DRAFT = ".draft"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # left by file managers


def earlier_site(folder: Path) -> set[str]:
    """The files that a build may replace. Refuses a folder that holds any others."""
    if folder.exists() and not folder.is_dir():
        raise user_error("{folder} is a file. Give --out a folder.", folder=folder)
    found = {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if not path.is_dir() and path.name not in _LITTER
    }
    found = {name for name in found if not name.startswith(f"{_DRAFT}/")}
    listed = (folder / _LIST).read_text("utf-8", "replace").splitlines() if _LIST in found else []
    if others := found - set(listed):
        raise user_error(
            "{folder} has a file that is not part of the web edition ({name}). Give an empty folder, or a new name.",
            folder=folder,
            name=min(others),
        )
    return found


def write_site(folder: Path, files: Files) -> None:
    """Write everything to a draft folder first, so that a full disk leaves the old site whole.

    The pages and the service worker move in last, so that the files they name are already there.
    """
    earlier = earlier_site(folder)
    draft = folder / _DRAFT
    names = sorted(files, key=lambda name: (name == "offline.js", name.endswith(".html")))
    # Until the end the list names both sites' files, so that the next build accepts a half-moved one.
    both_lists = "\n".join(sorted({_LIST, *earlier, *names})).encode()
    moves = [(_LIST, both_lists), *((name, files[name]) for name in names)]
    draft.mkdir(parents=True, exist_ok=True)
    try:
        for number, (_, content) in enumerate(moves):
            (draft / str(number)).write_bytes(content)
        (draft / _LIST).write_bytes("\n".join([_LIST, *names]).encode())
        for number, (name, _) in enumerate(moves):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / str(number)).replace(folder / name)
        for name in earlier - {_LIST, *names}:
            (folder / name).unlink()
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):  # not empty
                    (folder / parent).rmdir()
        (draft / _LIST).replace(folder / _LIST)
    finally:
        shutil.rmtree(draft)

"""Read a small file; write one whole or not at all, and never over another by accident."""

import errno
import os
import re
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from ..language import user_error

MOST_BYTES = 1_000_000


def as_path(path: object, name: str) -> Path:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text.strip() or re.search("[\0\ud800-\udc7f]", text):
        raise user_error(
            "{name} is {path!r:.40}, but must be the name of a file or folder.",
            name=name,
            path=path,
        )
    return Path(os.path.expanduser(text))  # noqa: PTH111  (Path's own raises on ~nobody)


def read_small(path: str | os.PathLike[str]) -> bytes:
    """At most one byte more than the limit: enough to refuse a large file at once."""
    try:
        with as_path(path, "path").open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise user_error(
            "{path} was not found. The current folder is {folder}.",
            path=path,
            folder=Path.cwd(),
        ) from None
    except OSError as error:
        raise user_error(
            "{path!s:.200} cannot be opened as a file ({cause}).", path=path, cause=error.strerror
        ) from None


def _place(draft: Path, path: Path, *, overwrite: bool) -> None:
    if overwrite:
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
    else:
        try:
            return os.link(draft, path)  # fails if the name is taken, in one step
        except OSError:  # taken, or a disk without links, such as a FAT memory stick
            if os.path.lexists(path):
                raise OSError(errno.EEXIST, os.strerror(errno.EEXIST)) from None
    draft.replace(path)


def write_whole(path: Path, content: bytes, *, overwrite: bool = False) -> None:
    """Raises FileExistsError if `path` is taken and `overwrite` is not set. A symlink is kept."""
    target = Path(os.path.realpath(path)) if overwrite else path
    draft = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _place(draft, target, overwrite=overwrite)
    except OSError as error:  # the message should name `path`, not the draft
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def discard_drafts(folder: Path) -> None:
    """Delete the drafts that `write_whole` left behind when it was killed."""
    for draft in folder.glob(f".{'[0-9a-f]' * 12}.part"):
        draft.unlink(missing_ok=True)

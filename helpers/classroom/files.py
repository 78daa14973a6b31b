"""Write a file whole or not at all, and never over another by accident."""

import os
import secrets
from pathlib import Path


def write_whole(path: Path, content: bytes, *, overwrite: bool = False) -> None:
    """Raises FileExistsError if `path` is taken and `overwrite` is not set."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            try:
                os.link(draft, path)  # fails if the name is taken, in one step
                return
            except OSError:  # taken, or a disk without links, such as a FAT memory stick
                if os.path.lexists(path):
                    raise FileExistsError(path) from None
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

"""Read a small file; write one whole or not at all, and never over another by accident."""

import os
import secrets
from pathlib import Path

MOST_BYTES = 1_000_000


def read_small(path: str | os.PathLike[str]) -> bytes:
    """At most one byte more than the limit: enough to refuse a large file at once."""
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise ValueError(f"{path} が見つかりません。いまのフォルダは {Path.cwd()} です。") from None
    except (OSError, TypeError) as error:
        raise ValueError(f"{path!s:.200} をファイルとして開けません（{error}）。") from None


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

"""Find the nine notebooks, copy them out, and open them in JupyterLab or Voilà."""

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ..files.disk import write_whole

_PACKAGE = Path(__file__).resolve().parent.parent


def notebooks() -> list[Path]:
    """Inside the package when it is installed, and beside it in a clone."""
    inside = _PACKAGE / "notebooks"
    return sorted((inside if inside.is_dir() else _PACKAGE.parent / "notebooks").glob("8_*.ipynb"))


def copy_notebooks(folder: Path) -> list[str]:
    """Copy those that `folder` lacks, and return their names. The others are left alone."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [source for source in notebooks() if not os.path.lexists(folder / source.name)]
    for source in missing:
        write_whole(folder / source.name, source.read_bytes())
    return [source.name for source in missing]


def open_jupyterlab(folder: Path, options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            # /doc starts with the file browser closed, in a workspace that no other use has opened.
            f"--LabApp.default_url=/doc/workspaces/attention/tree/{notebooks()[0].name}",
            "--ip=127.0.0.1",
            "--LabApp.news_url=None",  # a classroom may have no network
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            *as_root,
            *options,
        ]
    )


def present(section: str, folder: Path | None, options: Sequence[str]) -> None:
    by_section = {f"8.{int(path.name[2:4])}": path for path in notebooks()}
    if section not in by_section:
        raise ValueError(
            f"節 {section} のノートブックはありません。あるのは {', '.join(by_section)} です。"
        )
    path = by_section[section] if folder is None else folder / by_section[section].name
    if not path.is_file():
        raise ValueError(f"{path} がありません。init でコピーしたフォルダを指定してください。")
    if find_spec("voila") is None:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise ValueError(
            f"present には Voilà が必要です。次のコマンドで追加できます。\n  {python} -m pip install voila"
        )
    templates = [str(Path(__file__).with_name("jupyter_data")), os.environ.get("JUPYTER_PATH", "")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, templates))
    from voila.app import Voila

    Voila.launch_instance(
        [str(path.resolve()), "--Voila.ip=127.0.0.1", "--token", "--template=offline", *options]
    )

"""Copy the notebooks out, and start a server on them."""

import os
import platform
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_core import paths

from ..files.disk import write_whole
from ..files.shipped import HOME, PACKAGE, notebooks
from ..language import spoken, user_error

# Jupyter looks in the system's folders last, so the reader's own settings win over those in here.
_OURS = PACKAGE / "jupyter"
_WORKSPACE = "attention"


def require_edition(folder: Path) -> None:
    """Refuse a folder of Japanese notebooks when English was asked for: the file names are the same."""
    copies = (folder / source.name for source in notebooks())
    call = rf"set_language(\"{spoken()}\")".encode()
    if spoken() != "ja" and any(
        path.is_file() and call not in path.read_bytes() for path in copies
    ):
        raise user_error(
            "{folder} holds the Japanese notebooks, which have the same file names. Choose another folder.",
            folder=folder,
        )


def copy_notebooks(folder: Path) -> list[str]:
    """Copy those that `folder` lacks, and return their names. The others are left alone.

    A folder outside the clone also gets the settings that nbval needs.
    """
    require_edition(folder)
    folder.mkdir(parents=True, exist_ok=True)
    sources = filter(Path.is_file, notebooks())
    missing = [source for source in sources if not os.path.lexists(folder / source.name)]
    for source in missing:
        write_whole(folder / source.name, source.read_bytes())
    if not os.path.lexists(folder / "conftest.py") and not folder.resolve().is_relative_to(HOME):
        write_whole(
            folder / "conftest.py", (PACKAGE / "lesson" / "folder_conftest.py").read_bytes()
        )
    return [source.name for source in missing]


def _setting_name(option: str) -> str:
    return option.partition("=")[0].rpartition(".")[2].lstrip("-")


def run(server: Any, defaults: Sequence[str], options: Sequence[str]) -> None:
    """Run a Jupyter application until it is stopped."""
    given = {_setting_name(option) for option in options if option.startswith("-")}
    # Jupyter refuses a setting that is given twice.
    kept = [option for option in defaults if _setting_name(option) not in given]
    server.launch_instance([*kept, *options])
    # Stopped in mid-request, Jupyter Server can wait for ever on one of its worker threads.
    last_resort = threading.Timer(2, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


def _last_lesson(folder: Path) -> str:
    """The one that JupyterLab's own record of our workspace has in front, or else the tour."""
    from jupyterlab.commands import get_workspaces_dir
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    names = [path.name for path in notebooks() if (folder / path.name).is_file()]
    with suppress(Exception):  # the record is JupyterLab's, and may be missing or hold no notebook
        layout = WorkspacesManager(get_workspaces_dir()).load(_WORKSPACE)["data"]
        current = layout["layout-restorer:data"]["main"]["current"].removeprefix("notebook:")
        return names[names.index(current)]
    return names[0] if names else ""


def open_jupyterlab(folder: Path, options: Sequence[str]) -> None:
    # jsonschema imports this if it can, which takes longer than all of JupyterLab's other imports.
    # It checks the format "iri", which none of Jupyter's schemas has.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    from jupyterlab.labapp import LabApp

    paths.SYSTEM_JUPYTER_PATH.append(str(_OURS))
    paths.SYSTEM_CONFIG_PATH.extend([str(_OURS), str(_OURS / spoken())])
    defaults = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--ServerApp.preferred_dir={folder.resolve()}",
        # /doc starts with the file browser closed, in a workspace that no other use has opened.
        f"--LabApp.default_url=/doc/workspaces/{_WORKSPACE}/tree/{_last_lesson(folder)}",
        "--ip=127.0.0.1",
        "-y",  # Ctrl+C needs no confirming
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append("--allow-root")
    # The Microsoft Store's Python and WSL keep the redirect file where the browser cannot see it.
    if "WindowsApps" in sys.base_prefix or "microsoft" in platform.release().lower():
        defaults.append("--ServerApp.use_redirect_file=False")
    run(LabApp, defaults, options)

"""A lab's download of a model, which goes on in the background and can be cancelled.

It has a process of its own, since the hub's client has no call that stops a transfer.
"""

import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from .source import TOKENIZER, WEIGHTS, Folder, Model

_PROGRAM = Path(__file__).with_name("downloader.py")


class Download(threading.Thread):
    """Fetches both files, from the moment that it is made. The thread follows the process."""

    done = 0.0  # the share that has arrived

    def __init__(self, model: Model) -> None:
        import subprocess  # late, so that a browser's Python does not load it

        super().__init__(daemon=True)
        self._model = model
        self._cause = ""
        self._cancelled = False
        arguments = [model.prepare_download(), model.repository, model.revision, TOKENIZER, WEIGHTS]
        python = [sys.executable, "-P", "-Xutf8"]  # -P keeps this folder off its path
        self._process = subprocess.Popen(
            [*python, _PROGRAM, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
        )
        self.start()

    def run(self) -> None:
        with self._process as process:
            for line in map(str.strip, process.stdout or ()):
                if line.isdecimal():
                    share = round(int(line) / (self._model.megabytes * 1e6), 2)
                    self.done = max(self.done, share)  # the hub may run two bars
                else:
                    self._cause = line
        self._model.sweep()

    def cancel(self) -> None:
        self._cancelled = True
        self._process.kill()
        self.join(timeout=5)  # while Python is exiting, the thread never ends

    @property
    def failure(self) -> ValueError | None:
        if self._cancelled or not self._process.returncode:
            return None
        return self._model.download_failed(self._cause or f"exit {self._process.returncode}")


# Labs share a model's download, so one whose cell was run again can still be cancelled.
_downloads: dict[Model, Download] = {}


@dataclass(frozen=True)
class OnDisk:
    """How a lab in Jupyter gets a model's files."""

    model: Model
    folder: Folder
    is_kept = False  # only a browser can have a model that is stored but has to be opened

    @property
    def megabytes(self) -> int:
        return self.model.megabytes

    def is_here(self) -> bool:
        return all(self.model.local(name, self.folder) for name in (TOKENIZER, WEIGHTS))

    def download(self) -> Download:
        if self.model not in _downloads or not _downloads[self.model].is_alive():
            _downloads[self.model] = Download(self.model)
        return _downloads[self.model]

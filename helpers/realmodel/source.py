"""Where the model's two files are: a folder of the reader's, the cache, or a download."""

import io
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..language import speaking, spoken, tr
from .libraries import importing

REPOSITORY = "google-bert/bert-base-multilingual-cased"
REVISION = "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"
TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"
MEGABYTES = 714
SETTING = "ATTENTION_MODEL_DIR"

Folder = str | os.PathLike[str] | None
Progress = Callable[[float], None]  # told the share of the whole model that has arrived


def local(name: str, folder: Folder = None) -> Path | None:
    """The file, if it is on this machine. Never touches the network."""
    if folder := folder or os.environ.get(SETTING):
        path = Path(folder).expanduser() / name
        if not os.path.isfile(path):  # noqa: PTH113  (Path's own raises on a name too long)
            raise ValueError(
                tr(
                    "{path} がありません。モデルのフォルダには {tokenizer} と {weights} が必要です。",
                    path=path,
                    tokenizer=TOKENIZER,
                    weights=WEIGHTS,
                )
            )
        return path
    with importing():
        from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
    return Path(cached) if isinstance(cached, str) else None


def _bar(progress: Progress) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})

        def display(self, *args: Any, **options: Any) -> None:
            progress(self.n / (MEGABYTES * 1e6))

    return Bar


def _sweep() -> None:
    """The hub cannot resume what a killed process left. A running download holds its lock."""
    from filelock import FileLock
    from huggingface_hub import constants

    cache, name = Path(constants.HF_HUB_CACHE), f"models--{REPOSITORY.replace('/', '--')}"
    for part in (cache / name / "blobs").glob("*.*.incomplete"):
        lock = cache / ".locks" / name / f"{part.name.partition('.')[0]}.lock"
        with suppress(OSError), FileLock(lock, timeout=0):
            part.unlink()


def fetch(name: str, folder: Folder = None, progress: Progress | None = None) -> Path:
    """The file, downloaded if need be. Without `progress`, the hub shows its own bar."""
    if path := local(name, folder):
        return path
    from huggingface_hub import hf_hub_download

    _sweep()
    bar = _bar(progress) if progress else None
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION, tqdm_class=bar))
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise ValueError(
            tr(
                "モデルをダウンロードできませんでした（{kind}）。ネットワークとディスクの空きを確かめて、もう一度試してください。同梱の文は、そのまま使えます。",
                kind=type(error).__name__,
            )
        ) from error


class Download(threading.Thread):
    """Fetches both files in the background, from the moment that it is made."""

    done = 0.0  # the share that has arrived
    failure: ValueError | None = None

    def __init__(self, folder: Folder) -> None:
        super().__init__(daemon=True)
        self._folder, self._language = folder, spoken()
        self.start()

    def _progress(self, done: float) -> None:
        self.done = max(self.done, round(done, 2))  # the hub may run two bars

    def run(self) -> None:
        try:
            with speaking(self._language):
                for name in (TOKENIZER, WEIGHTS):
                    fetch(name, self._folder, self._progress)
        except ValueError as error:
            self.failure = error

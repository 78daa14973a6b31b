"""Where a model's two files are: a folder of the reader's, the cache, or a download."""

import io
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..formula import Array
from ..language import speaking, spoken, user_error
from .libraries import importing

TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"

Folder = str | os.PathLike[str] | None
Progress = Callable[[float], None]  # told the share of the whole model that has arrived


def _bar(progress: Progress, megabytes: int) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})

        def display(self, *args: Any, **options: Any) -> None:
            progress(self.n / (megabytes * 1e6))

    return Bar


def unreadable(path: Path, error: Exception) -> ValueError:
    return user_error(
        "{path} を読めません（{error}）。このファイルを消して、入手し直してください。",
        path=path,
        error=error,
    )


@dataclass(frozen=True)
class Model:
    repository: str
    revision: str
    megabytes: int
    setting: str  # the environment variable that may name its folder

    def local(self, name: str, folder: Folder = None) -> Path | None:
        """The file, if it is on this machine. Never touches the network."""
        if folder := folder or os.environ.get(self.setting):
            path = Path(folder).expanduser() / name
            if not os.path.isfile(path):  # noqa: PTH113  (Path's own raises on a name too long)
                raise user_error(
                    "{path} がありません。モデルのフォルダには {tokenizer} と {weights} が必要です。",
                    path=path,
                    tokenizer=TOKENIZER,
                    weights=WEIGHTS,
                )
            return path
        with importing():
            from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.repository, name, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else None

    def _sweep(self) -> None:
        """The hub cannot resume what a killed process left. A running download holds its lock."""
        from filelock import FileLock
        from huggingface_hub import constants

        cache, name = Path(constants.HF_HUB_CACHE), f"models--{self.repository.replace('/', '--')}"
        for part in (cache / name / "blobs").glob("*.*.incomplete"):
            lock = cache / ".locks" / name / f"{part.name.partition('.')[0]}.lock"
            with suppress(OSError), FileLock(lock, timeout=0):
                part.unlink()

    def fetch(self, name: str, folder: Folder = None, progress: Progress | None = None) -> Path:
        """The file, downloaded if need be. Without `progress`, the hub shows its own bar."""
        if path := self.local(name, folder):
            return path
        from huggingface_hub import hf_hub_download

        self._sweep()
        bar = _bar(progress, self.megabytes) if progress else None
        try:
            return Path(
                hf_hub_download(self.repository, name, revision=self.revision, tqdm_class=bar)
            )
        except Exception as error:  # the hub passes on whatever its HTTP client raises
            raise user_error(
                "モデルをダウンロードできませんでした（{kind}）。ネットワークとディスクの空きを確かめて、もう一度試してください。同梱の文は、そのまま使えます。",
                kind=type(error).__name__,
            ) from error

    @contextmanager
    def opened(self, path: Path) -> Iterator[Any]:
        with importing():
            from safetensors import SafetensorError, safe_open

        try:
            with safe_open(path, "np") as file:
                yield file
        except (SafetensorError, KeyError) as error:
            raise user_error(
                "{path} を {repository} の重みとして読めません（{error}）。このファイルを消して、入手し直してください。",
                path=path,
                repository=self.repository,
                error=error,
            ) from error

    def tensors(self, path: Path, prefix: str, *, but: str) -> dict[str, Array]:
        """Copies, since the file's tensors are unaligned and slow to multiply. Closing the file
        after each group keeps its mapped pages from counting as memory a second time."""
        with self.opened(path) as file:
            names = [name for name in file.keys() if name.startswith(prefix) and name != but]  # noqa: SIM118
            if not names:
                raise KeyError(prefix)
            return {name.removeprefix(prefix): file.get_tensor(name) for name in names}


BERT = Model(
    "google-bert/bert-base-multilingual-cased",
    "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    714,
    "ATTENTION_MODEL_DIR",
)
GPT = Model(
    "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", 548, "ATTENTION_GPT_DIR"
)


class Download(threading.Thread):
    """Fetches both files in the background, from the moment that it is made."""

    done = 0.0  # the share that has arrived
    failure: ValueError | None = None

    def __init__(self, model: Model, folder: Folder) -> None:
        super().__init__(daemon=True)
        self._model, self._folder, self._language = model, folder, spoken()
        self.start()

    def _progress(self, done: float) -> None:
        self.done = max(self.done, round(done, 2))  # the hub may run two bars

    def run(self) -> None:
        try:
            with speaking(self._language):
                for name in (TOKENIZER, WEIGHTS):
                    self._model.fetch(name, self._folder, self._progress)
        except ValueError as error:
            self.failure = error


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
        return Download(self.model, self.folder)

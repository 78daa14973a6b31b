"""Where a model's two files are: a folder of the reader's, the cache, or a download."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..formula import Array
from ..language import user_error
from .libraries import importing

TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"

Folder = str | os.PathLike[str] | None


def download_failed(kind: str) -> ValueError:
    return user_error(
        "モデルをダウンロードできませんでした（{kind}）。ネットワークとディスクの空きを確かめて、もう一度試してください。同梱の文は、そのまま使えます。",
        kind=kind,
    )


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

    def sweep(self) -> None:
        """The hub cannot resume what a killed process left. A running download holds its lock."""
        from filelock import FileLock
        from huggingface_hub import constants

        cache, name = Path(constants.HF_HUB_CACHE), f"models--{self.repository.replace('/', '--')}"
        for part in (cache / name / "blobs").glob("*.*.incomplete"):
            lock = cache / ".locks" / name / f"{part.name.partition('.')[0]}.lock"
            with suppress(OSError), FileLock(lock, timeout=0):
                part.unlink()

    def prepare_download(self) -> str:
        """Returns the cache's folder. Refuses if the hub has been told to stay offline."""
        from huggingface_hub import constants

        if constants.HF_HUB_OFFLINE:
            raise user_error(
                "モデルがまだなく、環境変数 HF_HUB_OFFLINE（または TRANSFORMERS_OFFLINE）がダウンロードを止めています。その設定を外して起動し直すか、モデルのあるフォルダを {setting} に指定してください。同梱の文は、そのまま使えます。",
                setting=self.setting,
            )
        self.sweep()
        return constants.HF_HUB_CACHE

    def fetch(self, name: str, folder: Folder = None) -> Path:
        """The file, downloaded if need be, with the hub's own progress bar."""
        if path := self.local(name, folder):
            return path
        from huggingface_hub import hf_hub_download

        cache = self.prepare_download()
        try:
            return Path(
                hf_hub_download(self.repository, name, revision=self.revision, cache_dir=cache)
            )
        except Exception as error:  # the hub passes on whatever its HTTP client raises
            raise download_failed(type(error).__name__) from error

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

"""Where a model's two files are: a folder of the reader's, the cache, or a download."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ..language import user_error
from .libraries import importing

TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"

Folder = str | os.PathLike[str] | None


class UnreadableError(ValueError):
    """Says what is wrong with a model's file. `Model.reading` adds what to do about it."""


@dataclass(frozen=True)
class Model:
    repository: str
    revision: str
    megabytes: int
    setting: str  # the environment variable that may name its folder

    def _own_folder(self, folder: Folder) -> Folder:
        return folder or os.environ.get(self.setting)

    def local(self, name: str, folder: Folder = None) -> Path | None:
        """The file, if it is on this machine. Never touches the network."""
        if folder := self._own_folder(folder):
            path = Path(folder).expanduser() / name
            if not os.path.isfile(path):  # noqa: PTH113  (Path's own raises on a name too long)
                raise user_error(
                    "{path} does not exist. A model’s folder needs {tokenizer} and {weights}.",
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
                "The model is not here yet, and the environment variable HF_HUB_OFFLINE (or TRANSFORMERS_OFFLINE) forbids downloading it. Unset that and restart, or set {setting} to a folder that holds the model. The built-in sentences still work.",
                setting=self.setting,
            )
        self.sweep()
        return constants.HF_HUB_CACHE

    def download_failed(self, cause: str) -> ValueError:
        return user_error(
            "The model could not be downloaded. {cause:.400} — Try again, or put {tokenizer} and {weights} from {repository} in a folder, and set the environment variable {setting} to it. The built-in sentences still work.",
            cause=cause,
            tokenizer=TOKENIZER,
            weights=WEIGHTS,
            repository=self.repository,
            setting=self.setting,
        )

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
            cause = error.__cause__ or error
            raise self.download_failed(f"{type(cause).__name__}: {cause}") from error

    @contextmanager
    def reading(self, name: str, folder: Folder) -> Iterator[Path]:
        """Fetches the file. Only a bad one in the cache is to be deleted, never the reader's own."""
        path = self.fetch(name, folder)
        try:
            yield path
        except (UnreadableError, OSError) as error:
            if self._own_folder(folder):
                raise user_error(
                    "{path} cannot be read ({error}). Choose a folder that holds a model of the same shape as {repository}.",
                    path=path,
                    error=error,
                    repository=self.repository,
                ) from error
            raise user_error(
                "{path} cannot be read ({error}). Delete this file, and get it again.",
                path=path.resolve(),  # the hub would make a deleted link again, to the same bytes
                error=error,
            ) from error


BERT = Model(
    "google-bert/bert-base-multilingual-cased",
    "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    714,
    "ATTENTION_MODEL_DIR",
)
GPT = Model(
    "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", 548, "ATTENTION_GPT_DIR"
)

"""Only a sentence of one's own needs the model's libraries, so they are imported late."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..language import user_error

_REQUIRED = '"huggingface-hub>=1.2,<3" "safetensors>=0.5,<0.9" "tokenizers>=0.22.1,<0.24"'


@contextmanager
def importing() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise user_error(
            "Your own sentence needs {name}; the built-in ones work without it. To add it, run this in a notebook:\n%pip install {required}",
            name=error.name,
            required=_REQUIRED,
        ) from error

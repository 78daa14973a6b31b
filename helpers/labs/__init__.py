"""The labs. Each call makes a new one, which shares nothing with any other.

A lab's own module makes its spec, and needs no ipywidgets. The names here wrap that in a widget.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import TYPE_CHECKING

from ..labkit.model import Model
from .registry import LABS, maker, spec_of

if TYPE_CHECKING:
    from ..labkit.widget import Lab

__all__ = sorted(LABS)


@cache
def __getattr__(name: str) -> Callable[..., "Lab"]:
    if name not in LABS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    @wraps(maker(name))
    def factory(*args: object, **kwargs: object) -> "Lab":
        from ..labkit.widget import Lab, MatrixLab

        model = Model(spec_of(name, *args, **kwargs))
        return MatrixLab(model) if model.spec.scene_access else Lab(model)

    return factory


def __dir__() -> list[str]:
    return __all__

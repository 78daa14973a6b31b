"""Japanese or English. Messages are written in English, and gettext finds their Japanese.

run.py loads this before any install: standard library only.
"""

import gettext
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TypeVar

LANGUAGES = {"ja": "日本語", "en": "English"}
FOLDERS = {"ja": "", "en": "en/"}  # of each edition's notebooks, and of its pages
LOCALE = Path(__file__).with_name("locale")
Error = TypeVar("Error", bound=Exception)
_chosen = "ja"
_override: ContextVar[str] = ContextVar("language")


def set_language(code: str) -> None:
    """Speak "ja" (the default) or "en" from here on. A lab keeps the language it was made in."""
    global _chosen
    if not isinstance(code, str) or code not in LANGUAGES:
        raise user_error("There is no language {code!r:.40}. Choose 'ja' or 'en'.", code=code)
    _chosen = code


def spoken() -> str:
    return _override.get(_chosen)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Another language for this block, unseen by other threads."""
    token = _override.set(code)
    try:
        yield
    finally:
        _override.reset(token)


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("messages", LOCALE, [code], fallback=code == "en")


def tr(message: str, /, **blanks: object) -> str:
    """The message in the current language, with its {blanks} filled. Babel cannot see into f-strings."""
    return _catalogue(spoken()).gettext(message).format_map(blanks)


def pgettext(context: str, message: str, /, **blanks: object) -> str:
    """As `tr`, for an English message that has a different Japanese in each context."""
    return _catalogue(spoken()).pgettext(context, message).format_map(blanks)


def ngettext(singular: str, plural: str, /, count: int, **blanks: object) -> str:
    """As `tr`, for a message whose English depends on its blank {count}."""
    return _catalogue(spoken()).ngettext(singular, plural, count).format(count=count, **blanks)


def alone(error: Error) -> Error:
    """Jupyter shows this error's message alone, without a screenful of this package's frames."""
    error._render_traceback_ = [f"{type(error).__name__}: {error}"].copy  # type: ignore[attr-defined]
    return error


def user_error(message: str, /, **blanks: object) -> ValueError:
    """An error for the reader, whose message is translated and filled in as by `tr`."""
    return alone(ValueError(tr(message, **blanks)))


def N_(message: str) -> str:
    """Marks a constant for the catalogue. It goes through `tr` where it is used."""
    return message


def prose(*sentences: str) -> str:
    """Whole sentences, one after another. Empty ones are left out."""
    return ("" if spoken() == "ja" else " ").join(filter(None, sentences))


def listed(items: Iterable[str]) -> str:
    return tr(", ").join(items)

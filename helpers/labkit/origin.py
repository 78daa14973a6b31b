"""Where a widget was made, so that notebook.js can hand it the values of the one that it replaces."""

import secrets

from IPython.core.getipython import get_ipython

_PROCESS = secrets.token_hex(8)


def origin(*made_of: str) -> dict[str, str]:
    """Two widgets have the same place if the same cell made them, of the same things."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId", "")
    return {"place": " ".join([cell, *made_of]), "process": _PROCESS}

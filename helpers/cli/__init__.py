"""The `attention-companion` command."""

from .commands import main

__all__ = ["main"]

"""The version has a file of its own, so that run.py can read it before anything is installed."""

__version__ = "2026.12.31"

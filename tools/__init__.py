"""Maintainers' scripts, and the browser driver that tests and benchmarks share."""

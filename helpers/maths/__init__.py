"""The arithmetic: numpy only, with no I/O and no display."""

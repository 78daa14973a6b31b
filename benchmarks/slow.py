"""Slow the browser's pages, as a cheap phone would. Linux only.

Chromium's own CPU throttle would leave the worker, and so Python, at full speed.
"""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil


def _each(pages: list[psutil.Process], action: Callable[[psutil.Process], None]) -> None:
    for page in pages:
        with suppress(psutil.Error):  # it has closed
            action(page)


def _stop_and_go(pages: list[psutil.Process], factor: int) -> None:
    while True:
        _each(pages, psutil.Process.resume)
        began = time.perf_counter()
        time.sleep(0.005)
        _each(pages, psutil.Process.suspend)
        time.sleep((factor - 1) * (time.perf_counter() - began))


@contextmanager
def slowed(factor: int) -> Iterator[None]:
    """The pages that are open now run for only one part of the time in `factor`."""
    if factor == 1:
        yield
        return
    own = psutil.Process().children(recursive=True)
    pages = [it for it in own if it.status() != "zombie" and "=renderer" in " ".join(it.cmdline())]
    timer = multiprocessing.get_context("fork").Process(target=_stop_and_go, args=(pages, factor))
    timer.start()
    try:
        yield
    finally:
        timer.kill()
        timer.join()
        _each(pages, psutil.Process.resume)

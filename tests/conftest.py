import ipywidgets
import pytest
from hypothesis import settings

from helpers import book

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def inputs():
    return [book.given(name) for name in ("X", "W_Q", "W_K", "W_V")]


@pytest.fixture(autouse=True)
def close_widgets():
    yield
    ipywidgets.Widget.close_all()


@pytest.fixture(scope="module")
def jupyter():
    pytest.importorskip("playwright", reason="the browser tests need requirements-dev.txt")
    from tools import browser

    if browser.chromium() is None:
        pytest.skip("no Chromium on the PATH; install it, or set CHROMIUM to a browser's path")
    with browser.jupyterlab() as server:
        yield server


@pytest.fixture
def lab(jupyter):
    """The 8.6 lab, live in JupyterLab. A console error or an outside request fails the test."""
    from page import showing

    with showing(jupyter, "labs.worked()") as lab:
        yield lab

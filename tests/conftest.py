import os
import shutil

import ipywidgets
import pytest
from hypothesis import settings

from helpers import book, set_language
from helpers.cli import main
from tools.site import served

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def inputs():
    return [book.given(name) for name in ("X", "W_Q", "W_K", "W_V")]


@pytest.fixture(params=["ja", "en"])
def language(request):
    set_language(request.param)
    return request.param


@pytest.fixture(autouse=True)
def tidy_up():
    yield
    set_language("ja")
    ipywidgets.Widget.close_all()


@pytest.fixture(scope="session")
def package_index():
    if not os.environ.get("ATTENTION_NETWORK"):
        pytest.skip("asks the package index; set ATTENTION_NETWORK=1")


def browser_tools():
    pytest.importorskip("playwright", reason="the browser tests need requirements-dev.txt")
    from tools import browser

    if browser.chromium() is None:
        pytest.skip(
            "no Chromium, Chrome or Edge was found; install one, or set CHROMIUM to a browser's path"
        )
    return browser


@pytest.fixture(scope="module")
def jupyter():
    with browser_tools().jupyterlab() as server:
        yield server


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    if shutil.which("npm") is None:
        pytest.skip("the web edition is built with npm")
    folder = tmp_path_factory.mktemp("www") / "class" / "site"
    main(["site", "--out", str(folder)])
    return folder


@pytest.fixture
def site(built):
    with served(built) as site:
        yield site


@pytest.fixture(scope="module")
def chromium():
    tools = browser_tools()
    with tools.sync_playwright() as playwright, tools.launch(playwright) as browser:
        yield browser


@pytest.fixture
def problems():
    """Console errors and outside requests. Any that are left at the end fail the test."""
    yield (found := [])
    assert found == []


@pytest.fixture
def page(chromium, problems):
    with browser_tools().watched_page(chromium, problems) as page:
        yield page


@pytest.fixture
def lab(jupyter):
    """The 8.6 lab, live in JupyterLab. A console error or an outside request fails the test."""
    from page import showing

    with showing(jupyter, "labs.worked()") as lab:
        yield lab

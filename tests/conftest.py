import os
import shutil

import ipywidgets
import pytest
from filelock import FileLock
from hypothesis import settings

from helpers import book, set_language
from helpers.cli import main
from helpers.realmodel import source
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


@pytest.fixture(scope="session")
def chromium():
    with browser_tools().browsing() as browser:
        yield browser


@pytest.fixture(scope="session")
def jupyter(chromium):
    with browser_tools().jupyterlab(chromium) as server:
        yield server


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Once, by whichever worker comes first."""
    if shutil.which("npm") is None:
        pytest.skip("the web edition is built with npm")
    home = tmp_path_factory.getbasetemp()
    www = (home.parent if "PYTEST_XDIST_WORKER" in os.environ else home) / "www"
    with FileLock(www.with_suffix(".lock")):
        if not (folder := www / "class" / "site").exists():
            main(["site", "--out", str(folder)])
    return folder


@pytest.fixture(scope="session")
def gpt_folder():
    paths = [source.GPT.local(name) for name in (source.TOKENIZER, source.WEIGHTS)]
    if not all(paths):
        pytest.skip("GPT-2 (548 MB) is not on this machine; see docs/real-model.md")
    return paths[0].parent


@pytest.fixture
def site(built):
    with served(built) as site:
        yield site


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
    from tests.support.page import showing

    with showing(jupyter, "labs.worked()") as lab:
        yield lab

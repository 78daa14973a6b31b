"""A worker starts one Chromium and one JupyterLab, and all workers share one built site."""

import os
import shutil

import pytest
from filelock import FileLock

from helpers.cli import main
from tests.support.page import showing
from tools import browser
from tools.site import served


@pytest.fixture(scope="session")
def chromium():
    if browser.chromium() is None:
        pytest.skip(
            "no Chromium, Chrome or Edge was found; install one, or set CHROMIUM to its path"
        )
    with browser.browsing() as launched:
        yield launched


@pytest.fixture(scope="session")
def jupyter(chromium):
    with browser.jupyterlab(chromium) as server:
        yield server


@pytest.fixture
def lab(jupyter):
    """8.6's tables, live in JupyterLab. A console error or an outside request fails the test."""
    with showing(jupyter, "labs.worked(view='tables')") as lab:
        yield lab


@pytest.fixture
def arrows(jupyter):
    """The lab of 8.3, whose arrows can be dragged."""
    with showing(jupyter, "labs.qkv(view='tables')") as lab:
        yield lab


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The folder of the web edition, built by whichever worker comes first."""
    if shutil.which("npm") is None:
        pytest.skip("the web edition is built with npm")
    home = tmp_path_factory.getbasetemp()
    www = (home.parent if "PYTEST_XDIST_WORKER" in os.environ else home) / "www"
    with FileLock(www.with_suffix(".lock")):
        if not (folder := www / "class" / "site").exists():
            main(["site", "--out", str(folder)])
    return folder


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
    with browser.watched_page(chromium, problems) as page:
        yield page

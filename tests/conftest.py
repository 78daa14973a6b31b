"""Fixtures for every folder. Those that need a browser or a model are in those folders."""

import os
import re
import threading

import ipywidgets
import matplotlib
import pytest
from huggingface_hub import close_session
from hypothesis import settings

from helpers import book, set_language
from tests.support.hub import Hub

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")
matplotlib.use("agg")  # so that no test needs a window toolkit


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


@pytest.fixture
def hub_cache(tmp_path):
    return tmp_path / "hub"


@pytest.fixture
def hub(hub_cache, monkeypatch):
    """A stand-in for the model hub, and an empty cache, for this process and any that it starts."""
    with Hub() as hub:
        for setting in list(os.environ):
            if re.match(
                r"(?i)ATTENTION_\w+_DIR|HF_|HUGGINGFACE_|TRANSFORMERS_|\w+_PROXY$", setting
            ):
                monkeypatch.delenv(setting)
        constants = {
            "ENDPOINT": hub.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(hub_cache),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_ETAG_TIMEOUT": 10,
            "HF_HUB_DOWNLOAD_TIMEOUT": 10,
        }
        for name, value in constants.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        close_session()  # the client reads the proxy settings once
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        yield hub
        hub.shutdown()
        close_session()

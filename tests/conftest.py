"""Fixtures for every folder. Those that need a browser or a model are in those folders."""

import os
import threading

import ipywidgets
import pytest
from hypothesis import settings

from helpers import book, set_language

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


@pytest.fixture
def hub(monkeypatch):
    """A stand-in for the model hub, with an empty cache.

    A download stops at 25% until `go` is set. Then it fails, unless there is a `folder` to serve.
    """

    class Hub:
        folder, cached, asked, go = None, {}, [], threading.Event()

        def download(self, repository, name, *, revision, tqdm_class):
            self.asked.append(name)
            if tqdm_class:
                with tqdm_class(total=714e6, mininterval=0) as bar:
                    bar.update(714e6 / 4)
                self.go.wait(30)
            if self.folder is None:
                raise ConnectionError
            return self.cached.setdefault(name, str(self.folder / name))

    hub = Hub()
    for setting in ("ATTENTION_MODEL_DIR", "ATTENTION_GPT_DIR"):
        monkeypatch.delenv(setting, raising=False)
    monkeypatch.setattr(
        "huggingface_hub.try_to_load_from_cache", lambda _, name, **__: hub.cached.get(name)
    )
    monkeypatch.setattr("huggingface_hub.hf_hub_download", hub.download)
    return hub

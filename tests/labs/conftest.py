import pytest

from tests.support.links import SITE


@pytest.fixture(autouse=True)
def site_address(monkeypatch):
    """With the web edition's address set, Share gives a link at once."""
    monkeypatch.setenv("ATTENTION_SITE", SITE)

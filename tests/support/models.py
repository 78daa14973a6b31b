"""Find the downloaded models, and the figures that they must give."""

import re
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import gpt
from helpers.realmodel import source
from helpers.realmodel.gpt.extract import COPIERS, FISH, LIST, MARY, MOUSE, MOVERS
from tests.support.board import markup, tick


def folder_of(model):
    """Where this model was downloaded to. Without it, the test is skipped."""
    paths = [model.local(name) for name in (source.TOKENIZER, source.WEIGHTS)]
    if not all(paths):
        pytest.skip("this model has not been downloaded; .ci/run shows how to fetch it")
    return paths[0].parent


TEXT = "猫は魚を見つけた。それを食べた。"


OWN = "The dog found a bone. Then the dog ate the"


# Measured with transformers, to two decimals
REFERENCE = [
    (FISH, (), " fish", 0.53),
    (FISH, [(9, 6), (8, 11), (10, 0)], " fish", 0.25),
    (MOUSE, (), " mouse", 0.73),
    (MOUSE, MOVERS, " mouse", 0.81),
    (MARY, (), " Mary", 0.45),
    (MARY, MOVERS, " Mary", 0.25),
    (LIST, (), " seed", 0.22),
    (LIST, COPIERS, " seed", 0.04),
]


def assert_gpt_reference(**source):
    for text, off, word, chance in REFERENCE:
        found = gpt(text, off=off, **source)
        assert dict(found.top(5))[word] == pytest.approx(chance, abs=0.0051)
        assert "".join(found.tokens) == text and found.A.shape == (12, 12, *[len(found.tokens)] * 2)
        assert_allclose(found.A.sum(axis=-1), 1, atol=1e-5)
        assert not np.triu(found.A, 1).any() and found.A[4, 11, -1, -2] > 0.98


def assert_bert_reference(real, tolerance):
    """Measured with transformers (eager attention), for TEXT."""
    row = [0.0186, 0.0262, 0.0151, 0.4521, 0.0727, 0.0206, 0.0214]  # layer 8, head 2, それを
    row += [0.0136, 0.0805, 0.1152, 0.0624, 0.0156, 0.0121, 0.0739]
    assert " ".join(real.tokens) == "[CLS] 猫 は 魚 を 見 つ ##けた 。 それを 食 べた 。 [SEP]"
    assert real.A.shape == (12, 12, 14, 14)
    assert_allclose([*real.A[8, 2, 9], real.A[5, 10, 9, 8]], [*row, 0.9590], atol=tolerance)


def wait_for_progress(lab):
    """Until the board shows the share at which the stand-in hub stalls."""
    deadline = time.monotonic() + 60
    while not re.search('<progress value="0.0[34]"', markup(lab)):
        assert tick(lab) and time.monotonic() < deadline
        time.sleep(0.05)

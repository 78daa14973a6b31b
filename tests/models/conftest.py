import pytest

from helpers.realmodel import source
from tests.support.models import folder_of


@pytest.fixture
def bert_folder():
    return folder_of(source.BERT)


@pytest.fixture
def gpt_folder():
    return folder_of(source.GPT)

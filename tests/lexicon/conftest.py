import pytest

from lexicon.reader import Reader
from lexicon.vocabulary import Lexicon


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon.built_in()


@pytest.fixture(scope="session")
def reader(lexicon):
    """As the colour engine has it: without a model."""
    return Reader(lexicon, None)

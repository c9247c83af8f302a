import pytest

from core.models.encoders import MeaningEncoder
from core.models.store import ModelStore
from lexicon.reader import Reader
from lexicon.vocabulary.lexicon import Lexicon


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon.built_in()


@pytest.fixture(scope="session")
def reader(lexicon):
    """As the colour engine has it: without a model."""
    return Reader(lexicon, None)


@pytest.fixture(scope="session")
def encode():
    return MeaningEncoder(ModelStore())


@pytest.fixture(scope="session")
def full(lexicon, encode):
    return Reader(lexicon, encode)


@pytest.fixture(params=["full", "reader"], ids=["full", "colour"])
def either(request):
    return request.getfixturevalue(request.param)

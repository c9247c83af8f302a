import pytest

from tests.core.store.shelf import Shelf, put


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "home")


@pytest.fixture
def photos(tmp_path):
    return put(tmp_path / "photos", "a.jpg", "b.jpg", "trip/c.jpg")

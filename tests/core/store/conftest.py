import pytest

from tests.core.store.small_home import SmallHome, put


@pytest.fixture
def small_home(tmp_path):
    return SmallHome(tmp_path / "home")


@pytest.fixture
def photos(tmp_path):
    return put(tmp_path / "photos", "a.jpg", "b.jpg", "trip/c.jpg")

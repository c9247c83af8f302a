import os

import pytest

from tests.core.gather.web import Site


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "gathered" / "harbour"

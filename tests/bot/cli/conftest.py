import io
import json
import sys
from dataclasses import dataclass

import pytest

from bot.cli import main
from tests.core.store.small_home import put


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def error(self):
        assert (self.status, self.out, self.err.count("\n")) == (1, "", 1), self
        assert self.err.startswith("Error: ")
        return self.err


@pytest.fixture
def moodlens(monkeypatch, capsys):
    """Runs the real entry point, in this process."""
    monkeypatch.setenv("MOODLENS_ENGINE", "colour")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["moodlens", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main()
        (out, err), code = capsys.readouterr(), ended.value.code
        return Run(1, out, f"{err}{code}\n") if isinstance(code, str) else Run(int(code), out, err)

    return run


@pytest.fixture
def photos(moodlens, tmp_path):
    """Already in the library."""
    folder = put(tmp_path / "photos", "a.jpg", "b.jpg", "trip/c.jpg")
    assert moodlens("index", folder).status == 0
    return folder

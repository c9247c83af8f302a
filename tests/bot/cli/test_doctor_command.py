import shutil
import socket
from pathlib import Path

import numpy as np
import pytest

from core.models.store import MINILM, SIGLIP, ModelStore
from tests.bot.processes import AS_A_USER, Process
from tests.core.store.small_home import SmallHome, put


@pytest.fixture(autouse=True)
def _any_port(monkeypatch):
    monkeypatch.setenv("MOODLENS_PORT", "0")


def problems(moodlens):
    run = moodlens("doctor")
    lines = [line for line in run.out.splitlines() if line.startswith("FIX")]
    assert run.status == bool(lines) and not run.err
    return "\n".join(lines)


def test_a_sound_set_up_passes_even_while_its_port_is_in_use(moodlens, photos, monkeypatch):
    assert not problems(moodlens) and f"{photos}: 3 pictures" in moodlens("doctor").out
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv("MOODLENS_PORT", str(taken.getsockname()[1]))
        assert not problems(moodlens) and "already running" in moodlens("doctor").out


@pytest.mark.parametrize(
    ("spoil", "fix"),
    [
        (lambda: Path("photos").rename("away"), "Mount it"),
        (lambda: Path(".env").write_text("MOODLENS_PROT=1"), "MOODLENS_PORT?"),
        (lambda: Path(".env").write_text("MOODLENS_WEB_HOSTS=a.test"), "MOODLENS_WEB_PASSWORD"),
        (lambda: Path(".env").write_text("MOODLENS_PUBLIC=typo"), "MOODLENS_PUBLIC"),
        (lambda: Path(".env.txt").touch(), "Name it .env"),
        (lambda: Path("home/words.csv").write_text("word,pleasure\nzorbly,9"), "words.csv"),
        (lambda: SmallHome("home").database.execute("PRAGMA user_version = 999"), "Upgrade"),
    ],
)
def test_each_problem_comes_with_its_fix(moodlens, photos, spoil, fix):
    spoil()
    assert fix in problems(moodlens)


def test_a_damaged_database(moodlens, tmp_path):
    put(tmp_path / "home", "moodlens.db")
    assert "moodlens restore" in problems(moodlens)


def test_a_model_folder_that_lacks_the_models(moodlens, tmp_path, monkeypatch):
    monkeypatch.setenv("MOODLENS_ENGINE", "full")
    monkeypatch.setenv("MOODLENS_MODEL_FOLDER", "typo")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    assert "MOODLENS_MODEL_FOLDER" in problems(moodlens)


def test_each_tower_is_shown_with_its_form_and_tried_here(moodlens, tmp_path, monkeypatch):
    monkeypatch.setenv("MOODLENS_ENGINE", "full")
    for folder in map(ModelStore().folder, (SIGLIP, MINILM)):
        (copy := tmp_path / "cache" / folder.name).mkdir(parents=True)
        for file in folder.iterdir():
            if file.name != "vectors.npy":
                shutil.copyfile(file, copy / file.name)
    monkeypatch.setattr("core.models.store.user_cache_path", lambda _: tmp_path / "cache")
    assert moodlens("doctor").out.count("tower: int8, cosine 0.99") == 3
    trial = dict(np.load(copy / "text.trial.npz"))
    np.savez(copy / "text.trial.npz", tokens=trial["tokens"], embedding=trial["embedding"][::-1])
    assert f"too low. Delete {copy}" in problems(moodlens)
    shutil.rmtree(tmp_path / "cache")


def test_a_read_only_database_in_a_writable_home(photos, tmp_path):
    (tmp_path / "home/moodlens.db").chmod(0o400)
    with Process("doctor", prefix=AS_A_USER) as process:
        assert process.end() == 1 and "moodlens.db is read-only" in process.output

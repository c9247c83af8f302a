import os
import random
import re
from pathlib import Path

import pytest

from bot.settings import VARIABLES, load_settings
from lexicon.errors import MoodlensError

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / ".env.example").read_text(encoding="utf-8")


def load(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))
    return load_settings()


def test_the_example_and_the_manual_list_every_setting():
    assert sorted(re.findall(r"(?m)^#(\w+)=", EXAMPLE)) == sorted(VARIABLES)
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    assert [name for name in VARIABLES if f"`{name}`" not in manual] == []


def test_the_example_holds_the_defaults(monkeypatch):
    monkeypatch.delenv("MOODLENS_HOME")
    assert load_settings() == load(EXAMPLE) == load(re.sub(r"(?m)^#(?=\w+=)", "", EXAMPLE))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMOODLENS_ENGINE=colour\r\nMOODLENS_OWNERS=1,2\r\n",
        "  export MOODLENS_ENGINE = 'Color'  # 颜色\n\nmoodlens_owners=\"1， 2\"",
        "MOODLENS_ENGINE=\nMOODLENS_ENGINE=colour\rMOODLENS_OWNERS=[1, 2]\nMOODLENS_OWNERS=\nA=x",
    ],
)
def test_files_as_people_save_them(text):
    settings = load(text)
    assert (settings.engine, settings.owners) == ("colour", (1, 2))


@pytest.mark.parametrize("quote", ["", "'", '"'])
@pytest.mark.parametrize("path", [r"C:\new\temp\a b", r"\\nas\photos", "D:\\models\\"])
def test_backslashes_survive(path, quote):
    assert load(f"MOODLENS_MODEL_FOLDER={quote}{path}{quote}\r\n").model_folder.name == path


def test_a_quoted_password_is_taken_literally():
    chance = random.Random(0)
    for _ in range(200):
        password = "".join(["a", *chance.choices(" #$\\n{}=%密'", k=8), "z"])
        settings = load(f'MOODLENS_WEB_PASSWORD="{password}"')
        assert settings.web_password.get_secret_value() == password


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}"])
def test_paths_may_start_at_the_users_home(home):
    assert load(f"MOODLENS_MODEL_FOLDER={home}/m").model_folder == (Path.home() / "m").resolve()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("MOODLENS_OWNER=1", "Did you mean MOODLENS_OWNERS?"),
        ("TELEGRAM_TOKEN=secret", "Did you mean TELEGRAM_BOT_TOKEN?"),
        ("MOODLENS_ENGINE=ful", "MOODLENS_ENGINE is not valid"),
        ("MOODLENS_OWNERS=@secret", "MOODLENS_OWNERS is not valid"),
        ("TELEGRAM_PROXY=me:secret@proxy", "TELEGRAM_PROXY is not valid"),
        ("MOODLENS_MODEL_FOLDER=~no-such-user/m", "MOODLENS_MODEL_FOLDER is not valid"),
        ("123456:secret", "line 2 is not NAME=value"),
        ("MOODLENS_ENGINE", "line 2 is not NAME=value"),
        ("MOODLENS_ENGINE: colour", "line 2 is not NAME=value"),
        ("MOODLENS_ENGINE＝colour", "line 2 is not NAME=value"),
        ("set MOODLENS_ENGINE=colour", "line 2 is not NAME=value"),
        ('$env:MOODLENS_ENGINE="colour"', "line 2 is not NAME=value"),
        ('MOODLENS_WEB_PASSWORD="secret\nMOODLENS_CONTACT=x"', "line 2 is not NAME=value"),
        ("MOODLENS_WEB_PASSWORD=“secret”", "line 2 has curly quotes"),
        ("MOODLENS_PORT=2", "line 2 sets MOODLENS_PORT a second time"),
    ],
)
def test_a_mistake_is_one_line_with_no_secret(line, cause):
    with pytest.raises(MoodlensError) as caught:
        load(f"MOODLENS_PORT=1\n{line}\n")
    assert cause in str(caught.value) and not re.search("secret|\n", str(caught.value))


def test_another_encoding_is_refused():
    with pytest.raises(MoodlensError, match="save it as UTF-8"):
        load("MOODLENS_PORT=1", "utf-16")


def test_the_environment_wins_and_is_checked_for_near_misses(monkeypatch):
    monkeypatch.setenv("MOODLENS_PORT", "2")
    monkeypatch.setenv("MOODLENS_SERVICE_HOST", "added by a container platform")
    assert load("MOODLENS_PORT=1").port == 2
    monkeypatch.setenv("TELEGRAM_BOT_TOKN", "1")
    with pytest.raises(MoodlensError, match="Did you mean TELEGRAM_BOT_TOKEN"):
        load_settings()


def test_the_model_hub_gets_its_settings_from_the_file(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(Path.home())})
    load("HF_ENDPOINT=https://mirror.example")
    assert os.environ["HF_ENDPOINT"] == "https://mirror.example"


def test_a_virtual_environment_named_env_is_no_settings_file():
    Path(".env").mkdir()
    assert load_settings().engine == "full"


def test_a_proxy_in_the_file_applies_as_one_in_the_environment_does(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(Path.home())})
    load("https_proxy=http://127.0.0.1:3128\nPATH=/nowhere")
    assert os.environ["HTTPS_PROXY"] == "http://127.0.0.1:3128" and "PATH" not in os.environ


def test_only_full_names_count_and_an_empty_variable_restores_the_default(monkeypatch):
    for name, value in {"PORT": "3", "port": "4", "HOST": "x", "MOODLENS_ENGINE": " "}.items():
        monkeypatch.setenv(name, value)
    settings = load("MOODLENS_ENGINE=colour\nPORT=5\n_ENV_PREFIX=x")
    assert (settings.port, settings.host, settings.engine) == (8470, "127.0.0.1", "full")

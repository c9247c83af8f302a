import re
import signal
import socket
from pathlib import Path

import click
import pytest
from PIL import Image

from bot.cli import cli
from tests.bot.processes import AS_A_USER, INTERRUPTIBLY, SLOWLY, Process, failure
from tests.bot.telegram.hosting import until
from tests.core.store.small_home import SmallHome, put


def commands(group):
    for command in group.commands.values():
        yield command
        if isinstance(command, click.Group):
            yield from commands(command)


def test_every_command_and_option_is_explained():
    manual = (Path(__file__).parents[3] / "docs/command-line.md").read_text(encoding="utf-8")
    assert [name for name in cli.commands if f"moodlens {name}" not in manual] == []
    for command in commands(cli):
        options = [option for option in command.params if isinstance(option, click.Option)]
        assert command.help and all(option.help for option in options), command.name


def test_help_imports_nothing_heavy():
    with Process("--help", PYTHONPROFILEIMPORTTIME="1") as process:
        assert process.end() == 0 and "Find pictures by mood" in process.output
        assert not re.search("numpy|PIL|pydantic|httpx", process.output)


def test_a_command_leaves_all_its_data_in_the_one_database_file(tmp_path):
    with Process("stats", MOODLENS_HOME=str(tmp_path / "home")) as process:
        assert process.end() == 0
    assert [path.name for path in (tmp_path / "home").glob("moodlens.db*")] == ["moodlens.db"]


def test_a_stopped_server_does_so_too(tmp_path):
    with Process("serve", MOODLENS_HOME=str(tmp_path / "home")) as process:
        process.client().post("/chat/en", files=[("text", (None, "calm"))]).raise_for_status()
        assert process.end(signal.SIGTERM) == 0
    assert [path.name for path in (tmp_path / "home").glob("moodlens.db*")] == ["moodlens.db"]


def test_folders_are_listed_excluded_and_removed(moodlens, photos):
    (photos / "empty.jpg").touch()
    assert "empty.jpg: The file is empty" in moodlens("index").err
    moodlens("folders", "exclude", "photos/trip")
    assert moodlens("folders").out.split() == ["2", str(photos), "excluded", str(photos / "trip")]
    assert "1 already known" in moodlens("folders", "include", "photos/trip").err
    assert re.search(r"Pictures +3\n.*\nSkipped files +1\n", moodlens("stats").out)
    assert "not one of" in moodlens("folders", "remove", "photos/trip").error
    moodlens("folders", "remove", "photos")
    assert "no folders yet" in moodlens("folders").err and (photos / "a.jpg").exists()


@pytest.mark.parametrize("command", ["index", "folders remove", "backup", "search calm --in"])
def test_an_empty_path_is_not_the_working_directory(moodlens, photos, monkeypatch, command):
    monkeypatch.chdir(photos)
    assert "A path is empty" in moodlens(*command.split(), "").error


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_indexing_resumes(moodlens, tmp_path, number, status):
    put(tmp_path / "many", *(f"{n}.jpg" for n in range(100)))
    small_home = SmallHome(tmp_path / "home")
    with Process("index", "many", first=SLOWLY + INTERRUPTIBLY) as process:
        until(small_home.names, 60)
        assert small_home.indexer.progress.is_busy(small_home.folders.own()[0])
        assert process.end(number) == status
    done = len(small_home.names())
    assert f"{100 - done} analysed, {done} unchanged." in moodlens("index").err


def test_a_200_megapixel_jpeg_is_indexed_in_bounded_memory(tmp_path):
    Image.new("L", (16320, 12240), 90).save(put(tmp_path / "phone", "a.jpg") / "a.jpg")
    watch = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
    if not Path("/proc/self/status").exists():
        pytest.skip("Needs Linux to tell peak memory")
    with Process("index", "phone", first=watch) as process:
        assert process.end() == 0 and "1 analysed" in process.output
        assert int(re.search(r"VmHWM:\s+(\d+)", process.output)[1]) < 200_000


def test_a_full_disk_is_one_line_and_loses_nothing(moodlens, photos):
    put(photos, *(f"{n}.jpg" for n in range(40)), seed=3)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))"
    assert "disk has room" in failure("index", first=limit)
    assert "unchanged" in moodlens("index").err
    assert moodlens("stats", "--json").records[0]["pictures"] == 43


def test_a_read_only_home_is_one_line(tmp_path):
    SmallHome(tmp_path / "home").database.connection.close()
    for path in (*(tmp_path / "home").iterdir(), tmp_path / "home"):
        path.chmod(0o500)
    put(tmp_path / "photos", "a.jpg")
    assert "MOODLENS_HOME is writable" in failure("index", "photos", prefix=AS_A_USER)


def test_what_cannot_be_read_is_named_and_not_forgotten(moodlens, photos):
    put(photos, "locked.jpg", seed=3)
    (photos / "locked.jpg").chmod(0)
    (photos / "trip").chmod(0)
    with Process("index", prefix=AS_A_USER) as process:
        assert process.end() == 0
        assert "trip: The folder cannot be read" in process.output
        assert "locked.jpg: The file cannot be opened" in process.output
    (photos / "locked.jpg").chmod(0o600)
    (photos / "trip").chmod(0o700)
    assert "1 analysed, 3 unchanged." in moodlens("index").err


def test_a_home_that_is_a_file_or_holds_no_database(moodlens, tmp_path):
    (tmp_path / "home").touch()
    assert "MOODLENS_HOME" in moodlens("stats").error
    (tmp_path / "home").unlink()
    put(tmp_path / "home", "moodlens.db")
    assert "moodlens restore" in moodlens("stats").error


@pytest.fixture
def no_models(tmp_path):
    """Empty caches, and a model hub that refuses connections."""
    put(tmp_path / "photos", "a.jpg")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        names = ("HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE")
        yield dict.fromkeys(names, str(tmp_path / "cache")) | {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "0",
            "MOODLENS_ENGINE": "full",
        }


def test_a_failed_download_names_the_cause_and_the_remedies(no_models):
    line = failure("index", "photos", **no_models)
    for part in ("refused", "HF_ENDPOINT", "MOODLENS_MODEL_FOLDER", "MOODLENS_ENGINE=colour"):
        assert part in line


def test_a_model_folder_is_used_in_place_of_the_hub(no_models, tmp_path):
    variables = no_models | {"MOODLENS_MODEL_FOLDER": "models"}
    folder = put(tmp_path / "models/siglip2-base-patch16-224", "tokenizer.model")
    assert "model.safetensors is missing" in failure("index", "photos", **variables)
    put(folder, "model.safetensors")
    assert "model.safetensors is damaged" in failure("index", **variables)
    # Where onnxruntime would keep its device id and its queue of usage events.
    assert not list(tmp_path.rglob(".onnxruntime"))

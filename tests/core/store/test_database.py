import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from pathlib import Path, PureWindowsPath

import pytest

from core.store import database, migrations
from core.store.backup import restore
from core.store.database import FILE_NAME, Database, checked_version
from lexicon.errors import MoodlensError
from tests.core.store.small_home import SmallHome
from tests.wording import worded

ROOT = Path(__file__).parents[3]
FORMAT_1 = Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8")


def write(path, sql):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"BEGIN; {sql}; COMMIT;")
    return path


def structure(database):
    rows = database.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL")
    return {name: "".join(sql.split()) for name, sql in rows}


def test_format_1_still_opens_with_all_that_it_held(tmp_path):
    old = SmallHome(write(tmp_path / "old" / FILE_NAME, FORMAT_1).parent)
    old.library.refresh_moods()
    assert checked_version(old.database.path) == migrations.VERSION
    assert structure(old.database) == structure(Database.open(tmp_path / "new"))
    assert all(old.user_data().values()) and old.folders.exclusions() == [Path("/photos/private")]
    (picture,) = old.ids().values()
    assert old.library.path(picture) == Path("/photos/sea.jpg")
    assert [swatch.hex for swatch in old.features("sea.jpg").palette(0)] == ["#336699", "#ffffff"]
    assert old.features("sea.jpg").moods.any()
    assert old.database.column("SELECT hash FROM votes") == [old.library.hash_of(picture)]


def test_a_backup_of_format_1_is_restored(small_home, tmp_path):
    sql = f"{FORMAT_1} CREATE TABLE backup (words BLOB); INSERT INTO backup VALUES (NULL)"
    restore(small_home.library, write(tmp_path / "backup.db", sql))
    assert all(small_home.user_data().values())


def open_with_steps(home, folder, steps):
    """Opens the home in a process whose migrations folder has these files too."""
    package = shutil.copytree(ROOT / "core/store", folder / "core/store")
    for name, text in steps.items():
        (package / "migrations" / name).write_text(text)
    script = (
        "import sys, pathlib, core; core.__path__.insert(0, sys.argv[1])\n"
        "from core.store.database import Database; Database.open(pathlib.Path(sys.argv[2]))"
    )
    command = [sys.executable, "-c", script, package.parent, home]
    return subprocess.run(command, cwd=ROOT, capture_output=True).returncode


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return checked_version(path), list(connection.iterdump())


def test_steps_added_apart_are_each_applied_once(small_home, photos, tmp_path):
    small_home.index(photos)
    first = {"90_tags.sql": "CREATE TABLE tags (name); INSERT INTO tags VALUES ('a');"}
    rebuild = "def migrate(db): db['folders'].transform(defaults={'offline': 1})"
    assert open_with_steps(small_home.home, tmp_path / "a", first) == 0
    assert open_with_steps(small_home.home, tmp_path / "b", first | {"90_a.py": rebuild}) == 0
    assert small_home.database.column("SELECT name FROM tags") == ["a"]
    assert small_home.database.connection["folders"].default_values["offline"] == 1
    assert len(small_home.names()) == 3


@pytest.mark.parametrize(
    ("ending", "status"), [("os.kill(os.getpid(), 9)", -signal.SIGKILL), ("1 / 0", 1)]
)
def test_an_upgrade_that_is_cut_short_changes_nothing(tmp_path, ending, status):
    path = write(tmp_path / "old" / FILE_NAME, FORMAT_1)
    before = dump(path)
    step = f"""import os
def migrate(db):
    db.executescript("DROP TABLE votes; PRAGMA cache_size = 1;")
    db["spilt"].insert_all({{"data": bytes(10_000)}} for _ in range(300))
    {ending}"""
    assert open_with_steps(path.parent, tmp_path, {"90_cut.py": step}) == status
    assert dump(path) == before and before[0] == 1
    assert all(SmallHome(path.parent).user_data().values())


@pytest.mark.parametrize("crashed", [False, True])
def test_a_newer_database_is_refused_untouched(small_home, tmp_path, crashed):
    small_home.database.execute(f"PRAGMA user_version = {migrations.VERSION + 1}")
    if not crashed:
        small_home.database.connection.close()
    home = shutil.copytree(small_home.home, tmp_path / "newer")

    def contents():
        return {p.name: p.read_bytes() for p in home.iterdir() if not p.name.endswith("-shm")}

    before = contents()
    with pytest.raises(MoodlensError, check=worded("newer moodlens")):
        Database.open(home)
    assert contents() == before and (f"{FILE_NAME}-wal" in before) == crashed


def test_first_runs_may_start_together(tmp_path):
    homes = [tmp_path / str(number // 4) for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        opened = list(pool.map(Database.open, homes))
    assert {each.value("PRAGMA journal_mode") for each in opened} == {"wal"}
    assert opened[0].path.stat().st_mode & 0o077 == 0


def test_an_emptied_database_is_reported_and_not_replaced(small_home):
    small_home.database.connection.close()
    small_home.database.path.write_bytes(b"")
    with pytest.raises(MoodlensError, check=worded("empty or damaged")):
        Database.open(small_home.home)
    assert not small_home.database.path.read_bytes()


def test_a_log_left_by_a_killed_run_does_not_block_a_new_database(small_home, photos, tmp_path):
    small_home.index(photos)
    home = shutil.copytree(small_home.home, tmp_path / "killed")
    log = (home / f"{FILE_NAME}-wal").read_bytes()
    (home / FILE_NAME).unlink()
    assert not SmallHome(home).folders.all()
    assert (home / f"{database.SET_ASIDE}-wal").read_bytes() == log


def test_a_network_shares_host_is_not_the_uris_authority(tmp_path):
    uri = database.file_uri(PureWindowsPath(r"\\nas\share\a b#.db"), "ro")
    assert uri == "file:////nas/share/a%20b%23.db?mode=ro"
    assert database.file_uri(PureWindowsPath(r"C:\a.db"), "ro") == "file:///C:/a.db?mode=ro"
    # On Linux, the same form names a local path.
    path = write(tmp_path / "a.db", "PRAGMA user_version = 1")
    uri = database.file_uri(PureWindowsPath(f"/{path}"), "ro")
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)


def test_no_statement_needs_sqlite_3_35():
    source = [*ROOT.glob("bot/**/*.py"), *ROOT.glob("core/**/*.py"), *ROOT.glob("core/**/*.sql")]
    newer = re.compile(r"RETURNING|DROP COLUMN|MATERIALIZED|unixepoch|->>|\) STRICT")
    assert source and [path for path in source if newer.search(path.read_text("utf-8"))] == []


def test_an_upgrade_measures_detail_from_the_previews(services):
    app = services.app
    view = app.index.view()
    indexed = view.pictures[view.rows].features.copy()
    stale = indexed.copy()
    stale["detail"] = 255
    rows = zip((each.tobytes() for each in stale), view.rows.tolist(), strict=True)
    app.library.database.execute_many("UPDATE pictures SET features = ? WHERE id = ?", list(rows))
    import_module("core.store.migrations.03_detail").migrate(app.library.database.connection)
    upgraded = app.index.view().pictures[view.rows].features
    assert upgraded["detail"].tolist() == pytest.approx(indexed["detail"].tolist(), abs=8)
    assert (upgraded["sketch"] == indexed["sketch"]).all()

"""Each command says how far another process has come with indexing."""

import pytest

from tests.half_indexed import half_indexed

LINE = "Still indexing: 1,200 of 5,000 files, about 7 min left."


@pytest.fixture
def app(services):
    return services.app


@pytest.mark.parametrize("command", ["search calm", "chat", "stats", "folders", "doctor"])
def test_a_command_says_how_much_is_done(moodlens, app, command):
    with half_indexed(app, app.library.folders.own()[0]):
        run = moodlens(*command.split(), stdin=b"calm\n")
    assert (run.out + run.err).count(LINE) == 1
    run = moodlens(*command.split(), stdin=b"calm\n")
    assert "indexing" not in run.out + run.err


def test_stats_gives_the_figures_as_json(moodlens, app):
    with half_indexed(app, app.library.folders.own()[0]):
        (record,) = moodlens("stats", "--json").records
    assert record["indexing"] == {"done": 1200, "total": 5000, "minutes_left": 7, "running": True}


def test_a_search_says_that_a_run_was_cut_short(moodlens, app):
    app.indexer.progress.expect(app.library.folders.own()[0], 40)
    assert "Indexing stopped at 0 of 40 files" in moodlens("search", "calm").err
    moodlens("index")
    assert moodlens("search", "calm").err == ""

import io
import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from core.boards import briefs, choosing
from core.boards.board import Board
from core.boards.choosing import Chooser
from core.boards.contents import Contents
from core.boards.store import BoardLimits
from core.imaging.colour import to_lab
from core.search import SearchRequest
from core.store.backup import back_up, restore
from lexicon.errors import Problem
from tests.core.gather.web import picture

LETTERS = st.sampled_from("abcdef")
SOME = st.lists(LETTERS, max_size=3)
EDITS = st.one_of(
    st.tuples(st.sampled_from(["adding", "removing", "led_by"]), SOME),
    st.tuples(st.just("moving"), LETTERS, LETTERS),
    st.tuples(st.sampled_from(["grouping", "noting"]), SOME, st.sampled_from(["", "X", "x", "茶"])),
)


@pytest.fixture
def boards(services):
    return services.app.boards(1)


def test_any_edits_are_stored_exactly_and_undone_in_turn(services):
    holders = itertools.count(1)

    @settings(derandomize=True, max_examples=60, deadline=None)
    @given(st.lists(EDITS, max_size=12))
    def check(edits):
        boards = services.app.boards(next(holders))
        states = [boards.create()]
        for name, *arguments in edits:
            board = boards.edit("", lambda b: getattr(b, name)(*arguments))  # noqa: B023
            runs = [section for section, _ in itertools.groupby(e.section for e in board.entries)]
            assert len(set(runs)) == len(runs) and "" not in runs[1:]
            assert boards.get() == board
            if name not in ("adding", "removing"):
                assert sorted(board.hashes) == sorted(states[-1].hashes)
            states += [board] * (board != states[-1])
        for earlier in reversed(states[:-1]):
            assert boards.undo() == earlier
        assert boards.undo() == Board("")

    check()


@pytest.mark.parametrize(("moved", "onto"), list(itertools.permutations("abcd", 2)))
def test_a_moved_picture_ends_up_at_the_place_asked_for(moved, onto):
    board = Board("").adding("abcd").grouping("cd", "Late")
    assert board.moving(moved, onto).hashes.index(moved) == "abcd".index(onto)


def test_one_holder_cannot_reach_anothers_board(services, boards):
    mine, theirs = boards.create(lambda b: b.adding("a")), services.app.boards(2)
    for attempt in (theirs.get, theirs.delete, lambda id: theirs.edit(id, Board.emptied)):
        with pytest.raises(Problem, match="board_gone"):
            attempt(mine.id)
    assert boards.get() == mine


def test_limits_refuse_a_change_whole(services):
    boards = services.app.boards(1, BoardLimits(boards=2, pictures=2, undos=1))
    boards.open("Tea")
    board = boards.create(lambda b: b.adding("a"))
    for problem, change in {
        "board_full": lambda b: b.adding("bc"),
        "name_too_long": lambda b: b.grouping("a", "x" * 81),
        "note_too_long": lambda b: b.noting("a", "x" * 501),
        "name_taken": lambda b: b.renamed(" TEA "),
    }.items():
        with pytest.raises(Problem, match=problem):
            boards.edit("", change)
    with pytest.raises(Problem, match="too_many_boards"):
        boards.create()
    assert boards.get() == board and boards.undo().name == "Tea"
    with pytest.raises(Problem, match="no_board_change"):
        boards.undo()


def test_a_restore_brings_boards_back_and_loses_none(services, boards, tmp_path):
    deleted = boards.create(lambda b: b.renamed("Old").adding("ab").noting("a", "cover"))
    grown = boards.create(lambda b: b.adding("c"))
    back_up(services.app.library, tmp_path / "backup.db")
    boards.delete(deleted.id)
    grown, new = boards.edit(grown.id, lambda b: b.adding("d")), boards.open("New")
    restore(services.app.library, tmp_path / "backup.db")
    assert boards.all() == [new, grown, deleted]


def test_a_restore_does_not_bring_back_the_boards_of_someone_forgotten(services, boards, tmp_path):
    boards.create(lambda b: b.adding("a"))
    back_up(services.app.library, tmp_path / "backup.db")
    services.personal_data.erase(1)
    restore(services.app.library, tmp_path / "backup.db")
    for table in ("boards", "board_pictures", "board_changes"):
        assert services.database.value(f"SELECT count(*) FROM {table}") == 0


def test_a_board_from_parts_shares_its_pictures_out(services, boards):
    app, request = services.app, SearchRequest(("Day 1: joyful. Day 2: gloomy. Day 3: calm.",))
    board, _ = briefs.make_board(
        boards, Chooser(app.searcher, app.gallery.view(), 1), request, "Trip", 7
    )
    assert [entry.section[-1] for entry in board.entries] == list("1112233")
    assert len(set(board.hashes)) == 7


def test_chosen_pictures_are_closer_in_tone_than_the_best_matches(services):
    searcher, view = services.app.searcher, services.app.gallery.view()

    def spread(found):
        previews = (services.app.library.preview(picture.id) for picture in found.pictures)
        tones = np.array([to_lab(np.asarray(each)).mean(axis=(0, 1)) for each in previews])
        return np.linalg.norm(tones - tones.mean(axis=0), axis=1).mean()

    requests = [SearchRequest((word,)) for word in ("calm", "joyful", "eerie", "romantic")]
    plain = sum(spread(searcher.search(each, view, 1, 12)) for each in requests)
    assert sum(spread(Chooser(searcher, view, 1).choose(each, 12)) for each in requests) < plain


def test_moving_a_picture_leaves_the_palette_as_it_is(services):
    app, view = services.app, services.app.gallery.view()
    hashes = app.gallery.hashes(view)[:7]
    boards = (Board("").adding(order) for order in (hashes, hashes[::-1]))
    first, second = (Contents(board, view, app.searcher).palette for board in boards)
    assert first == second != ()


def test_more_for_a_board_keeps_to_the_shape_of_its_brief(services, boards, tmp_path):
    app = services.app
    (folder := tmp_path / "tall").mkdir()
    for seed in range(5):
        Image.open(io.BytesIO(picture(seed))).resize((300, 400)).save(folder / f"{seed}.jpg")
    app.indexer.index(app.library.folders.add(folder))
    view = app.gallery.view()
    request = app.searcher.worded(SearchRequest(), "calm, 9:16", view)
    briefs.make_board(boards, Chooser(app.searcher, view, 1), request, "Stories", 2)
    contents = Contents(boards.get(), view, app.searcher)
    pictures = (*contents.pictures, *choosing.for_board(contents, 1).pictures)
    sizes = [app.library.preview(each.id).size for each in pictures]
    assert len(sizes) > 2 and all(height > width for width, height in sizes)

from collections import Counter

import pytest

from lexicon.errors import MoodlensError
from lexicon.mood import DIMENSIONS
from lexicon.query import Sense, Via
from lexicon.reader import Reader
from lexicon.vocabulary import glossary
from lexicon.vocabulary.entries import (
    PARTS_OF_SPEECH,
    Entry,
    built_in_files,
    format_entries,
    read_entries,
)
from lexicon.vocabulary.lexicon import Lexicon
from tests.wording import worded

HEADER = f"word,{','.join(DIMENSIONS)}"
GLAD = (0, 2, 1, 0, 0, 0, 0)


def user_entries(tmp_path, *lines, header=HEADER):
    path = tmp_path / "words.csv"
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    return read_entries(path)


def test_size_and_make_up(lexicon):
    words = [entry.word for entry in lexicon.entries]
    lengths = Counter(map(len, words))
    assert len(set(words)) == len(words) >= 1200
    assert 0.6 < lengths[2] / len(words) < 0.72
    assert 0.25 < lengths[4] / len(words) < 0.35
    assert sum(word.isascii() for word in lexicon.words) >= 1200


def test_entries_are_complete(lexicon):
    for entry in lexicon.entries:
        assert entry.pos in PARTS_OF_SPEECH
        assert entry.word in entry.sentence
        assert entry.english and entry.explanation and len(entry.cues) == 6
    assert len({entry.sentence for entry in lexicon.entries}) == len(lexicon.entries)


def test_built_in_files_pass_the_checks_of_a_users_file(lexicon):
    assert sum(map(read_entries, built_in_files()), ()) == lexicon.entries


def test_entries_round_trip(tmp_path, lexicon):
    entries = (*lexicon.entries[:20], Entry("glad", "", GLAD, explanation="=SUM(A1)"))
    assert user_entries(tmp_path, header=format_entries(entries)) == entries


def test_no_mood_word_hides_an_english_colour_or_a_chinese_subject(lexicon):
    assert not [name for name in glossary.colours() if name in lexicon and name.isascii()]
    assert not [name for name in glossary.subjects() if name in lexicon and not name.isascii()]


def test_sayings_lead_to_the_lexicon(lexicon):
    assert all(word in lexicon for word in glossary.sayings().values())


def test_an_english_word_keeps_its_entries_silence_and_a_users_values(lexicon, reader):
    for word in ("romantic", "lonely", "serene"):
        silent = lexicon.mood(lexicon.senses(word)) == 0
        assert not reader.read(word).mood[silent].any()
    mine = lexicon.overridden(Entry(sense.word, "", GLAD) for sense in lexicon.senses("lonely"))
    assert Reader(mine, None).read("lonely").mood == pytest.approx(GLAD)


def test_an_english_word_favours_the_entry_that_lists_it_first():
    lexicon = Lexicon(
        [Entry("甲", "adj", GLAD, ("other", "glad")), Entry("乙", "adj", GLAD, ("glad",))]
    )
    assert lexicon.senses("Glad") == (Sense("乙", 2 / 3), Sense("甲", 1 / 3))
    assert lexicon.senses("table") == ()
    assert (lexicon.name("乙", "en"), lexicon.name("乙", "zh")) == ("glad", "乙")


def test_completion(lexicon):
    assert "lonely" in lexicon.complete("Lon", 3)
    assert "温暖" in lexicon.complete("溫", 10)
    assert lexicon.complete("sad", 2)[0] == "sad"
    assert lexicon.complete("", 5) == lexicon.complete("zzz", 5) == []


def test_an_override_keeps_its_row_and_its_blank_columns(tmp_path, lexicon):
    changed = lexicon.overridden(user_entries(tmp_path, "孤獨,0,2,1,0,0,0,0"))
    row = lexicon.row("孤独")
    assert changed.entries[row].mood == GLAD != lexicon.entries[row].mood
    assert changed.entries[row].cues == lexicon.entries[row].cues


@pytest.mark.parametrize("word", ["Zorby", "lonely", "dark academia", "蓝瘦香菇", "Y2K风", "rain"])
def test_a_users_word_is_read_without_a_rebuild(tmp_path, lexicon, word):
    entries = user_entries(tmp_path, f"{word},0,+2,1.0,0,0,0,0")
    query = Reader(lexicon.overridden(entries), None).read(f"{word}!")
    assert [term.via for term in query.terms] == [Via.LEXICON]
    assert tuple(query.mood) == GLAD


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b,0,3,0,0,0,0,0", "column pleasure: expected a whole number"),
        ("b,0,0,0.5,0,0,0,0", "column arousal: expected a whole number"),
        ("b,0,0,0,0,0,0", "column determination: expected a number"),
        (",0,0,0,0,0,0,0", "column word: the word is missing"),
        ("b?!,0,0,0,0,0,0,0", "column word: .* punctuation"),
        ("A,1,0,0,0,0,0,0", "column word: a is already on line 2"),
        ("b,0,0,0,0,0,0,0,thing", "column pos"),
    ],
)
def test_a_bad_row_is_reported_with_line_and_column(tmp_path, line, message):
    with pytest.raises(MoodlensError, check=worded(f"words.csv, line 3, {message}")):
        user_entries(tmp_path, "a,0,0,0,0,0,0,0", line, header=f"{HEADER},pos")

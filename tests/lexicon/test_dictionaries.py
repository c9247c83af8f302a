import jieba
from spellchecker import SpellChecker

from lexicon.vocabulary import dictionaries
from lexicon.vocabulary.dictionary_file import open_dictionaries


def test_chinese_is_counted_and_cut_as_by_jiebas_own_table():
    theirs = jieba.Tokenizer()
    theirs.FREQ, theirs.total = theirs.gen_pfdict(theirs.get_dict_file())
    theirs.initialized = True
    sample = dict(list(theirs.FREQ.items())[::97])
    assert {word: dictionaries.chinese_uses(word) for word in sample} == sample
    text = "".join(word for word in list(sample)[::5] if min(word) > "\u3400")
    assert dictionaries.cut_chinese(text) == list(theirs.cut(text, HMM=False))


def test_english_is_counted_as_by_the_spell_checker():
    uses = SpellChecker().word_frequency.dictionary
    sample = {word: uses[word] for word in (*list(uses)[::97], "a", "an", "and")}
    assert {word: dictionaries.english_uses(word) for word in sample} == sample


def test_only_a_whole_word_is_listed():
    line = f"港口 {dictionaries.chinese_uses('港口')}"
    assert [dictionaries.chinese_tag(text) for text in ("港口", line, "")] == ["n", "", ""]
    assert not any(map(dictionaries.english_uses, ("peacef", "", " ")))


def test_a_damaged_file_is_built_again(tmp_path):
    open_dictionaries(tmp_path / "cache").close()
    (file,) = (tmp_path / "cache").iterdir()
    size = file.stat().st_size
    file.write_bytes(file.read_bytes()[:100_000])
    assert open_dictionaries(tmp_path / "cache").execute("SELECT * FROM totals").fetchone()[0]
    assert file.stat().st_size == size


def test_no_cache_folder_is_needed(tmp_path):
    (tmp_path / "taken").touch()
    assert open_dictionaries(tmp_path / "taken").execute("SELECT * FROM totals").fetchone()[0]

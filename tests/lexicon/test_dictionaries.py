import jieba
from spellchecker import SpellChecker

from lexicon.vocabulary import dictionaries


def test_chinese_is_counted_and_cut_as_by_jiebas_own_table():
    theirs = jieba.Tokenizer()
    theirs.FREQ, theirs.total = theirs.gen_pfdict(theirs.get_dict_file())
    theirs.initialized = True
    sample = dict(list(theirs.FREQ.items())[::97])
    assert {word: dictionaries.chinese_uses(word) for word in sample} == sample
    text = "".join(list(sample)[::5])
    assert dictionaries.cut_chinese(text) == list(theirs.cut(text, HMM=False))


def test_english_is_counted_as_by_the_spell_checker():
    uses = SpellChecker().word_frequency.dictionary
    sample = {word: uses[word] for word in (*list(uses)[::97], "a", "an", "and")}
    assert {word: dictionaries.english_uses(word) for word in sample} == sample


def test_only_a_whole_word_is_listed():
    line = f"港口 {dictionaries.chinese_uses('港口')}"
    assert [dictionaries.chinese_tag(text) for text in ("港口", line, "")] == ["n", "", ""]
    assert not any(map(dictionaries.english_uses, ("peacef", "", " ")))

import random
import shutil

import numpy as np
import pytest
from sentencepiece import SentencePieceProcessor

from core.models import prepare
from core.models.store import MINILM, SIGLIP, ModelStore
from core.models.tokens import (
    PIECE_INDEX,
    PIECES,
    VECTORS,
    Tokenizer,
    TokenVectors,
    write_pieces,
    write_vectors,
)
from lexicon.errors import MoodlensError
from tests.wording import worded

TEXTS = [
    *("", " ", "a lonely  rainy night", "安静的海边，有点孤独", "寧靜的𠮷野家", "Ｆｕｌｌ　ﬁt ①"),
    *("мрачный лес", "غروب هادئ", "ทะเลสงบ", "धुंधला जंगल", "寂しい港", "쓸쓸한 바다", "e\u0301té"),
    *("👨‍👩‍👧 🇨🇳 🫠", "<s> <unk> <eos> <0x41> <table>", "a\0b\t\n" + "\n" * 70, "ᚠᚢ𓀀𓀁 ▁▁"),
    "misty forest 晨雾 " * 300,
]


@pytest.mark.parametrize("model", [SIGLIP, MINILM])
def test_any_text_is_split_as_the_whole_vocabulary_splits_it(model):
    source = prepare.fetch(model, prepare.RECIPES[model].tokenizer)
    whole, draw = SentencePieceProcessor(model_proto=source.read_bytes()), random.Random(0)

    def fragment():
        piece = whole.id_to_piece(draw.randrange(draw.choice([600, 20_000, len(whole)])))
        letter = chr(draw.choice([draw.randrange(0xD800), draw.randrange(0x1F000, 0x21000)]))
        return draw.choice([piece.replace("▁", " ")] * 3 + [letter, " " * draw.randrange(40)])

    texts = TEXTS + ["".join(fragment() for _ in range(draw.randrange(12))) for _ in range(1000)]
    assert list(map(Tokenizer(ModelStore().folder(model)), texts)) == whole.encode(texts)


def test_token_vectors_come_back_in_the_order_asked_and_nearly_as_they_were(tmp_path):
    table = np.random.default_rng(0).standard_t(3, (9000, 64)).astype(np.float32)
    table[5], table[6] = 0, table[6] / 1e6
    write_vectors(table.__getitem__, table.shape, tmp_path)
    ids = [8999, 0, 5, 6, 0, 8192, 8191]
    errors = np.abs(TokenVectors(tmp_path)[ids] - table[ids]).max(axis=1)
    assert (errors <= np.abs(table[ids]).max(axis=1) / 250 + 1e-4).all()


@pytest.mark.parametrize("name", [PIECES, PIECE_INDEX, VECTORS])
@pytest.mark.parametrize("size", [0, 2000])
def test_a_file_that_was_cut_short_is_named_with_the_remedy(tmp_path, name, size):
    for each in (PIECES, PIECE_INDEX):
        shutil.copyfile(ModelStore().folder(MINILM) / each, tmp_path / each)
    write_vectors(np.ones((100, 32)).__getitem__, (100, 32), tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:size])
    with pytest.raises(MoodlensError, check=worded("Delete that folder")):
        Tokenizer(tmp_path)("calm sea")
        TokenVectors(tmp_path)[[99]]


@pytest.mark.parametrize("content", [b"", b"<html>Sign in</html>"])
def test_a_file_that_is_no_tokenizer_is_named(tmp_path, content):
    (tmp_path / "tokenizer.model").write_bytes(content)
    with pytest.raises(MoodlensError, check=worded(r"tokenizer\.model is damaged")):
        write_pieces(SIGLIP, tmp_path / "tokenizer.model", tmp_path)

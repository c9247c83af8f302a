"""Rebuilds lexicon/vocabulary/tables/prose.npz: `python -m tools.prose`.

Logistic regressions learn a text's form, a clause's purpose and which of its words are keywords.
A ridge regression learns a sentence's mood and the lexicon words for it. All learn from our own
labels: the files in texts/ and the lexicon's example sentences.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from lexicon.mood import AROUSAL, DIMENSIONS, PLEASURE, WEIGHTS, Floats
from lexicon.parse import briefs, forms
from lexicon.parse.grammar import Role
from lexicon.parse.linear import MODELS_FILE, Features
from lexicon.parse.phrases import PhraseParser
from lexicon.parse.sentence_model import sentence_features
from lexicon.parse.tokens import Tokeniser
from lexicon.unknown.meanings import TABLE, Encode, MoodEstimator
from lexicon.vocabulary.lexicon import Lexicon
from tools.meanings import packed_lines
from tools.prose_examples import MARKED, TEXTS, Examples, labelled, sentences, unmarked

# The penalties and weights were chosen on the sentences benchmark and on briefs of our own.
FORM_C, CLAUSE_C, KEYWORD_C = 10.0, 8.0, 0.5
SENTENCE_PENALTY = 4.0
CLAUSE_EMBEDDING, KEYWORD_EMBEDDING, SENTENCE_EMBEDDING = 1.5, 4.0, 1.1
"""The length of the embedding, beside n-grams of length 1."""
EXAMPLE_WEIGHT = 0.15
"""Of the lexicon's example sentences, which always state their own word."""
MOOD_DISTANCE, KINSHIP_WIDTH = 0.3, 0.06
"""How an entry's label spreads over the mood words that the sentences are labelled with."""
MIN_USES = 2
LEVELS = 31

Arrays = dict[str, np.ndarray]


def sources_digest() -> str:
    """Changes whenever the written examples or the lexicon do."""
    texts = [labelled(path.name) for path in sorted(TEXTS.glob("*.txt"))]
    entries = [(e.word, e.mood, e.english, e.sentence) for e in Lexicon.built_in().entries]
    return hashlib.sha256(repr((texts, entries)).encode()).hexdigest()


class Trainer:
    """Fits each model, and returns its arrays."""

    def __init__(self, encode: Encode) -> None:
        self._encode = encode
        self._lexicon = Lexicon.built_in()
        self._tokeniser = Tokeniser(self._lexicon)
        self._estimator = MoodEstimator(self._lexicon, None)
        self._parser = PhraseParser(self._lexicon, self._tokeniser, self._estimator)

    def form(self) -> Arrays:
        features, labels = [], []
        for text, form in Examples(self._lexicon).forms():
            tokens = self._tokeniser(text)
            if not forms.is_plainly_keywords(text, tokens):
                features.append(forms.features(text, tokens))
                labels.append(form)
        learner = LogisticRegression(C=FORM_C, class_weight="balanced", max_iter=500)
        return _fitted("form", learner, features, labels, min_uses=4)

    def clause(self) -> Arrays:
        texts, labels = zip(*Examples(self._lexicon).clauses(), strict=True)
        features = [briefs.clause_features(text, self._tokeniser(text)) for text in texts]
        learner = LogisticRegression(C=CLAUSE_C, max_iter=500)
        embedded = self._encode(texts), CLAUSE_EMBEDDING
        return _fitted("clause", learner, features, labels) | _fitted(
            "clause_embedded", learner, features, labels, embedded=embedded
        )

    def keyword(self) -> Arrays:
        features, labels, words = [], [], []
        for line, purpose in Examples(self._lexicon).marked_words():
            tokens, marked = self._tokeniser(unmarked(line)), MARKED.findall(line)
            for at, token in enumerate(tokens):
                is_marked = any(token.text in each or each in token.text for each in marked)
                # Background has marks only here and there, so a listed word may lack one.
                unsure = purpose is briefs.Purpose.BACKGROUND and token.role is not Role.UNKNOWN
                if token.role in briefs.WORDS and (is_marked or not unsure):
                    features.append(briefs.word_features(tokens, at, self._estimator))
                    labels.append(is_marked)
                    words.append(token.word)
        learner = LogisticRegression(C=KEYWORD_C, max_iter=500)
        embedded = self._encode(words), KEYWORD_EMBEDDING
        return _fitted("keyword", learner, features, labels, min_uses=1) | _fitted(
            "keyword_embedded", learner, features, labels, min_uses=1, embedded=embedded
        )

    def sentence(self) -> Arrays:
        lexicon, written = self._lexicon, sentences()
        words = sorted({word for each in written for word in each.words})
        outputs = np.hstack([lexicon.moods, self._kinship(words)])
        rows = [[lexicon.row(word) for word in each.words] for each in written]
        targets = np.vstack([[outputs[each].mean(axis=0) for each in rows], outputs])
        targets[: len(written), [PLEASURE, AROUSAL]] = [(s.pleasure, s.arousal) for s in written]
        texts = [each.text for each in written] + [entry.sentence for entry in lexicon.entries]
        weights = np.where(np.arange(len(texts)) < len(written), 1, EXAMPLE_WEIGHT)
        features = [self._sentence_features(text) for text in texts]
        shared = {"outputs": [*DIMENSIONS, *words], "weights": weights}
        learner = Ridge(SENTENCE_PENALTY)
        embedded = self._encode(texts), SENTENCE_EMBEDDING
        return _fitted("sentence", learner, features, targets, **shared) | _fitted(
            "sentence_embedded", learner, features, targets, embedded=embedded, **shared
        )

    def _sentence_features(self, text: str) -> Features:
        tokens = self._tokeniser(text)
        terms = self._parser(tokens, guesses=0).terms
        return sentence_features(text, tokens, terms, self._estimator)

    def _kinship(self, words: Sequence[str]) -> Floats:
        """Shares each entry out among the words, by meaning and mood. Shaped (entry, word)."""
        with np.load(TABLE) as file:
            vectors = file["vectors"].astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        moods, rows = self._lexicon.moods, [self._lexicon.row(word) for word in words]
        gaps = np.sqrt(np.square(moods[:, np.newaxis] - moods[rows]) @ WEIGHTS)
        odds = np.exp((vectors @ vectors[rows].T - MOOD_DISTANCE * gaps) / KINSHIP_WIDTH)
        return odds / odds.sum(axis=1, keepdims=True)


def _fitted(
    name: str,
    learner: LogisticRegression | Ridge,
    features: Sequence[Features],
    targets: Sequence[object] | Floats,
    *,
    outputs: Sequence[str] = (),
    weights: Floats | None = None,
    embedded: tuple[Floats, float] | None = None,
    min_uses: int = MIN_USES,
) -> Arrays:
    """Fits a model and packs it as `lexicon.parse.linear.shipped` reads it."""
    uses = Counter(feature for each in features for feature in each)
    # A character says something even if it was seen once.
    uses.update({feature: min_uses for feature in uses if len(feature) == 1})
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(
        {feature: value for feature, value in each.items() if uses[feature] >= min_uses}
        for each in features
    )
    vectors, length = embedded or (np.zeros((len(features), 0)), 1)
    learner.fit(sparse.hstack([matrix, vectors * length], format="csr"), targets, weights)
    slopes, embedding = np.split(learner.coef_.T, [matrix.shape[1]])
    # Each feature has its own step, as the parser's features weigh far more than an n-gram.
    steps = np.maximum(np.abs(slopes).max(axis=1, keepdims=True) / LEVELS, 1e-6)
    arrays = {
        "outputs": packed_lines(outputs or map(str, learner.classes_)),
        "features": packed_lines(vectoriser.feature_names_),
        "levels": np.rint(slopes / steps).astype(np.int8),
        "steps": steps.astype(np.float32),
        "embedding": (embedding * length).astype(np.float16),
        "intercept": learner.intercept_.astype(np.float32),
    }
    return {f"{name}.{part}": array for part, array in arrays.items()}


def main() -> None:
    from core.models.encoders import MeaningEncoder
    from core.models.store import ModelStore

    trainer = Trainer(MeaningEncoder(ModelStore()))
    arrays = trainer.form() | trainer.clause() | trainer.keyword() | trainer.sentence()
    np.savez_compressed(MODELS_FILE, digest=packed_lines([sources_digest()]), **arrays)
    print(f"Wrote {MODELS_FILE}")


if __name__ == "__main__":
    main()

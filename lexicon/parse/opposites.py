"""Pairs of opposite words, by the first English name of a lexicon entry."""

from collections.abc import Sequence

from lexicon.mood import agreement
from lexicon.query import Pole, Sense
from lexicon.vocabulary.lexicon import Lexicon

# Each side's first word is the one that "the opposite of" asks for.
_TONES = {
    "temperature": ("warm hot", "cold chilly icy"),
    "lightness": ("bright sunny", "dark dim shadowy"),
    "saturation": ("vivid colorful", "muted pastel"),
}
_MOODS = {
    "cheer": ("happy cheerful glad joy merry", "sad sorrowful"),
    "energy": ("lively energy energetic bustling noisy", "calm quiet still silent"),
    "tension": ("tense anxious nervous stress", "relaxed relax laidback"),
    "interest": ("exciting thrilling interesting", "dull bored tedious monotonous"),
    "hope": ("hopeful hope optimistic", "hopeless pessimistic despairing"),
    "safety": ("safe security", "dangerous scary threatening"),
    "gravity": ("serious solemn", "playful funny silly"),
    "formality": ("formal corporate", "casual"),
    "age": ("modern futuristic new", "old ancient retro traditional"),
    "detail": ("ornate intricate", "minimalist simple plain uncluttered"),
    "order": ("tidy orderly organized", "messy chaotic cluttered"),
    "cleanness": ("clean spotless", "dirty"),
    "crowding": ("crowded busy", "deserted"),
    "room": ("spacious vast open", "narrow"),
    "price": ("luxurious upscale", "cheap"),
    "beauty": ("beautiful pretty", "ugly"),
    "hardness": ("soft gentle", "hard"),
    "texture": ("smooth", "rough"),
    "strength": ("strong powerful", "weak fragile"),
    "realism": ("realistic", "abstract surreal"),
}
_FEELINGS = ("cheer", "energy", "tension", "interest", "hope", "safety")
"""The scales that offer an opposite to a word that is on none."""
_SIDES = {
    Pole(scale, sign, scale in _TONES): words.split()
    for scale, sides in (_TONES | _MOODS).items()
    for sign, words in zip((1, -1), sides, strict=True)
}
_POLES = {word: pole for pole, words in _SIDES.items() for word in words}


def pole_of(senses: Sequence[Sense], lexicon: Lexicon) -> Pole | None:
    """Returns the end of a scale that a word stands at: by its main sense, or by most of them."""
    poles = [_POLES.get(lexicon.name(sense.word, "en")) for sense in senses]
    for pole in filter(None, poles):
        share = sum(sense.share for sense, own in zip(senses, poles, strict=True) if own == pole)
        if pole is poles[0] or share > 0.5:
            return pole
    return None


def opposite_word(senses: Sequence[Sense], lexicon: Lexicon) -> str:
    """Returns the English word at the other end of a word's scale, or the most opposed in mood."""
    if pole := pole_of(senses, lexicon):
        return _SIDES[pole.opposite][0]
    mood = lexicon.mood(senses)
    plain = (words[0] for pole, words in _SIDES.items() if pole.scale in _FEELINGS)
    return min(plain, key=lambda word: agreement(lexicon.mood(lexicon.senses(word)), mood))

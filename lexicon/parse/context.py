"""Words whose part in a request depends on their neighbours."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from lexicon.mood import PLEASURE
from lexicon.parse.grammar import (
    ALSO_MOODS,
    ALSO_THINGS,
    ALSO_WORDS,
    AMOUNTS,
    MEDIA,
    MODIFIERS,
    Marker,
    Role,
)
from lexicon.parse.syntax import CONTENT, parse
from lexicon.parse.tokens import Token, Tokeniser
from lexicon.query import ACCENT, Via
from lexicon.unknown.translation import names_an_action
from lexicon.vocabulary import dictionaries

REACH = 5
"""How many words back a purpose or a speaker's mood is looked for."""
_BEFORE_A_PURPOSE = frozenset(
    {"for", "as", "用作", "用于", "用来", "用在", "做", "当", "作为", "给", "适合"}
)
_BEFORE_A_RECIPIENT = frozenset({"送给", "发给", "写给", "献给"})
_AFTER_A_PURPOSE = frozenset(
    {
        "for",
        "wallpaper",
        "wallpapers",
        "background",
        "image",
        "壁纸",
        "背景",
        "背景图",
        "配图",
        "用",
    }
)
_FILMS = frozenset({"film", "films", "movie", "movies", "电影"})
_AFTER_A_VERB = ("在", "着")
_BEFORE_A_REFUSAL = frozenset({"的", "也", "都", "就", "全都"})
_COLOURFUL = {"colour": "colorful", "color": "colorful", "颜色": "鲜艳", "色彩": "鲜艳"}
_REFUSAL = Marker(Role.TRAILING, -1, compares=True)
_ACCENTS = frozenset({"accent", "accents", "highlight", "highlights", "点缀", "提亮", "点睛"})
_DASH = re.compile(
    r"(?:a (?:little |tiny |wee )?)?"
    r"(?:pop|splash|dash|fleck|spot|dot|bit|touch|hint|hit|trace|flash)(?:e?s)? of\b"
    r"|(?:一点点?|一丝丝?|一抹|少许|些许|[带加]一?点) "
)
"""Two words that open an accent. Without "of", "pop art" and "a blue dot" are things."""
_SMALL = frozenset(
    {"small", "tiny", "little", "single", "subtle", "少量", "小面积", "局部", "一抹"}
)
_MOOD_NOUNS = frozenset({"心情", "情绪"})
_GOOD_AND_BAD = {
    **dict.fromkeys(("好", "好的", "不错"), "开心"),
    **dict.fromkeys(("差", "坏", "糟"), "低落"),
}
_SPEAKERS = frozenset({"i", "i'm", "im", "feeling", "today", "我", "今天", "最近", *_MOOD_NOUNS})
_REQUESTS = frozenset(
    {"show", "give", "find", "send", "want", "need", "想看", "想要", "来", "给我", "帮我", "找"}
)


def reclassify_lone_word(tokens: Sequence[Token], tokeniser: Tokeniser) -> Sequence[Token]:
    """Reads a grammar word as content when it stands alone.

    拒绝焦虑 asks for no anxiety, but 拒绝 alone is a feeling.
    """
    small = (Role.STOP, Role.FILLER, Role.LINK, Role.DEGREE)
    words = [token for token in tokens if token.role not in small]
    if len(words) != 1 or words[0].word not in ALSO_WORDS:
        return tokens
    lone = tokeniser.as_mood(words[0]) or Token(Role.UNKNOWN, words[0].text, words[0].word)
    return [lone if token is words[0] else token for token in tokens]


def join_lists(tokens: Sequence[Token]) -> list[Token]:
    """Reads the commas of a list as its conjunction.

    In "no people, cars or signs" the comma is another "or", so the "no" reaches past it.
    """
    read = list(tokens)
    # A list after "no" takes "or"; one after "without" may take "and".
    takes_and = any(token.role is Role.EXCLUDER and token.word != "no" for token in tokens)
    joiner = None
    for at in reversed(range(1, len(read) - 1)):
        before, token, after = read[at - 1 : at + 2]
        if token.word == "," and joiner and after.role in (before.role, joiner):
            read[at] = replace(token, role=joiner)
        elif token.role not in CONTENT:
            joins_things = token.word == "and" and after.role in (Role.SUBJECT, Role.COLOUR)
            joiner = token.role if token.role is Role.OR or (takes_and and joins_things) else None
    return read


def drop_purposes(tokens: Sequence[Token]) -> list[Token]:
    """Turns the words for a picture's use into filler.

    What a picture is for is not what it shows: "for my phone", 手机壁纸, 做网站用.
    """
    kept = list(tokens)
    for at in reversed(range(len(kept))):
        if kept[at].word in MEDIA and kept[at].role is not Role.MOOD:
            after = kept[at + 1] if at + 1 < len(kept) else kept[at]
            dropped = after.word in MEDIA and after.role is Role.FILLER
            if dropped or after.word in _AFTER_A_PURPOSE or _is_purpose(kept, at):
                kept[at] = replace(kept[at], role=Role.FILLER)
        elif at and _is_unseen(kept[at - 1], kept[at]):
            kept[at] = replace(kept[at], role=Role.FILLER)
    return kept


def drop_false_nouns(tokens: Sequence[Token]) -> list[Token]:
    """Keeps a Chinese verb or adverb from being searched for as the thing that it also names.

    窝在家里 has no nest, and 站在桥上 no station.
    """
    read = list(tokens)
    for at, (token, after) in enumerate(pairwise(tokens)):
        if token.role is not Role.UNKNOWN or len(token.word) > 1 or token.word.isascii():
            continue
        if after.word in _AFTER_A_VERB and not names_an_action(token.word):
            read[at] = replace(token, role=Role.LINK, word="在")
        elif dictionaries.chinese_tag(token.word) == "d" and after.role is Role.UNKNOWN:
            read[at] = replace(token, role=Role.FILLER)
    return read


def mark_accents(tokens: Sequence[Token]) -> list[Token]:
    """Lightens a colour that is wanted as an accent, and drops the words that say so.

    As in "a tiny pop of yellow", "gold as an accent" and 用橘色提亮.
    """
    read = list(tokens)
    for at, token in enumerate(tokens):
        is_dash = _DASH.match(" ".join(t.word for t in tokens[at : at + 2])) is not None
        if not (is_dash or token.word in _ACCENTS):
            continue
        before, after = range(at - 1, -1, -1), range(at + 1, len(tokens))
        sides = (after,) if is_dash else (before, after)
        found = (place for side in sides if (place := _next_colour(tokens, side)) is not None)
        if (colour := next(found, None)) is None:
            continue
        if is_dash and any(t.role is Role.SUBJECT for t in tokens[colour + 1 : colour + 2]):
            continue  # "A bit of blue sky" is sky.
        first = min(at, colour)
        while first and (tokens[first - 1].word in _SMALL or _softens(tokens[first - 1])):
            first -= 1
        # In "a bit of amber warmth" the warmth is no greater than the amber.
        named = is_dash and any(t.role is Role.MOOD for t in tokens[colour + 1 : colour + 2])
        for place in range(first, max(at, colour + named) + 1):
            read[place] = Token(Role.FILLER, tokens[place].text, "with")
        read[colour] = replace(tokens[colour], marker=Marker(Role.DEGREE, ACCENT))
    return read


def _next_colour(tokens: Sequence[Token], places: range) -> int | None:
    """Returns the first of these places that has a colour, if only small words lead to it."""
    for at in places[:REACH]:
        token = tokens[at]
        if token.role is Role.COLOUR:
            return at
        if not (token.role in (Role.FILLER, Role.LINK) or token.word in (":", *_SMALL)):
            break
    return None


def _softens(token: Token) -> bool:
    return token.role is Role.DEGREE and token.marker is not None and 0 < token.marker.amount < 1


def reclassify_good_and_bad(tokens: Sequence[Token], tokeniser: Tokeniser) -> list[Token]:
    """Reads 好 and 坏 as feelings after a word for mood.

    In 心情不好, 好 is "happy" rather than "good" or "very".
    """
    read = list(tokens)
    for at, token in enumerate(tokens):
        if token.word in _GOOD_AND_BAD and not _modifies(tokens, at):
            before = (
                t for t in reversed(tokens[max(at - REACH, 0) : at]) if t.role not in MODIFIERS
            )
            if next(before, token).word in _MOOD_NOUNS:
                read[at] = tokeniser.word(token.text, _GOOD_AND_BAD[token.word])
    return read


def reclassify_function_words(tokens: Sequence[Token], tokeniser: Tokeniser) -> list[Token]:
    """Reads a grammar word as content where it has nothing to work on: 也许, "pretty cats"."""
    read = list(tokens)
    for at, token in enumerate(tokens):
        if token.word in ALSO_MOODS and token.role is Role.DEGREE and not _modifies(tokens, at):
            read[at] = tokeniser.as_mood(token) or token
        elif token.word == "淡淡" and not any(t.role in CONTENT for t in tokens[at : at + 3]):
            read[at] = tokeniser.word(token.text, "淡")
        elif token.word == "light" and token.role is Role.SUBJECT and _describes(tokens, at):
            read[at] = replace(tokeniser.word(token.text, "bright"), via=Via.SIMILAR)
        elif token.word == "down" and _is_particle(tokens, at):
            read[at] = Token(Role.LINK, token.text, token.word)
        elif token.word == "不要" and _ends_a_clause(tokens, at):
            read[at] = replace(token, role=Role.TRAILING, marker=_REFUSAL)
        elif token.word in _BEFORE_A_REFUSAL and _precedes_a_refusal(tokens, at):
            read[at] = Token(Role.FILLER, token.text, token.word)
        elif token.word in _COLOURFUL and _is_all_that_is_graded(tokens, at):
            read[at] = tokeniser.word(token.text, _COLOURFUL[token.word])
        elif token.word in AMOUNTS and _closes_a_phrase(tokens, at):
            read[at] = replace(token, role=Role.TRAILING)
    if any(token.role in CONTENT for token in read):
        return read
    words = [at for at, token in enumerate(read) if token.role is not Role.STOP]
    if words and all(read[at].role in MODIFIERS for at in words[:-1]):
        last = read[words[-1]]
        if last.word in ALSO_THINGS:
            read[words[-1]] = replace(last, role=Role.SUBJECT, via=Via.SUBJECT, match=last.word)
        elif last.role is not Role.FILLER:
            read[words[-1]] = tokeniser.as_mood(last) or last
    return read


def drop_complaint(tokens: Sequence[Token]) -> Sequence[Token]:
    """Drops a bad mood that precedes a request for a good one.

    In "I'm stressed, show me something calm" the first mood is only the reason for asking.
    """
    if not any(token.word in _SPEAKERS for token in tokens[:2]):
        return tokens
    stop = next((at for at, token in enumerate(tokens) if token.role is Role.STOP), 0)
    said, asked = tokens[:stop], tokens[stop:]
    if _asks(said) or not _asks(asked[:REACH]):
        return tokens
    return asked if _pleasure(said) < 0 < _pleasure(asked) else tokens


def _asks(tokens: Sequence[Token]) -> bool:
    return any(token.word in _REQUESTS or token.role is Role.LIKING for token in tokens)


def _pleasure(tokens: Sequence[Token]) -> float:
    moods = ((m.weight, m.tokens[-1].mood) for m in parse(tokens) if m.role is Role.MOOD)
    return sum(weight * float(mood[PLEASURE]) for weight, mood in moods if mood is not None)


def _is_unseen(before: Token, token: Token) -> bool:
    """Tells whether a word names who a picture is for, or the film in "a Kubrick film"."""
    is_recipient = before.word in _BEFORE_A_RECIPIENT and token.role is not Role.MOOD
    return is_recipient or (before.is_look and token.word in _FILMS)


def _is_purpose(tokens: Sequence[Token], at: int) -> bool:
    for token in reversed(tokens[max(at - REACH, 0) : at]):
        if token.word in _BEFORE_A_PURPOSE:
            return True
        if token.role is Role.STOP or token.word in ("with", "of", "on"):
            break
    return False


def _modifies(tokens: Sequence[Token], at: int) -> bool:
    return at + 1 < len(tokens) and tokens[at + 1].role in (Role.MOOD, Role.UNKNOWN, *MODIFIERS)


def _is_particle(tokens: Sequence[Token], at: int) -> bool:
    """Tells whether "down" is a particle.

    As in "calm me down" or "down the street", but not "feeling down".
    """
    before = [token for token in tokens[max(at - 2, 0) : at] if token.word != "me"]
    leads = at + 1 < len(tokens) and tokens[at + 1].word in ("a", "the")
    return leads or (bool(before) and before[-1].role in CONTENT)


def _ends_a_clause(tokens: Sequence[Token], at: int) -> bool:
    """Tells whether the token is its clause's last, as in 红色不要."""
    after = next((token for token in tokens[at + 1 : at + 3] if token.word != "了"), None)
    return after is None or after.role is Role.STOP


def _precedes_a_refusal(tokens: Sequence[Token], at: int) -> bool:
    """Tells whether only small words lead from here to a closing 不要, as in 有建筑的都不要."""
    for place in range(at + 1, min(at + REACH, len(tokens))):
        if tokens[place].word not in _BEFORE_A_REFUSAL:
            return tokens[place].word == "不要" and _ends_a_clause(tokens, place)
    return False


def _is_all_that_is_graded(tokens: Sequence[Token], at: int) -> bool:
    """Tells whether the other words only say how much of it, as in "a touch more colour"."""
    others = {token.role for token in (*tokens[:at], *tokens[at + 1 :])}
    return Role.DEGREE in others and others <= {Role.DEGREE, Role.FILLER, Role.STOP}


def _closes_a_phrase(tokens: Sequence[Token], at: int) -> bool:
    """Tells whether an amount belongs to the word before it.

    As in 人少一点的海边, but not 海边少一点人.
    """
    leads = at + 1 < len(tokens) and tokens[at + 1].role in CONTENT
    return at > 0 and tokens[at - 1].role in CONTENT and not leads


def _describes(tokens: Sequence[Token], at: int) -> bool:
    """Tells whether "light" is an adjective.

    As in "light and fresh" or "a light room", but not "soft light" or "light on water".
    """
    before = tokens[at - 1] if at else None
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    if before and (before.role in CONTENT or before.role is Role.EXCLUDER):
        return False
    if before and before.role is Role.LINK:
        return before.word == "a" and after is not None and after.role in CONTENT
    return after is None or after.role is not Role.LINK

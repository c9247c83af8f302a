"""Which degree words and negators belong to which word."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lexicon.parse.grammar import (
    ADDING,
    ATTRIBUTES,
    EXTREMELY,
    LACKING,
    LESS,
    MODIFIERS,
    PRAISE,
    SLIGHTLY,
    Marker,
    Role,
)
from lexicon.parse.tokens import Token
from lexicon.query import Denial

CONTENT = (Role.MOOD, Role.SUBJECT, Role.COLOUR)
MAX_WEIGHT = 2.5
MIN_WEIGHT = 0.3
MAX_SUBJECT_WORDS = 8
BEFORE_CONTRAST = 0.8
"""In "sad but hopeful" the second word has the last say."""
# Between a negator and its word, these ask for a change: "not so dark", 别那么热闹.
_POINTERS = frozenset({"so", "that", "as", "too", "那么", "这么"})


@dataclass
class Mention:
    """One mood, colour or subject, as far as the text asks for it."""

    tokens: list[Token]
    weight: float = 1.0
    changes: bool = False
    """It only makes sense against an earlier search."""
    excess: bool = False
    excluded: bool = False
    denial: Denial = Denial.NOT
    tempered: bool = False
    """As in "not too lively": it turns a mood down without asking for its opposite."""
    reversed: bool = False
    """Its opposite is asked for."""
    replaces: bool = False
    clause: int = 0
    listed: bool = False
    """Only "and" parts it from the mention before, which is of its kind."""
    described: bool = False
    """It is a thing, and the mention before says which kind: "fierce animals", 红色的花."""

    @property
    def role(self) -> Role:
        return self.tokens[-1].role


@dataclass
class _Parser:
    mentions: list[Mention] = field(default_factory=list)
    gap: list[Token] = field(default_factory=list)
    """The small words since the last mention."""
    clause: int = 0
    announced: bool = False
    swapping: bool = False

    def take(self, token: Token) -> None:
        if token.word == "风" and self._follows_a_style():
            return
        if token.role in CONTENT:
            self._mention(token)
            self.gap = []
        elif not self._trails(token):
            self.gap.append(token)
            self.clause += token.role is Role.CONTRAST
            denies = any(word.role is Role.EXCLUDER for word in self.gap[-2:])
            opens = token.role is Role.CONTRAST and not self.mentions and not denies
            self.announced |= opens or token.role is Role.CHANGE
            if token.marker and token.marker.swaps:
                self._swap(token)

    def _swap(self, token: Token) -> None:
        """Marks the words so far: the new ones in "red instead", the old in 把蓝色换成红色."""
        self.swapping = not self.mentions
        for mention in self.mentions:
            mention.changes = True
            if token.word == "instead":
                mention.replaces = True
            else:
                mention.weight = LESS

    def _follows_a_style(self) -> bool:
        """Tells whether 风 would mean "style" here, as in 怀旧风 and ins风."""
        if self.gap or not self.mentions:
            return False
        last = self.mentions[-1].tokens[-1]
        is_style = last.role is Role.MOOD or last.word.isascii() or last.reference is not None
        return len(last.word) > 1 and is_style

    def _trails(self, token: Token) -> bool:
        if token.role is not Role.TRAILING or token.marker is None or not self.mentions:
            return False
        if any(between.role is not Role.FILLER for between in self.gap):
            return False
        last = self.mentions[-1]
        # 除了猫以外 excludes only once.
        if last.weight > 0 or token.marker.amount > 0:
            last.weight *= token.marker.amount
        last.changes |= token.marker.compares
        last.reversed |= token.marker.reverses
        last.replaces &= self.swapping or not token.marker.compares
        # 猫和狗都不要 refuses the whole list.
        at = len(self.mentions) - 1
        while token.word == "不要" and self.mentions[at].listed:
            at -= 1
            self.mentions[at] = replace(
                last, tokens=self.mentions[at].tokens, listed=self.mentions[at].listed
            )
        self.gap.append(token)
        return True

    def _mention(self, token: Token) -> None:
        last = self.mentions[-1] if self.mentions else None
        if last and token.role is Role.SUBJECT and not token.is_look and self._extends(last):
            last.tokens += [*self.gap, token]
            return
        modifiers = self._modifiers()
        mention = _modified(token, modifiers)
        mention.clause = self.clause
        if last and last.role is not Role.SUBJECT and token.role is Role.SUBJECT:
            mention.described = [word.word for word in self.gap] in ([], ["的"])
        adds = any(word.word in ADDING or word.role is Role.AND for word in self.gap[:2])
        recolours = token.role is Role.COLOUR and not (adds or modifiers or token.marker)
        mention.replaces = self.swapping or recolours
        mention.changes |= self.announced
        if last and not any(modifier.role is not Role.DEGREE for modifier in modifiers):
            self._carry_over(last, mention, modified=bool(modifiers))
        elif not last and self.gap and self.gap[0].word in ("with", "and"):
            mention.changes = True
        self.mentions.append(mention)

    def _extends(self, last: Mention) -> bool:
        named = last.tokens[-1].reference
        # A period dates the thing after it: "1950s posters".
        if named and not named.is_thing and (self.gap or named.kind != "periods"):
            return False
        if last.role is Role.MOOD:
            return not self.gap and last.weight == 1 and last.tokens[0].word in ATTRIBUTES
        if last.role is not Role.SUBJECT or len(last.tokens) + len(self.gap) >= MAX_SUBJECT_WORDS:
            return False
        if last.weight < 0 and any(token.word in ("的", "in", "on", "at") for token in self.gap):
            return False
        return all(token.role is Role.LINK for token in self.gap)

    def _modifiers(self) -> list[Token]:
        """The degree words and negators that reach the next word."""
        modifiers: list[Token] = []
        for token in self.gap:
            negated = bool(modifiers) and modifiers[-1].role is not Role.DEGREE
            if token.role in (Role.STOP, Role.CONTRAST, Role.OR):
                # "Nothing but flowers" and "no, sad" negate nothing.
                modifiers = []
            elif token.role in MODIFIERS:
                modifiers.append(token)
            elif token.role is Role.LIKING and negated:
                modifiers[-1] = Token(Role.EXCLUDER, "", "", marker=Marker(Role.EXCLUDER))
            elif token.word in _POINTERS and negated:
                modifiers.append(
                    Token(Role.DEGREE, "", token.word, marker=Marker(Role.DEGREE, 1.4))
                )
        return modifiers

    def _carry_over(self, last: Mention, mention: Mention, *, modified: bool) -> None:
        """Scope over a list: "not sad or angry", "no people and cars", "more calm and cosy"."""
        roles = {token.role for token in self.gap} - {Role.FILLER, Role.DEGREE}
        roles -= {Role.LINK} if roles & {Role.AND, Role.OR} else set()
        listed = roles == {Role.AND} and last.role is mention.role
        mention.listed = listed
        describes = not self.gap and last.role is not Role.SUBJECT and mention.role is Role.SUBJECT
        describes |= not self.gap and last.tokens[-1].word in ATTRIBUTES
        if last.weight < 0:
            if roles == {Role.OR} or (last.excluded and (describes or (listed and not modified))):
                mention.weight, mention.excluded = last.weight, last.excluded
                mention.changes, mention.denial = last.changes, last.denial
        elif listed and last.changes:
            mention.changes = True


def parse(tokens: Sequence[Token]) -> list[Mention]:
    """Groups tokens into mentions, each with its degree and negation."""
    parser = _Parser()
    for token in tokens:
        parser.take(token)
    wanted = [m for m in parser.mentions if m.role is Role.MOOD and m.weight > 0]
    for mention in wanted:
        if mention.clause < wanted[-1].clause:
            mention.weight *= BEFORE_CONTRAST
    for mention in parser.mentions:
        mention.weight = bounded(mention.weight)
    return parser.mentions


def bounded(weight: float) -> float:
    """Rounds a weight and keeps its size within the limits."""
    size = round(min(max(abs(weight), MIN_WEIGHT), MAX_WEIGHT), 2)
    return size if weight > 0 else -size


def _modified(token: Token, modifiers: Sequence[Token]) -> Mention:
    """Applies degree words and negators to a word.

    Works outwards from the word, so that 不太 softens and 太不 strengthens.
    """
    mention = Mention([token])
    if token.marker:
        mention.weight, mention.changes = token.marker.amount, token.marker.compares
    pointed = False
    for modifier in reversed(modifiers[-4:]):
        marker = modifier.marker or Marker(modifier.role)
        if modifier.role is Role.DEGREE:
            mention.weight *= marker.amount
            mention.changes |= marker.compares and (marker.amount <= 1.2 or mention.changes)
            mention.excess |= marker.excess and mention.weight > 0 and token.word not in PRAISE
            mention.tempered |= marker.amount < 0
            pointed |= modifier.word in _POINTERS
            continue
        mention.reversed = marker.reverses
        if mention.weight < 0:
            mention.weight = SLIGHTLY
        else:
            qualified = mention.weight != 1
            mention.weight = -(SLIGHTLY if qualified else min(marker.amount, EXTREMELY))
        mention.excluded = modifier.role is Role.EXCLUDER and mention.weight < 0
        lacks = modifier.word in LACKING and token.role is Role.MOOD
        if mention.excluded:
            mention.denial = Denial.LACKING if lacks else Denial.EXCLUDED
        mention.tempered = pointed or (mention.excluded and not lacks and mention.weight > -1)
        mention.changes |= pointed or (mention.excluded and not lacks)
        mention.excess = False
    return mention

"""Which degree words and negators belong to which word."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lexicon.grammar import ATTRIBUTES, EXTREMELY, LACKING, PRAISE, SHAPERS, SLIGHTLY, Marker, Role
from lexicon.query import Denial
from lexicon.tokens import Token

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
    clause: int = 0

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

    def _follows_a_style(self) -> bool:
        """In 怀旧风 and ins风, 风 is no wind."""
        if self.gap or not self.mentions:
            return False
        last = self.mentions[-1].tokens[-1]
        return len(last.word) > 1 and (last.role is Role.MOOD or last.word.isascii())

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
        self.gap.append(token)
        return True

    def _mention(self, token: Token) -> None:
        last = self.mentions[-1] if self.mentions else None
        if last and token.role is Role.SUBJECT and self._extends(last):
            last.tokens += [*self.gap, token]
            return
        shapers = self._shapers()
        mention = _shaped(token, shapers)
        mention.clause = self.clause
        mention.changes |= self.announced
        if last and not any(shaper.role is not Role.DEGREE for shaper in shapers):
            self._carry_over(last, mention, shaped=bool(shapers))
        elif not last and self.gap and self.gap[0].word in ("with", "and"):
            mention.changes = True
        self.mentions.append(mention)

    def _extends(self, last: Mention) -> bool:
        if last.role is Role.MOOD:
            return not self.gap and last.weight == 1 and last.tokens[0].word in ATTRIBUTES
        if last.role is not Role.SUBJECT or len(last.tokens) + len(self.gap) >= MAX_SUBJECT_WORDS:
            return False
        if last.weight < 0 and any(token.word in ("的", "in", "on", "at") for token in self.gap):
            return False
        return all(token.role is Role.LINK for token in self.gap)

    def _shapers(self) -> list[Token]:
        """The degree words and negators that reach the next word."""
        shapers: list[Token] = []
        for token in self.gap:
            negated = bool(shapers) and shapers[-1].role is not Role.DEGREE
            if token.role in (Role.STOP, Role.CONTRAST, Role.OR):
                # "Nothing but flowers" and "no, sad" negate nothing.
                shapers = []
            elif token.role in SHAPERS:
                shapers.append(token)
            elif token.role is Role.LIKING and negated:
                shapers[-1] = Token(Role.EXCLUDER, "", "", marker=Marker(Role.EXCLUDER))
            elif token.word in _POINTERS and negated:
                shapers.append(Token(Role.DEGREE, "", token.word, marker=Marker(Role.DEGREE, 1.4)))
        return shapers

    def _carry_over(self, last: Mention, mention: Mention, *, shaped: bool) -> None:
        """Scope over a list: "not sad or angry", "no people and cars", "more calm and cosy"."""
        roles = {token.role for token in self.gap} - {Role.FILLER, Role.DEGREE}
        roles -= {Role.LINK} if roles & {Role.AND, Role.OR} else set()
        listed = roles == {Role.AND} and last.role is mention.role
        describes = not self.gap and last.role is not Role.SUBJECT and mention.role is Role.SUBJECT
        if last.weight < 0:
            if roles == {Role.OR} or (last.excluded and (describes or (listed and not shaped))):
                mention.weight, mention.excluded = last.weight, last.excluded
                mention.changes, mention.denial = last.changes, last.denial
        elif listed and last.changes:
            mention.changes = True


def parse(tokens: Sequence[Token]) -> list[Mention]:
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
    size = round(min(max(abs(weight), MIN_WEIGHT), MAX_WEIGHT), 2)
    return size if weight > 0 else -size


def _shaped(token: Token, shapers: Sequence[Token]) -> Mention:
    """Works outwards from the word, so that 不太 softens and 太不 strengthens."""
    mention = Mention([token])
    if token.marker:
        mention.weight, mention.changes = token.marker.amount, token.marker.compares
    pointed = False
    for shaper in reversed(shapers[-4:]):
        marker = shaper.marker or Marker(shaper.role)
        if shaper.role is Role.DEGREE:
            mention.weight *= marker.amount
            mention.changes |= marker.compares and (marker.amount <= 1.2 or mention.changes)
            mention.excess |= marker.excess and mention.weight > 0 and token.word not in PRAISE
            mention.tempered |= marker.amount < 0
            pointed |= shaper.word in _POINTERS
            continue
        if mention.weight < 0:
            mention.weight = SLIGHTLY
        else:
            qualified = mention.weight != 1
            mention.weight = -(SLIGHTLY if qualified else min(marker.amount, EXTREMELY))
        mention.excluded = shaper.role is Role.EXCLUDER and mention.weight < 0
        lacks = shaper.word in LACKING and token.role is Role.MOOD
        if mention.excluded:
            mention.denial = Denial.LACKING if lacks else Denial.EXCLUDED
        mention.tempered = pointed or (mention.excluded and not lacks and mention.weight > -1)
        mention.changes |= pointed or (mention.excluded and not lacks)
        mention.excess = False
    return mention

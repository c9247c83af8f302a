"""Cuts a brief into clauses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lexicon.parse.grammar import Role
from lexicon.parse.syntax import CONTENT
from lexicon.parse.tokens import Token, Tokeniser
from lexicon.script import tidy

_SENTENCE_END = re.compile(
    r"(?<!\b(?:Dr|Mr|Ms|St))(?<!\b(?:Mrs|e\.g|i\.e))\.+(?=\s|$)|[!?。;\n…]+|\s(?=[•*]\s)"
)
_BENEATH = "底下|背后|实则|其实|骨子里|内里|暗地里"
_CLAUSE_END = re.compile(
    r"(,|[()]|—+|\s[-–]+\s)|(?<=:)(?![/\d])"
    r"|(?<!nothing)(?<!anything)(?=\s(?:but|without|rather than|instead of|because|whereas"
    r"|and (?:no|not|nothing|never|avoid|please|definitely|don't|we|i|they|it|she|he)"
    r"|since|as (?:we|they|it)|so (?:we|i|the|it|this|please|let's|(?:\w+ly )?no(?:t|thing)?))\b)"
    r"|(?<=\w{4})(?<!that|hink)(?=\sit (?:mustn't|shouldn't|can't)\b)"
    rf"|(?<!不)(?=但|而不是|而是|所以)|、(?={_BENEATH})",
    re.IGNORECASE,
)
_LINE_START = r"(?:^|(?<=[\n;])) ?"
_NUMBERED = re.compile(rf"{_LINE_START}\d{{1,2}}[.)、] ?(?!\d)")
_BARE_HEADING = re.compile(rf"{_LINE_START}(\w[\w ']{{0,24}})(?=[\n;] ?[-•*] )")
_TURN = re.compile(
    r"(?:but|so|instead|yet)\b|但|不过|可是|所以|而是|主题|the theme\b", re.IGNORECASE
)
_FACADE = re.compile(
    r"\b(?:on the (?:surface|outside|face of it)|at first (?:glance|sight)|outwardly|seemingly)\b"
    r"|(?:^|要|种|是)(?:表面|外表)|看似|貌似|乍一?看",
    re.IGNORECASE,
)
_DEPTH = re.compile(rf"\b(?:underneath|beneath|deep down|under it all)\b|{_BENEATH}", re.IGNORECASE)
_PAST = re.compile(
    r"\b(?:last (?:year|time|season|agency|designer|supplier|one|board)|previous\w*|used to"
    r"|(?:our|their|her|his|my) old|current|existing|competitors?|rivals?|every(?:one|body) else"
    r"|was|were|did|had|used|gave)\b"
    r"|[去前往]年|[之以此]前[的一是用做]|上一?[次回版稿家个季]|原来|原先|[老旧][版包标]|用过|同行"
    r"|竞品|对手|别家",
    re.IGNORECASE,
)
_AUDIENCE = re.compile(
    r"\b(?:audience|customers|buyers|readers|users|members|guests)\b|受众|客[群人]|用户|读者|顾客"
    r"|面向",
    re.IGNORECASE,
)
_JOINING = (Role.AND, Role.OR, Role.LINK)
_ADJECTIVES = {Role.MOOD, Role.COLOUR}
DENYING = (Role.NEGATOR, Role.EXCLUDER)
MAX_ITEM_WORDS = 3
"""A longer run of unlisted words is a clause of its own, and no item of a list."""


@dataclass(frozen=True)
class Clause:
    """A part of a sentence that has one purpose."""

    text: str
    tokens: tuple[Token, ...]
    continues: bool
    """It is in the sentence of the clause before it, or under its heading, with no "but"."""

    @property
    def is_facade(self) -> bool:
        """It says how things only seem: "sweet at first sight"."""
        return bool(_FACADE.search(self.text))

    @property
    def is_past(self) -> bool:
        """It tells of earlier work or of other people's."""
        return bool(_PAST.search(self.text))

    @property
    def is_about_audience(self) -> bool:
        """It tells whom the work is for."""
        return bool(_AUDIENCE.search(self.text))

    @property
    def is_beneath(self) -> bool:
        """It says how they really are: "but cruel underneath"."""
        return bool(_DEPTH.search(self.text))


def split_clauses(text: str, tokeniser: Tokeniser) -> list[Clause]:
    """Cuts at punctuation and conjunctions, keeping a list with the words that lead into it."""
    clauses: list[Clause] = []
    under_heading = False
    for sentence in _SENTENCE_END.split(_with_plain_lists(tidy(text))):
        parts = list(_parts(sentence, tokeniser))
        bulleted = sentence.lstrip().startswith(("-", "•", "*"))
        under_heading = bool(clauses) and (
            clauses[-1].text.endswith(":") or (under_heading and bulleted)
        )
        for at, (written, tokens) in enumerate(parts):
            follows = at > 0 or under_heading
            closed = any(token.role is Role.OR for _, later in parts[at:] for token in later)
            listed = under_heading and bulleted and not at and not written.endswith(":")
            if listed or (follows and _is_item(written, tokens, clauses[-1], closed)):
                last = clauses.pop()
                comma = "" if last.text.endswith(":") else ","
                tokens = (*last.tokens, *tokeniser(comma), *tokens)
                clauses.append(Clause(f"{last.text}{comma} {written}", tokens, last.continues))
            else:
                clauses.append(Clause(written, tokens, follows and not _TURN.match(written)))
    return clauses


def _with_plain_lists(text: str) -> str:
    """Gives numbered items bullets, and a list's heading its colon."""
    return _BARE_HEADING.sub(r"\1:", _NUMBERED.sub("- ", text))


def _parts(sentence: str, tokeniser: Tokeniser) -> Iterator[tuple[str, tuple[Token, ...]]]:
    for part in _CLAUSE_END.split(sentence)[::2]:
        written = part.strip(' \t\r-•*"')
        if tokens := tuple(tokeniser(written)):
            yield written, tokens


def _is_item(text: str, tokens: tuple[Token, ...], lead: Clause, closed: bool) -> bool:
    """Tells whether a fragment goes on a list. `closed` says that an "or" is still to come."""
    # "No people, sunset" asks for a sunset, and Chinese lists have a comma of their own.
    denied = any(token.role in DENYING and token.word != "avoid" for token in lead.tokens)
    if text.isascii() and not denied and {lead.tokens[-1].role, tokens[0].role} <= _ADJECTIVES:
        return True
    # After "in a sleepy," the noun is still to come.
    if lead.tokens[-1].role is Role.MOOD and [t.word for t in lead.tokens[-2:-1]] in (
        ["a"],
        ["an"],
    ):
        return True
    words = [
        t for t in tokens if t.role not in _JOINING and t.word not in ("anything", "something")
    ]
    if text.endswith(":") or any(t.role not in (*CONTENT, Role.UNKNOWN) for t in words):
        return False
    if lead.text.endswith(":"):
        return True
    if any(token.role is Role.UNKNOWN for token in words) and (
        len(words) > MAX_ITEM_WORDS or not text.isascii()
    ):
        return False
    return closed or not denied or ":" in lead.text

"""Reads what a message asks to change in a palette, in English or Chinese.

Whether the message is about a palette at all is decided before it gets here.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import cast

from core.palettes.editing import Edit, Kind
from core.palettes.names import colour_code, known_names
from lexicon.parse.numbers import ORDINALS, read_number
from lexicon.script import is_chinese, normalise
from lexicon.spreadsheet import read_rows

MAX_EDIT_LENGTH = 400
_SLIGHTLY, _MUCH = 0.6, 1.7


def _words(group: str) -> dict[str, re.Pattern[str]]:
    """From phrases.csv, where the first row that matches wins. English matches whole words."""
    rows = read_rows(Path(__file__).with_name("phrases.csv"), ("group", "meaning"))
    return {
        row["meaning"]: re.compile(rf"(?<![a-z])(?:{row['english']})(?![a-z])|{row['chinese']}")
        for row in rows
        if row["group"] == group
    }


_TONES, _VERBS, _PLACES, _MARKS = map(_words, ("tone", "verb", "place", "mark"))

_ORDINALS = ORDINALS[:9]
_COUNT = r"(?<![a-z\d#])(?:two|three|four|five|six|seven|eight|nine|ten|one|\d{1,2})"
_CHINESE_COUNT = r"(?:十[一二]|(?<!十)[一二两双俩三四五六七八九十]|(?<![\d#a-f])\d{1,2})"
_COLOURS = r"(?:colou?rs?|swatch(?:es)?|shades?|tones?|hues?)\b"

_SIZE = re.compile(
    rf"({_COUNT})[ -]{_COLOURS}"
    rf"|(?<![第周颜\d])({_CHINESE_COUNT}) ?(?:[个种]颜?色块?|颜色|色(?![彩系]))"
)
_BARE_SIZE = re.compile(
    rf"(?:just|only|make (?:it|that)|down to|up to|give me|to|have|want)"
    rf" ({_COUNT})(?: please| instead)?$"
    rf"|(?:只要|只留|[到成为至])({_CHINESE_COUNT})[个种]"
    rf"|({_COUNT}) (?:is|are|would be|will) (?:enough|fine|plenty|better|do)"
    rf"|(?<!第)({_CHINESE_COUNT})[个种]就"
)
_GROW = re.compile(
    rf"({_COUNT}) (?:more|extra)\b|add ({_COUNT}|a|another) (?:more )?{_COLOURS}"
    rf"|(another) {_COLOURS}$|(?:加|多|再来)({_CHINESE_COUNT})?[个种](?:颜?色|$)"
    r"|more (?:colou?rs|swatches|shades)"
    r"|颜色再?多一?[点些]|[多加]几[个种]|[个种](?:太少|不够)|too few"
)
_SHRINK = re.compile(
    rf"({_COUNT}) (?:{_COLOURS} )?(?:less|fewer)|(?:fewer|less|too many) (?:colou?rs|swatches)"
    rf"|(?:remove|drop) (a|one) {_COLOURS}|(?:少|减|去掉|删掉)({_CHINESE_COUNT})[个种]"
    r"|颜色(?:太多|再?少)|少几[个种]|[个种]太多|(?:is|are) too many"
)

_USE_FOR = re.compile(r"(?<=\w) (?:for|as) (?=the |colou?r |number )")
_ADD_KIND = re.compile(
    r"(?:(?:add|needs?) an? |加[一个点些]*)"
    r"(?:(?P<darkest>dark(?:er)? (?:colou?r|one|shade)|[深暗]色)"
    r"|(?P<lightest>(?:light(?:er)?|pale) (?:colou?r|one|shade)|浅色)"
    r"|(?P<accent>(?:accent|highlight)(?: colou?r)?$|pop of colou?r|点缀色|强调色|亮色))"
)
_NUMBERED = re.compile(
    rf"\b({'|'.join(_ORDINALS)})\b|第 ?([一二三四五六七八九\d])"
    r"|(?<![\w#.])#?(\d)(?:st|nd|rd|th)?(?!\w)"
    rf"|(?<![\d#a-z])(\d)(?![\da-z])|(?:number|colou?r|swatch) ({_COUNT})\b"
)
_LEADING = re.compile(rf"(?:(first)|last) ({_COUNT})\b(?<!one)|(?:(前)|后)({_CHINESE_COUNT})[个种]")
_THE_PALETTE = re.compile(r"\b(?:the|this|that|my) palette\b|(?:把|这[个组套])(?:配色|色板)")
_PICTURES = re.compile(r"\b(?:pictures?|photos?|images?|pics?)\b|图|照片")
_NEXT_BRIEF = re.compile(
    r"(?:(?:what|how) about|(?:now |and )?(?:some|one|something|the same) for) (.+)"
    r"|(.+) colou?rs|那?(.+?)的?(?:呢|色系|颜色)"
)
_CHOICE = re.compile(
    rf"\b({'|'.join(_ORDINALS)}) (?:one|palette|row|option)\b"
    rf"|\b(?:palette|row|option) (?:number |#)?({_COUNT})\b"
    r"|第 ?([一二三四五\d]) ?(?:[组套行排]|个(?:配色|方案))|方案 ?([一二三四五\d])"
)
_CLAUSE = re.compile(
    r"[,;!?。，；、\n]|\.(?!\d)|\b(?:and|but|then)\b|但是?|然后|并且|而且|同时|和(?<!柔和)(?<!饱和)"
    r"|(?=其[他它余])| (?=[\u3400-\u9fff])(?<=[\u3400-\u9fff] )"
)
_COMPARATIVES = {"bluer": "blue", "greener": "green", "redder": "red", "pinker": "pink"}


def read_edits(text: str) -> list[Edit]:
    """The edits that a message asks for, in the order to apply them. Empty if it has none."""
    text = normalise(text[:MAX_EDIT_LENGTH])
    for comparative, colour in _COMPARATIVES.items():
        text = text.replace(comparative, f"more {colour}")
    edits: list[Edit] = []
    waiting = ""
    for clause in _CLAUSE.split(text):
        # A list shares its verb, which comes first in "keep 1 and 3" and last in 红色和绿色不要.
        last = edits[-1].kind if edits and edits[-1].kind in ("keep", "swap", "remove") else None
        found = list(_clause(f"{waiting} {clause}".strip(), last))
        waiting = "" if found else f"{waiting} {clause}" if _targets(clause) else ""
        edits += found
    edits += [Edit("add", colour=name) for name in _colours().findall(waiting)]
    if any(edit.kind == "size" for edit in edits):
        edits = [edit for edit in edits if edit.kind != "grow"]
    # What is kept is safe from the other edits, and places are dropped from the end.
    dropped = [edit for edit in edits if edit.kind == "remove" and edit.target.isdecimal()]
    others = sorted((edit for edit in edits if edit not in dropped), key=lambda e: e.kind != "keep")
    return list(dict.fromkeys(others + sorted(dropped, key=lambda edit: -int(edit.target))))


def names_palette(text: str) -> bool:
    """Whether a message speaks of "the palette"."""
    return bool(_THE_PALETTE.search(normalise(text)))


def names_pictures(text: str) -> bool:
    return bool(_PICTURES.search(normalise(text)))


def read_next_brief(text: str) -> str:
    """The words in "barbie colours" or "what about autumn?", or an empty string."""
    match = None if names_pictures(text) else _NEXT_BRIEF.fullmatch(normalise(text).strip(" ?.!。"))
    return next(filter(None, match.groups())) if match else ""


def read_choice(text: str) -> tuple[int | None, str]:
    """The palette that a message picks from a list, and the rest: "the second one", "palette 2"."""
    plain = normalise(text[:MAX_EDIT_LENGTH])
    if not (match := _CHOICE.search(plain)):
        return None, text
    return _count(match), _CHOICE.sub(" ", plain, count=1)


def read_size(text: str) -> tuple[int | None, str]:
    """The number of colours that a request asks for, and the request without those words."""
    plain = normalise(text)
    if not (match := _SIZE.search(plain)):
        return None, text
    return _count(match), " ".join(_SIZE.sub(" ", plain, count=1).split())


def _clause(clause: str, last: Kind | None) -> Iterator[Edit]:
    if _MARKS["readable"].search(clause) or (
        _TONES["more contrast"].search(clause) and _MARKS["mend"].search(clause)
    ):
        yield Edit("readable")
        return
    for pattern, sign in ((_SHRINK, -1), (_GROW, 1), (_SIZE, 0), (_BARE_SIZE, 0)):
        match = pattern.search(clause)
        if match and not _colours().search(clause) and not _LEADING.search(clause):
            if pattern is _BARE_SIZE and "keep" in clause:
                break
            yield Edit("grow", sign * _count(match)) if sign else Edit("size", _count(match))
            clause, last = pattern.sub(" ", clause), None
            yield from _tones(clause, [""])
            return

    if match := _ADD_KIND.search(clause):
        yield Edit("add", target=match.lastgroup or "")
        return
    names, targets = _colours().findall(clause), _targets(clause)
    rest = _colours().sub(" ", clause)
    for pattern in _PLACES.values():
        rest = pattern.sub(" ", rest)
    if names and (tint := _tint(clause)):
        yield tint
        return
    verb = next(
        (cast(Kind, kind) for kind, pattern in _VERBS.items() if pattern.search(rest)), None
    )
    if _MARKS["spare"].search(rest):
        verb = "keep"
    tones = list(_tones(rest, targets or [""]))
    if swap := _replacement(clause, verb):
        yield swap
    elif tones and not (names and verb == "add" and not re.search("more|要|多", rest)):
        yield from tones
    elif verb == "add":
        yield from (Edit("add", colour=name) for name in names)
    elif verb == "vividness":
        yield from (Edit("vividness", -_MUCH, target) for target in targets)
    elif kind := verb or last:
        targets = targets or ([""] if verb == "release" else [])
        yield from (Edit(kind, target=t) for t in targets if t or kind != "remove")


def _tones(clause: str, targets: list[str]) -> Iterator[Edit]:
    found: list[tuple[Kind, int]] = []
    for meaning, pattern in _TONES.items():
        if pattern.search(clause):
            way, kind = meaning.split()
            found.append((cast(Kind, kind), 1 if way == "more" else -1))
            clause = pattern.sub(" ", clause)
    amount = (
        _SLIGHTLY
        if _MARKS["a_little"].search(clause)
        else _MUCH
        if _MARKS["a_lot"].search(clause)
        else 1.0
    )
    if _MARKS["less"].search(clause) and not _MARKS["not_enough"].search(clause):
        amount = -amount
    # In "softer contrast", the other word says which way the contrast goes.
    if len(found) == 2 and found[0] == ("contrast", 1):
        found = [("contrast", found[1][1])]
    for kind, sign in found:
        yield from (Edit(kind, sign * amount, target) for target in targets)


def _tint(clause: str) -> Edit | None:
    """As in "make the blue more grey" and 绿色偏黄一点."""
    if not (match := _MARKS["towards"].search(clause)):
        return None
    targets, name = (
        _targets(clause[: match.start()]),
        _colours().match(clause[match.end() :].strip()),
    )
    return Edit("tint", target=targets[0], colour=name[0]) if targets and name else None


def _replacement(clause: str, verb: Kind | None) -> Edit | None:
    """As in "swap the red for gold", "gold instead of red" and "make the third gold"."""
    if match := _MARKS["instead"].search(clause) or (verb != "swap" and _USE_FOR.search(clause)):
        new, old = clause[: match.start()], clause[match.end() :]
    elif verb == "swap" and (marks := list(_MARKS["into"].finditer(clause))):
        old, new = clause[: marks[-1].start()], clause[marks[-1].end() :]
    elif verb in (None, "swap") and (colours := list(_colours().finditer(clause))):
        old, new = clause[: colours[-1].start()], colours[-1][0]
        if not (_targets(old) and re.search(r"\b(?:make|turn|should be)\b|用", old)):
            return None
    else:
        return None
    names, targets = _colours().findall(new), _targets(old)
    if names and not targets:
        return Edit("add", colour=names[0])
    return Edit("swap", target=targets[0], colour=names[0]) if names else None


def _targets(clause: str) -> list[str]:
    codes = [colour_code(name) for name in _colours().findall(clause)]
    clause = _colours().sub(" ", clause)
    if match := _LEADING.search(clause):
        sign = 1 if match[1] or match[3] else -1
        count = read_number(match[2] or match[4])
        return [str(sign * place) for place in range(count, 0, -1)]
    places = [str(_count(match)) for match in _NUMBERED.finditer(clause)]
    named = [target for target, pattern in _PLACES.items() if pattern.search(clause)]
    return places + [target for target in named if target or not (places or codes)] + codes


def _count(match: re.Match[str]) -> int:
    return read_number(next((group for group in match.groups() if group), "1"))


@cache
def _colours() -> re.Pattern[str]:
    names = sorted(known_names(), key=len, reverse=True)
    english = "|".join(re.escape(name) for name in names if not is_chinese(name))
    # 灰一点 asks for a tone, not for a grey.
    chinese = "|".join(name for name in names if is_chinese(name) and name != "灰")
    return re.compile(
        rf"#(?:[0-9a-f]{{6}}|[0-9a-f]{{3}})(?![0-9a-z])|(?<![a-z])(?:{english})(?=s?(?![a-z]))|{chinese}"
    )

"""Finds the parts of a brief: acts, stages, seasons, rooms, flavours.

Parts are a run of labelled pieces that each name something to see. The weaker their labels, the
more the brief must have announced them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from lexicon.parse.numbers import UNITS, read_number
from lexicon.parse.part_labels import EDGES, Label, Piece, pieces_of
from lexicon.parse.pictured import names_a_mood, scenery_start
from lexicon.script import is_chinese

MAX_PARTS = 12
MAX_HEADING = 30
"""Bytes: about five English words or ten Chinese characters."""

_compile = partial(re.compile, flags=re.IGNORECASE)
_COUNTED = _compile(
    rf"(?<![a-z\d])([2-9]|{'|'.join(UNITS[1:9])})(?: \w+)?? "
    r"(?!(?:year|month|week|hour|minute|friend|sister|brother|partner|kid|guest|colou?r|ink|word"
    r"|round|thing|picture|image|photo|van)s|is\b|gets)[a-z]+s\b"
    r"|(?<![第十周期\d])([2-9两二三四五六七八九]) ?(?:[个种](?!人|月|多|小时|颜色|字|词)"
    r"|[段幕章款间层组块首册联集大支瓶])|(tri(?:ptych|logy)|三部曲)|(四季)"
)
_APIECE = _compile(
    r"\b(?:each|every) (?:\w+ ){1,2}?(?:to|should|gets?|has|needs?|is|with)\b|\bits own\b"
    r"|\bfor each\b"
    r"|\b(?:one|a)(?: \w+){0,2} per\b|\b(?:moves?|runs?|goes) through\b"
    r"|\b(?:follow(?:s|ing)|journey|sequence|arc|in order|sections|stages)\b"
    r"|每[一个]?\w{1,4}?(?:一[个种组套张]|都有|不同|对应)|一(\w)一[个种]|各[有自一做]|分别|依次"
    r"|递进"
    r"|故事线|分区|跟着|按\w{1,6}[分排]"
)
_STEP = r"(?:,? (?:through(?: to)?|(?:and )?then to|(?:and )?back to|to|into) )"
_HAN_STEP = "(?:[,，]?(?:再到|再回到?|最后到|(?<![再后回])到))"
_ARROW = "(?:→|->)"
_WORDS = r"[^,.;:，。；：→>\n]{1,40}"
_JOURNEY = _compile(
    rf"\bfrom ((?:{_WORDS}?{_STEP}){{2,7}}{_WORDS})|从((?:{_WORDS}?{_HAN_STEP}){{2,7}}{_WORDS})"
    rf"|(?<![^,.;:，。；：\n])((?:{_WORDS}{_ARROW}){{2,7}}{_WORDS})"
)
_LIST = re.compile(
    r"(?:[^.。:：]{0,48}(?=[:：]| [-–—] |分别是)|\w{0,4})([:：,，]| [-–—] |分别是)([^.。\n]+)"
)
_ALIKE = _compile(r"\b(?:all|both|same|want|need)\b|[都想要]")
_DISLIKE = _compile(
    r"\b(?:no|not|nothing|none|never|avoid|without|hates?|dislikes?|\w+n't)\b"
    r"|不[要能想许行得喜]|(?<![特分区告级类])别|避免|讨厌|拒绝"
)
_STYLE = _compile(
    r"\b(?:overall|throughout|all (?:of (?:it|them)|in|very)|whole thing|keep (?:it|them)"
    r"|feel|style|tone|vibe|paintings?|palette)\b|整体|全部|统一|都要|风格|色调|质感|想要|一点"
)
SHORT_REMARK = 20
"""Bytes. A clause this short that names a mood or a medium is about style: "gentle", 水彩的."""


class Part(NamedTuple):
    """One section of the work."""

    heading: str
    words: str


class _Found(NamedTuple):
    parts: list[Part]
    start: int
    end: int


def split_parts(brief: str) -> tuple[tuple[Part, ...], str]:
    """Returns a brief's parts, if it has any, and what it asks of them all."""
    pieces = list(pieces_of(brief))
    for found in _candidates(brief, pieces):
        if 2 <= len(found.parts) <= MAX_PARTS and all(part.words for part in found.parts):
            rest = (p for p in pieces if not found.start <= p.start < found.end)
            return tuple(_headed(found.parts)), ". ".join(_for_all(brief, list(rest)))
    return (), ""


def _candidates(brief: str, pieces: Sequence[Piece]) -> Iterator[_Found]:
    """Yields the ways to part a brief, the surest first."""
    numbered = [piece for piece in pieces if piece.label is Label.NUMBER]
    if len(numbered) > 1:
        near = range(numbered[0].sentence - 1, numbered[-1].sentence + 2)
        named = [p for p in pieces if p.label is Label.ORDER and p.heading and p.sentence in near]
        found = _cut(brief, pieces, sorted(numbered + named, key=lambda piece: piece.start))
        if any(_is_telling(part.words) for part in found.parts):
            yield found
    counts = {_count(found): found.end() for found in _COUNTED.finditer(brief)}
    apiece = _APIECE.search(brief)
    # What stands before the announcement is the job, unless the announcement comes last.
    ends = [*counts.values(), *([apiece.end()] if apiece else [])]
    announced = min((end for end in ends if _is_scene(brief[end:])), default=0)
    runs = [
        _run(brief, pieces, least, announced)
        for least in (Label.ORDER, Label.NAME, Label.PLACED, Label.LEAD)
    ]
    for run in runs:
        if run and counts.get(len(run), len(brief)) <= run[0].body:
            yield _cut(brief, pieces, run)
    for count, start in counts.items():
        if later := [piece for piece in pieces if piece.end >= start]:
            yield from _listed(brief, later, count, start)
    for run in sorted(runs, key=len, reverse=True):
        if _is_series(run, is_announced=apiece is not None):
            yield _cut(brief, pieces, run)
    if journey := _JOURNEY.search(brief):
        steps = re.split(f"{_STEP}|{_HAN_STEP}|{_ARROW}", journey[journey.lastindex or 0])
        if all(map(_is_telling, steps)):
            yield _Found([Part("", step.strip(EDGES)) for step in steps], *journey.span())


def _count(found: re.Match[str]) -> int:
    return 3 if found[3] else 4 if found[4] else read_number((found[1] or found[2]).lower())


def _is_series(run: Sequence[Piece], *, is_announced: bool) -> bool:
    """Tells whether labels are enough to make parts that the brief has not counted."""
    ordered = sum(piece.label >= Label.ORDER for piece in run)
    if len(run) < 3:
        is_pair = len(run) == 2 and all(p.is_time for p in run) and run[0].label >= Label.NAME
        return is_pair or (ordered == 2 and not run[1].follows)
    weakest, *_, strongest = sorted(piece.label for piece in run)
    # "Children at the beach, tea on the lawn" is only a list, unless something names a part.
    is_named = strongest >= Label.NAME or all(piece.is_time for piece in run)
    is_parallel = is_named and weakest >= Label.PLACED and run[0].sentence == run[-1].sentence
    if is_parallel or weakest >= Label.NAME:
        return True
    vague = sum(piece.label is Label.LEAD and not piece.is_time for piece in run)
    return (is_announced or ordered > 1) and vague < 2


def _run(brief: str, pieces: Sequence[Piece], least: Label, announced: int) -> list[Piece]:
    """Returns the longest series of labelled scenes with no other sentence between them."""
    runs: list[list[Piece]] = []
    scenes = set()
    marked = [
        at
        for at, piece in enumerate(pieces)
        if piece.label >= (least if piece.start >= announced else max(least, Label.NAME))
        and not _DISLIKE.search(brief, piece.start, piece.end)
    ]
    for at, until in pairwise([*marked, len(pieces)]):
        piece, before = pieces[at], pieces[max(at - 1, 0)]
        end = max(each.end for each in pieces[at:until] if each.sentence == piece.sentence)
        if (_is_telling if piece.label >= Label.ORDER else _is_scene)(brief[piece.body : end]):
            scenes.add(piece.start)
        elif piece.label < Label.ORDER and not (runs and runs[-1][-1].sentence == piece.sentence):
            continue
        if not runs or not _continues(runs[-1], piece):
            runs.append([])
            if at and piece.follows and _is_scene(brief[before.start : before.end]):
                runs[-1].append(replace(before, label=Label.ORDER, heading=""))
                scenes.add(before.start)
        runs[-1].append(piece)
    # Our list of scenery is short, so a few parts may name none of it.
    seen = (run for run in runs if 2 * sum(piece.start in scenes for piece in run) > len(run))
    return max(seen, key=len, default=[])


def _continues(run: Sequence[Piece], piece: Piece) -> bool:
    """Parts share one sentence, or have one each."""
    gap = piece.sentence - run[-1].sentence
    is_in_one = len(run) > 2 and run[0].sentence == run[-1].sentence
    return gap == 0 or (gap == 1 and not is_in_one)


def _listed(brief: str, pieces: Sequence[Piece], count: int, after: int) -> Iterator[_Found]:
    """Finds as many items or sentences as the first piece announces: "three moods: a, b, c"."""
    opened = _LIST.match(brief, after)
    if opened and (count > 2 or opened[1] not in ",，") and not _ALIKE.search(opened[0]):
        needed = count - 1 if opened[1] in ",，" else 1
        for between in ("[;；]", "[,，]", "[,，、/]", "[,，、/]| and |和"):
            items = [
                item.strip(EDGES).removeprefix("and ") for item in re.split(between, opened[2])
            ]
            if len(items) == count and sum(map(_is_telling, items)) >= needed:
                yield _Found([Part("", item) for item in items], *opened.span(2))
    first, *rest = pieces
    sentences = [list(group) for _, group in groupby(rest, lambda piece: piece.sentence)]
    texts = [brief[each[0].start : each[-1].end] for each in sentences]
    scenes = [_is_scene(text) and not _DISLIKE.search(text) for text in texts]
    is_parted = re.search("parts|sections|acts|chapters|stages|分", brief[first.start : first.end])
    if is_parted and [*scenes, False][: count + 1] == [True] * count + [False]:
        parts = [Part("", text) for text in texts[:count]]
        yield _Found(parts, rest[0].start, sentences[count - 1][-1].end)


def _is_scene(words: str) -> bool:
    return scenery_start(words) is not None


def _is_telling(words: str) -> bool:
    return _is_scene(words) or names_a_mood(words)


def _cut(brief: str, pieces: Sequence[Piece], marks: Sequence[Piece]) -> _Found:
    """Gives each mark the words up to the next. The last stops at its sentence or a dislike."""
    end = marks[-1].end
    for piece in (piece for piece in pieces if piece.start > marks[-1].start):
        is_over = piece.sentence > marks[-1].sentence or _DISLIKE.match(brief, piece.start)
        if is_over and brief[marks[-1].body : end].strip(EDGES):
            break
        end = piece.end
    parts = []
    for mark, until in zip(marks, [*(each.start for each in marks[1:]), end], strict=True):
        last = max(piece.end for piece in pieces if mark.start <= piece.start < until)
        parts.append(Part(mark.heading, brief[mark.body : last].strip(EDGES)))
    return _Found(parts, marks[0].start, end)


def _headed(parts: Sequence[Part]) -> Iterator[Part]:
    """Heads the parts alike: all by their labels, all by their first words, or all by number."""
    openings = [
        re.sub("^(?:an?|the) ", "", re.split("[,;:，；：(（]", part.words)[0], flags=re.I).strip()
        for part in parts
    ]
    numbers = range(1, len(parts) + 1)
    counted = [f"第{n}部分" if is_chinese("".join(openings)) else f"Part {n}" for n in numbers]
    headings = next(
        each
        for each in ([part.heading for part in parts], openings, counted)
        if len(set(each)) == len(parts) and all(0 < len(h.encode()) <= MAX_HEADING for h in each)
    )
    for heading, part in zip(headings, parts, strict=True):
        yield Part(heading[:1].upper() + heading[1:], part.words)


def _for_all(brief: str, rest: Sequence[Piece]) -> Iterator[str]:
    """Yields the dislikes and the style, without the client, the audience and the deadline."""
    for _, sentence in groupby(rest, lambda piece: piece.sentence):
        kept: list[str] = []
        for piece in sentence:
            text = brief[piece.start : piece.end].strip(EDGES)
            is_remark = (kept or piece.sentence) and len(text.encode()) <= SHORT_REMARK
            is_about_all = _DISLIKE.search(text) or _STYLE.search(text)
            is_plan = _APIECE.search(text) or _COUNTED.search(text)
            if not is_plan and (is_about_all or (is_remark and _is_telling(text))):
                kept.append(text)
        if kept:
            yield ", ".join(kept)

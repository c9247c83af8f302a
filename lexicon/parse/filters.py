"""Takes filter phrases out of a message, and leaves the words that describe a mood or a subject."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby

from lexicon.parse.calendar import months
from lexicon.parse.dates import END, START, Certainty, DateMention, find_dates
from lexicon.parse.filter_phrases import NEGATION, NEGATION_AFTER, PICTURES, phrases, removals
from lexicon.parse.filter_types import (
    WHEN,
    Facet,
    Filter,
    InFolder,
    InPlace,
    OfKind,
    Period,
    Ratio,
    Recent,
    Shape,
)
from lexicon.script import HAN, is_chinese, normalise, tidy

MAX_LENGTH = 4096
"""Telegram's longest message. A longer text is returned unread."""
_SHORT = 12
"""The most words of a search, as against a story or a brief. A Chinese character counts as ¾."""
_NAME_WORDS, _NAME_CHARACTERS = 4, 8
_CONTEXT = 40
"""Characters beside a name or a date that may say what it is there for."""
_TAKEN = "\0"
"""Stands in for the characters that a filter has used. `tidy` lets none through."""

_LEAD = re.compile(
    rf"{START}(?:(?:that |which )?(?:were |was |(?:i|we) )?(?P<verb>taken|shot|took(?! the)"
    rf"|photographed"
    r"|captured|dated) )?(?:(?:back|sometime) )?(?P<link>from |in |on |during |between |around |at "
    r"|over |within |of (?=\d))?(?:around )?(?:the )?(?:year )?$|(?P<han>拍摄?于|摄于|[在从去]) ?$"
)
_TRAIL = re.compile(
    r"(?:'s\b)? ?(?:之间|期间|那会儿?|的时候|时|那年|那天|那边"
    r"|[里中]面?(?![国秋午]))?(?P<verb>(?:拍摄?|照)(?:的|过的?|了)|拍摄?$)?"
)
_PICTURES_BEFORE = re.compile(rf"{START}{PICTURES}(?: of(?: [a-z']+){{1,4}})?,? $")
_PICTURES_AFTER = re.compile(rf" ?(?:在[{HAN}\0]{{2,6}}?拍|[\0{HAN}]{{0,8}}?的)?{PICTURES}{END}")
_NOT_TAKEN_BEFORE = re.compile(
    rf"{START}(?:for|by|due|next|like|about|class of|style of|inspired by|reminds? me of|miss"
    r"|(?<!what )(?<!how )about|像|仿佛|(?<![古不])老|旧|截止到?|明年|怀念|想念) ?(?:the |in )?$"
)
_FOLLOW_UP = re.compile(
    r"\b(?:(?:what|how) about|(?:same|again|now|but)(?: thing)? for) (?:the |in )?$"
)
_NOT_TAKEN_AFTER = re.compile(
    r"[ -]?(?:style|vibes?|aesthetics?|look|feel|inspired|themed?|posters?|fashion|trends?|era"
    r"|palettes?|colou?rs|calendar|ish|esque)\b|的?(?:风格|风(?![景光])|感觉|氛围|流行|海报"
    r"|配色|式|一样|般)"
)
_BRIEF = re.compile(
    r"\b(?:deadline|due|clients?|campaign|launch(?:es|ing)?|brief|brand(?:ing)?|rebrand|deliver\w*"
    r"|collection|audience|pitch|deck|mood ?board|opens|opening|needs? (?:it|them|this)|invit\w+"
    r"|(?:book|album|magazine) cover|annual report|event (?:is )?on|getting married"
    r"|planning|designing|flyer|brochure)\b"
    r"|截止|交稿|交付|客户|甲方|品牌|上线|发布|上市|开业|受众|提案|方案|策划|举办|主视觉"
    r"|邀请函|要用|要交"
)
_STORY = re.compile(
    r"\b(?:i|i'm|i've|he|she|they|it's|was|were|is|are|am|had|has|got|went|will|died|felt"
    r"|feel(?:ing)?"
    r"|we|[a-z]{3,}ed (?:up|my|our|the|into|so|away|me|out|to|a))\b|[我他她你了很太]|心情"
)
_GREETING = re.compile("happy new year|merry (?:christmas|xmas)")
_ORIGIN = re.compile(r"from|taken|shot|took|photographed|captured|dated|[拍摄照]")
_EVENT = re.compile(
    r"\b(?:my|he|she|they)\b.* (?:[a-z]{3,}ed|left|lost)(?: away)? $|\b(?:is|are|will be) $"
)
"""Ends where a date says when something happened, and not when a picture was taken."""
_REQUEST = re.compile(
    r"\b(?:photo(?:graph)?s?|pictures?|pics?|images?|shots|screenshots?|folder|show|find|search"
    r"|looking for|i (?:want|need|meant?)|(?:are|is) there|do (?:you|i|we) have|is fine|please)\b"
    r"|[照相图]片|合[影照]|[截竖横配的]图|文件夹|拍[的了]|[帮给]我|我[想要]|找[找一些]|看看"
    r"|有没有|^找"
)
_FILLER = re.compile(
    rf"{START}(?:{PICTURES}|show|find|give|get|see|me|my|our|us|all|any|some|the|those|these|them"
    r"|only|just|please|pls|thanks|instead|actually|rather|now|then|and|or|but|also|too|ok(?:ay)?"
    r"|(?:what|how) about|(?:can|could) (?:you|i)|do (?:you|i|we) have|(?:are|is) there|i want"
    r"|i meant?|i need|what did (?:i|we) (?:shoot|take)|make (?:it|that)|try|same|switch to|change"
    r"|to|it|that|of|from|in|no|sorry|wait|browse|list|with|are|a|one|let's|look|at|for|got"
    r"|i|we|you|u|hey|hi|nah|yes|yeah|hmm+|um+|oh|can|could|would|like|want|need|pull up|bring up"
    r"|where(?:'s| is| are)?|what(?:ever)?(?:'s| is| else)?|did|do|have|is|there|photograph|take"
    r"|took|taken|shot|either|somewhere|make|again|thing|go|back|maybe|fine|first|lemme"
    r"|gimme|let|open|search|keep"
    r"|有没有|有什么|有哪些|给我|帮我|我想|我要|我们|看看|看一?下|找一?[下找些]|一些|只要"
    r"|只看|换成|改成|换到|改为"
    r"|所有|全部|那些|还是|还有|就行|就好|什么|来点|几张|那种|一下|翻翻|可以|麻烦|谢谢|不对|试试"
    r"|[我找看要有的呢吧吗啊啦呀哦嗯了那再也和或请只都里想来搜是拍])"
    rf"{END}|[\W_]"
)
_WORDS = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:['.-][^\W{HAN}]+)*")
_HOMONYMS = frozenset(
    "nice reading bath split mobile turkey china chad jordan us la rio states victoria phoenix "  # noqa: SIM905
    "buffalo sunrise sunset paradise hope independence liberty union mountain beach lake river "
    "forest garden park north south east west central centre center northern southern eastern "
    "western coast bay city valley man best spring summer christmas "
    "朝阳 日照 长春 大同 东方 白云".split()
)
"""Places that are more often ordinary words."""


def _no(name: str) -> bool:
    return False


@dataclass(frozen=True)
class Names:
    """What the caller knows of a name, which it gets as typed."""

    has_place: Callable[[str], bool] = _no
    """The asker may see pictures from there, and may know where they were taken."""
    has_folder: Callable[[str], bool] = _no
    is_place: Callable[[str], bool] = _no
    """The gazetteer has it. This is asked only beside such words as "taken in"."""
    is_mood: Callable[[str], bool] = _no
    """It is a mood or a colour, so that "happy" is not taken for a folder or a town."""


@dataclass(frozen=True)
class Extraction:
    """The filters that a text sets or removes, and the rest of it."""

    filters: tuple[Filter, ...]
    """Those of one facet are alternatives, unless negated. A picture must pass every facet."""
    removed: frozenset[Facet]
    rest: str
    """The text less its filter phrases; empty if nothing else in it says what to look for."""

    def applied_to(self, current: Sequence[Filter]) -> tuple[Filter, ...]:
        """Reads it as a follow-up, and returns the filters that then hold."""
        dropped = {*self.removed, *(new.facet for new in self.filters if not new.negated)}
        if Facet.DATES in dropped - self.removed:
            dropped |= WHEN

        def stays(old: Filter) -> bool:
            if any(_condition(old) == _condition(new) for new in self.filters):
                return False
            if isinstance(old, Period) and Facet.TIME_OF_YEAR in dropped - self.removed:
                # "In July" narrows a year down, but replaces a week.
                brief = old.first and old.last and (old.last - old.first).days < 364
                return not brief and old.facet not in dropped
            return old.facet not in (self.removed if old.negated else dropped)

        return (*filter(stays, current), *self.filters)


def extract_filters(
    text: str, today: date, names: Names | None = None, current: Sequence[Filter] = ()
) -> Extraction:
    """Finds a message's filters. `current` gives "the year before" its meaning."""
    typed = tidy(text)
    if len(typed) > MAX_LENGTH:
        return Extraction((), frozenset(), text)
    scan = _Scan(typed, names or Names())
    scan.removals()
    scan.steps(current)
    scan.names_of_files()
    mentions = list(find_dates(scan.text, today))
    scan.dates(mentions)
    scan.phrases()
    scan.places()
    scan.lone_dates(mentions)
    if not scan.found and not scan.removed:
        return Extraction((), frozenset(), text)
    return Extraction(scan.filters(), frozenset(scan.removed), scan.rest())


class _Scan:
    """A message from which phrases are taken one by one."""

    def __init__(self, typed: str, names: Names) -> None:
        self.typed = re.sub(r"[^\S\n]+", " ", typed)
        self.names = names
        # A character at a time, so that both texts have the same offsets.
        self.text = "".join(normalise(character)[:1] or " " for character in self.typed)
        self.text = self.text.replace("\n", ";")
        self.found: list[tuple[int, Filter]] = []
        self.removed: set[Facet] = set()
        words = _WORDS.findall(self.text)
        length = sum(0.75 if is_chinese(word) else 1 for word in words)
        self.is_brief = bool(_BRIEF.search(self.text))
        is_request = _REQUEST.search(self.text)
        self.is_story = bool(_STORY.search(self.text)) and not (is_request or self.is_brief)
        self.is_search = not self.is_brief and (
            length <= 2 * _SHORT if is_request else length <= _SHORT and not self.is_story
        )

    def removals(self) -> None:
        for pattern, facets in removals():
            for match in pattern.finditer(self.text):
                if self.is_search or _is_filler(self._clause(*match.span())):
                    self.removed |= facets
                    self._blank(*match.span())

    def steps(self, current: Sequence[Filter]) -> None:
        """Reads "the year before" and "the next year" from the period now in force."""
        step = re.search(
            r"(?:the|a) year (?:before|earlier)(?! last)(?: that)?|(?:the )?previous year"
            r"|[前上]一年"
            r"|(?P<on>(?:the|a) year (?:after|later)(?: that)?|the (?:next|following) year"
            r"|[后下]一年)",
            self.text,
        )
        for old in current if step and self.is_search else ():
            if step and isinstance(old, Period) and old.first and old.last and not old.negated:
                first, last = (_years_on(d, 1 if step["on"] else -1) for d in (old.first, old.last))
                self._take(*step.span(), Period(first, last))
                return

    def names_of_files(self) -> None:
        """Takes folders, file names and tags first, since they may hold dates."""
        self.phrases({Facet.FOLDER, Facet.TEXT})

    def phrases(self, facets: set[Facet] | None = None) -> None:
        for pattern, make in phrases():
            # Matched before blanking, since a phrase's neighbours decide what it means.
            for match in list(pattern.finditer(self.text.replace(_TAKEN, ","))):
                found, (start, end) = make(match, self.typed), match.span()
                if (facets and found.facet not in facets) or _TAKEN in self.text[start:end]:
                    continue
                if self._is_meant(found, start, end):
                    # "Oil paintings" says more than the filter does, so its words stay.
                    keep = any(match.groupdict().get(g) is not None for g in ("keep", "keep_han"))
                    self._take(start, end, found, keep)

    def _is_meant(self, found: Filter, start: int, end: int) -> bool:
        if found.facet in (Facet.SHAPE, Facet.SIZE):
            return not self.is_story or _is_filler(self._clause(start, end))
        if isinstance(found, InFolder) and self.names.has_folder(found.name):
            return True
        if isinstance(found, InFolder) and re.search("album|相册", self.text[start:end]):
            return self.is_search and bool(re.match("in |from |在|.*[里中]", self.text[start:end]))
        if isinstance(found, OfKind) and _NOT_TAKEN_BEFORE.search(self.text, 0, start):
            return False
        return self.is_search or _is_filler(self._clause(start, end))

    def dates(self, mentions: list[DateMention]) -> None:
        for mention in mentions:
            start, end, said_taken, linked = self._context(mention.start, mention.end)
            if start < 0 or _GREETING.search(self.text[max(0, start - 6) : end]):
                continue
            before = _PICTURES_BEFORE.search(self.text, 0, start)
            after = _PICTURES_AFTER.match(self.text, end) or "year's" in self.text[start:end]
            edge = isinstance(mention.when, Period) and not (
                mention.when.first and mention.when.last
            )
            from_then = bool(before and linked == "from ")
            own = re.split("[,.;!?。]| and | but | so ", self.text[:start])[-1]
            told = _EVENT.search(own) and not _REQUEST.search(own)
            match mention.certainty:
                case Certainty.DATE:
                    meant = (self.is_search and not told) or from_then
                case Certainty.PASSING:
                    beside = (before and (linked or edge)) or after or linked == "from "
                    meant = bool(self.is_search and beside)
                case Certainty.THEME:
                    meant = self.is_search and from_then
            if meant or (said_taken and (self.is_search or before or after)):
                self._take(start, end, mention.when)

    def lone_dates(self, mentions: list[DateMention]) -> None:
        """Takes "July" or "yesterday" where the message has nothing else but filters."""
        for mention in mentions if self.is_search else ():
            start, end, _, linked = self._context(mention.start, mention.end)
            if start >= 0 and (mention.certainty > Certainty.THEME or linked == "from "):
                others = self.text[:start] + self.text[end:]
                if _is_filler(others) or (linked and self.found):
                    self._take(start, end, mention.when)

    def places(self) -> None:
        """Takes the names of places and folders, the longest first."""
        dated = any(found.facet in WHEN for _, found in self.found)
        if not (self.is_search or _ORIGIN.search(self.text)):
            return
        for name_start, name_end in self._names():
            around = max(0, name_start - _CONTEXT), name_end + _CONTEXT
            if not (self.is_search or _ORIGIN.search(self.text, *around)):
                continue
            start, end, said_taken, linked = self._context(name_start, name_end)
            if start < 0:
                continue
            name, folded = self.typed[name_start:name_end], self.text[name_start:name_end]
            from_there = linked == "from " and _PICTURES_BEFORE.search(self.text, 0, start)
            if not (self.is_search or said_taken or from_there) or _is_filler(folded):
                continue
            capital, ordinary = name[0].isupper(), folded in _HOMONYMS
            if folded.startswith("the ") or linked == "on ":  # As in "shot on film".
                continue
            if is_chinese(name) and not (linked or said_taken or self._ends_name(name_end)):
                continue
            alone = self.is_search and _is_filler(self.text[:start] + self.text[end:])
            if said_taken or from_there or (capital and (linked or name_start or dated)):
                ordinary = False
            as_folder = linked == "from " or capital or said_taken
            as_folder |= (
                dated or alone or bool(linked) or "里" in self.text[name_end:end]
            ) and is_chinese(name)
            found: Filter | None = None
            if not ordinary and self.names.has_place(name):
                found = InPlace(name)
            elif as_folder and self.names.has_folder(name):
                found = InFolder(name)
            elif said_taken and (capital or folded not in _HOMONYMS) and self._is_named(name, end):
                found = InPlace(name)
            if found and ((linked and capital) or not self.names.is_mood(name)):
                self._take(start, end, found)

    def _ends_name(self, end: int) -> bool:
        """Tells 京都的秋天 and 上海夜景 from 中国红, and from a sentence about a country."""
        following = re.match(f"[{HAN}]*", self.text[end:])
        assert following
        return bool(re.fullmatch("的.*|(?![人画菜结红蓝语话])(?:..{1,3})?", following[0]))

    def _is_named(self, name: str, end: int) -> bool:
        """Leaves "taken in low light" alone, though there is a town called Low."""
        whole = name[0].isupper() or not re.match(r" (?!in |last |from )[a-z]", self.text[end:])
        return whole and self.names.is_place(name)

    def _names(self) -> Iterator[tuple[int, int]]:
        words = [match.span() for match in _WORDS.finditer(self.text)]
        spans = []
        for at, (start, _) in enumerate(words):
            for count, (_, end) in enumerate(words[at : at + _NAME_CHARACTERS], 1):
                name = self.text[start:end].removesuffix("'s")
                if re.search(r"[\0;!?。、]|[.:] ", name.replace("st. ", "")) or (
                    count > _NAME_WORDS and not is_chinese(name)
                ):
                    break
                if len(name) > 1:
                    spans.append((start, start + len(name)))
        yield from sorted(spans, key=lambda span: span[0] - span[1])

    def _context(self, start: int, end: int) -> tuple[int, int, bool, str]:
        """Widens a date or a name by its "taken in" or 拍的.

        Also says whether a verb of taking pictures is there, and gives the preposition. The start
        is negative if the words are used up, or name a deadline or a look.
        """
        near = max(0, start - _CONTEXT)
        lead, trail = _LEAD.search(self.text, near, start), _TRAIL.match(self.text, end)
        assert trail
        first = lead.start() if lead else start
        verb = bool(
            (lead and ((lead["verb"] and lead["link"] != "of ") or "于" in (lead["han"] or "")))
            or trail["verb"]
        )
        not_taken = _NOT_TAKEN_AFTER.match(self.text, end) or (
            _NOT_TAKEN_BEFORE.search(self.text, near, first)
            and not _FOLLOW_UP.search(self.text, near, first)
        )
        if _TAKEN in self.text[start:end] or (not_taken and not verb):
            return -1, -1, False, ""
        link = (lead["link"] or lead["han"] or "") if lead else ""
        return first, trail.end(), verb, link

    def _clause(self, start: int, end: int) -> str:
        """Returns the other words of the clause that these are in."""
        before, after = (re.split("[,.;:!?。]", t) for t in (self.text[:start], self.text[end:]))
        return f"{NEGATION.sub('', before[-1])} {after[0]}"

    def _take(self, start: int, end: int, found: Filter, keep: bool = False) -> None:
        negation = NEGATION.search(self.text, max(0, start - _CONTEXT), start)
        if not negation and self.text[start : start + 1] == "在" and self.text[:start][-1:] == "不":
            negation = re.compile("不").match(self.text, start - 1)
        negated = bool(negation)
        start = negation.start() if negation else start
        if not negation and (after := NEGATION_AFTER.match(self.text, end)):
            negated, end = True, after.end()
        if link := re.search(r"\0 ?(?:or|nor|and|和|或者?|、) ?$", self.text[:start]):
            # "No screenshots or paintings".
            _, previous = max((p for p in self.found if p[0] < start), default=(0, found), key=_at)
            negated |= previous.negated and previous.facet == found.facet
            self._blank(link.start(), start)
        if negated and isinstance(found, Period) and not (found.first and found.last):
            # "Nothing older than 2020".
            first = found.last and found.last + timedelta(1)
            found, negated = Period(first, found.first and found.first - timedelta(1)), False
        phrase = self.typed[start:end].strip()
        self.found.append((start, replace(found, phrase=phrase, negated=negated)))
        if not keep:
            self._blank(start, end)

    def _blank(self, start: int, end: int) -> None:
        self.text = self.text[:start] + _TAKEN * (end - start) + self.text[end:]

    def filters(self) -> tuple[Filter, ...]:
        found = [found for _, found in sorted(self.found, key=_at)]
        if any(isinstance(one, Ratio) for one in found):  # "3:4 vertical" is one shape, not two.
            found = [one for one in found if not isinstance(one, Shape) or one.negated]
        if any(isinstance(one, Period) for one in found):  # "The latest from 2019" is 2019.
            found = [one for one in found if not isinstance(one, Recent)]
        return tuple({(_condition(one), one.negated): one for one in found}.values())

    def rest(self) -> str:
        runs = groupby(zip(self.typed, self.text, strict=True), lambda pair: pair[1] == _TAKEN)
        parts = ["".join(typed for typed, _ in run) for taken, run in runs if not taken]
        if _is_filler(self.text):
            return ""
        trimmed = (_LOOSE_ENDS.sub("", part.strip()) for part in parts)
        return re.sub(r"[ ,]+([,.?!])", r"\1", " ".join(filter(None, trimmed))).strip(" ,;、")


_LOOSE_ENDS = re.compile(
    r"^(?:的|(?:ones|only|instead)\b ?|of (?=\w))|(?:\b(?:only|just|but|and|to)|只要|只看|换成)$",
    re.IGNORECASE,
)


def _at(pair: tuple[int, Filter]) -> int:
    return pair[0]


def _is_filler(text: str) -> bool:
    """Whether the words say nothing of what to look for. An emoji does."""
    return not _FILLER.sub("", text) and not re.search("[\u2600-\u27bf\U0001f300-\U0001faff]", text)


def _condition(found: Filter) -> Filter:
    return replace(found, phrase="", negated=False)


def _years_on(day: date, years: int) -> date:
    """Keeps the end of February at the end of February."""
    first, last = months(day.year + years, day.month, 1)
    at_end = day == months(day.year, day.month, 1)[1]
    return last if at_end else first.replace(day=min(day.day, last.day))

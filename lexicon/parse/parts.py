"""Finds the parts of a brief: acts, stages, seasons, rooms, flavours."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lexicon.parse.numbers import ORDINALS, UNITS, read_number
from lexicon.script import HAN, is_chinese

MAX_PARTS = 12
MAX_HEADING = 30
"""Bytes: about five English words or ten Chinese characters."""

_compile = partial(re.compile, flags=re.IGNORECASE)
_HAN_NUMBER = "[一二两三四五六七八九十]"
_NUMBER = rf"(?:\d{{1,2}}|{'|'.join(UNITS[:12])}|(?-i:I{{1,3}}|IV|VI{{0,3}}|[A-F]))(?![a-z\d])"
_SECTION = (
    "(?:act|scene|chapter|level|part|phase|stage|room|floor|zone|day|night|episode|section|track"
    "|volume|book|spread|world|movement|half|third|course|gallery|hall|look|poster|panel|direction"
    "|route|option|concept|side|area|week|verse|issue|biome|ep|vol|ch)"
)
_OPENS = r"(?:^|(?<=[,.;:!?，。；：！？、\n—(（])|(?= (?:and|then) ))\s*(?:[-•*] )?"
_JOINS = r"(?:(?:and|then|but|while|by|in|for|on|at|the) |然后|而|到了?|再到|接着)*"
_VERB = (
    r"(?: ?[:：=→—–]| -|,| (?:is|are|gets?|has|should be|will be|goes|wants|needs)\b"
    r"| ?[就则]?(?:是|要|用|做|走|放|画|配|对应|讲|拍|想要))?"
)
_NUMBERED = _compile(
    rf"{_OPENS}{_JOINS}(?P<heading>{_SECTION}\.? ?{_NUMBER}"
    rf"|(?:{'|'.join(ORDINALS)}|[1-9](?:st|nd|rd|th)|ground|top|middle|opening|final|last)"
    rf" {_SECTION}(?![a-z])"
    rf"|第(?:{_HAN_NUMBER}|\d)+(?:部分|阶段|单元|乐章|个?展?[厅区]"
    r"|[幕章段场关层集卷组篇辑页间天季首款套])"
    rf"|(?:{_HAN_NUMBER}|\d|顶|底)[楼层]|[上中下][篇卷册]|(?:方向|方案|场景|展区"
    rf"|关卡) ?(?:{_HAN_NUMBER}|[\dA-F])"
    rf"|(?P<extra>(?:prologue|epilogue|ending|finale|coda|intro|outro|rooftop)(?![a-z])"
    rf"|序[章幕厅]|尾[声厅]|终章|结[尾局]|最后一[幕章段场关层集组间])){_VERB}"
)
_STAGES = _compile(
    rf"{_OPENS}(?:and |but )?(?:"
    r"(?P<first>(?:(?:it|we|she|he|they|the \w+|story|film) )?(?:should |has to |will )?"
    r"(?:open|start|begin)(?:s|ing)?(?: off| out)?(?: (?:with|in|on|at|among|as)\b|(?<=s)(?! up"
    r"| by))"
    r"|(?:at )?first(?! \w+ (?:is|of|by)\b| time| round| draft)\b,?"
    r"|(?:the )?(?:opening|beginning|start)(?: is|:)"
    r"|\w{0,4}?(?:先是|首先是?|一开始是?|起初是?|[开片][头场篇始]是?|前(?:半段|半场|半部分|期|段"
    r"|面)是?"
    r"|上半场是?)|先从?|从)"
    r"|(?P<last>(?:then )?(?:(?:it|we|she|he|they|the \w+) )?(?:should )?"
    r"(?:end|finish|clos)(?:e|es|s|ing)?(?: up)? (?:with|in|on|at|among|as)\b"
    r"|(?:then )?(?:finally|lastly|(?:at|by|in) the end)\b,?|(?:the )?(?:ending|end|finale)(?: is"
    r"|:)"
    r"|(?:最后|最终|[结收片]尾|结局|后(?:半段|半场|半部分|期|段|面)|下半场)(?:是|[落收停]在|回到"
    r"|到)?)"
    r"|(?:then|next(?=[ ,](?!week|month|year|\w+day))|after that|later|(?:in )?the middle(?: is)?"
    r"|(?:it |we )?(?:moves?|moving|goes|going|turns?|shifts?) (?:on )?(?:to|into|through))\b,?"
    r"|(?:然后|接着|接下来|随后|之后|其次|中[间段期]|再(?=[到是往]))(?:是|到|转到|进入)?|过渡到"
    r"|转[到入])"
)
_TIMES = _compile(
    rf"{_OPENS}{_JOINS}(?P<heading>(?:spring|summer|autumn|fall|winter|morning|noon|midday"
    r"|afternoon|evening|night)(?![a-z])|[春夏秋冬][天季]?(?=[是要用 :：])|[春夏秋冬][天季]"
    rf"|早上|清晨|上午|中午|正午|午后|下午|傍晚|黄昏|晚上|夜里|深夜|白天|夜晚){_VERB}"
)
_LABELLED = _compile(
    rf"{_OPENS}(?:(?:and|for|in|the) )*(?P<heading>[a-z][\w'&]*(?: [\w'&]+){{0,2}}?"
    rf"|[{HAN}]{{1,6}}?)"
    r"(?:(?P<sign> ?(?:=|→|->|[:：](?!\d))| [-–—] )| (?:is|are|gets?|should (?:be|feel)|goes to)\b"
    r"| ?[就则]?(?:是|要|用|走|配|对应|想要|做成))"
)
_FOR_LABEL = _compile(
    rf"{_OPENS}(?:and )?(?P<words>[^,.;:]+?) for (?:the )?(?P<heading>\w+(?: \w+)?)(?=[,.;]|$"
    r"| and )"
)
_BULLETS = _compile(r"(?:^|(?<=[\s;；:：，。]))(?:\(?[1-9][.)、）](?!\d)|[①-⑨])")
_FIELDS = _compile(
    r"\b(?:client|audience|customers?|readers?|mood|tone|style|vibe|feel|look|palette|colou?rs?"
    r"|deadline|budget|format|size|avoid|refs?|references?|keywords?|brief|project|goal|notes?|idea"
    r"|it|this|that|there|they|we|i|he|she|who|which|each|every\w*|all|overall|nothing|no|not"
    r"|theme|print\w*|pitch|meeting|deliverables?|wants?|needs?|must|likes?|dislikes?)\b"
    r"|客户|甲方|受众|客[人群]|用户|读者|风格|调性|氛围|感觉|色调|配色|颜色|预算|尺寸|时间|关键词"
    r"|参考|主题"
    r"|项目|要求|整体|老板|[我他她这那每不别但都也还想需只主]|周[一二三四五六日末]|下周"
    r"|[明今][天晚]"
)
_KINDS = (
    "(?:parts|sections|acts|chapters|stages|phases|moods|looks|rooms|zones|areas|spaces|floors"
    "|flavou?rs|scents|fragrances|blends|variants|ranges|lines|seasons|levels|worlds|biomes|scenes"
    "|themes|directions|routes|posters|covers|labels|courses|movements|tracks|books|panels|teas"
    "|beers|wines|candles|wards|suites|stories|episodes|galleries|settings|environments|regions)"
)
_COUNTED = _compile(
    rf"(?<![a-z\d])([2-9]|{'|'.join(UNITS[1:9])})(?: \w+){{0,2}} {_KINDS}\b"
    rf"|(?<![第十\d])([2-9两二三四五六七八九]) ?(?:[个种大]\w{{0,2}}?(?:部分|阶段|章节|篇章|口味"
    r"|味道|香型|系列"
    r"|主题|区|厅|空间|房间|房型|场景|方向|板块|情绪|状态|关卡|单元|季节)|[段幕章款间层组])"
)
_APIECE = _compile(
    r"\b(?:each|every) (?:\w+ ){1,2}?(?:to |should |gets?|has|needs?|is|with)|\beach (?:with|gets)"
    r"|\b(?:one|a)(?: \w+){1,2} (?:per|for each)\b|\bone (?:per|for each)\b|\bits own\b"
    r"|每[一个]?\w{1,4}?(?:一[个种组套张]|都有|不同|对应)|一(\w)一[个种]|各[有自一做]|分别|四季"
    r"|按\w{1,6}[分排]"
)
_JOURNEY = _compile(
    r"\bfrom ((?:[^,.;:]{2,40}?,? (?:through(?: to)?|(?:and )?then to|(?:and )?back to|to|into) )"
    r"{2,7}[^,.;:]{2,40})(?=[,.;:]|$)"
    r"|从((?:[^,.;:，。；：]{1,14}?[,，]?(?:再到|再回到?|最后到"
    r"|(?<![再后回])到)){2,7}[^,.;:，。；：]{1,14})"
    r"|((?:[^,.;:，。；：→>\n]{1,40}(?:→|->)){2,7}[^,.;:，。；：\n]{1,40})"
)
_STEP = _compile(
    r",? (?:through(?: to)?|(?:and )?then to|(?:and )?back to|to|into) "
    r"|[,，]?(?:再到|再回到?|最后到|到)|→|->"
)
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|[。！？\n]")
_CLAUSE_END = re.compile(r"[,;:，；：](?!\d)")
_DISLIKE = _compile(
    r"\b(?:no|not|nothing|none|never|avoid|without|hates?|dislikes?|\w+n't)\b"
    r"|不[要能想许行得喜]|(?<![特分区告级类])别|避免|讨厌|拒绝"
)
_STYLE = _compile(
    r"\b(?:overall|throughout|all (?:of (?:it|them)|in|very)|everything|whole thing|keep (?:it"
    r"|them)"
    r"|feel|style|tone|vibe|paintings?|painterly|palette)\b|整体|全部|统一|都要|风格|色调|质感"
    r"|想要|一点"
)
_EDGES = " \t\n,.;:，。；：、-–—!！?？"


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
    finders: Sequence[Callable[[str], _Found | None]]
    finders = _numbered, _staged, _timed, _labelled, _listed, _journey
    for found in filter(None, (finder(brief) for finder in finders)):
        if 2 <= len(found.parts) <= MAX_PARTS and all(part.words for part in found.parts):
            rest = f"{brief[: found.start]}\n{brief[found.end :]}"
            return tuple(_headed(found.parts)), ". ".join(_for_all(rest))
    return (), ""


def _numbered(brief: str) -> _Found | None:
    """Finds "Act one is…, in act two…" and 一楼…二楼…, with a prologue or an ending."""
    marks = list(_NUMBERED.finditer(brief))
    numbered = sum(not mark["extra"] for mark in marks)
    return _cut(brief, marks) if numbered >= 2 else None


def _staged(brief: str) -> _Found | None:
    """Finds "it opens…, then…, and ends…" and 先是…然后…最后…."""
    marks = list(_STAGES.finditer(brief))
    first = max((at for at, mark in enumerate(marks[:-1]) if mark["first"]), default=None)
    if first is None:
        return None
    marks = marks[first:]
    last = next((at for at, mark in enumerate(marks) if mark["last"]), len(marks))
    marks = marks[: last + 1]
    # "First…, then…" is as often the order of the work, unless parts are announced.
    is_told = marks[-1]["last"] and (len(marks) > 2 or "半" in marks[0][0])
    return _cut(brief, marks) if is_told or _is_announced(brief, len(marks)) else None


def _timed(brief: str) -> _Found | None:
    """Finds seasons or times of day, each with its own picture."""
    marks = list(_TIMES.finditer(brief))
    has_verbs = all(mark.end() > mark.end("heading") and mark[0][-1] != "," for mark in marks)
    if not (_is_announced(brief, len(marks)) or (len(marks) > 2 and has_verbs)):
        return None
    return _cut(brief, marks, with_heading=True)


def _labelled(brief: str) -> _Found | None:
    """Finds "Lounge = amber", 杨梅是深红 and "moss for the spa". "Client:" labels no part."""
    announced = [each.end() for each in (_COUNTED.search(brief), _APIECE.search(brief)) if each]
    start = max(announced, default=0)
    marks = [m for m in _LABELLED.finditer(brief, start) if not _FIELDS.search(m["heading"])]
    count = _counted(brief)
    signed = [mark for mark in marks if mark["sign"]]
    marks = _adjacent(brief, signed if len(signed) > 1 else marks)[:count]
    if len(marks) == count or (len(marks) > 2 and (announced or len(signed) > 2)):
        return _cut(brief, marks)
    marks = list(_FOR_LABEL.finditer(brief, start))
    if not _is_announced(brief, len(marks)):
        return None
    parts = [Part(mark["heading"], mark["words"].strip(_EDGES)) for mark in marks]
    return _Found(parts, marks[0].start(), marks[-1].end())


def _listed(brief: str) -> _Found | None:
    """Finds as many items as were announced: "three moods: calm, stormy and bright"."""
    if not (counted := _COUNTED.search(brief) or _APIECE.search(brief)):
        return None
    bullets = list(_BULLETS.finditer(brief, counted.end()))
    if _is_announced(brief, len(bullets)):
        return _cut(brief, bullets)
    if not (items := re.match(r"[^.。:：]{0,40}[:：]([^.。\n]+)", brief[counted.end() :])):
        return None
    for between in ("[;；]", "[,，]", "[,，、/]", "[,，、/]| and |和"):
        found = [
            re.sub("^and ", "", item.strip())
            for item in re.split(between, items[1])
            if item.strip()
        ]
        if len(found) == _counted(brief) or (not _counted(brief) and len(found) > 2):
            start = counted.end() + items.start(1)
            return _Found([Part("", item) for item in found], start, start + len(items[1]))
    return None


def _journey(brief: str) -> _Found | None:
    """Finds "from carefree to grief to hope"."""
    if not (found := _JOURNEY.search(brief)) or re.search(r"\d", found[0]):
        return None
    steps = _STEP.split(found[found.lastindex or 0])
    return _Found([Part("", step.strip(_EDGES)) for step in steps], *found.span())


def _counted(brief: str) -> int | None:
    """Returns how many parts the brief says that it has."""
    found = _COUNTED.search(brief)
    return read_number((found[1] or found[2]).lower()) if found else None


def _is_announced(brief: str, count: int) -> bool:
    return count > 1 and (_counted(brief) == count or (count > 2 and bool(_APIECE.search(brief))))


def _adjacent(brief: str, marks: Sequence[re.Match[str]]) -> list[re.Match[str]]:
    """Returns the longest run of labels that are all in one sentence, or one to a sentence."""
    runs: list[list[re.Match[str]]] = []
    gaps: list[int] = []
    for mark in marks:
        gap = len(_SENTENCE_END.findall(brief, runs[-1][-1].end(), mark.end())) if runs else 2
        if gap > 1 or gap > max(gaps, default=1):
            runs.append([])
            gaps = []
        else:
            gaps.append(gap)
        runs[-1].append(mark)
    return max(runs, key=len, default=[])


def _cut(brief: str, marks: Sequence[re.Match[str]], *, with_heading: bool = False) -> _Found:
    """Gives each mark the words up to the next. The last stops at its sentence or a dislike."""
    after = marks[-1].end()
    stop = _SENTENCE_END.search(brief, after)
    end = stop.start() if stop else len(brief)
    for comma in _CLAUSE_END.finditer(brief, after + 1, end):
        if _DISLIKE.match(brief[comma.end() :].lstrip()):
            end = comma.start()
            break
    parts = []
    for mark, until in zip(marks, [*(each.start() for each in marks[1:]), end], strict=True):
        heading, words = (
            mark.groupdict().get("heading", ""),
            brief[mark.end() : until].strip(_EDGES),
        )
        parts.append(Part(heading, f"{heading}, {words}".strip(_EDGES) if with_heading else words))
    return _Found(parts, marks[0].start(), end)


def _headed(parts: Sequence[Part]) -> Iterator[Part]:
    """Heads parts that have no name with their first words if all are short, or else a number."""
    openings = [
        re.sub("^(?:an?|the) ", "", _CLAUSE_END.split(part.words)[0]).strip() for part in parts
    ]
    are_short = all(len(opening.encode()) <= MAX_HEADING for opening in openings)
    are_short &= len(set(openings)) == len(parts)
    chinese = is_chinese("".join(openings))
    for number, (part, opening) in enumerate(zip(parts, openings, strict=True), 1):
        counted = f"第{number}部分" if chinese else f"Part {number}"
        heading = part.heading or (opening if are_short else counted)
        yield Part(heading[:1].upper() + heading[1:], part.words)


def _for_all(rest: str) -> Iterator[str]:
    """Yields the dislikes and the style, without the client, the audience and the deadline."""
    for sentence in _SENTENCE_END.split(rest):
        said = next((m for each in (_STYLE, _DISLIKE) if (m := each.search(sentence))), None)
        if said and not (_APIECE.search(sentence) or _COUNTED.search(sentence)):
            yield sentence.strip(_EDGES)

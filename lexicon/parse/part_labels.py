"""Cuts a brief into pieces, each with the label that may make it a part: "Act 2", "then", 正面."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from lexicon.parse.numbers import ORDINALS, UNITS
from lexicon.parse.pictured import scenery_start
from lexicon.script import HAN
from lexicon.vocabulary.lexicon import Lexicon

EDGES = " \t\n,.;:，。；：、-–—!！?？()（）•*"
MAX_LABEL = 24
"""Bytes: about four English words or eight Chinese characters."""

_compile = partial(re.compile, flags=re.IGNORECASE)
_BREAK = _compile(
    r"(?P<stop>[.!?](?=\s|$)|[。！？\n])|[;；]|(?P<colon>[:：](?!\d)| [-–—] |—+)"
    r"|[,，](?!\d{3})(?![^(（]{0,60}[)）])|(?<=[)）])(?:、| and )"
    r"|(?= (?:and )?then )(?<! and)|(?= and (?:finally|(?:the )?\w+ (?:is|gets?)|one (?:with|is"
    r"|for)) )"
)
_JOINING = _compile(r"[\s•*-]*(?:(?:and|but|while|so) |而|还有(?=一))?")
_HAN_NUMBER = "[一二两三四五六七八九十]"
_NUMBER = rf"(?:\d{{1,2}}|{'|'.join(UNITS[:12])}|(?-i:I{{1,3}}|IV|VI{{0,3}}|[A-F]))(?![a-z\d])"
_SECTION = (
    "(?:act|scene|chapter|level|part|phase|stage|room|floor|zone|day|night|episode|section|track"
    "|volume|book|spread|world|movement|half|third|course|gallery|hall|look|poster|panel|direction"
    "|route|option|concept|side|area|week|verse|issue|biome|screen|slide|page|disc|ep|vol|ch)"
)
_LEADING = r"(?:(?:then|by|in|for|on|at|the) |然后|到了?|再到|接着)*"
_LINK = (
    r"(?: ?(?:[=→(（]|->)| (?:is|are|gets?|has|should (?:be|feel)|will be|would be|go(?:es)? to"
    r"|comes? from|wants|needs|uses|(?:i|we)(?: want|'d like))\b"
    r"| ?[就则]?(?:想要|做成|对应|是|要|用|配|走|放))"
)
_NUMBERED = _compile(
    rf"{_LEADING}(?P<heading>{_SECTION}\.? ?{_NUMBER}"
    rf"|(?:{'|'.join(ORDINALS)}|[1-9](?:st|nd|rd|th)|ground|top|middle|opening|final|last)"
    rf" {_SECTION}(?![a-z])"
    rf"|第(?:{_HAN_NUMBER}|\d)+(?:部分|阶段|单元|乐章|个?展?[厅区]"
    r"|[幕章段场关层集卷组篇辑页间天季首款套])"
    rf"|(?:{_HAN_NUMBER}|\d|顶|底)[楼层幕]|[上中下][篇卷册]"
    rf"|(?:方向|方案|场景|展区|关卡) ?(?:{_HAN_NUMBER}|[\dA-F]))(?:{_LINK}|[讲拍画做])?"
)
_BULLET = _compile(r"\(?[1-9][)、）]|[①-⑨]")
_NAMED_STAGE = _compile(
    rf"{_LEADING}(?P<heading>(?:prologue|epilogue|ending(?! (?:on|with|in))|finale|coda|intro|outro"
    r"|opening(?! (?:on|with|in|an?)\b)|beginning(?! (?:with|in))|middle|climax|front|back|left"
    r"|right"
    r"|centre|center|inside|outside|upstairs|downstairs|(?:before|after)(?=$| is)"
    rf"|{'|'.join(ORDINALS[1:6])}|(?:first|last|other)(?= (?:\w+ )?(?:is|gets)\b))(?![a-z])"
    rf"(?: (?:one|bit|section|cover)\b)?"
    r"|序[章幕厅]|尾[声厅奏]|终章|[结收片]尾|结局|[开片][头场篇]|高潮|\w{0,2}?[正背]面|封底"
    r"|[左右][边侧]|[入出]口|进门"
    r"|[上下前后]半(?:[场段]|部分)|[前中后][期段调]|中间|[前后]面(?:几\w)?|[上中下]游"
    r"|最后一[幕章段场关层集组间])"
    rf"{_LINK}?"
)
_STAGE = _compile(
    r"(?:(?:then )?(?:(?:it|we|she|he|they|the \w+|story|film) )?(?:should |has to |will )?"
    r"(?:open|start|begin|end|finish|clos)(?:e|e?s|n?ing)?(?: off| out| up)?"
    r" (?:with|in|on|at|among|as|under|by)\b"
    r"|(?P<next>then|next(?! (?:week|month|year|\w+day|to))|after that|later"
    r"|(?:it |we )?(?:moves?|moving|goes|turns?|shifts?) (?:on )?(?:to|into|through))\b"
    r"|(?:(?:at )?first(?! light| time| round| draft| snow)|finally|lastly|(?:at|by|in) the end)\b"
    r"|(?:one|another) (?:with|is|for|that's)\b"
    r"|\w{0,4}?(?:先是|首先是?|一开始是?|起初是?)|先[从在]?|\w{0,4}?从(?=.*(?:开始|出发|讲起))"
    r"|到?(?:最后|最终)(?:是|[落收停]在|回到|到)?|另?一[款个张组种幅][是要用]"
    r"|(?P<later>(?:然后|接着|接下来|随后|之后|其次|再(?=[到是往落]))(?:是|到|转到|进入|落到)?"
    r"|经过|途经|穿过|过渡到|转[到入]))"
)
_TIME = _compile(
    rf"(?:{_LEADING}|到)(?P<heading>(?:spring|summer|autumn|fall|winter|morning|noon|midday"
    r"|daytime|day"
    r"|afternoon|evenings?|nights?)(?![a-z])|[春夏秋冬][天季]|[春夏秋冬](?=[是要用 ]|$)"
    r"|早上|清晨|上午|中午|正午|午后|下午|傍晚|黄昏|晚上|夜里|深夜|白天"
    rf"|夜晚)(?P<link>(?:那.)?{_LINK}"
    r"|收在)?"
)
_LINKED = _compile(
    rf"{_LEADING}['\"“「]?"
    rf"(?P<heading>[a-z\d][\w'&]*?(?: [\w'&]+?){{0,2}}?|[{HAN}]{{1,7}}?)['\"”」]?(?:{_LINK}|$)"
)
_TRAILING = _compile(
    r" (?:(?P<stage>to (?:begin|start|open|close|finish|end)(?: with)?|at the (?:start|end)"
    r"|after the interval)|for (?:the )?(?P<heading>\w+(?: \w+)?))$"
)
_PLACING = _compile(
    r" (?:in|into|on|onto|at|by|to|under|with|among|through|an?|the)\b|(?<=\w)[在到进去回就上]"
)
_ARTICLE = _compile(r"^(?:for )?(?:an?|the|you|it|we|he|she|they)\b ?")
_DEFINITE = _compile("(?:for )?the ")
_FIELDS = _compile(
    r"\b(?:client|audience|customers?|readers?|mood|tone|style|vibe|feel|look|palette|colou?rs?"
    r"|deadline|budget|format|size|avoid|refs?|references?|keywords?|brief|project|goal|notes?|idea"
    r"|it|this|that|there|they|we|i|he|she|who|which|what|each|every\w*|all|overall|nothing|no|not"
    r"|theme|subjects?|lighting|textures?|materials?|setting|location|walls?|floors?|furniture"
    r"|background|imagery|think\w*"
    r"|print\w*|pitch|meeting|wants?|needs?|must|likes?|loves?|dislikes?|maybe|ideally|lots|some)\b"
    r"|客户|甲方|受众|客[人群]|用户|读者|风格|调性|氛围|感觉|色调|配色|颜色|预算|尺寸|时间|关键词"
    r"|参考|主题|画面|元素|材质|光线|背景|最好|可以|希望|打算|喜欢|项目|要求|整体|老板|[一总]共"
    r"|[我他她每不别但都也还想需只]|^[这那就再]|主[要打色]|^[要加带]|^有(?:[点些种]|$)"
)


class Label(IntEnum):
    """How strongly a piece's wording sets it apart, from not at all upwards."""

    NONE = 0
    LEAD = 1
    """Other words lead to its scenery: "north wing glaciers"."""
    PLACED = 2
    """They place something there: "dinner under the stars", "the plunge glacier blue"."""
    NAME = 3
    """As in "the lounge is…", "spa: …" and "… for the spa"."""
    ORDER = 4
    """As in "then…", "the back…" and 最后…."""
    NUMBER = 5


@dataclass(frozen=True)
class Piece:
    """A clause, or an item of a list."""

    start: int
    body: int
    """Where its words begin, after the label."""
    end: int
    sentence: int
    label: Label = Label.NONE
    heading: str = ""
    follows: bool = False
    """It says "then", so what stands before it is a part too."""

    @property
    def is_time(self) -> bool:
        """Its label is a season or a time of day."""
        return _TIME.fullmatch(self.heading) is not None


def pieces_of(brief: str) -> Iterator[Piece]:
    """Yields the pieces in order."""
    start = sentence = 0
    for gap in [*_BREAK.finditer(brief), None]:
        end = gap.start() if gap else len(brief)
        joining = _JOINING.match(brief, start, end)
        start = joining.end() if joining else start
        if start < end:
            yield _labelled(brief[start:end], start, sentence, bool(gap and gap["colon"]))
        start, sentence = gap.end() if gap else end, sentence + bool(gap and gap["stop"])


def _labelled(text: str, start: int, sentence: int, before_colon: bool) -> Piece:
    def piece(label: Label, body: int = 0, heading: str = "", end: int = len(text)) -> Piece:
        follows = bool(stage and (stage["next"] or stage["later"]))
        return Piece(start, start + body, start + end, sentence, label, heading, follows)

    stage = _STAGE.match(text)
    if found := _NUMBERED.match(text):
        return piece(Label.NUMBER, found.end(), found["heading"])
    if found := _NAMED_STAGE.match(text):
        return piece(Label.ORDER, found.end(), found["heading"])
    if found := stage or _BULLET.match(text):
        return piece(Label.ORDER if stage else Label.NAME, found.end())
    if time := _TIME.match(text):
        # A season is also something to see, so it stays among the words.
        is_named = time["link"] or (before_colon and time.end() == len(text))
        is_placed = scenery_start(text[time.end() :]) is not None and "的" not in text
        label = Label.NAME if is_named else Label.PLACED if is_placed else Label.LEAD
        return piece(label, time.start("heading"), time["heading"])
    linked = _LINKED.match(text)
    is_linked = linked and (before_colon or linked.end() > linked.end("heading"))
    if linked and is_linked and _is_label(linked["heading"]):
        return piece(Label.NAME, linked.end(), linked["heading"])
    if (found := _TRAILING.search(text)) and not _FIELDS.search(text):
        label = Label.ORDER if found["stage"] else Label.NAME
        return piece(label, heading=found["heading"] or "", end=found.start())
    return piece(*_by_lead(text[: scenery_start(text) or 0]))


def _by_lead(lead: str) -> tuple[Label, int, str]:
    """Judges the words before the scenery. In a plain list they are only adjectives."""
    lead = lead.strip()
    heading = _PLACING.split(_ARTICLE.sub("", lead))[0].strip(EDGES)
    words = [word for word in heading.split() if word.lower() not in Lexicon.built_in()]
    if not words or not _is_label(heading):
        return Label.NONE, 0, ""
    is_phrase = len(words) > 1 if heading.isascii() else len(heading) > 2 and "的" not in heading
    is_placed = is_phrase or _PLACING.search(lead) or _DEFINITE.match(lead)
    return Label.PLACED if is_placed else Label.LEAD, 0, " ".join(words)


def _is_label(words: str) -> bool:
    return 0 < len(words.encode()) <= MAX_LABEL and not _FIELDS.search(words)

"""Trims the courtesies and the wording of a request, to leave the words that steer it.

Every function takes normalised text.
"""

import re

from bot.conversation.intents.pointing import PICTURE, described, marked, mentions, whole
from core.ranking.likeness.aspects import Aspect

_EDGES = " ,.!?;:-~。、…"
_OPENING = re.compile(
    "(?:(?:"
    + whole(
        "please|pls|plz|ok(?:ay)?|now|so|h+m+|yes|yeah|hi|hey|hello|actually|maybe|but|and|then"
        "|(?:good|nice|great|close|almost|thanks)(?=,| but)|no(?=,)"
        "|(?:can|could|would|will) (?:you|u|i|we|it|they)(?: mind| have| get| see| be| go)?"
        "|let'?s(?: go| try| have)?|(?:show|give|find|get)(?: me| us)|i(?: want| need|'d like)"
        "(?: it| them)?(?: to be)?|(?:make|making|try) (?:it|them|these|those|this|that|everything)"
        "|(?:how|what) about|try|go(?= [a-z]+er)|something|(?:it|they) (?:should|needs? to) be"
        "|(?:these|they|those)(?: are|'re)(?: all)?|(?:it|that)(?: is|'s)"
    )
    + "|请问?|麻烦你?|帮我|给我|能不能|能否|可不可以|可以|可否|好的|(?:好|嗯|对|不错)(?=,)"
    "|但是?|不过|可是|只是|我想要|我要|想要|试试|这些|整体|[调弄变]得|能(?=.*吗))[ ,!.]*)*"
)
_CLOSING = re.compile(
    rf"(?:{whole('please|pls|plz|thanks|thank you|thx|lol|if possible|if you can|for me|though')}"
    rf"|{whole('if (?:you have|there (?:is|are)) (?:it|them|any|some)')}"
    r"|谢谢|好吗|好不好|行吗|可以吗|就好了?|就行了?|[吧啊呀呢嘛啦吗哦呗])$"
)
_SWAP = whole("swap|replace|change|switch|turn")
_REPLACEMENTS = [
    re.compile(pattern)
    for pattern in (
        r"(?:use )?(?P<new>.+?),? (?:instead of|rather than|in place of) (?P<old>.+)",
        r"instead of (?P<old>.+?), ?(?P<new>.+)",
        rf"{_SWAP}(?: out)? (?:(?:it|them|that) |(?P<old>.+?) )?(?:for|with|to|into) (?P<new>.+)",
        r"(?P<new>.+?),? instead",
        r"instead,? (?P<new>.+)",
        r"use (?P<new>.+?) for (?P<old>.+)",
        r"用(?P<new>.+?)(?:代替|替换|替代)(?P<old>.+)",
        r"不是(?P<old>.+?),? ?而?是(?P<new>.+)",
        r"(?:还是)?(?:[把将]?(?P<old>[^,]+?))??替?(?:[换改][成为用到]|变成|换个)(?P<new>.+?)的?",
    )
]
_DROPPINGS = [
    re.compile(pattern)
    for pattern in (
        r"(?:drop|remove|delete|lose|scrap|ditch|ignore|forget(?: about)?|never mind"
        r"|take (?:out|away)|get rid of|without(?= the word))"
        r"(?: the)?(?: word| ones with)? (?P<old>[^,]+?)"
        r"(?: part| bit| word| filter)?",
        r"(?:take|leave) (?:the )?(?P<old>[^,]+?) out",
        r"(?:去掉|删掉|删除|去除|拿掉|忽略|不用)(?P<old>[^,]+?)(?:这个(?:词|条件))?了?",
        r"能?[把将]?(?P<old>[^,]+?)(?:这个(?:词|条件))?(?:能|可以)?(?:去掉|删掉|拿掉|删了)",
    )
]
_ARTICLE = re.compile("^(?:the|that|an?(?! bit| little| touch)) |^那个")

_ASPECTS = {
    Aspect.MOOD: whole("mood|feel(?:ing)?|vibes?|atmosphere|energy") + "|情绪|氛围|感觉|气氛",
    Aspect.COLOUR: whole("colou?rs?|palette|tones|hues") + "|颜色|色彩|配色|色调|色系",
    Aspect.LAYOUT: whole("layout|composition|composed|framing") + "|构图|布局",
    Aspect.TEXTURE: whole("textures?") + "|纹理|质感|肌理",
}
_ASPECT = re.compile("|".join(_ASPECTS.values()))
_COMPARATIVE = "(?:dark|light|bright|warm|cool|soft|deep|pal)er"
_CONTRAST = re.compile(rf"{whole('but|except')}|, ?(?:only|just) |但是?|不过|可是|只是")
_ASKS_FOR_CHANGE = re.compile(
    whole(f"too|enough|less|fewer|{_COMPARATIVE}") + r"|太(?![好棒美])|不够|[更再]\w{1,2}一[点些]"
)
_STILL = re.compile(r"(?<=but )still (?!li[fv]e|water)")
_EXAMPLE = re.compile(
    whole(
        "this|that|these|those|its?|my (?:photo|picture)|similar|same|(?:look-?)?alikes?"
        "|match(?:es|ing)?|resembling|image search"
    )
    + "|§|[这那][张个种样幅些]|它|[相类]似|[相接]近|相仿|差不多|一样|同[样款类色]|像|参考|以图搜图"
)
_FILLER = re.compile(
    "(?:"
    + whole(
        "like|looks?|feels?|style|kind|sort|direction|visually|more|some|few|others?|another|any"
        "|anything|something|else|stuff|things?|find|show|get|give|search|want|need|have|has|got"
        "|i|me|my|we|you|can|could|do|is|are|what|there|please|pls|library|way|s"
        "|an?|the|of|to|as|by|in|on|for|with|and"
    )
    + f"|{PICTURE}|{_ASPECT.pattern}"
    "|风格|方向|调调|图片|照片|一些|几张|[再多]+来?点?|更多|帮我|继续|还有"
    "|[找搜的图我吗吧呢些要按有]|[ ,.!?。、'])*+"
)
_STEERS = re.compile(
    whole("with|without|in|at|on|by|under|more|less|fewer|not?|only|[a-z]+er")
    + "|[更再加别少]|不?要|没有|一[点些]|^的[^,]+$"
)
_BEFORE_LIKE = re.compile(
    rf"(?:[a-z]+ ){{1,2}}?(?=(?:{PICTURE} )?(?:that looks? )?like (?:§|this))"
)
_COLOUR_NOUN = re.compile(whole("colou?rs?|swatch(?:es)?|one") + "|颜色|色块")
_SWATCH_VERB = re.compile(
    whole(
        "keep|(?:un)?lock(?: in)?|no more"
        "|hold(?: on to)?|leave|freeze|pin|swap(?: out)?|replace|change|drop|lose"
        "|remove|take out|get rid of|make|i (?:love|like|hate|don'?t like)|don'?t touch|stays?"
        "|has to stay|alone|as it is|the|that|is|be|can|should"
    )
    + "|保留|解锁|锁[定住]|固定|留[着下住]?|[不别]要?[动改变]|[换去删拿]掉"
    "|[换改]一[下个]|不喜欢|不要|讨厌|[那这]个|把"
)
_OTHERS = re.compile(r"(?:,|\bbut\b|\band (?=change|swap|redo)|其[他余它]|别的).*")
_SWATCH_CHANGE = re.compile(
    whole(f"too|(?<!no )more|less|{_COMPARATIVE}")
    + "|[再太更偏]|调[深浅亮暗]|[深浅亮暗淡]一?[点些]"
)


def bare(text: str) -> str:
    """Without the courtesies at either end."""
    text = text.strip(_EDGES)
    text = text[_end_of(_OPENING, text) :]
    while (shorter := _CLOSING.sub("", text).strip(_EDGES)) != text:
        text = shorter
    return text


def change(text: str) -> tuple[str, str | None]:
    """The words of a refinement, and what they replace: None for nothing, "" if it is unsaid."""
    text = bare(text)
    for pattern in _REPLACEMENTS:
        if found := pattern.fullmatch(text):
            old = found.groupdict("").get("old", "")
            return _ARTICLE.sub("", bare(found["new"])), _ARTICLE.sub("", old)
    return text, None


def dropped(text: str) -> str:
    """The "rain" of "drop the rain"; empty for any other refinement."""
    matches = (pattern.fullmatch(bare(text)) for pattern in _DROPPINGS)
    found = next(filter(None, matches), None)
    return re.sub("^有(.+)的$", r"\1", found["old"].strip("\"'“”「」")) if found else ""


def after_contrast(text: str) -> str:
    """The "darker" of "same but darker". "It's too dark, but calm" keeps both halves."""
    text = _STILL.sub("", text)
    head, *tail = _CONTRAST.split(text, maxsplit=1)
    agrees = _EXAMPLE.search(head) and len(tail) == 1 and not re.search("anything $", head)
    return tail[0] if agrees and not _ASKS_FOR_CHANGE.search(head) else text


def without_comparison(text: str) -> tuple[str, Aspect | None]:
    """What is left of a request for look-alikes, and the aspect in which they are to be alike."""
    head, tail = [*_CONTRAST.split(text, maxsplit=1), ""][:2]
    start, end = described(head)[1]
    head = marked(f"{head[:start]}§{head[end:]}" if end else head)
    examples = list(_EXAMPLE.finditer(head))
    if not examples and not _FILLER.fullmatch(head):
        # A caption such as "snowy mountains" is all steering.
        return text, None

    rest = head[examples[-1].end() :] if examples else ""
    rest = re.sub(rf"^ {PICTURE}", "", rest).strip(_EDGES)
    if _FILLER.fullmatch(rest) or not _STEERS.search(rest):
        rest = ""
    if _FILLER.fullmatch(_EXAMPLE.sub("", tail)):
        head, tail = f"{head} {tail}", ""
    compared = head.removesuffix(rest)
    aspects = (aspect for aspect, names in _ASPECTS.items() if re.search(names, compared))
    subject = _BEFORE_LIKE.match(head, _end_of(_FILLER, head))
    before = subject[0] if subject and not _EXAMPLE.search(subject[0]) else ""
    words = f"{before.removeprefix('like ')} {rest.removeprefix('的')} {tail}"
    return " ".join(words.split()), next(aspects, None)


def swatches(text: str, *, swapping: bool) -> tuple[str, str]:
    """The swatch that is named in words, and for a swap what it is to become."""
    new, old = change(text) if swapping else ("", None)
    if old is None:
        old, new = _OTHERS.sub("", text), ""
        if swapping and (found := _SWATCH_CHANGE.search(old)):
            old, new = old[: found.start()], old[found.start() :]
    if mentions(old):
        return "", new
    return " ".join(_COLOUR_NOUN.sub(" ", _SWATCH_VERB.sub(" ", old)).split()), new


def _end_of(pattern: re.Pattern[str], text: str) -> int:
    return found.end() if (found := pattern.match(text)) else 0

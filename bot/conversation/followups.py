"""Recognises the follow-ups that are not mood words: "more", "undo", "like 3", 像第三张."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.conversation.messages import Intent
from core.ranking.likeness.aspects import Aspect
from lexicon.query import Query, Via
from lexicon.script import normalise

LAST = -1
"""The number of "the last one"."""


@dataclass(frozen=True)
class FollowUp:
    intent: Intent
    numbers: tuple[int, ...] = ()
    """Of results on the page. None are given for "like this"."""
    aspect: Aspect | None = None
    rest: str = ""
    """What steers a look-alike search: the "but colder" of "like 3 but colder"."""
    dislikes: bool = False


_MAX_LENGTH = 200
_OPENING = re.compile(
    r"(?:(?:please|pls|ok(?:ay)?|now|just|let's|(?:can|could) (?:you|i|we)(?: have| get| see)?"
    r"|(?:show|give|send|find)(?: me| us)?|i want(?: to)?|i'd like(?: to)?|something)\b,? ?"
    r"|(?:请|麻烦你?|帮我|给我|我想要?|我要|能不能|可以|好的),? ?)*"
)
_CLOSING = re.compile(r"(?:,? ?(?:\b(?:please|pls|plz|thanks)|谢谢|一下|[吧啊呀呢嘛啦吗么]))$")
_EDGE_MARKS = re.compile(r"^[^\w#]+|\W+$")

_PICTURE = r"(?:pictures?|photos?|pics?|images?|ones?|results?)"
_FEW = r"(?:[一几]?[些点张批组页个]){0,2}"
_PLAIN = {
    Intent.MORE: r"(?:(?:a few|a couple|some|any|one|even|load|see) )?(?:more|next|another|others?)"
    rf"(?: page| batch| {_PICTURE})?(?: of (?:these|those|them|this|that|the same)| like th[eo]se)?"
    r"|keep going|go on|continue|(?:anything|something|what) else|try again|different ones"
    r"|(?:none of|not) (?:these|those|them)|(?:这些)?都不(?:喜欢|行|好|对|合适)"
    rf"|(?:再多?来|再多|多来|再给我?|再找|再要|再发|再换|换|(?:再给我|再|多)看看?){_FEW}"
    r"(?:别的|其他的?)?(?:图片?|照片|看看)?"
    r"|(?:来点|看看?)?(?:更多|别的|其他)的?(?:图片?|照片|结果)?"
    r"|还有(?:没有)?(?:别的|其他的?|更多)?|还要|下一[页批组]|继续",
    Intent.UNDO: r"undo(?: that| it| again)?|(?:go )?back(?: again)?|previous(?: page)?"
    r"|cancel(?: that)?|never ?mind|取消"
    r"|再?(?:撤[销消回]|返回|退回|后退)(?:一[步次])?|(?:回到|返回|退回|撤销)?上一[步页]",
    Intent.RESTART: r"start (?:over|again|afresh)|(?:a )?new search|reset|restart"
    r"|重新(?:开始|来过?|搜索?)|重来|从头(?:再来|开始|来)|重置|清空",
    Intent.PALETTE: r"(?:(?:the|a|its|some|more|other) )?(?:colou?r )?palettes?"
    r"|(?:提取|来[点些个]|看看?|更多)?(?:配色|色卡)(?:方案)?",
    Intent.HELP: r"help|hi|hello|hey|what can you do|how does (?:this|it) work"
    r"|帮助|你好|您好|嗨|在吗|怎么用|你[能会]做什么",
    Intent.SMALLTALK: r"(?:(?:great|nice|perfect|cool),? )?"
    r"(?:thanks|thank you)(?: a lot| \w+ much)?"
    r"|thx|ok(?:ay)?|(?:ha){2,}h?(?:,? nice)?|lol|👍+|谢谢你?|多谢|好的|收到|哈{2,}|太棒了",
}

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_NUMBERS = {
    "last": LAST,
    "最后一": LAST,
    **{word: number for number, word in enumerate(_ORDINALS, 1)},
    **{word: number for number, word in enumerate("一二三四五六七八九", 1)},
}
_NUMBER_WORD = re.compile(rf"\d+|{'|'.join(_NUMBERS)}")
_DIGIT = r"(?:\d{1,2}(?!\d)|[一二三四五六七八九])"
_NUMBER = (
    r"(?:(?:the |no\.? ?|number |picture |photo |#)?"
    rf"(?:\d{{1,2}}(?:st|nd|rd|th)?|last|{'|'.join(_ORDINALS)})(?![a-z\d])"
    rf"(?: {_PICTURE}\b)?[张幅个号]?"
    rf"|第 ?{_DIGIT} ?[张幅个]?|图 ?{_DIGIT}|最后一[张幅个]|[二三四五六七八九][张号])"
    r"(?:图片?|照片)?"
)
_NUMBER_LIST = rf"(?P<numbers>{_NUMBER}(?:(?:,? and | ?[,、&+和跟与] ?| ){_NUMBER}){{0,8}})"
_THIS = (
    rf"(?:this|these|that|those|it)(?![\w'])(?: {_PICTURE}\b)?|[这那][张个些样种幅]?(?:图片?|照片)?"
)
_WHICH = rf"(?P<which>{_NUMBER_LIST}|{_THIS})"
_SURELY_A_RESULT = re.compile(rf"#|\b(?:number|no|{_PICTURE})\b|[张幅图]")
_ASPECTS = {
    Aspect.MOOD: "mood|feel(?:ing)?|vibe|情绪|氛围|感觉",
    Aspect.COLOUR: "colou?rs?|palette|颜色|色彩|配色|色调",
    Aspect.LAYOUT: "layout|composition|构图|布局",
    Aspect.TEXTURE: "texture|纹理|质感",
}
_ASPECT = rf"(?P<aspect>{'|'.join(_ASPECTS.values())})(?![a-z])"
_SOME = (
    rf"(?:(?:a few |some |one )?more |some |another |anything )?(?:{_PICTURE} )?"
    rf"(?:with |(?:that )?(?:feels?|looks?) )?|再?[来找要]{_FEW}|更多|有没有"
)
_SAME = r"(?:同样|一样|相同|[相类]似|相近|差不多)"
_ALIKE = rf"(?:那样|这样|{_SAME})?的?(?:图片?|照片)?"
_REST = r",? ?(?P<rest>.*)"

_ABOUT_RESULTS = (
    (
        Intent.OPEN,
        r"(?:open|see|download|save|hide|(?:the )?palette (?:of|for)"
        rf"|打开|看看?|放大|下载|保存|隐藏)? ?(?P<numbers>{_NUMBER})(?:的(?:配色|原图))?",
    ),
    (Intent.VOTE, rf"(?:i (?:really )?(?:like|love|prefer)|love|我?[很最]?喜欢) ?{_WHICH}"),
    (
        Intent.VOTE,
        rf"{_NUMBER_LIST}(?: (?:is|are) (?:good|great|nice|perfect)|很?(?:不错|好看?|棒))",
    ),
    (Intent.VOTE, rf"(?P<no>(?:i )?(?:(?:don'?t|do not) like|dislike|hate)|我?不喜欢) ?{_WHICH}"),
    (Intent.VOTE, rf"(?P<no>not |不要){_NUMBER_LIST}"),
    (
        Intent.SIMILAR,
        rf"(?:{_SOME})(?:like|similar to|(?:the )?same as|更?像|类似于?|[和跟与]) ?{_WHICH}{_ALIKE}"
        rf"(?:,? ?(?:but )?(?:in |by |(?:with )?(?:the )?same |的)?{_ASPECT}{_ALIKE})?{_REST}",
    ),
    (
        Intent.SIMILAR,
        rf"(?:the )?(?:same |similar )?{_ASPECT} ?(?:as|like|to|像|[和跟与]) ?"
        rf"{_WHICH}{_ALIKE}{_REST}",
    ),
    (Intent.SIMILAR, rf"{_NUMBER_LIST},? ?(?P<rest>(?:but |但|不过).*)"),
    (
        Intent.SIMILAR,
        rf"(?:{_SOME})(?:(?:a )?similar\b|(?:the )?same\b|(?:look-?)?alikes?\b|{_SAME}的?) ?"
        rf"(?:{_ASPECT})?(?:{_PICTURE}\b|{_ALIKE}){_REST}",
    ),
    (Intent.SIMILAR, rf"(?:{_SOME}){_ASPECT}{_SAME}{_ALIKE}{_REST}"),
    (
        Intent.SIMILAR,
        rf"match (?:the|this|its)(?: {_PICTURE}(?:'s)?)?(?: {_ASPECT})?(?: of (?:{_THIS}))?{_REST}",
    ),
)
_NARROWING = re.compile(r"^(?:only |只[要看]|要有)|(?: only|多一[点些])$")
_STEERING = re.compile(r"(?:but|only|just|except)\b|但|不过|可是|只是")


def follow_up(text: str, read: Callable[[str], Query]) -> FollowUp | None:
    """None for words to search by, such as "like 1950s posters" and "like the first snow"."""
    if len(text) > _MAX_LENGTH:
        return None
    whole = " ".join(normalise(text).split())
    polite = _EDGE_MARKS.sub("", whole) or whole
    plain = _CLOSING.sub("", polite)
    bare = _CLOSING.sub("", _OPENING.sub("", plain, count=1))
    for intent, pattern in _PLAIN.items():
        if any(re.fullmatch(pattern, form) for form in (polite, plain, bare)):
            return FollowUp(intent)
    for intent, pattern in _ABOUT_RESULTS:
        if found := re.fullmatch(pattern, bare):
            parts = found.groupdict("")
            rest = parts.get("rest", "")
            if not rest or _SURELY_A_RESULT.search(parts.get("which", "")) or _steers(read(rest)):
                numbers = _numbers(parts.get("numbers", ""))
                return FollowUp(
                    intent, numbers, _aspect(parts.get("aspect", "")), rest, "no" in parts
                )
    return None


def adjusts(query: Query) -> bool:
    """Whether the words change the search in hand ("warmer", "in blue") or start another."""
    terms, text = query.terms, _EDGE_MARKS.sub("", normalise(query.text))
    if query.refines or not terms or any(term.senses for term in terms):
        return query.refines
    # Unlike "not sad", "not blue" names nothing to look for.
    if all(term.weight < 0 for term in terms) or _NARROWING.search(text):
        return True
    return all(term.via is Via.COLOUR for term in terms) and text.startswith("in ")


def _steers(rest: Query) -> bool:
    return adjusts(rest) or bool(_STEERING.match(rest.text))


def _aspect(name: str) -> Aspect | None:
    return next((aspect for aspect, names in _ASPECTS.items() if re.fullmatch(names, name)), None)


def _numbers(text: str) -> tuple[int, ...]:
    words = _NUMBER_WORD.findall(text)
    return tuple(dict.fromkeys(_NUMBERS.get(word) or int(word) for word in words))

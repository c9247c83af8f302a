"""Recognises the follow-ups that are not mood words: "more", "undo", "like 3", 像第三张."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from core.likeness.aspects import Aspect
from lexicon.query import Query, Via
from lexicon.script import normalise


class Move(Enum):
    MORE = auto()
    UNDO = auto()
    START_OVER = auto()
    OPEN = auto()
    LIKE = auto()
    HELP = auto()
    THANKS = auto()


@dataclass(frozen=True)
class FollowUp:
    move: Move
    numbers: tuple[int, ...] = ()
    """Of results on the page. None are given for "like this"."""
    aspect: Aspect | None = None
    rest: str = ""
    """What steers a look-alike search: the "but colder" of "like 3 but colder"."""


_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_NUMBERS = {
    **{word: number for number, word in enumerate(_ORDINALS, 1)},
    **{word: number for number, word in enumerate("一二三四五六七八九", 1)},
}
_NUMBER_WORD = rf"\d{{1,2}}(?!\d)|{'|'.join(_NUMBERS)}"
_DIGIT = r"[\d一二三四五六七八九]"
_NUMBER = (
    rf"(?:(?:the |no\.? ?|number |#)?(?:\d{{1,2}}(?:st|nd|rd|th)?|{'|'.join(_ORDINALS)})(?![a-z\d])"
    r"(?: one| picture| photo)?(?:[张幅个号]图?)?"
    rf"|第 ?{_DIGIT} ?[张幅个]?图?|图 ?{_DIGIT}|[二三四五六七八九][张号])"
)
_NUMBER_LIST = rf"{_NUMBER}(?: ?(?:,|、|&|\+|and|和|跟|与| ) ?{_NUMBER}){{0,8}}"
_THIS = (
    r"(?:this|these|that|those|it)\b(?: one| picture| photo)?s?"
    r"|[这那][张个些样种幅]?(?:图片?|照片)?"
)
_ASPECTS = {
    Aspect.MOOD: "mood|feel(?:ing)?|vibe|情绪|氛围|感觉",
    Aspect.COLOUR: "colou?rs?|palette|颜色|色彩|配色|色调",
    Aspect.LAYOUT: "layout|composition|构图|布局",
    Aspect.TEXTURE: "texture|纹理|质感",
}
_ASPECT = "|".join(f"(?P<{aspect.name}>{names})" for aspect, names in _ASPECTS.items())
_ASKING = (
    r"(?:(?:please|show me|give me|find|i want|something|some"
    r"|请|帮我|给我|再来|再找|来|找|要|[一几]?[些点张]) ?)*"
)

_PLAIN = {
    Move.MORE: rf"{_ASKING}(?:more|next|another|others)(?: page| pictures| results| ones?)?"
    r"|(?:再来|再多|多来|再给我?|再找|再要|再看|换)一?[些点批组页]?(?:几张)?"
    r"|更多|还有[吗么]?|还要|下一[页批组]|继续",
    Move.UNDO: r"undo|(?:go )?back|撤[销回]|返回|退回|上一[步页]",
    Move.START_OVER: r"start (?:over|again)|new search|reset|restart"
    r"|重新开始|重来|从头[再开][来始]|重置",
    Move.HELP: r"help|hi|hello|hey|what can you do|帮助|你好|您好|嗨|在吗|怎么用|你能做什么",
    Move.THANKS: r"thanks(?: a lot)?|thank you|thx|ok(?:ay)?|谢谢你?|多谢|好的|收到",
}
_POLITE_END = r"(?: please|吧|啊|呀|呢|嘛)?"
_OPEN = re.compile(rf"(?:open|show(?: me)?|打开|看看?)? ?(?P<numbers>{_NUMBER}){_POLITE_END}")
_LIKE = re.compile(
    rf"{_ASKING}(?:(?:more )?like|similar to|same as|更?像|类似于?|[和跟与]) ?"
    rf"(?:(?P<numbers>{_NUMBER_LIST})|{_THIS})"
    r"(?:那样|这样|一样|[相类]似|差不多)?的?(?:图片?|照片)?"
    rf"(?:,? ?(?:in |by |的)?(?:{_ASPECT})(?![a-z])(?:[相类]似|一样)?的?)?(?P<rest>.*)"
)
_SIMILAR = re.compile(
    rf"{_ASKING}(?:similar\b|same\b|[相类]似的?|同样的?) ?(?:{_ASPECT})?"
    r"(?:pictures|photos|ones|图片?|照片)?(?P<rest>(?:,| ?but |但).*|)"
)
_REACTION = re.compile(
    r"\b(?:(?:ha|he){2,}|lol|wow|omg|nice|cool|good|great|cute|pretty|beautiful|lovely|love|amazing"
    r"|awesome|perfect)\b|哈|哇|赞|棒|不错|好看|好美|漂亮|喜欢|可爱|厉害|^[^a-z一-鿿]*$",
    re.ASCII,
)
_MAX_LENGTH = 200


def follow_up(text: str) -> FollowUp | None:
    if len(text) > _MAX_LENGTH:
        return None
    text = " ".join(normalise(text).split()).strip(" .!?~。")
    for move, pattern in _PLAIN.items():
        if re.fullmatch(f"(?:{pattern}){_POLITE_END}", text):
            return FollowUp(move)
    if found := _OPEN.fullmatch(text):
        return FollowUp(Move.OPEN, _numbers(found["numbers"]))
    if found := _LIKE.fullmatch(text) or _SIMILAR.fullmatch(text):
        aspect = next((aspect for aspect in _ASPECTS if found[aspect.name]), None)
        numbers = _numbers(found.groupdict().get("numbers") or "")
        return FollowUp(Move.LIKE, numbers, aspect, found["rest"].strip(" ,"))
    return None


def is_remark(query: Query) -> bool:
    """Of a reply to a result in a group: said about it ("haha nice"), not asked of us ("cosy")."""
    if query.refines:
        return False
    only_moods = all(term.via in (Via.LEXICON, Via.COLOUR) for term in query.terms)
    return not (query.terms and only_moods) or bool(_REACTION.search(normalise(query.text)))


def _numbers(text: str) -> tuple[int, ...]:
    words = re.findall(_NUMBER_WORD, text)
    return tuple(dict.fromkeys(_NUMBERS.get(word) or int(word) for word in words))

"""Parts what a palette is to be about from the wording that asks for one."""

import re
from itertools import groupby

from bot.conversation.intents.pointing import whole
from bot.conversation.intents.steering import bare
from lexicon.script import HAN
from lexicon.vocabulary.dictionaries import cut_chinese

_ASKING = whole(
    "what(?:'s|s)?|which|any|some|an?|the|as|just|only|is|are|there|would|should|could|can|do|have"
    "|got|i|i'd|we|you|me|us|help|give|show|get|want|need|like|love|make|build|create|generate"
    "|suggest|recommend|pick|choose|put together|come up with"
)
_PRAISE = whole("good|nice|best|right|matching|suitable|new|full|whole|few|set of")
_PALETTE = whole(
    "(?:colou?r )?(?:pall?ett?es?|schemes?|combos?|combinations?|swatches)|colou?rs|hex codes"
    "|colou?r(?= ideas| suggestions)|(?<=what )colou?r|(?<=which )colou?r"
    "|(?<=what )(?:would )?(?:go|goes|pairs)(?= (?:well )?with)"
)
_SUITING = whole(
    "ideas?|suggestions?|options?|that(?= [a-z])|which|to|would|should|could|might|will|do|can|is"
    "|are|be|i|we|you|use|pick|choose|recommend|suggest|go(?:es)?|works?|suits?|fits?"
    "|match(?:es)?|pairs?|feels? like|looks? good|well|best|nicely"
)
_ON_SCREEN = whole(
    "(?:all )?(?:this|these|that|those|it|them|here|the(?= pictures| photos| images| results))"
    "(?: (?:search|mood|vibe|feeling|look|page|results|pictures|photos|images|ones?))?"
)
# After "for" come the person's own words, so "for work parties" keeps its first.
_ENGLISH = re.compile(
    rf"(?:(?:{_ASKING}) )*(?:(?:{_PRAISE}) )*(?:{_PALETTE})(?: (?:{_SUITING}))*"
    rf"(?: (?:{whole('for|of|about|on|around|from|with')}))?"
    rf"(?: (?:{_ON_SCREEN})(?=$|[,.;?!]| but| and| with))?"
    rf"|^(?:(?:{_ASKING}|for) )+"
)

_CHINESE_NOUN = re.compile("(配色|色[卡板票]|调色板)")
_CHINESE_PALETTE = re.compile(
    f"{_CHINESE_NOUN.pattern}|颜色|色彩|(?<=[配搭个套下么啥点])色|[搭配](?:什么|啥|一?套)"
)
_CHINESE_ASKING = re.compile(
    "(?:配色|色[卡板票彩]?|调色板|颜色|方案|方面|主题|搭配|推荐|建议|生成|适合|合适|对应|相应"
    "|什么|怎么样?|如何|哪[些种]|有没有|可以|应该|比较|好看|看看|一下|需要|想要|按照|根据|关于"
    "|感觉|氛围|搜索|图片|照片|[这那一几个套组份版些点种次张图]"
    "|[再做来出给配搭整选挑用帮为按跟和我你能该要有啥的好呢吗吧])+"
)
_OPENERS = frozenset("给帮为按做来跟要这那")
"""Other lone characters may start a name that jieba lacks, such as 和风."""
_HAN_RUN = re.compile(f"[{HAN}]+")


def topic(text: str) -> str:
    """What the palette is for, in a normalised message; empty for the search in hand."""
    text = _HAN_RUN.sub(lambda run: _without_asking(run[0]), bare(text))
    return " ".join(bare(_ENGLISH.sub(" ", text)).split())


def _without_asking(text: str) -> str:
    """Drops the stretches of request words that name the palette or open the clause.

    They must be whole words: 日出配色 keeps its 出.
    """
    if not _CHINESE_PALETTE.search(text):
        return " " if len(text) > 1 and _CHINESE_ASKING.fullmatch(text) else text
    parts = _CHINESE_NOUN.split(text)
    cut = (
        word for at, part in enumerate(parts) for word in ([part] if at % 2 else cut_chinese(part))
    )
    kept: list[str] = []
    for asks, group in groupby(cut, lambda word: bool(_CHINESE_ASKING.fullmatch(word))):
        words = "".join(group)
        opens = not kept and (len(words) > 1 or words in _OPENERS)
        kept.append(" " if asks and (opens or _CHINESE_PALETTE.search(words)) else words)
    return "".join(kept)

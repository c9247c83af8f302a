"""Names the job that a brief describes."""

import re
from functools import partial

from lexicon.script import HAN

MAX_NAME = 48
"""Bytes: what fits on one line of a PDF's first page."""
SHORT_TEXT = 32
"""Bytes: about five words in either language. Such a text is its own name."""

_compile = partial(re.compile, flags=re.IGNORECASE)
_CAPITALISED = r"[A-Z][\w'’-]*(?:(?: (?:&|and|of|the|de|in|on))* (?:Co\.|[A-Z][\w'’-]*))*"
_NAME = rf"(?:[\"“'‘「《]([^\"”’」》\n]{{1,40}}?)[\"”'’」》](?![a-z])|((?a:{_CAPITALISED}))"
_GIVEN = (
    re.compile(
        r"(?:\b(?:called|titled|named|title is|[Tt]itle:|name is) |(?:名字?[叫为是]|叫做?"
        r"|[片书剧店]名是?)[:： ]?)"
        rf"{_NAME}|(?<=[叫为是做])([{HAN}]{{2,6}})(?=[,，。]|的))"
    ),
    re.compile(
        rf"\b(?:[Cc]lient|[Bb]rand|[Pp]roject)(?: is|:) {_NAME}|([{HAN}]{{2,6}}))(?=[,，.;(]"
        r"| [(—–-]|(?<=\.)|$)"
    ),
    re.compile(r"\bfor ([A-Z][a-z]+ (?:&|and) [A-Z][a-z]+)\b"),
)
_QUOTED = re.compile("[《「]([^》」]{1,16})[》」]")
_GREETING = _compile(
    r"^(?:(?:hi|hello|hey|ok|okay|so|right|um|well)(?: there| all)?\b|你好|您好|嗨)\W*"
)
_ASIDE = _compile(r"\([^)]*\)|（[^）]*）")
_CLAUSE_END = re.compile(
    r"[.,;:!?](?:\s|$|(?=[^\x00-\x7f]))|(?<=[^\x00-\x7f])[,;:!?]|[。，；：！？\n—]| [-–] "
)
_LEAD_IN = _compile(
    r"^(?:(?:(?:the|my|our|new) )?(?:client|project|brief|job)(?: is|:) (?:for )?"
    r"|(?:this is|it's) for |(?:can|could) you |please "
    r"|(?:(?:i|we|my \w+ and i)(?:'m|'re|'ve| am| are| have)? )?(?:just |currently |been )?"
    r"(?:(?:pitch|present)\w*\b.*? (?:for|to)|working on|putting together|looking for"
    r"|help(?:ing)? with"
    r"|(?:do|mak|design|plann|open|launch|build|shoot|writ|creat|runn|start|organis|illustrat|redo"
    r"|develop|prepar|curat|decorat|produc|direct)ing|need|want|run|own|got|make|sell) "
    r"|(?:i|we)(?:'m|'re| am| are) |(?:a |mood ?)?(?:board|refs|references|pictures|images) for )+"
)
_ARTICLE = _compile(r"^(?:(?:an?|the|my|our|some|this|small|little|new|tiny) )+")
_REBRANDING = _compile(r"^re(brand|design|fresh|launch)ing ")
_TAIL = _compile(
    r" (?:who|whose|that|which|where|when|because|so|but|is|are|was|has|have|wants?|needs?|turns?"
    r"|and (?:i|we|my|they|it|she|he|the|now)|about|with|called|at|on|in|near|from|by|to|next|this"
    r"|(?<=[a-z]{3} )(?!wedding|building|spring|morning|evening|clothing|branding|packaging)"
    r"\w+ing (?:an?|the|to|in|for|up|out|\d+))\b.*"
)
_LAST_PHRASE = _compile(r"(.*) (?:for|of|and) .*")
_CHINESE_LEAD_IN = re.compile(
    r"^(?:(?:客户|甲方|项目)[是：:]|请|麻烦|最近|目前|正?在(?=[做画写拍给帮弄搞筹设])|我们?"
    r"|自己的|这次|想要?|需?要|是|准备|打算"
    r"|在\w{2,4}?(?=开)|[帮给替]我|[帮给替为]|(?:接|开)了|有(?=一?个)|[做找画写拍弄搞]|设计(?=一)"
    r"|筹备|张罗"
    r"|[一这]?[个篇套份组些家款部本场间支](?!人|地|景)| )+"
)
_CHINESE_FILLING = re.compile(
    r"^\w{2,4}?一[个家]做?|(?<=\w)(?:要|想|需要|准备)?(?:做|出|设计|张罗)(?:一?[个套部份款本组]"
    r"|[两三四五六]个)?(?=\w{2})"
    r"|的活儿?$|的$|(?:要|想|需要).*"
)
_TRIM = ' \t\n,.;:，。；：、-–—!！?？"“”'


def job_name(brief: str) -> str:
    """Returns the name that the brief gives the work, or else a noun phrase from its opening."""
    for pattern in _GIVEN:
        if found := pattern.search(brief):
            return next(filter(None, found.groups()))
    text = " ".join(brief.split()).strip(_TRIM)
    if len(text.encode()) > SHORT_TEXT or _LEAD_IN.match(text):
        text = _LEAD_IN.sub("", _GREETING.sub("", _ASIDE.sub("", brief).strip()))
        clause = " ".join(_CLAUSE_END.split(text, maxsplit=1)[0].split())
        if quoted := _QUOTED.search(clause):
            return quoted[1]
        is_english = len(re.findall("[a-zA-Z']+", clause)) > len(re.findall(f"[{HAN}]", clause))
        text = (_english(clause) if is_english else _chinese(clause)).strip(_TRIM) or text
    if len(text.encode()) > MAX_NAME:
        text = re.sub(r" \S*$", "", text.encode()[:MAX_NAME].decode(errors="ignore"))
    return text[:1].upper() + text[1:]


def _english(clause: str) -> str:
    """Keeps the first noun phrase, and what it is for if that fits."""
    work = _REBRANDING.match(clause)
    phrase = _TAIL.sub("", _ARTICLE.sub("", clause[work.end() if work else 0 :]))
    while len(phrase.encode()) > MAX_NAME and (shorter := _LAST_PHRASE.fullmatch(phrase)):
        phrase = shorter[1]
    return f"{phrase} re{work[1].lower()}" if work else phrase


def _chinese(clause: str) -> str:
    """Keeps the nouns: 在做一个海边民宿的宣传册 is 海边民宿宣传册."""
    phrase = _CHINESE_FILLING.sub("", _CHINESE_LEAD_IN.sub("", clause))
    while len(phrase.encode()) > MAX_NAME and "的" in phrase:
        phrase = phrase.partition("的")[2]
    return " ".join(re.sub(r"(?<=\w\w)的(?=\w\w)|(?<= )的|的(?= )", "", phrase).split())

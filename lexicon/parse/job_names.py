"""Names the job that a brief describes."""

import re
from functools import partial

from lexicon.script import HAN, language_of

MAX_NAME = 48
"""Bytes: what fits on one line of a PDF's first page."""
SHORT_TEXT = 32
"""Bytes: about five words in either language. Such a text is its own name."""
OPENING = 4
"""The clauses in which a brief says what the job is."""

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
    r"|goes|runs?|running|moves|follows|following|gets|should|will|must"
    r"|and (?:i|we|my|they|it|she|he|the|now)|about|with|called|at|on|in|near|from|by|to|next|this"
    r"|(?<=[a-z]{3} )(?!wedding|building|spring|morning|evening|clothing|branding|packaging)"
    r"\w+ing (?:an?|the|to|in|for|up|out|\d+))\b.*"
)
_LAST_PHRASE = _compile(r"(.*) (?:for|of|and) .*")
_CHINESE_LEAD_IN = re.compile(
    r"^(?:(?:客户|甲方|项目|[Cc]lient )[是：:]|\w{2,3}让|请|麻烦|最近|目前"
    r"|正?在(?=[做画写拍给帮弄搞筹设])|我们?"
    r"|自己的|这次|想要?|需?要|是|准备|打算"
    r"|在\w{2,4}?(?=开)|[帮给替]我|[帮给替为]|(?:接|开)了|有(?=一?个)|[做找画写拍弄搞换]|设计(?=一)"
    r"|筹备|张罗|\w{2,10}?开了(?=一?[家间个])"
    r"|[一这]?[个篇套份组些家款部本场间支](?!人|地|景)| )+"
)
_CHINESE_FILLING = re.compile(
    r"^\w{2,4}?一[个家]做?|(?<=[\w ])(?:要|想|需要|准备)?(?:做|出|设计|张罗)(?:一?[个套部份款本组]"
    r"|[两三四五六]个)?(?= ?\w{2})"
    r"|的活儿?$|的$|(?:要|想|需要).*"
    r"|(?<=\w\w)(?:一共|分(?=[别成为两三四五上])|有(?=[两三四五])|从|是|开在|[今明]年"
    r"|[一二三四五六七八九十]+月).*"
)
_KIND = _compile(
    r"\b(?:(?:annual|book|album|podcast|picture|short|board|video|set|colou?r|press) )?"
    r"(?:poster|cover|brochure|report|packaging|label|menu|website|campaign|launch|rebrand|identity"
    r"|lookbook|calendar|mural|invitation|wedding|game|film|book|album|app|exhibition|festival|deck"
    r"|banner|design|script|photo|visual|newsletter|catalogue|dinner|party|refresh|pitch|portfolio"
    r"|shop|bookshop|caf[eé]|bakery|bar|restaurant|hotel|clinic|studio|brand|business|distillery"
    r"|brewery|factory|farm|society|charity|school|kindergarten|museum|practice|agency"
    r"|(?:living|dining|sitting) room|bedroom|bathroom|kitchen|nursery)s?\b"
    r"|海报|封面|画册|宣传[册片]|年报|包装|主视觉|菜单|网站|官网|婚[礼宴]|请柬|游戏|短片|绘本"
    r"|专辑|展览"
    r"|改造|设计|配图|头图|台历|年会|投影|[散诗]文?集|民宿|酒店|餐厅|诊所|[书茶花具]店|茶[庄馆厂]"
    r"|工厂|品牌"
)
_SENTENCE = _compile(
    r"\b(?:i|we|you|it|he|she|they|this|that|there|is|are|had|no|not|please|each|following)\b"
    r"|^(?:for|with|and|but|so|to|in|on|at)\b|^[了和跟先不别也都还]|[我你他她吗呢吧]|^(?:客户"
    r"|client|couple|family|friend|(?:wo)?man|guy|lady|.)$|[了都全]$|之前|准备"
)
_TRIM = ' \t\n,.;:，。；：、-–—!！?？"“”'


def job_name(brief: str) -> str:
    """Returns the name that the brief gives the work, or else a noun phrase from its opening."""
    for pattern in _GIVEN:
        if found := pattern.search(brief):
            return next(filter(None, found.groups()))
    text = " ".join(brief.split()).strip(_TRIM)
    if len(text.encode()) > SHORT_TEXT or _LEAD_IN.match(text):
        text = _described(_ASIDE.sub("", brief))
    return text[:1].upper() + text[1:]


def _described(brief: str) -> str:
    """Prefers a phrase that names a kind of work or client, then any that is no sentence."""
    clauses = [" ".join(clause.split()) for clause in _CLAUSE_END.split(brief)][:OPENING]
    for clause in clauses[:1]:
        if quoted := _QUOTED.search(clause):
            return quoted[1]
    phrases = [_phrase(_LEAD_IN.sub("", _GREETING.sub("", clause))) for clause in clauses]
    tidy = [
        phrase if len(phrase.encode()) <= MAX_NAME and not _SENTENCE.search(phrase) else ""
        for phrase in phrases
    ]
    # A later clause is about the job only if it ends on it.
    named = (
        phrase
        for at, phrase in enumerate(tidy)
        if any(not at or found.end() == len(phrase) for found in _KIND.finditer(phrase))
    )
    kinds = (found[0] for found in _KIND.finditer(brief))
    unnamed = "情绪板" if language_of(brief) == "zh" else "Mood board"
    opening = next((own for own, phrase in zip(tidy, phrases, strict=True) if phrase), "")
    return next(filter(None, (*named, opening, *kinds, unnamed)))


def _phrase(clause: str) -> str:
    is_english = len(re.findall("[a-zA-Z']+", clause)) > len(re.findall(f"[{HAN}]", clause))
    is_english &= not re.search("[是做帮给]", clause)
    return (_english(clause) if is_english else _chinese(clause)).strip(_TRIM)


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
    if about := re.search("关于.+的.+", phrase):
        return about[0]
    return " ".join(re.sub(r"(?<=\w\w)的(?=\w\w)|(?<= )的|的(?= )", "", phrase).split())

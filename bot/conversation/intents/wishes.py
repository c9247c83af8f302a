"""Words that the lexicon can steer by, from the complaints and wishes of a normalised message."""

import re

from bot.conversation.intents.pointing import NUMBER, PICTURE, clauses, marked, whole
from bot.conversation.intents.steering import bare

_ALL = (
    "(?:these|those|they|it|that|this|everything|some|a few|several)(?: of (?:these|them))?"
    "(?: ones?| all)?"
)
_SEEMS = "(?: are|'re| is|'s| feels?| looks?| seems?|(?:'s|'ve| has| have)? c[ao]me out)"
_RATHER = "(?: a bit| a little| kind of| kinda| rather| pretty| quite| very| so| way| awfully)?"
_ALL_ZH = "(?:这些|这几张|那些|有几张|感觉|看着|整体|现在|还是|都)*"
_ONE_THING = r"(.+?)(?: (?:for|to|here|there|now|in|on|tbh|lol)\b.*)?"
_UNSAID_EXCESS = {
    re.compile(
        rf"(?:{_ALL}{_SEEMS}|feels?|looks?|seems?|is|are)(?: all| still| getting)*{_RATHER}"
        r" (?!more|less|too|not)([a-z]+)(?<!er)(?: (?:for|and) .+| now)?"
    ): "too {}",
    re.compile(rf"(?:{_ALL_ZH}|.+得)(?:有点儿?|有些|偏)(?![不太多少像])(\w{{1,3}}?)了?"): "太{}了",
}
_VERDICTS = [
    (re.compile(pattern), wish)
    for pattern, wish in (
        # Each matches a whole clause; the first that does decides.
        (rf"(?:.* )?(?:not enough|hardly any|too few|too little) {_ONE_THING}", "more {}"),
        (r"where(?:'s| is| are) (?:the|my) ([a-z-]+).*", "more {}"),
        (r".*(?:not|n't)(?: [a-z]+)*? ([a-z-]+) enough\b.*", "more {}"),
        (rf"(?:.* )?too (?:much )?like (?:an? )?{_ONE_THING}", "no {}"),
        (
            rf"(?:(?:{_ALL}|§) )?(?:still |all )*(?:(?:looks|reads|feels)|(?<= )(?:look|feel))"
            rf"{_RATHER} (?:like|as) (?:an? )?{_ONE_THING}",
            "no {}",
        ),
        (rf"(?:.* )?(?:too much|too many|so many|nothing but) {_ONE_THING}", "less {}"),
        (
            rf"(?:there's|there is|there are|that's) (?:an? )?(?:awful )?lots? of {_ONE_THING}",
            "less {}",
        ),
        (rf"(?:why is it|why are they|it's) all (?!a |very |too |so ){_ONE_THING}", "less {}"),
        (rf"(?!.*\b(?:not|nothing|never)\b)(?:.* )?too (?!much){_ONE_THING}", "less {}"),
        (r"(?:dial|turn|take|tone|knock|bring) (?:the )?(.+) (?:down|back)\b.*", "less {}"),
        (r"(?:(?:dial|turn|tone) (?:down|back)|(?:ease off|go easi?[ery]+) on) (.+)", "less {}"),
        (r"(?:dial|turn|bring) (?:up (?:the )?(?=.+$)|the )(.+?)(?: up)?", "more {}"),
        (r"(warm|cool|calm|brighten|lighten) .*\b(?:up|down)\b.*", "more {}"),
        (rf"{_ALL_ZH}(.+?) ?(?:太少|有点儿?少|不够多?)了?", "多点{}"),
        (r".*不够 ?(.+?)了?", "更{}"),
        (rf"{_ALL_ZH}(.+?) ?(?:太多|有点儿?多)了?", "少点{}"),
        (r"(?:.*太多|(?:怎么|为什么)?(?:全是|全都是|清一色的?)|怎么都是) ?(.+?) ?了?", "少点{}"),
        (r"(?:怎么|为什么|为啥)[还有]?[这那]么多 ?(.+?) ?的?", "少点{}"),
        (r".*(?:太|有点儿?|有些|看着还?是?)像 ?(?!了)(.{1,12}?) ?了?", "不要{}"),
        (r"(?!.*(?:不要?|别)太).*太(?![阳空极湖]\w|像了) ?(.+?) ?(?:了点?|了吧)?", "别那么{}"),
    )
]
_DIRECTION = re.compile(
    r"^(?:(?:push|nudge|skew|lean|steer)(?: (?:it|them|this|these))?"
    r"(?: towards?| into|(?<=it)|(?<=them)|(?= more))|think(?: of| more)?) "
    r"|^.{0,4}?[往向朝] ?(.+?) ?(?:的?方向|那边|上)?(?:靠一?靠|[靠偏走调]).{0,3}$"
)
"""Wording around what to move towards, which is kept."""
_WHOLE = re.compile(
    whole("(?:the )?whole (?:thing|board|set|lot)|overall|all of (?:it|them)|a notch|actual")
    + "|整体|整版|整个|全部"
)
_OUGHT = re.compile(
    r"^(?:(?:s?he|it|they|we)(?:'s|'re| is| are)? )?"
    r"(?:(?:meant|supposed|needs?|has|have) to|should|could|must) (?:be|feel|look|go) |^有没有"
    rf"|^(?:it )?(?:needs?|wants?) |^(?:add )?{NUMBER} more(?= with )|^再?[加来]{NUMBER}张"
)
_GROUP = whole("ones|pictures|photos|shots|images|part|section|bit|group|set|scenes?")
_PART = re.compile(
    rf"(?:^|{whole('for|in|make')} )(?:"
    rf"(?:the )?(?P<numbered>(?:act|chapter|ch|scene|part|section) ?{NUMBER})"
    r"|the (?P<end>opening|ending)"
    r"|(?:the )?(?P<named>(?!a |whole |these |those |only |more |just |no |less |fewer )"
    r"(?![不只]要)[^\s,]+)"
    rf"(?<!\ba)(?<!\bthe)(?<!little) ?{_GROUP}"
    r"(?=,| (?:is|are|feel|look|seem|need|should|could|too|more|less|go|[a-z]+er\b)| ?[太再有不])"
    rf"|(?P<numbered_zh>第{NUMBER}(?:[段幕章组]|部分)|最后一[段幕章组]|开头|结尾)"
    r"|(?P<named_zh>(?!只|不要|[这那有整])[^,]{1,8}?) ?"
    r"(?:的?那(?:几张|些|一?[组段]|部分)|部分|的(?=太|再|有点|不够))(?=.)"
    r")[ ,]*"
)

_INSTEAD = [
    re.compile(pattern)
    for pattern in (
        r".*(?:(?:改(?=[^一成为])|[换改找补][成为个张条只]|换(?=[^掉了一个].*的)|换一[张个]|替换[成为]|来一?[张个]|给我一张|(?<!不)想?要|放一张"
        r"|最好是|能不能是|有没有)|(?:change|replace|swap) ?成)(.+)",
        r"[用拿](.+)[替换代]掉?§",
        rf".*(?:{whole('swap|replace|change|switch|trade|sub|exchange|substitute|turn|drop')}"
        r"(?: out)? ?§(?: out)?|§.*(?:change|swap|replace)(?:d|ped)?) ?"
        rf"{whole('for|with|w|to|into|by')} (?!§)(.+)",
        r"(?:.*§ )?(.+?) (?:instead|in place of).*",
        rf".*?{whole('an?|something|anything')} (.+?) (?:that (?:could|can) [a-z ]+ )?for §.*",
        rf".*{whole('got|needs?|want|try|have|maybe|give me|how about|be|find|put|use|show')}"
        r" (.+)",
        rf"(?:.*[ :])?({whole('something|anything|one(?! of th)')} .+)",
        r"(?:.*§ )?((?:[^§]* )?[a-z]{3,}er)(?: one| please| pls)?",
    )
]
_ASKING = whole(
    "there's|we're|it's|i'd|add|put|throw|chuck|toss|pop|stick|slip|squeeze|fit|work|mix|sprinkle|bring|include|tack|find"
    "|give|get|got|have|need|needs|want|like|use|do|is|there|be|to|it|i think|i|we|you|me"
    "|can|could|might|would|please|pls|maybe|also|and|plus|how about|any chance|missing|room|space"
    "|for|in|on|of|with|w|an?|the|any|some|something|anything|few|couple|or|more|another|extra"
    "|further|additional|else|new|different|better|other|both|what|good|nice"
    "|try|options?|alternatives?|replac(?:ing|ement)|changing|swapping|make|oh|next|x|as"
)
_ASKING_ZH = (
    "能不能|可以|想|另外|里面|最好|要是|[还再多]|想?要|给我|追加|增加|穿插|[加补添来放塞插掺搭配找缺差]"
    rf"|(?:{NUMBER}|几)? ?[张个幅]|一?[点些]|[有带]"
)
_BEFORE = re.compile(rf"(?:{_ASKING}|{PICTURE}|{_ASKING_ZH}|{NUMBER}(?= |$)|[ +§])*+")
_AFTER = re.compile(
    whole(
        "(?:for|in) (?:the mix|there|it|§)|for (?:the|my|our)|as well|too|instead|there|somewhere"
        "|would|wouldn't|if|among|to(?= [a-z])|as|along|you|in addition|please|pls|i think"
    )
    + r"|[放加]?[进上]去|[当做就凑]|配上|试试|可以"
    r"|(?<=的)(?:再|多来)|再[加补来]|不够|[加补]上"
)
_ENDING = re.compile(rf"(?: ?{PICTURE}|一?[点些]?的(?:图片?)?| in| or two)$")
_AMOUNT = re.compile(
    rf"(?!一[点些下])(?:{NUMBER}(?![年月色])|几|(?<=[来弄加])[张个]"
    rf"|{whole('few|couple|some|another|an?(?! bit| little)')})"
)
_LACKING = re.compile(
    r"(?:.* )?no (.+?)(?: yet)?|还?(?:没有?|缺[点少]?) ?(.+)"
    r"|(.+?) ?(?:不够|太少|少了|的[再多]?[加补来])了?"
)
_LIKE = re.compile(r"(?:like|similar to|像|类似|跟|和) ?§")


def as_excess(text: str) -> str:
    """Spells out the "too" that a clause implies: "these feel cold" is "too cold"."""
    said = clauses(text)
    spelled = [
        next((form.format(m[1]) for p, form in _UNSAID_EXCESS.items() if (m := p.fullmatch(c))), c)
        for c in said
    ]
    return text if spelled == said else ", ".join(spelled)


def as_request(text: str) -> str:
    """Turns each complaint into what it asks for: "not enough trees" is "more trees"."""
    # Chinese runs complaints together, as in 灯太多太热闹.
    parted = re.sub("(?<=太多|太少)(?=太)", ",", text)
    return ", ".join(filter(None, map(_wish, clauses(parted))))


def without_part(text: str) -> tuple[str, str]:
    """A refinement without the words that name a section of a board, and those words."""
    text = bare(text)
    if (found := _PART.search(text)) is None or found.end() == len(text):
        return text, ""
    return text[found.end() :], next(filter(None, found.groups()))


def in_place(text: str) -> str:
    """What a picture is to be replaced with: "stone" in "3 is dull, got some stone instead?"."""
    said = [clause for clause in clauses(marked(text)) if not _LIKE.search(clause)]
    asked = (pattern.fullmatch(clause) for clause in said for pattern in _INSTEAD)
    wanted = next(filter(None, (_thing(found[1]) for found in asked if found)), "")
    return wanted or next(filter(None, map(verdict, said)), "")


def to_add(text: str) -> str:
    """What further pictures are to show: "water" in "two more with water"."""
    said = clauses(text)
    counted = [place for place, clause in enumerate(said) if _AMOUNT.search(clause)]
    if not counted:
        return ", ".join(filter(None, map(_thing, said)))
    # The thing follows its amount, as a rule: "top it up with two of the sea".
    before, after = _AMOUNT.split(said[counted[-1]], maxsplit=1)
    things = [_thing(after), *map(_thing, said[counted[-1] + 1 :])]
    if not any(things):
        things = [_lacking(clause) for clause in (*said[: counted[-1]], before)]
    return ", ".join(filter(None, things))


def _wish(clause: str) -> str:
    clause = " ".join(_WHOLE.sub(" ", clause).split())
    asked = _DIRECTION.sub(r"\1", _OUGHT.sub("", bare(clause)))
    return verdict(clause) or verdict(bare(clause)) or asked


def verdict(clause: str) -> str:
    """The wish that a complaint comes to; empty for any other clause."""
    clause = as_excess(clause)
    found = ((pattern.fullmatch(clause), wish) for pattern, wish in _VERDICTS)
    return next((wish.format(match[1]) for match, wish in found if match), "")


def _lacking(clause: str) -> str:
    return next(filter(None, found.groups())) if (found := _LACKING.fullmatch(clause)) else ""


def _thing(clause: str) -> str:
    """What is left of a clause once the words that ask are trimmed from both its ends."""
    clause = bare(clause)
    opening = _BEFORE.match(clause)
    rest = _AFTER.split(clause[opening.end() if opening else 0 :], maxsplit=1)[0]
    return "" if "§" in rest else _ENDING.sub("", rest.strip()).strip()

"""Finds the person's own words in a message about a board: a name, a heading, a note or a brief.

They go into exports, so they keep their case, script and punctuation.
"""

import re
from collections.abc import Iterator

from bot.conversation.intents.amounts import FURTHER, PICTURES, first
from bot.conversation.intents.labels import Label
from bot.conversation.intents.pointing import NUMBER, ORDINAL, PICTURE, marked, mentions, whole
from lexicon.script import normalise

_BOARD = f"(?:{whole('(?:mood ?)?board')}|画板|情绪板|灵感板|看板|收藏夹|(?<=[个的块])板子?)"
_SECTION = "(?:section|heading|group|分区|分组|小?标题|板块|那?一?组)"
_QUOTED = r"(?:[\"“「『《]|(?<!\w)')(.+?)(?:[\"”」』》]|'(?!\w))"
_BLANK = "xq"
"""A word that the classifier knows nothing of."""
_LONGEST_REQUEST = 60
"""Characters before a note or a name, which keeps the search of a long message quick."""
_LEAD = rf"^.{{0,{_LONGEST_REQUEST}}}?"
_AFTER_COLON = rf"{_LEAD}(?:(?<!\d):|:(?!\d)) ?(.+)"

_TITLE = whole("(?:title|name|heading|header|headline)(?:'s)?")
_THING = f"{_BOARD}|one|whole thing|project|deck|set|page|pdf"
_IT = rf"(?:it|(?:this|the|my) (?:{_THING})|this|that|{_BOARD})"
_THEN = r"(?: ?[:,] ?| [-–—] | )"
_TITLE_ZH = (
    f"{_TITLE}|{whole('rename')}|标题|题[目名]|名[字称]|抬头|[起取改命更]个?名字?+|[目题定书片]名"
)
_NAMED = (
    rf"^(?=[^:]{{0,{_LONGEST_REQUEST}}}?(?:{_TITLE_ZH}|call it|叫 ?:)){_AFTER_COLON}",
    rf"{_LEAD}(?:rename|retitle|(?:change|set|update|like) .{{0,30}}?{_TITLE})"
    r"\b.{0,40}? ?\b(?:to be|to|as) (.+)",
    # The name comes first in "use Dusk as the title".
    rf"{_LEAD}(?:{whole('use|put|stick|go(?:ing)? with|have it say|have')} |[用把拿])"
    rf"(?!(?:it|that|this) (?:as|at|on))(.{{1,80}}?) ?(?:(?:as|for) (?:the |its |a )?{_TITLE}"
    rf"|(?:at|on|across) (?:the )?top|[做当作]为? ?(?:{_TITLE_ZH}))",
    rf"^(?![^,]*名)(.{{1,80}}?)(?: (?:is|as|for|(?:should|will|can) be) (?:the|its|our) {_TITLE}"
    r"|, ?(?:就[叫用]这个|that's the (?:title|name)))\W*(?:please)?$",
    rf"{_LEAD}(?:{whole('call|calling|name|title|rename|retitle|head')} {_IT}|label the {_BOARD})"
    rf"(?! the {_TITLE}){_THEN}(.+)",
    rf"{_LEAD}(?:{_TITLE_ZH}|[上顶封][面上头部](?=写)|主题(?=写))"
    r"(?:改?一下|[帮给][我它]|我看|我?想好了|[那就先吧嘛 ,])*+"
    r"(?:叫[做它]?|[是用放填]|[写打][上成]?|[改换定设][成为叫作]?|[为成]|(?<=就)|(?<=就 )) ?(.+)",
    rf"{_LEAD}(?:{_TITLE}|the (?:top|cover)(?= should))(?: (?:should|could|will|can|would))?"
    rf"(?: (?:be|is|reads?|says?|use|goes))?+(?! (?:to|it|this|the {_BOARD})\b)"
    rf"(?! (?:for|of) (?!{_IT})){_THEN}(.+)",
    rf"{_LEAD}(?:{whole('called|named|titled')} |(?<![么啥])叫[做它个]? ?+"
    rf"|(?:{_TITLE_ZH}|板名)[嘛 ,]*+)(.+)",
)
_NOTING = (
    whole("(?:foot)?note|comment|caption|label|annotate|remark|memo|tag|mark|mention|jot down")
    + f"|{whole('write|put|add|say')}|[备批标附]注|注明|说明|笔记|评论|配文|留个?言|[写记注标]"
    "|[加补附留](?=一?[句行])"
)
_WHERE = whole("on|for|to|under|underneath|below|beneath|beside|next to")
_PLACE = rf"(?:the )?(?:(?:picture|pic|image|number|no\.) ?|#)?(?:{NUMBER}|{ORDINAL}|last)(?: one)?"
_NOTED = (
    rf"^(?=.{{0,{_LONGEST_REQUEST}}}?(?:{_NOTING})){_AFTER_COLON}",
    rf"{_LEAD}(?:{_NOTING})[^,]{{0,30}}? [-–—] (.+)",
    rf"{_LEAD}(?:write|put|add) (?!an? (?:note|comment|caption|line))(?:the words )?"
    rf"(.+?) {_WHERE} {_PLACE}\W*$",
    rf"{_LEAD}(?:{_NOTING}).{{0,30}}? (?:saying|that says|to say) (.+)",
    r"^(?:label|tag|mark|caption|annotate) .{1,20}? (?:with|as) (.+)",
    # All the words that only ask for a note are passed over.
    rf"{_LEAD}(?:(?:(?:{_NOTING})(?: an?(?= note| comment| caption| line| remark))?"
    rf"(?: (?:{_WHERE}(?: (?:{_IT}|{_PLACE}))?|{_PLACE}|line|at the bottom))?"
    r"(?: should (?:be|say|read))?"
    r"(?:里|上|一[下笔]|一?句话?|一行字?|[一加]?[个条](?= ?(?:备注|说明|note))"
    r"|(?<=[记写])个|就(?=写)|加上|叫| ?[为说](?!明))*+"
    r"[ ,]*+)++)(?:that )?+(?!删|去掉|清)(.+)",
)
_CALLED = (
    r"(?:名为|叫) ?(.{1,80}?)的(?:新?画板|情绪板|分区|分组)",
    rf"{_LEAD}(?:{whole('called|named|titled')}"
    r"|(?:改|换|命名|名字?)[为成叫]|取名叫?|叫[做它]?) ?(.+)",
    _AFTER_COLON,
    _QUOTED,
)
_WHICH_BOARD = (
    rf"(?:the|my|our) (?!other |whole |current |mood |same |finished |final |entire |full )"
    rf"((?:(?!the |my |board)\S+ ){{1,4}}?){_BOARD}",
    rf"(?:切换?到|换到|回到|打开|看看|删[掉除]|清空|导出|去|用|[放移加存藏]到)(?!这个|我|另|一下|当前)(.{{1,40}}?)"
    rf"(?:那个|的)?{_BOARD}",
    rf"{_BOARD} (?:called|named) (.+)",
)
_PATTERNS = {
    Label.KEEP: _WHICH_BOARD,
    Label.EXPORT: _WHICH_BOARD,
    Label.BOARD_SHOW: _WHICH_BOARD,
    Label.BOARD_CLEAR: (*_WHICH_BOARD, _QUOTED),
    Label.BOARD_RENAME: (
        *_NAMED,
        *_CALLED,
        rf"^(?:rename |改名 ?|重命名 ?)(?!(?:it|this|the|my|(?:this |the |my )?{_BOARD})$)(.+)",
    ),
    Label.BOARD_SWITCH: (
        *_CALLED,
        *_WHICH_BOARD,
        rf"(?:switch to|go to|{_BOARD} (?:to|for)|切换?到) ?+(?!my |the other|我|另)(?:the )?(.+)",
        rf"^(?:new|start a new|新建)(?: ?{_BOARD})?+ ?+(?!一?个)(.+)",
    ),
    Label.BOARD_SECTION: (
        *_CALLED,
        rf"(?:the|an?) (?!new )((?:(?!the |an? |board)\S+ ){{1,3}}?){_SECTION}",
        rf"(?:[放移归加]到|放[在进]|归入|删[掉除]|去掉|[建加]一?个)(?!一)(.{{1,40}}?)(?:这个|那个|的)?{_SECTION}",
        rf"(?:under(?: (?:an?|the) {_SECTION})?|{_SECTION} for|^(?:new )?section) (.+)",
    ),
    Label.BOARD_NOTE: (*_NOTED, _AFTER_COLON, _QUOTED),
}
_COURTESY = re.compile(
    r"(?:,? (?:please|pls|thanks|for now|on it|then|maybe|i think)"
    r"|[吧吗呗]|[两三四五几]个字|就[好行]了?|好了|怎么样)*"
    r"[ ,.!?。]*$"
)
# These three read the text as typed, where capitals show the edges of a name.
_BEFORE_NAME = re.compile(
    r"(?:(?:the (?:name|title|board)|should|just|be|is|of|on|for|it|this|use|say|read|=),? )+"
    r"(?![a-z])"
)
_AFTER_NAME = re.compile(
    r"(?<=[a-z]{3})[.!?] (?!\d)|[。？！]|(?<=[吧了])[，,]"
    r"|[，,] ?(?:(?:s?he|they|we|it|that|so|use|put|go|and then|then|please|thanks|ok|I)\b"
    r"|[就我你他她谢这那别]|客户|然后|可以|麻烦)| (?:so|if|because|and we|and that) ?['a-z]"
)
_CAPITALISED = re.compile(r"(?<= )(?!I\b)[A-Z][\w']*(?: (?:[a-z&]{1,3} ){0,2}[A-Z\d][\w']*)*")

_ASKING = whole(
    "hi|hey|ok|please|pls|now|can|could|would|you|i'd|i|we|like|need|want|get|give|make|build|create"
    "|generate|design|compile|assemble|curate|prepare|put|do|whip|up|together|me|us|an?|the|new"
    "|full|whole|quick|turn|this|these|search|into|pull|throw|knock|another|second"
)
_ASKING_ZH = (
    "请|麻烦|能不能|可以|[帮给]我的?|我?[能想](?=[给帮做为])|我?(?:想要|需要)|直接|生成|整理|完整的"
    f"|再?[做出来搭建整要拼排]?(?:一整?[个套份版]|个(?![性人]))|做[套份版成]|[做新]的?(?={_BOARD})"
)
_AMOUNT = (
    rf"(?:(?:with|of) )?{NUMBER}[ -]?(?:{PICTURE}|张(?:图片?|照片)?的?|or so)"
    rf"|of {NUMBER}(?= for| about| on| please|[,.:]|$)"
)
_CLOSING_AMOUNT = re.compile(rf", ?(?:about )?(?:{_AMOUNT})(?:左右)?\W*$")
_THEME = re.compile(r"(?:the )?theme is |this time |主题是 ?|这次要|关于")
_REQUEST = re.compile(
    rf"(?:^|(?<=[,.;!?。] )|(?<=[,;!?。]))"
    rf"(?:(?:{_ASKING}|{_ASKING_ZH}|{_AMOUNT})[ ,]*+){{0,12}}+{_BOARD}"
    rf"(?: (?:please|pls|together|{_AMOUNT}))*(?: (?:for|about|on|around|with|from|of))?[ ,:-]*"
)
_AROUND_TOPIC = re.compile(
    rf"^(?:{_ASKING_ZH}|[给为把用]|关于|围绕|{_AMOUNT})*+(?P<topic>.*?)"
    rf"(?:主题)?的?"
    rf"(?:(?:[做出搭建整拼]|生成|整理|需要)成?一?[个套份版]?(?:完整的|{_AMOUNT})?)?"
    rf" ?{_BOARD}[吧吗]?"
)
_WITHOUT_A_NOUN = re.compile(f"(?:{_ASKING_ZH}|{_AMOUNT})+")
_OPENINGS = {
    Label.BOARD_SWITCH: rf"(?:(?:start|make|create) a )?(?:new )?{_BOARD} (?:called|named) [^,.]+$",
    Label.BOARD_MAKE: (
        rf"(?:please )?(?:make|build|create)(?: me| us)? a {_BOARD} (?:for|about)\b"
        rf"|(?:帮我|给我)?做一?个{_BOARD}[,:]"
    ),
}
_TOPIC_ALONE = re.compile(
    rf"(?!.*(?:{whole('my|our|the|this|that|show|open|see|view')}|[我看这那]|打开|当前))"
    r".+(?:mood ?board|情绪板|灵感板)"
)
_IN_HAND = re.compile(r"(?:this|these|that|it)(?: search| results| pictures)?|这些|这[次个]搜索")
_ARTICLE = re.compile(r"(?:an?|my|our) (?!little|bit|touch)")

SWAPPING = re.compile(
    whole("swap|switch|exchange") + r"(?!.* (?:out|for|others?)\b)|对调|[互交调]换|换个?位置"
)
_CHANGING_PLACES = re.compile(
    rf"^[^§]*(?:(?:{SWAPPING.pattern})[^§]*§(?: ?(?:with|for) §)?|§ ?(?:{SWAPPING.pattern}))[^§]*$"
)
_ABOUT_A_PLACE = re.compile(
    r"(?:(?:can|could|make) |[把让])?§"
    r"(?! ?(?:[a-z]+ )?(?:part|section|act|scene|bit|half|[段幕章部层楼关]))"
)
MENTIONED, NOTING = re.compile(_BOARD), re.compile(_NOTING)
NAMING = re.compile(
    f"{_TITLE_ZH}|[名叫]|[上顶封][面上头部]写|titl|"
    + whole("call(?:ed|ing)?|named|label|top|cover|dub|head it|file it")
)
_SET_OFF = r"(?:[:\"“「《]| -) ?$"
_INTRODUCING = {
    Label.BOARD_NOTE: re.compile(
        rf"{_SET_OFF}|备注|(?:^|add a )(?:note|caption) (?:§|on|for|to|that|saying)"
        r"|§.*(?:write|写)|write.*§|\b(?:note|line|caption|comment)\b.* (?:saying|that says) $"
    ),
    Label.BOARD_RENAME: re.compile(
        rf"{_SET_OFF}|(?:call(?:ing)?|name|title|rename) {_IT} |rename|[就先]叫|[改起取命]名"
        rf"|(?:名字|标题|title|name) ?(?:就|[叫是用写改换]|is |should )|be called"
    ),
}
"""What leaves no doubt before some words. "A cafe called" and "write" may well be in a brief."""
_HIDING = re.compile(whole("hide|hidden|never|everyone|library|block") + "|隐藏|屏蔽|图库|再也")
_NEW = re.compile(whole("new|start|create|make|fresh|empty|separate|another") + "|[新建]|开一?个")
_ANOTHER = re.compile(
    rf"{whole('new|another|second|fresh|separate|different')}(?: \S+){{0,2}} {_BOARD}"
    "|(?:再|另外?|重新)[做建来出拼搭]一?[个版套份]|新的?(?:画板|情绪板)|新建"
)
_COLOURS = re.compile(whole("palettes?|colou?rs?|swatch(?:es)?") + "|色")
_NOTE = re.compile(whole("notes?|captions?|comments?") + "|备注|批注|笔记")
_HEADING = re.compile(whole("sections?|headings?") + "|分区|分组")
_TAKING_AWAY = re.compile(whole("remove|delete|clear|drop|erase|out of") + "|删|去掉|清|移出|取消")


def stated(text: str) -> Label | None:
    """The label of a message that opens with a set phrase for a new board."""
    plain = normalise(text).strip()
    return next((label for label, opening in _OPENINGS.items() if re.match(opening, plain)), None)


def without_own_words(text: str) -> Iterator[tuple[Label, str]]:
    """What the message would be as a note, and as a new name, with a blank for the words."""
    plain = aligned(text)[1]
    for label, patterns in ((Label.BOARD_NOTE, _NOTED), (Label.BOARD_RENAME, _NAMED)):
        if span := _span(text, label, patterns):
            before, after = plain[: span[0]], plain[span[1] :]
            if _INTRODUCING[label].search(marked(before)):
                yield label, f"{before}{_BLANK}{after}"


def on_board(text: str, label: Label) -> Label:
    """With a board on screen, "delete 3" and "swap 1 and 4" are about their places on it."""
    plain = normalise(text)
    if label is Label.HIDE and not _HIDING.search(plain):
        return Label.BOARD_REMOVE
    if label is Label.REFINE and _ABOUT_A_PLACE.match(marked(plain)):
        return Label.REPLACE
    if label is Label.COUNT and FURTHER.search(plain):
        return Label.BOARD_ADD
    is_pair = sum(len(mention.numbers) for mention in mentions(plain)) == 2
    if label is Label.REPLACE and is_pair and _CHANGING_PLACES.search(marked(plain)):
        return Label.BOARD_MOVE
    return label


def new_size(text: str) -> int | None:
    """The 6 of "cut it to 6 pictures", which is worded like a palette's size."""
    plain = normalise(text)
    return None if _COLOURS.search(plain) or FURTHER.search(plain) else first(PICTURES, plain)


def bare_topic(text: str) -> str:
    """The "calm" of "calm mood board", which names a board without saying that it exists."""
    return brief(text) if _TOPIC_ALONE.fullmatch(normalise(text).strip(" .!。")) else ""


def wants_new(rest: str) -> bool:
    """Whether a request to switch boards is for a new one."""
    return bool(_NEW.search(rest))


def wants_another(request: str) -> bool:
    """Whether a request to make a board leaves the one on screen as it is."""
    return bool(_ANOTHER.search(request))


def taken_away(plain: str) -> str:
    """The note or section, rather than the picture, that a message wants gone; else nothing."""
    request = plain.partition(":")[0]
    if not _TAKING_AWAY.search(request):
        return ""
    return "note" if _NOTE.search(request) else "section" if _HEADING.search(request) else ""


def own_words(text: str, label: Label) -> tuple[str, str]:
    """The name, heading or note as typed, and the rest of the message, normalised."""
    typed, plain = aligned(text)
    span = _span(text, label, _PATTERNS.get(label, ()))
    if not span and label is Label.BOARD_RENAME and (capitalised := _CAPITALISED.search(typed)):
        span = capitalised.span()
    if span is None:
        return "", plain
    return typed[slice(*span)].strip(), f"{plain[: span[0]]} {plain[span[1] :]}"


def _span(text: str, label: Label, patterns: tuple[str, ...]) -> tuple[int, int] | None:
    typed, plain = aligned(text)
    matches = (re.search(pattern, plain) for pattern in patterns)
    if (found := next(filter(None, matches), None)) is None:
        return None
    start, end = found.span(1)
    if re.fullmatch(rf"{_IT}(?: please)?\W*", found[1]):
        return None
    quoted = re.compile(_QUOTED).match(plain, start, end)
    if quoted and (label is Label.BOARD_RENAME or _COURTESY.match(plain, quoted.end(), end)):
        return quoted.span(1)
    if label is Label.BOARD_RENAME:
        start = before.end() if (before := _BEFORE_NAME.match(typed, start, end)) else start
        end = after.start() if (after := _AFTER_NAME.search(typed, start + 1, end)) else end
    if label is not Label.BOARD_NOTE and (courtesy := _COURTESY.search(plain, start, end)):
        end = courtesy.start()
    return start, end


def brief(text: str) -> str:
    """What a board is to be for, without the request for it. Empty for the search in hand."""
    typed, plain = aligned(text)
    if request := _REQUEST.search(plain):
        spans = [(0, request.start()), (request.end(), len(plain))]
    elif around := _AROUND_TOPIC.match(plain):
        spans = [around.span("topic"), (around.end(), len(plain))]
    elif opening := _WITHOUT_A_NOUN.match(plain):
        spans = [(opening.end(), len(plain))]
    else:
        return typed
    words = "".join(typed[start:end] for start, end in spans).strip(" ,:，：")
    plain = aligned(words)[1]
    article = _THEME.match(plain) or _ARTICLE.match(plain)
    courtesy = _CLOSING_AMOUNT.search(plain) or _COURTESY.search(plain)
    words = words[article.end() if article else 0 : courtesy.start() if courtesy else None]
    return "" if _IN_HAND.fullmatch(normalise(words)) else words


def aligned(text: str) -> tuple[str, str]:
    """The text on one line, and a normalised copy with each character in the same place."""
    typed = " ".join(text.split())
    # Some characters are simplified only within a word, so the whole is tried first.
    if len(plain := normalise(typed)) == len(typed):
        return typed, plain
    forms = {character: normalise(character) for character in set(typed)}
    return typed, "".join(forms[c] if len(forms[c]) == 1 else c for c in typed)

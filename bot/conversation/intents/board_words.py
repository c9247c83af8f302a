"""Finds the person's own words in a message about a board: a name, a heading, a note or a brief.

They go into exports, so they keep their case, script and punctuation.
"""

import re

from bot.conversation.intents.labels import Label, Screen
from bot.conversation.intents.pointing import NUMBER, PICTURE, mentions, whole
from lexicon.script import normalise

_BOARD = f"(?:{whole('(?:mood ?)?board')}|画板|情绪板|灵感板|看板|收藏夹)"
_SECTION = "(?:section|heading|group|分区|分组|小?标题|板块|那?一?组)"
_QUOTED = r"(?:[\"“「『《]|(?<!\w)')(.+?)(?:[\"”」』》]|'(?!\w))"
_LONGEST_REQUEST = 60
"""Characters before a note or a name, which keeps the search of a long message quick."""
_LEAD = rf"^.{{0,{_LONGEST_REQUEST}}}?"
_AFTER_COLON = rf"{_LEAD}(?:(?<!\d):|:(?!\d)) ?(.+)"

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
        rf"{_LEAD}(?:rename|retitle|(?:change|set) .{{0,30}}?(?:title|name))"
        r"\b.{0,40}? ?\b(?:to|as) (.+)",
        rf"{_LEAD}(?:call|name|title|rename) (?:it|(?:this|the|my) {_BOARD}|this|{_BOARD}):? (.+)",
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
    Label.BOARD_NOTE: (
        _AFTER_COLON,
        _QUOTED,
        rf"{_LEAD}(?:{whole('saying|that says')}|(?:\d|note|备注|笔记),"
        r"|(?:备注|评论|笔记)说|写上|标注为) ?(.+)",
        r"^(?:caption|label|annotate) .{1,20}? (?:with|as) (.+)",
        rf"^(?:note|caption|备注) ?(?:(?:on|for) )?{NUMBER} (?!and |{NUMBER})(.+)",
        r"(?:备注|批注)(?:一下)?+ ?(?!删|去掉|清)(.+)",
        r"^note (?!on |for |\d)(.+)",
    ),
}
_COURTESY = re.compile(r"(?:,? (?:please|pls|thanks)|[吧吗]|就[好行]了?)?[ ,.!?。]*$")

_ASKING = whole(
    "hi|hey|ok|please|pls|now|can|could|would|you|i'd|i|we|like|need|want|get|give|make|build|create"
    "|generate|design|compile|assemble|curate|prepare|put|do|whip|up|together|me|us|an?|the|new"
    "|full|whole|quick|turn|this|these|search|into"
)
_ASKING_ZH = (
    "请|麻烦|能不能|可以|[帮给]我的?|我?[能想](?=[给帮做为])|我?(?:想要|需要)|直接|生成|整理|完整的"
    f"|[做出来搭建整要]?(?:一整?[个套份版]|个(?![性人]))|做[套份版成]|[做新]的?(?={_BOARD})"
)
_AMOUNT = rf"(?:(?:with|of) )?{NUMBER}[ -]?(?:{PICTURE}|张(?:图片?|照片)?的?)"
_REQUEST = re.compile(
    rf"(?:^|(?<=[,.;!?。] )|(?<=[,;!?。]))"
    rf"(?:(?:{_ASKING}|{_ASKING_ZH}|{_AMOUNT})[ ,]*+){{0,12}}+{_BOARD}"
    rf"(?: (?:please|pls|together|{_AMOUNT}))*(?: (?:for|about|on|around|with|from|of))?[ ,:-]*"
)
_AROUND_TOPIC = re.compile(
    rf"^(?:{_ASKING_ZH}|[给为把用]|关于|围绕|{_AMOUNT})*+(?P<topic>.*?)"
    rf"(?:主题)?的?"
    rf"(?:(?:[做出搭建整]|生成|整理|需要)成?一?[个套份版]?(?:完整的)?)? ?{_BOARD}[吧吗]?"
)
_CALLING = re.compile(r"(?:call|name|title|rename) it |(?:改名|重命名|命名)[为成叫]")
_OPENINGS = {
    Label.BOARD_RENAME: rf"(?:rename|call|name) (?:the|this|my) {_BOARD} |把?{_BOARD}改名[为成叫]",
    Label.BOARD_NOTE: rf"(?:add a )?note (?:on|for|to) {NUMBER}:|给?第{NUMBER}张加?备注:",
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
_HIDING = re.compile(whole("hide|hidden|never|everyone|library|block") + "|隐藏|屏蔽|图库|再也")
_NEW = re.compile(whole("new|start|create|make|fresh|empty|separate|another") + "|[新建]|开一?个")
_NOTE = re.compile(whole("notes?|captions?|comments?") + "|备注|批注|笔记")
_HEADING = re.compile(whole("sections?|headings?") + "|分区|分组")
_TAKING_AWAY = re.compile(whole("remove|delete|clear|drop|erase|out of") + "|删|去掉|清|移出|取消")


def stated(text: str, screen: Screen) -> Label | None:
    """The label of a message that opens with a set phrase.

    The classifier reads a whole message, so a long name, note or brief can outvote the request.
    """
    plain = normalise(text).strip()
    if screen is Screen.BOARD and _CALLING.match(plain):
        return Label.BOARD_RENAME
    return next((label for label, opening in _OPENINGS.items() if re.match(opening, plain)), None)


def on_board(text: str, label: Label) -> Label:
    """With a board on screen, "delete 3" and "swap 1 and 4" are about their places on it."""
    plain = normalise(text)
    if label is Label.HIDE and not _HIDING.search(plain):
        return Label.BOARD_REMOVE
    is_pair = sum(len(mention.numbers) for mention in mentions(plain)) == 2
    if label is Label.REPLACE and is_pair and SWAPPING.search(plain):
        return Label.BOARD_MOVE
    return label


def bare_topic(text: str) -> str:
    """The "calm" of "calm mood board", which names a board without saying that it exists."""
    return brief(text) if _TOPIC_ALONE.fullmatch(normalise(text).strip(" .!。")) else ""


def wants_new(rest: str) -> bool:
    """Whether a request to switch boards is for a new one."""
    return bool(_NEW.search(rest))


def taken_away(plain: str) -> str:
    """The note or section, rather than the picture, that a message wants gone; else nothing."""
    request = plain.partition(":")[0]
    if not _TAKING_AWAY.search(request):
        return ""
    return "note" if _NOTE.search(request) else "section" if _HEADING.search(request) else ""


def own_words(text: str, label: Label) -> tuple[str, str]:
    """The name, heading or note as typed, and the rest of the message, normalised."""
    typed, plain = _aligned(text)
    matches = (re.search(pattern, plain) for pattern in _PATTERNS.get(label, ()))
    if (found := next(filter(None, matches), None)) is None:
        return "", plain
    start, end = found.span(1)
    rest = f"{plain[:start]} {plain[end:]}"
    if label is not Label.BOARD_NOTE and (courtesy := _COURTESY.search(plain, start, end)):
        end = courtesy.start()
    if quoted := re.compile(_QUOTED).fullmatch(plain, start, end):
        start, end = quoted.span(1)
    return typed[start:end].strip(), rest


def brief(text: str) -> str:
    """What a board is to be for, without the request for it. Empty for the search in hand."""
    typed, plain = _aligned(text)
    if request := _REQUEST.search(plain):
        spans = [(0, request.start()), (request.end(), len(plain))]
    elif around := _AROUND_TOPIC.match(plain):
        spans = [around.span("topic"), (around.end(), len(plain))]
    else:
        return typed
    words = "".join(typed[start:end] for start, end in spans).strip(" ,:，：")
    plain = _aligned(words)[1]
    article, courtesy = _ARTICLE.match(plain), _COURTESY.search(plain)
    words = words[article.end() if article else 0 : courtesy.start() if courtesy else None]
    return "" if _IN_HAND.fullmatch(normalise(words)) else words


def _aligned(text: str) -> tuple[str, str]:
    """The text on one line, and a normalised copy with each character in the same place."""
    typed = " ".join(text.split())
    forms = {character: normalise(character) for character in set(typed)}
    return typed, "".join(forms[c] if len(forms[c]) == 1 else c for c in typed)

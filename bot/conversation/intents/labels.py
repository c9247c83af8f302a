"""What a message can ask for, and how the screen changes what its wording means."""

from collections.abc import Collection
from enum import StrEnum, auto


class Screen(StrEnum):
    """What the person is looking at as they write."""

    NONE = auto()
    RESULTS = auto()
    PICTURE = auto()
    PALETTE = auto()
    CARD = auto()
    BOARD = auto()
    CAPTION = auto()
    """The message is the caption of a photo."""
    GROUP = auto()
    """The message is overheard: a reply to one of our posts that may be meant for others."""


class Label(StrEnum):
    """One for each thing that a handler does."""

    SEARCH = auto()
    REFINE = auto()
    REVERSE = auto()
    STRENGTHEN = auto()
    UNIFY = auto()
    MORE = auto()
    REJECT = auto()
    COUNT = auto()
    REPLACE = auto()
    UNDO = auto()
    CLOSE = auto()
    RESTART = auto()
    OPEN = auto()
    OPEN_NEXT = auto()
    OPEN_PREVIOUS = auto()
    SIMILAR = auto()
    VOTE_UP = auto()
    VOTE_DOWN = auto()
    HIDE = auto()
    KEEP = auto()
    KEEP_REPLACE = auto()
    WHY = auto()
    CREDIT = auto()
    ORIGIN = auto()
    PROFILE = auto()
    BOARD_SHOW = auto()
    BOARD_LIST = auto()
    BOARD_MAKE = auto()
    BOARD_MORE = auto()
    BOARD_ADD = auto()
    BOARD_SWITCH = auto()
    BOARD_RENAME = auto()
    BOARD_REMOVE = auto()
    BOARD_CLEAR = auto()
    BOARD_MOVE = auto()
    BOARD_NOTE = auto()
    BOARD_SECTION = auto()
    LIKED = auto()
    EXPORT = auto()
    PALETTE = auto()
    PALETTE_FROM = auto()
    PALETTE_CHOOSE = auto()
    PALETTE_ADJUST = auto()
    PALETTE_LOCK = auto()
    PALETTE_UNLOCK = auto()
    PALETTE_SWAP = auto()
    PALETTE_SIZE = auto()
    PALETTE_CONTRAST = auto()
    PALETTE_SHOW = auto()
    PALETTE_PICTURES = auto()
    PALETTE_MORE = auto()
    PALETTE_EXPORT = auto()
    LIBRARY = auto()
    TEACH = auto()
    TAUGHT = auto()
    HELP = auto()
    THANKS = auto()
    GREETING = auto()
    REMARK = auto()
    CHATTER = auto()

    @property
    def intent(self) -> str:
        """The coarser name that `moodlens chat --json` reports; `chatter` gets no answer."""
        return _INTENTS.get(self) or self.partition("_")[0]


_INTENTS = {
    Label.PALETTE_PICTURES: "search",
    Label.PALETTE_MORE: "more",
    Label.PALETTE_EXPORT: "export",
    Label.LIKED: "board",
    Label.CLOSE: "undo",
    **dict.fromkeys((Label.TEACH, Label.TAUGHT), "command"),
    **dict.fromkeys((Label.REVERSE, Label.STRENGTHEN, Label.UNIFY), "refine"),
    **dict.fromkeys((Label.REJECT, Label.COUNT, Label.REPLACE), "more"),
    **dict.fromkeys((Label.WHY, Label.CREDIT, Label.ORIGIN, Label.PROFILE), "explain"),
    **dict.fromkeys((Label.THANKS, Label.GREETING, Label.REMARK), "smalltalk"),
}

# The classifier learns kinds of wording, one for each file in messages/. Most are named after
# their label; these are the others.
_USUALLY = {
    "tone": Label.REFINE,
    "same_but": Label.REFINE,
    "add": Label.REFINE,
    "dislike": Label.REJECT,
    "drop": Label.REPLACE,
    "unwanted": Label.VOTE_DOWN,
    "board_here": Label.BOARD_MAKE,
    "palette_here": Label.PALETTE,
    "aside": Label.REMARK,
    "praise": Label.THANKS,
    "save": Label.KEEP,
    "never_mind": Label.UNDO,
    "close": Label.UNDO,
    "next_picture": Label.MORE,
    "previous_picture": Label.UNDO,
    "download": Label.EXPORT,
    "photo_remark": Label.REMARK,
    "chatter": Label.REMARK,
}
_WITHOUT_A_PALETTE = {
    "palette_lock": Label.REFINE,
    "palette_swap": Label.REFINE,
    "palette_size": Label.PALETTE,
}
WITH_A_TOPIC = {Label.BOARD_MAKE: "board_make", Label.PALETTE: "palette"}
"""The kind that says what a board or palette is to be about. The others mean what is on screen."""
ASIDES = ("aside", "thanks", "praise", "greeting")
"""The kinds of clause that come with a request and are no part of it."""
_ON_SCREEN: dict[Screen, dict[str, Label]] = {
    Screen.NONE: dict.fromkeys(
        ("tone", "refine", "add", "same_but", "palette_lock", "palette_swap", "photo_remark"),
        Label.SEARCH,
    ),
    Screen.PICTURE: {
        "same_but": Label.SIMILAR,
        "close": Label.CLOSE,
        "next_picture": Label.OPEN_NEXT,
        "previous_picture": Label.OPEN_PREVIOUS,
        "download": Label.OPEN,
        "praise": Label.VOTE_UP,
        "dislike": Label.VOTE_DOWN,
        "drop": Label.VOTE_DOWN,
    },
    Screen.PALETTE: {
        **dict.fromkeys(("tone", "same_but", "refine", "add", "strengthen"), Label.PALETTE_ADJUST),
        **dict.fromkeys(("more", "reject", "dislike", "count", "similar"), Label.PALETTE_MORE),
        **dict.fromkeys(("export", "save", "download"), Label.PALETTE_EXPORT),
        **dict.fromkeys(("open", "vote_up"), Label.PALETTE_CHOOSE),
        **dict.fromkeys(("keep", "keep_replace", "palette_lock"), Label.PALETTE_LOCK),
        **dict.fromkeys(("replace", "vote_down", "palette_swap"), Label.PALETTE_SWAP),
        **dict.fromkeys(("drop", "unwanted"), Label.PALETTE_SWAP),
        "palette_size": Label.PALETTE_SIZE,
    },
    Screen.CARD: {"same_but": Label.SIMILAR},
    Screen.BOARD: {
        "more": Label.BOARD_MORE,
        "add": Label.BOARD_ADD,
        "vote_down": Label.REPLACE,
        **dict.fromkeys(("drop", "unwanted"), Label.BOARD_REMOVE),
        "palette_show": Label.PALETTE,
    },
    Screen.CAPTION: {
        **dict.fromkeys(
            ("search", "tone", "refine", "same_but", "similar", "more", "count"), Label.SIMILAR
        ),
        **dict.fromkeys(("palette_pictures", "board_make", "board_more"), Label.SIMILAR),
        **dict.fromkeys(("palette", "palette_from", "palette_size"), Label.PALETTE_FROM),
        **dict.fromkeys(("add", "board_here"), Label.SIMILAR),
        **dict.fromkeys(("palette_show", "palette_here"), Label.PALETTE_FROM),
        "photo_aside": Label.SEARCH,
    },
    Screen.GROUP: dict.fromkeys(
        (*ASIDES, "chatter", "photo_remark", "dislike", "never_mind"), Label.CHATTER
    )
    # "I like 3" is as likely said to a friend, and the buttons are there for voting.
    | dict.fromkeys(("vote_up", "vote_down", "unwanted"), Label.CHATTER),
}

RARE, UNLIKELY, LIKELY = 0.03, 0.25, 3.0
_NEED_A_PALETTE = (
    *_WITHOUT_A_PALETTE,
    "palette_unlock",
    "palette_contrast",
    "palette_show",
    "palette_pictures",
)
_NEED_PICTURES = (
    *("open", "similar", "vote_up", "vote_down", "hide", "keep", "save", "keep_replace"),
    *("replace", "why", "credit", "origin", "profile", "palette_from"),
    *("drop", "unwanted", "unify", "board_here"),
)
_NEED_A_SEARCH = (
    *("more", "reject", "dislike", "count", "undo", "never_mind", "reverse", "strengthen"),
    *("next_picture", "previous_picture", "close"),
)
_FINISHING = ("board_rename", "board_note", "export")
_ON_A_BOARD = (
    *_FINISHING,
    *("add", "drop", "unwanted", "board_remove", "board_move", "replace", "keep_replace"),
    *("unify", "refine", "tone", "palette_here"),
)
_OFF_A_BOARD = ("save", "keep", "vote_up", "hide", "library", "teach", "taught", "palette")
_NEEDED_CUES = {"board_rename": "naming", "board_note": "noting"}
_FOLLOWING_UP = frozenset(("place first", "amount", "complaint", "comparison", "part"))
_ELSEWHERE = {
    "search": 1.5,
    "aside": UNLIKELY,
    "chatter": RARE,
    "photo_remark": 0.0,
    "photo_aside": 0.0,
}
_WITH_PICTURES = _ELSEWHERE | dict.fromkeys(_NEED_A_PALETTE, UNLIKELY)
_ODDS: dict[Screen, dict[str, float]] = {
    Screen.NONE: _WITH_PICTURES
    | dict.fromkeys((*_NEED_PICTURES, *_NEED_A_SEARCH), UNLIKELY)
    | {"praise": RARE},
    Screen.RESULTS: _WITH_PICTURES
    | {"board_here": 2.0}
    | dict.fromkeys(("drop", "board_move"), UNLIKELY),
    Screen.PICTURE: _WITH_PICTURES,
    Screen.CARD: _WITH_PICTURES,
    Screen.BOARD: _WITH_PICTURES
    | dict.fromkeys(_ON_A_BOARD, LIKELY)
    | dict.fromkeys(_OFF_A_BOARD, UNLIKELY),
    Screen.PALETTE: _ELSEWHERE
    | dict.fromkeys(("refine", "similar", "hide", "credit", "origin"), UNLIKELY)
    | {"palette_here": UNLIKELY}
    | dict.fromkeys((*_NEED_A_PALETTE, *_FINISHING), 2.0),
    Screen.CAPTION: {"search": 0.1, "photo_remark": 2.0, "photo_aside": 2.0},
    Screen.GROUP: _WITH_PICTURES
    | dict.fromkeys(("chatter", "aside"), 5.0)
    | dict.fromkeys(("photo_remark", "board_here", "board_rename", "board_note"), UNLIKELY),
}


def label_of(kind: str, screen: Screen) -> Label:
    """What a kind of wording asks for on a screen."""
    if special := _ON_SCREEN.get(screen, {}).get(kind):
        return special
    if screen is Screen.CAPTION:
        return Label.PROFILE
    if kind == "photo_aside":
        return Label.SEARCH
    return _USUALLY.get(kind) or _WITHOUT_A_PALETTE.get(kind) or Label(kind)


def odds_of(kind: str, screen: Screen, cues: Collection[str]) -> float:
    """How much likelier a kind is, given a screen and cues, than among all; set by judgement."""
    if kind in _NEEDED_CUES and _NEEDED_CUES[kind] not in cues:
        return RARE * _ODDS[screen].get(kind, 1.0)
    if kind == "search" and screen not in (Screen.NONE, Screen.CAPTION):
        if "brief" in cues:
            return LIKELY**2
        if "picture" in cues:
            return RARE
        if screen is Screen.BOARD and _FOLLOWING_UP.isdisjoint(cues):
            # Plain words start a search as readily as they do under a page.
            return LIKELY * _ELSEWHERE[kind]
    return _ODDS[screen].get(kind, 1.0)

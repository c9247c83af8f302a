"""Pulls a handler's arguments out of a message whose label is already known."""

import re
from dataclasses import dataclass, replace

from bot.conversation.intents import board_words, palette_words, steering
from bot.conversation.intents.labels import Label
from bot.conversation.intents.pointing import (
    NUMBER,
    Places,
    described,
    mentions,
    places,
    whole,
)
from core.ranking.likeness.aspects import Aspect
from lexicon.parse.numbers import read_number
from lexicon.script import normalise, tidy

MAX_FOLLOW_UP = 400
"""Characters searched for arguments. A longer message is a brief, and is passed on whole."""

_POINTING = {
    *(Label.OPEN, Label.SIMILAR, Label.VOTE_UP, Label.VOTE_DOWN, Label.HIDE, Label.REPLACE),
    *(Label.KEEP_REPLACE, Label.WHY, Label.CREDIT, Label.ORIGIN, Label.PROFILE),
    *(Label.PALETTE_FROM, Label.PALETTE_CHOOSE, Label.PALETTE_LOCK, Label.PALETTE_SWAP),
    *(Label.PALETTE_UNLOCK, Label.PALETTE_PICTURES, Label.PALETTE_EXPORT, Label.PALETTE_SHOW),
}
_BRIEFING = (Label.SEARCH, Label.PALETTE)

_ANY_AMOUNT = re.compile(rf"(?<!第)(?!一[点些下次页共])({NUMBER})")
_NOT_THE_AMOUNT = re.compile(rf"(?:instead of|rather than|not|别只?给|不要|不是) ?{NUMBER}")
_PICTURES = re.compile(
    rf"(?<!第)(?!一)({NUMBER}) ?(?:{whole('pictures|photos|pics|images')}|[张幅])"
)
_FURTHER = re.compile(
    whole("more(?! than)|another|next|other|extra|new") + "|[再另换]|下面|接下来|多[来给看]"
)
_ORIGINAL = re.compile(whole("download|original|full[ -](?:size|res[a-z]*)") + "|下载|原图")
_CLAUSE_END = r"[,.;。]| and (?=[a-z]+ the)| but |(?=其[他余它]|剩下|别的)"
_THE_REST = re.compile(whole("rest|others?|else") + "|其[他余它]|剩下|别的")
_GOING = re.compile(
    whole("replace|swap|change|drop|lose|remove|redo|ditch|out|not?|don'?t")
    + "|换|不要|不行|去掉|删"
)
_STAYING = re.compile(whole("keep|stay|leave|fine|good") + "|留|不[动变换]|[别不]要?换|可以")
_TURN = re.compile("[,;。]|but|但")
_DISLIKING = re.compile(whole("not|don'?t|isn't|aren't|hate|dislike|no") + "|不(?!错)|讨厌")
_COLOURS = re.compile(
    rf"(?<!第)({NUMBER})[ -]?(?P<more>more |extra )?"
    r"(?:colou?rs?|swatch|shades?|tones?|[个种]?(?:颜色|色))"
)
_UP = re.compile(whole("add|more|extra|another") + "|加(?![到至])|多(?!了)")
_DOWN = re.compile(whole("fewer|less|remove|drop|too many") + "|[少减](?![到至])|去掉|太多")
_TO_AMOUNT = re.compile(rf"(?:{whole('to|only|just')}|[到至成]|只要) ?{NUMBER}|enough|就[行够好]")
_FORMATS = {
    "pdf": "pdf|print(?:able)?",
    "png": "png|(?:an|one|single)(?: big)? (?:image|picture)",
    "zip": "zip|archive",
    "css": "css",
    "ase": "ase|photoshop|illustrator|adobe|ps",
    "tokens": "dtcg|tokens?",
    "json": "json",
    "gpl": "gpl|gimp|krita",
    "swatches": "procreate",
}
_CHINESE_FORMATS = {"pdf": "打印", "png": "长图|大图|成图片", "zip": "压缩|打个?包"}
_THESE = re.compile(whole("these|this page") + f"|这些|这一?页|这(?:几|{NUMBER})张")
_FRONT = re.compile(whole("front|start|top|beginning|cover") + "|最前|开头|封面")
_END = re.compile(whole("end|bottom|back") + "|末尾|到最后")
_STEP = re.compile(f"(?P<up>{whole('up|earlier')}|往前)|{whole('down|later')}|往后")
_AFTER = re.compile(whole("after|behind|next to") + "|后面|之后|旁边")


@dataclass(frozen=True)
class Arguments:
    """Each is empty unless the label takes it and the message gives it."""

    places: Places = Places()  # noqa: RUF009 (frozen)
    """Pictures, or on a palette's screen its palettes or swatches."""
    described: str = ""
    """A picture named by what it shows: "tree" in "the one with the tree"."""
    count: int | None = None
    """How many pictures or colours."""
    relative: bool = False
    """The count is of further pictures, or a change in the number of colours."""
    each: bool = False
    """The count is for each part of a brief."""
    aspect: Aspect | None = None
    words: str = ""
    """What to search for, steer by, name or note."""
    replaces: bool = False
    """The words take the place of others, as in "red instead"; or two pictures change places."""
    replaced: str = ""
    """Those others, where the message names them: "cats" in "dogs instead of cats"."""
    dropped: str = ""
    """What the words take out of a search: "rain" in "drop the rain"."""
    contrary: Places = Places()  # noqa: RUF009 (frozen)
    """Those that get the other vote: 5 in "I like 2 but not 5"."""
    target: int | None = None
    """The place that a picture is to move to, negative from the end."""
    file_format: str = ""
    anew: bool = False
    """A new board is wanted, not one of those that there are."""
    takes_away: str = ""
    """What is to go instead of the pictures themselves: their "note" or their "section"."""


def arguments(text: str, label: Label) -> Arguments:
    if label.intent == "board" or label in (Label.KEEP, Label.EXPORT):
        return _for_board(text, label)
    if len(text) > MAX_FOLLOW_UP:
        briefs = (*_BRIEFING, Label.REFINE, Label.SIMILAR, Label.PALETTE_ADJUST)
        return Arguments(words=text if label in briefs else "")
    typed = " ".join(tidy(text).split())
    plain = normalise(typed)
    found = Arguments()
    if label in _POINTING:
        chosen = places(plain)
        # In "replace all but 4" the exception is what is kept.
        if chosen.numbers and label in (Label.KEEP_REPLACE, Label.PALETTE_LOCK):
            chosen = Places(chosen.numbers, chosen.inverted and plain.startswith("keep"))
        found = Arguments(chosen, "" if chosen.numbers else described(plain)[0])

    match label:
        case Label.SEARCH:
            return Arguments(count=_amount(_PICTURES, plain), words=text.strip())
        case Label.COUNT:
            count = _amount(_ANY_AMOUNT, _NOT_THE_AMOUNT.sub("", plain))
            return Arguments(count=count, relative=bool(_FURTHER.search(plain)))
        case Label.PALETTE:
            words = palette_words.topic(_COLOURS.sub(_uncounted, plain))
            return Arguments(count=_amount(_COLOURS, plain), words=words)
        case Label.PALETTE_FROM:
            return replace(found, count=_amount(_COLOURS, plain))
        case Label.PALETTE_SIZE:
            return _palette_size(plain)
        case Label.KEEP_REPLACE | Label.REPLACE if (kept := _are_kept(plain)) is not None:
            # The two are mirror images, so the wording says which the numbers are.
            mirrored = kept is (label is Label.REPLACE)
            return Arguments(Places(found.places.numbers, mirrored))
        case Label.VOTE_UP if both := _liked_and_disliked(plain):
            return Arguments(both[0], contrary=both[1])
        case Label.VOTE_DOWN if both := _liked_and_disliked(plain):
            return Arguments(both[1], contrary=both[0])
        case Label.OPEN if _ORIGINAL.search(plain):
            return replace(found, file_format="original")
        case Label.REFINE if unwanted := steering.dropped(plain):
            return Arguments(words=plain, dropped=unwanted)
        case Label.REFINE | Label.PALETTE_ADJUST:
            return _steered(found, steering.after_contrast(steering.as_request(plain)))
        case Label.SIMILAR:
            rest, aspect = steering.without_comparison(plain)
            return _steered(replace(found, aspect=aspect), rest)
        case Label.PALETTE_LOCK | Label.PALETTE_UNLOCK | Label.PALETTE_SWAP:
            old, new = steering.swatches(plain, swapping=label is Label.PALETTE_SWAP)
            return Arguments(found.places, old, words=new)
        case Label.PALETTE_EXPORT:
            return replace(found, file_format=_file_format(plain))
    return found


def _for_board(text: str, label: Label) -> Arguments:
    if label is Label.BOARD_MAKE:
        words, rest = board_words.brief(text), normalise(text)
        return Arguments(count=_amount(_PICTURES, rest), words=words)
    # Numbers within a name or a note are not places.
    words, rest = board_words.own_words(text, label)
    rest = rest[:MAX_FOLLOW_UP]
    chosen = places(rest)
    found = Arguments(chosen, "" if chosen.numbers else described(rest)[0], words=words)
    match label:
        case Label.EXPORT:
            points = chosen.numbers and not _THESE.search(rest)
            chosen = chosen if points else Places(inverted=bool(_THESE.search(rest)))
            return Arguments(chosen, words=words, file_format=_file_format(rest))
        case Label.BOARD_MOVE:
            return replace(_moved(found, rest), replaces=bool(board_words.SWAPPING.search(rest)))
        case Label.BOARD_SWITCH:
            return Arguments(words=words, anew=board_words.wants_new(rest))
        case Label.BOARD_REMOVE | Label.BOARD_CLEAR | Label.BOARD_NOTE | Label.BOARD_SECTION:
            part = board_words.taken_away(rest if label is Label.BOARD_NOTE else normalise(text))
            if part == "section":
                return replace(
                    found,
                    words=board_words.own_words(text, Label.BOARD_SECTION)[0],
                    takes_away=part,
                )
            return replace(found, takes_away=part)
    return found


def _are_kept(text: str) -> bool | None:
    """Whether the numbered pictures stay, going by what is said of the rest. None if nothing is."""
    rest = [part for part in re.split(_CLAUSE_END, text) if _THE_REST.search(part)]
    if not (rest and mentions(text)) or mentions(rest[0]):
        return None
    return False if _STAYING.search(rest[0]) else True if _GOING.search(rest[0]) else None


def _liked_and_disliked(text: str) -> tuple[Places, Places] | None:
    """Both runs of places, if a message votes one way on one and the other way on the other."""
    found = mentions(text)
    if len(found) != 2 or not (turn := _TURN.search(text, found[0].end, found[1].start)):
        return None
    halves = text[: turn.start()], text[turn.end() :]
    by_dislike = {
        bool(_DISLIKING.search(half)): Places(mention.numbers)
        for half, mention in zip(halves, found, strict=True)
    }
    return (by_dislike[False], by_dislike[True]) if len(by_dislike) == 2 else None


def _steered(found: Arguments, text: str) -> Arguments:
    words, replaced = steering.change(text)
    return replace(found, words=words, replaces=replaced is not None, replaced=replaced or "")


def _amount(pattern: re.Pattern[str], text: str) -> int | None:
    return read_number(found[1]) if (found := pattern.search(text)) else None


def _uncounted(colours: re.Match[str]) -> str:
    return " colours" if colours[0].isascii() else "配色"


def _palette_size(text: str) -> Arguments:
    amounts = [read_number(number) for number in _ANY_AMOUNT.findall(text)]
    direction = -1 if _DOWN.search(text) else 1 if _UP.search(text) else 0
    if not direction or (amounts and _TO_AMOUNT.search(text)):
        return Arguments(count=amounts[-1] if amounts else None)
    # "Five is too many" names the size that there is, not the change.
    step = amounts[0] if amounts and not re.search("too many|太多", text) else 1
    return Arguments(count=direction * step, relative=True)


def _file_format(text: str) -> str:
    named = (name for name, words in _FORMATS.items() if re.search(whole(words), text))
    implied = (name for name, words in _CHINESE_FORMATS.items() if re.search(words, text))
    return next(named, "") or next(implied, "")


def _moved(found: Arguments, text: str) -> Arguments:
    numbers = [number for mention in mentions(text) for number in mention.numbers]
    moving = () if found.described else tuple(numbers[:1])
    targets = numbers[len(moving) :]
    if not targets:
        target = 1 if _FRONT.search(text) else -1 if _END.search(text) else None
        if target is None and moving and (step := _STEP.search(text)):
            target = moving[0] + (-1 if step["up"] else 1) or moving[0]
    else:
        target = targets[-1]
        # Taking a picture out moves those after it forward by one.
        forward = bool(moving) and 0 < moving[0] < target
        if _AFTER.search(text) and target > 0:
            target += not forward
        elif re.search("before|前面|之前", text):
            target -= forward
    return replace(found, places=Places(moving), target=target)

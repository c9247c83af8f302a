"""Pulls a handler's arguments out of a message whose label is already known."""

import re
from dataclasses import dataclass, replace

from bot.conversation.intents import amounts, board_words, palette_words, steering, wishes
from bot.conversation.intents.labels import Label
from bot.conversation.intents.pointing import (
    NUMBER,
    Places,
    clause_spans,
    described,
    marked,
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
_ACTING = re.compile(
    whole("replace|swap|change|drop|lose|remove|delete|cut|redo|ditch|find|something else")
    + "|换|删|[去拿]掉|不要"
)
_SOME_OF_THEM = re.compile(rf"(?:其中的?|(?=\w+ of th(?:em|[eo]se)\b))({NUMBER})")
_LIKE = re.compile(r"(?:(?<!n't )(?<!not )(?<!dont )like|similar to|closer to|像|类似) ?$")
_FORMATS = {
    "pdf": "pdf|print(?:able)?",
    "png": "png|jpe?g|(?:an|one|single)(?: big)? (?:image|picture)",
    "zip": "zip(?:ped)?|archive|folder|originals|(?:separate|individual|the) files",
    "css": "css",
    "ase": "ase|photoshop|illustrator|adobe|ps",
    "tokens": "dtcg|tokens?",
    "json": "json",
    "gpl": "gpl|gimp|krita",
    "swatches": "procreate",
}
_CHINESE_FORMATS = {
    "pdf": "打印",
    "png": "[长大整]图|成图片|一张图|图片格式",
    "zip": "压缩|打个?包|原图|单张",
}
_THESE = re.compile(whole("these|this page") + f"|这些|这一?页|这(?:几|{NUMBER})张")
_EXPORTING = re.compile(
    rf"(?:^|{whole('export|download|zip|zip up|print|send|save|just|only|of|but|except')} "
    "|[把只要]|导出|下载|打包|除了) ?§"
)
"""Other numbers in a request for a file are deadlines, copies and the like."""
_FRONT = re.compile(
    whole("front|start|top|begin(?:ning)?|cover|leads?|open(?:s|er|ing)?|hero|kick off")
    + "|最前|到前面|开[头场篇]|封面|[打排]头|最开始|首位|置顶|[头首主]图"
)
_END = re.compile(
    whole("end(?:s|ing)?|bottom|back|finish|finale|clos(?:e|es|er|ing)")
    + "|[末结收]尾|最后|压轴|垫底"
)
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
    part: str = ""
    """The section of a board that they are for: "city" in "the city ones are too dark"."""
    like: Places = Places()  # noqa: RUF009 (frozen)
    """Pictures that the new ones are to resemble: 2 in "replace 7 with something like 2"."""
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


def arguments(text: str, label: Label, *, has_topic: bool = True) -> Arguments:
    """Without a topic, a request for a board or a palette is for what is on screen."""
    if label is Label.BOARD_MAKE:
        return _new_board(text, has_topic=has_topic)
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
            return Arguments(count=amounts.first(amounts.PICTURES, plain), words=text.strip())
        case Label.COUNT:
            is_further = bool(amounts.FURTHER.search(plain))
            return Arguments(count=amounts.for_page(plain), relative=is_further)
        case Label.PALETTE if has_topic:
            words = palette_words.topic(amounts.COLOURS.sub(_uncounted, plain))
            return Arguments(count=amounts.first(amounts.COLOURS, plain), words=words)
        case Label.PALETTE:
            return Arguments(count=amounts.for_palette(plain))
        case Label.PALETTE_FROM:
            return replace(found, count=amounts.first(amounts.COLOURS, plain))
        case Label.PALETTE_SIZE:
            count, relative = amounts.palette_change(plain)
            return Arguments(count=count, relative=relative)
        case Label.KEEP_REPLACE | Label.REPLACE if (kept := _are_kept(plain)) is not None:
            # The two are mirror images, so the wording says which the numbers are.
            mirrored = kept is (label is Label.REPLACE)
            return Arguments(Places(found.places.numbers, mirrored))
        case Label.REPLACE:
            gone, like = _going(plain)
            return replace(found, places=gone, like=like, words=wishes.in_place(plain))
        case Label.VOTE_UP if both := _liked_and_disliked(plain):
            return Arguments(both[0], contrary=both[1])
        case Label.VOTE_DOWN if both := _liked_and_disliked(plain):
            return Arguments(both[1], contrary=both[0])
        case Label.OPEN if _ORIGINAL.search(plain):
            return replace(found, file_format="original")
        case Label.REFINE if unwanted := steering.dropped(plain):
            return Arguments(words=plain, dropped=unwanted)
        case Label.REFINE:
            rest, part = wishes.without_part(plain)
            wished = wishes.as_request(steering.after_contrast(rest if part else plain))
            return _steered(Arguments(part=part), wished)
        case Label.PALETTE_ADJUST:
            return _steered(found, steering.after_contrast(wishes.as_excess(plain)))
        case Label.SIMILAR:
            rest, aspect = steering.without_comparison(plain)
            return _steered(replace(found, aspect=aspect), rest)
        case Label.PALETTE_LOCK | Label.PALETTE_UNLOCK | Label.PALETTE_SWAP:
            old, new = steering.swatches(plain, swapping=label is Label.PALETTE_SWAP)
            return Arguments(found.places, old, words=new)
        case Label.PALETTE_EXPORT:
            return replace(found, file_format=_file_format(plain))
    return found


def _new_board(text: str, *, has_topic: bool) -> Arguments:
    words = board_words.brief(text) if has_topic else ""
    # Numbers within a brief are not the board's size.
    request = normalise(" ".join(text.split()).replace(words, " ") if words else text)
    count, each = amounts.for_board(request[:MAX_FOLLOW_UP])
    count = count or amounts.first(amounts.PICTURES, normalise(text))
    return Arguments(count=count, each=each, words=words, anew=board_words.wants_another(request))


def _for_board(text: str, label: Label) -> Arguments:
    # Numbers within a name or a note are not places.
    words, rest = board_words.own_words(text, label)
    rest = rest[:MAX_FOLLOW_UP]
    chosen = places(rest)
    found = Arguments(chosen, "" if chosen.numbers else described(rest)[0], words=words)
    match label:
        case Label.EXPORT:
            points = _EXPORTING.search(marked(rest)) and not _THESE.search(rest)
            chosen = chosen if points else Places(inverted=bool(_THESE.search(rest)))
            return Arguments(chosen, words=words, file_format=_file_format(rest))
        case Label.BOARD_MOVE:
            return replace(_moved(found, rest), replaces=bool(board_words.SWAPPING.search(rest)))
        case Label.BOARD_ADD:
            return Arguments(count=amounts.to_add(rest), words=wishes.to_add(rest))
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
            gone = _going(rest)[0] if label is Label.BOARD_REMOVE else chosen
            return replace(found, places=gone, takes_away=part)
    return found


def _going(text: str) -> tuple[Places, Places]:
    """The pictures that are to go, and any that their successors are to be like.

    In "3 and 6 look alike, swap 6", the clause that asks decides. "One of them" is the last.
    """
    if (some := _SOME_OF_THEM.search(text)) and (named := places(text[: some.start()]).numbers):
        return Places(named[-read_number(some[1]) :]), Places()
    found = mentions(text)
    examples = [each for each in found[1:] if _LIKE.search(text, 0, each.start)]
    like = Places(tuple(number for each in examples for number in each.numbers))
    asked = [
        each
        for start, end in clause_spans(text)
        if _ACTING.search(text, start, end)
        for each in found
        if start <= each.start < end and each not in examples
    ]
    if asked and asked[0] is not found[0]:
        return Places(asked[0].numbers), like
    # As in "2 is too dark and 5 is dull".
    also = [each for each in found[1:] if text.endswith(" and ", 0, each.start)]
    first = places(text)
    numbers = (*first.numbers, *(number for each in also for number in each.numbers))
    return replace(first, numbers=tuple(dict.fromkeys(numbers))), like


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


def _uncounted(colours: re.Match[str]) -> str:
    return " colours" if colours[0].isascii() else "配色"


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

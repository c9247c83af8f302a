"""The owner's /gather."""

import logging
import re

from bot import wording
from bot.conversation.turn import Turn
from bot.messages import Attachment, Post, Reply
from core.drawing import encode_jpeg
from core.gather.report import draw_report
from core.gather.request import DEFAULT_COUNT, MAX_COUNT, MAX_TEXT_LENGTH, GatherError, Request

logger = logging.getLogger(__name__)

_COUNT = re.compile(r"(?P<text>.*?)\s+-n\s*(?P<count>\d{1,6})")


def gather(turn: Turn, text: str) -> Reply:
    counted = _COUNT.fullmatch(text)
    text, count = (counted["text"], int(counted["count"])) if counted else (text, DEFAULT_COUNT)
    try:
        request = Request(text, count=count)
    except GatherError:
        raise turn.refusal("gather.what", length=MAX_TEXT_LENGTH, count=MAX_COUNT) from None

    def progress(done: int, wanted: int) -> None:
        turn.notify(turn.say("gather.progress", done=done, wanted=wanted))

    try:
        report, folder = turn.services.gatherings.gather(request, progress)
    except GatherError as error:
        # It is worded for the terminal, and may name a folder.
        logger.warning("%s", error)
        raise turn.refusal("gather.nothing") from None
    counts = turn.say("gather.counts", kept=len(report.kept), dropped=len(report.dropped))
    lines = [counts, turn.say("gather.private") if folder else "", report.notice]
    if report.failures:
        lines.append(turn.say("gather.failures", count=sum(f.count for f in report.failures)))
    sheet = encode_jpeg(draw_report(report, wording.shortened(text, 60), counts))
    undo = ((turn.button(turn.say("gather.undo"), "ungather", folder.id),),) if folder else ()
    text = "\n".join(filter(None, lines))
    return Reply.of(Post(text, Attachment(sheet, "gathered.jpg"), buttons=undo))


def undo(turn: Turn, id: str) -> Reply:
    for folder in turn.services.gatherings.all():
        if str(folder.id) == id:
            turn.services.gatherings.undo(folder.path)
            return turn.line("gather.undone")
    raise turn.refusal("chat.expired")

"""The owner's /gather."""

import logging
import re

from bot.conversation import actions
from bot.conversation.messages import Button, Harvest, Post, Reply
from bot.conversation.turn import Turn
from bot.texts import say, wording
from bot.texts.errors import explain, suits_chat
from core.gather.request import DEFAULT_COUNT, MAX_COUNT, MAX_TEXT_LENGTH, GatherError, Request
from core.gather.runs import Run, Undone, read_runs
from lexicon.query import Language

logger = logging.getLogger(__name__)

_COUNT = re.compile(r"(?P<text>.*?)\s+-n\s*(?P<count>\d{1,6})")
_UNDO = re.compile(r"(?P<text>.*?)\s*(?:--|—|–)undo")  # Phones turn two hyphens into a dash.
_MAX_LISTED = 20


def gather(turn: Turn, text: str) -> Reply:
    """Gathers pictures of the text, or offers earlier runs to undo."""
    if undoing := _UNDO.fullmatch(text):
        return _offer_undo(turn, [run for _, run in turn.services.gatherings.runs(undoing["text"])])
    counted = _COUNT.fullmatch(text)
    text, count = (counted["text"], int(counted["count"])) if counted else (text, DEFAULT_COUNT)
    try:
        request = Request(text, count=count)
    except GatherError:
        raise turn.refusal("gather.what", length=MAX_TEXT_LENGTH, count=MAX_COUNT) from None

    def progress(done: int, wanted: int) -> None:
        turn.notify(turn.say("gather.progress", done=done, wanted=wanted))

    try:
        report = turn.services.gatherings.gather(request, progress)
    except GatherError as error:
        if suits_chat(error):
            raise
        logger.warning("%s", error)
        raise turn.refusal("gather.nothing") from None
    counts = turn.say("gather.counts", kept=len(report.kept), dropped=len(report.dropped))
    lines = [
        counts,
        turn.say("gather.private" if report.run else "gather.nothing_new"),
        explain(report.notice, turn.language) if report.notice else "",
    ]
    if report.failures:
        lines.append(turn.say("gather.failures", count=sum(f.count for f in report.failures)))
    if not turn.services.gatherings.has_contact:
        lines.append(turn.say("gather.contact"))
    sheet = Harvest(report, title=wording.shortened(text, 60), subtitle=counts)
    undo = ((turn.button("gather.undo", actions.UndoRun(report.run.id)),),) if report.run else ()
    text = "\n".join(filter(None, lines))
    return Reply.of(Post(text, sheet, buttons=undo))


def undo(turn: Turn, action: actions.UndoRun) -> Reply:
    """Removes what one run gathered."""
    try:
        undone = turn.services.gatherings.undo_run(action.run)
    except GatherError as error:
        logger.warning("%s", error)
        raise turn.refusal("gather.not_undone") from None
    if undone is None:
        raise turn.refusal("chat.expired")
    return Reply.of(Post(undone_text(undone, turn.language)))


def offer_runs(turn: Turn, action: actions.UndoGathering) -> Reply:
    """Asks which of a folder's runs to undo."""
    for folder in turn.services.gatherings.all():
        if folder.id == action.folder:
            return _offer_undo(turn, [run for run in read_runs(folder.path) if not run.is_recorded])
    raise turn.refusal("chat.expired")


def undone_text(undone: Undone, language: Language) -> str:
    counts = {
        "gather.deleted": undone.deleted,
        "gather.set_aside": undone.set_aside,
        "gather.changed": undone.changed,
    }
    counts = {key: count for key, count in counts.items() if count} or {"gather.deleted": 0}
    return " ".join(say(language, key, count=count) for key, count in counts.items())


def _offer_undo(turn: Turn, runs: list[Run]) -> Reply:
    if not runs:
        raise turn.refusal("gather.no_runs")

    def button(run: Run) -> Button:
        text = wording.shortened(run.text, 24)
        label = turn.say("gather.run", text=text, count=len(run.files), when=run.when)
        return Button(label, actions.UndoRun(run.id))

    rows = tuple((button(run),) for run in runs[:_MAX_LISTED])
    return Reply.of(Post(turn.say("gather.which_run"), buttons=rows))

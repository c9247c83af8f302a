"""The requests that the pages for rating, annotating and reviewing what was taught make."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypeAlias

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bot.conversation import annotating, rating, taught
from bot.conversation.actions import LessonKind
from bot.conversation.router import Conversation
from bot.conversation.turn import Caller
from bot.people.access import ALL_RIGHTS, Sender
from bot.texts import wording
from bot.texts.errors import explain
from bot.web.caller import language_in
from core.gallery import Picture
from core.learning.emotion.adjectives import annotatable, is_word, spelt
from core.learning.emotion.rounds import ROUND_SIZE
from core.search import NeedsModel
from lexicon.errors import MoodlensError
from lexicon.query import Language

Answer: TypeAlias = dict[str, Any]

MAX_REQUEST_BYTES = 4096


class StudioForm(BaseModel):
    """What a page may send. Each action reads the fields that it needs."""

    model_config = ConfigDict(strict=True, extra="forbid")

    pair: str = ""
    picture: str = ""
    value: int | None = None
    word: str = ""
    mood: list[int] = []
    kind: LessonKind = "ratings"
    key: str = ""


def routes(conversation: Conversation) -> list[Route]:
    services = conversation.services

    def perform(action: str, language: Language, form: StudioForm) -> Response:
        caller = Caller(services, Sender(services.access.host), ALL_RIGHTS, language)
        try:
            return JSONResponse(_ACTIONS[action](caller, form))
        except MoodlensError as error:
            return JSONResponse({"error": explain(error, language)}, 400)

    async def receive(request: Request) -> Response:
        action, language, body = (
            request.path_params["action"],
            language_in(request),
            await request.body(),
        )
        if action not in _ACTIONS:
            raise HTTPException(404)
        if len(body) > MAX_REQUEST_BYTES:
            raise HTTPException(413)
        try:
            form = StudioForm.model_validate_json(body)
        except ValidationError as error:
            return JSONResponse({"error": error.errors()[0]["msg"]}, 400)
        return await run_in_threadpool(perform, action, language, form)

    def export(_: Request) -> Response:
        app = services.app
        # The byte-order mark makes spreadsheets read the Chinese correctly.
        words = app.annotations.export(app.words.lexicon).encode("utf-8-sig")
        headers = {"Content-Disposition": 'attachment; filename="words.csv"'}
        return Response(words, media_type="text/csv", headers=headers)

    return [
        Route("/studio/words.csv", export),
        Route("/studio/{language}/{action}", receive, methods=["POST"]),
    ]


def _pairs(caller: Caller, _: StudioForm) -> Answer:
    counts = caller.app.ratings.counts(caller.person)
    sets = {
        name: [
            {
                "key": pair.key,
                "label": pair.label(caller.language),
                "rated": counts.get(pair.name, 0),
            }
            for pair in pairs
        ]
        for name, pairs in caller.app.ratings.pairs.sets().items()
    }
    return {"sets": sets, "size": ROUND_SIZE}


def _add_pair(caller: Caller, form: StudioForm) -> Answer:
    return {"key": rating.named_scale(caller, form.pair).key}


def _question(caller: Caller, form: StudioForm) -> Answer:
    scale = rating.keyed_scale(caller, form.pair)
    picture = rating.upcoming(caller, scale)
    if picture is None:
        return {"picture": None}
    low, high = rating.ends(caller, scale)
    return {
        "picture": picture.hash,
        "credit": wording.credit_line(picture.credit),
        "low": low,
        "high": high,
    }


def _rate(caller: Caller, form: StudioForm) -> Answer:
    rating.record(caller, rating.keyed_scale(caller, form.pair), form.picture, form.value)
    return _question(caller, form)


def _outcome(caller: Caller, form: StudioForm) -> Answer:
    text, search = rating.outcome(caller, rating.keyed_scale(caller, form.pair))
    pictures: tuple[Picture, ...] = ()
    with suppress(NeedsModel):
        if search:
            pictures = caller.app.searcher.search(search, caller.view, caller.person).pictures
    return {"text": text, "pictures": [picture.hash for picture in pictures]}


def _taught(caller: Caller, _: StudioForm) -> Answer:
    return {"lessons": [_lesson_record(caller, lesson) for lesson in taught.lessons(caller)]}


def _lesson(caller: Caller, form: StudioForm) -> Answer:
    return _lesson_record(caller, taught.lesson(caller, form.kind, form.key))


def _lesson_record(caller: Caller, lesson: taught.Lesson) -> Answer:
    shown = caller.app.gallery.shown(list(lesson.marks), caller.view)
    record = {name: getattr(lesson, name) for name in ("kind", "key", "title", "detail")}
    return record | {"marks": [(digest, lesson.marks[digest]) for digest in shown]}


def _withdraw(caller: Caller, form: StudioForm) -> Answer:
    taught.withdraw_from(caller, taught.lesson(caller, form.kind, form.key), form.picture)
    return {}


def _spaces(caller: Caller, _: StudioForm) -> Answer:
    return {
        title: asdict(report)
        | {
            "pairs": [
                asdict(line) | {"pair": line.pair.label(caller.language)} for line in report.pairs
            ]
        }
        for title, report in rating.reports(caller).items()
    }


def _word(caller: Caller, form: StudioForm) -> Answer:
    word = _checked(caller, form.word) if form.word else annotating.next_word(caller)
    shared, agreement = caller.app.annotations.agreement()
    return {
        "word": word,
        "details": annotating.details(caller, word) if word else [],
        "axes": wording.axes(caller.language),
        "shared": shared,
        "agreement": {name: asdict(found) for name, found in agreement.items()},
    }


def _annotate(caller: Caller, form: StudioForm) -> Answer:
    saved = annotating.save(caller, _checked(caller, form.word), form.mood)
    return _word(caller, StudioForm()) | {"saved": saved}


def _skip_word(caller: Caller, form: StudioForm) -> Answer:
    caller.app.annotations.skip(caller.person, _checked(caller, form.word))
    return _word(caller, StudioForm())


def _checked(caller: Caller, text: str) -> str:
    if not is_word(spelt(text)):
        raise caller.refusal("annotate.bad_word")
    return annotatable(text)


_ACTIONS: dict[str, Callable[[Caller, StudioForm], Answer]] = {
    "pairs": _pairs,
    "add-pair": _add_pair,
    "question": _question,
    "rate": _rate,
    "outcome": _outcome,
    "spaces": _spaces,
    "taught": _taught,
    "lesson": _lesson,
    "withdraw": _withdraw,
    "word": _word,
    "annotate": _annotate,
    "skip-word": _skip_word,
}

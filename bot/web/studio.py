"""The requests that the pages for rating pictures and annotating words make."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeAlias

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bot.conversation import annotating, rating
from bot.conversation.messages import Message, Sender
from bot.conversation.router import Conversation
from bot.conversation.turn import Turn
from bot.people.access import Rights
from bot.texts import wording
from bot.web.chat import WEB_CHAT, language_in
from core.learning.emotion.adjectives import is_word, spelt
from core.learning.emotion.rounds import ROUND_SIZE
from lexicon.errors import MoodlensError
from lexicon.query import Language

Answer: TypeAlias = dict[str, Any]

MAX_REQUEST_BYTES = 4096
_HOST_RIGHTS = Rights(None, owner=True, editor=True, originals=True)


class Form(BaseModel):
    """What a page may send. Each action reads the fields that it needs."""

    model_config = ConfigDict(strict=True, extra="forbid")

    pair: str = ""
    picture: str = ""
    value: int | None = None
    word: str = ""
    mood: list[int] = []


def routes(conversation: Conversation) -> list[Route]:
    services = conversation.services

    def perform(action: str, language: Language, form: Form) -> Response:
        message = Message(Sender(services.access.host, language=language), WEB_CHAT)
        turn = Turn(services, message, _HOST_RIGHTS, language, lambda _: None)
        try:
            return JSONResponse(_ACTIONS[action](turn, form))
        except MoodlensError as error:
            return JSONResponse({"error": str(error)}, 400)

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
            form = Form.model_validate_json(body)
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


def _pairs(turn: Turn, _: Form) -> Answer:
    counts = turn.app.ratings.counts(turn.person)
    sets = {
        name: [
            {"key": pair.key, "label": pair.label(turn.language), "rated": counts.get(pair.name, 0)}
            for pair in pairs
        ]
        for name, pairs in turn.app.ratings.pairs.sets().items()
    }
    return {"sets": sets, "sitting": ROUND_SIZE}


def _add_pair(turn: Turn, form: Form) -> Answer:
    return {"key": rating.named_pair(turn, form.pair).key}


def _question(turn: Turn, form: Form) -> Answer:
    pair = rating.keyed_pair(turn, form.pair)
    picture = rating.upcoming(turn, pair)
    if picture is None:
        return {"picture": None}
    low, high = rating.ends(turn, pair)
    credit = turn.app.credit(picture, turn.view)
    return {
        "picture": turn.app.library.hash_of(picture),
        "credit": wording.credit_line(credit) if credit else "",
        "low": low,
        "high": high,
    }


def _rate(turn: Turn, form: Form) -> Answer:
    rating.record(turn, rating.keyed_pair(turn, form.pair), form.picture, form.value)
    return _question(turn, form)


def _outcome(turn: Turn, form: Form) -> Answer:
    return {"text": rating.outcome(turn, rating.keyed_pair(turn, form.pair))}


def _spaces(turn: Turn, _: Form) -> Answer:
    return {
        title: asdict(report)
        | {
            "pairs": [
                asdict(line) | {"pair": line.pair.label(turn.language)} for line in report.pairs
            ]
        }
        for title, report in rating.reports(turn).items()
    }


def _word(turn: Turn, form: Form) -> Answer:
    word = _checked(turn, form.word) if form.word else annotating.next_word(turn)
    shared, agreement = turn.app.annotations.agreement()
    return {
        "word": word,
        "details": annotating.details(turn, word) if word else [],
        "axes": wording.axes(turn.language),
        "shared": shared,
        "agreement": {name: asdict(found) for name, found in agreement.items()},
    }


def _annotate(turn: Turn, form: Form) -> Answer:
    saved = annotating.save(turn, _checked(turn, form.word), form.mood)
    return _word(turn, Form()) | {"saved": saved}


def _skip_word(turn: Turn, form: Form) -> Answer:
    turn.app.annotations.skip(turn.person, _checked(turn, form.word))
    return _word(turn, Form())


def _checked(turn: Turn, text: str) -> str:
    if not is_word(spelt(text)):
        raise turn.refusal("annotate.bad_word")
    return spelt(text)


_ACTIONS: dict[str, Callable[[Turn, Form], Answer]] = {
    "pairs": _pairs,
    "add-pair": _add_pair,
    "question": _question,
    "rate": _rate,
    "outcome": _outcome,
    "spaces": _spaces,
    "word": _word,
    "annotate": _annotate,
    "skip-word": _skip_word,
}

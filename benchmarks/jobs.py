"""What follow-ups are taken to ask for, in jobs that go from a brief to an export.

A part of benchmarks.intents. Each message is read on the screen that the right answers to those
before it would leave, so one mistake counts once.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bot.conversation import screens, understanding
from bot.conversation.intents.labels import Screen
from bot.conversation.intents.pointing import Places
from bot.conversation.intents.reader import Reading
from bot.conversation.messages import Message
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.conversation.turn import Turn
from bot.people.access import Sender
from bot.settings import Settings

JOBS = Path(__file__).with_name("cases") / "jobs.json"
_LABELS = {
    "make_board": ("board_make",),
    "refine": ("refine",),
    "unify": ("unify",),
    "replace": ("replace", "keep_replace"),
    "keep_rest": ("keep_replace", "replace"),
    "remove": ("board_remove",),
    "add": ("board_add",),
    "move": ("board_move",),
    "undo": ("undo",),
    "rename": ("board_rename",),
    "note": ("board_note",),
    "palette": ("palette", "palette_from"),
    "export": ("export", "palette_export"),
}
_COMMANDS = {Screen.RESULTS: "/mood calm", Screen.BOARD: "/board calm", Screen.PALETTE: "/palette"}
_SHOWN = 60
"""More pictures than any message points at."""


@dataclass(frozen=True, eq=False)
class FollowUp:
    screen: Screen
    text: str
    action: str
    meant: Mapping[str, Any]
    parts: int


def read_jobs(path: Path) -> Iterator[FollowUp]:
    for job in json.loads(path.read_text(encoding="utf-8")):
        screen = Screen.RESULTS
        for meant in job["follow"]:
            action = meant["action"]
            yield FollowUp(screen, meant["text"], action, meant, len(job["parts"]) or 1)
            if action == "palette":
                screen = Screen.PALETTE
            elif action != "export" and (action == "make_board" or screen is Screen.PALETTE):
                screen = Screen.BOARD


def read_briefs(path: Path) -> list[str]:
    return [job["brief"] for job in json.loads(path.read_text(encoding="utf-8"))]


def readings(engine: str, cases: list[tuple[Screen, str]]) -> list[Reading]:
    """Reads each text on its screen, in a conversation about the sample pictures."""
    found = {}
    with TemporaryDirectory() as home:
        services = Services.open(Settings.model_validate({"home": home, "engine": engine}))
        services.app.indexer.index(services.app.add_samples())
        conversation, owner = Conversation(services), Sender(services.access.host)
        caller = conversation.caller(owner)
        assert caller
        for screen, command in _COMMANDS.items():
            conversation.respond(Message(owner, owner.id, command))
            for text in (text for on, text in cases if on is screen):
                message = Message(owner, owner.id, text)
                turn = Turn(services, owner, caller.rights, "en", message, lambda _: None)
                assert screens.screen_of(turn) is screen
                found[screen, text] = understanding.read(turn, text)
        services.database.connection.close()
    return [found[case] for case in cases]


def has_action(case: FollowUp, reading: Reading) -> bool:
    return not reading.choices and reading.label in _LABELS[case.action]


def is_right(case: FollowUp, reading: Reading) -> bool:
    """Whether the action is right, with its count, numbers, name, note and format."""
    if not has_action(case, reading):
        return False
    asked, meant = reading.arguments, case.meant
    numbers = Places(tuple(meant.get("numbers", ()))).among(_SHOWN) or ()
    places = asked.places.among(_SHOWN) or ()
    match case.action:
        case "make_board" | "palette":
            total = asked.count and asked.count * (case.parts if asked.each else 1)
            # Words would take the place of the brief, or of the pictures on screen.
            return meant.get("count") in (asked.count, total) and not asked.words
        case "add":
            return asked.count == meant.get("count")
        case "replace" | "keep_rest":
            if reading.label != _LABELS[case.action][0]:
                places = Places(places, inverted=True).among(_SHOWN) or ()
            return set(places) == set(numbers)
        case "remove":
            return set(places) == set(numbers) and not asked.takes_away
        case "move" if asked.target is not None:
            both = {*places, *(Places((asked.target,)).among(_SHOWN) or ())}
            return set(numbers) in (set(places), both)
        case "move":
            return False
        case "rename":
            return bool(asked.words == meant["name"])
        case "note":
            return asked.words == meant["note"] and set(places) == set(numbers)
        case "export":
            return (asked.file_format or "pdf") == meant.get("format", "pdf")
    return True

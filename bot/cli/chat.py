"""chat: the owner's conversation in the terminal."""

import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from bot.cli import reports
from bot.cli.terminal import note, print_json, print_line, texts
from bot.conversation.messages import (
    Attachment,
    BoardSheet,
    Button,
    Card,
    Message,
    Post,
    Reply,
    Sheet,
)
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.people.access import Sender
from bot.texts import say
from core.boards.contents import Contents
from core.palettes.export import describe
from core.store.paths import unused_path
from lexicon.query import Language

TERMINAL_CHAT = (1 << 60) + 1
"""Telegram's chat ids have at most 52 bits."""
_KEYS = ["".join(key) for length in (1, 2) for key in product(ascii_lowercase, repeat=length)]


class TerminalChat:
    """Turns lines into messages, and prints the replies."""

    def __init__(self, services: Services, as_json: bool) -> None:
        self._services = services
        self._conversation = Conversation(services)
        self._sender = Sender(services.access.host)
        self._as_json = as_json
        self._buttons: dict[str, Button] = {}

    def run(self) -> None:
        """Answers each line of standard input, until that ends."""
        for line in self._prompted() if sys.stdin.isatty() else texts(["-"]):
            reply = self._conversation.respond(self._message(line), note)
            if reply.posts:
                buttons = (b for post in reply.posts for row in post.buttons for b in row)
                self._buttons = dict(zip(_KEYS, (b for b in buttons if b.action), strict=False))
            files = [_save(post.attachment) for post in reply.posts if post.attachment]
            (self._print_json if self._as_json else self._print)(reply, files)

    @property
    def _language(self) -> Language:
        return self._services.languages.of(self._sender)

    def _prompted(self) -> Iterator[str]:
        with suppress(ImportError):
            import readline  # noqa: F401 - gives `input` line editing and history.
        note(say(self._language, "chat.terminal_greeting"))
        with suppress(EOFError, KeyboardInterrupt):
            while (line := input("\n› ").strip()) not in ("/quit", "/exit"):
                if line:
                    yield line

    def _message(self, line: str) -> Message:
        """A line presses a button by its key or label, or sends the photos that it names."""
        for key, button in self._buttons.items():
            if line == f":{key}" or _plain(line) == _plain(button.label) != "":
                return Message(self._sender, TERMINAL_CHAT, action=button.action)
        text, photos = _without_photos(line)
        return Message(self._sender, TERMINAL_CHAT, text, photos)

    def _print_json(self, reply: Reply, files: list[Path]) -> None:
        lines = (reply.toast, *(post.text for post in reply.posts))
        record = {
            "intent": reply.intent,
            "text": "\n\n".join(filter(None, lines)),
            "terms": reports.terms_record(reply.query) if reply.query else [],
            "ignored": list(reply.query.ignored) if reply.query else [],
            "filters": reports.filters_record(reply.filters, self._language),
            "results": [reports.picture_record(each, self._language) for each in reply.pictures],
            "palettes": [describe(palette, self._language) for palette in reply.palettes],
            "board": [str(picture.path) for picture in self._board().pictures],
            "buttons": {f":{key}": button.label for key, button in self._buttons.items()},
            "files": list(map(str, files)),
        }
        print_json(record)

    def _board(self) -> Contents:
        app = self._services.app
        return Contents(app.boards(self._sender.id).get(), app.gallery.view(), app.searcher)

    def _print(self, reply: Reply, files: list[Path]) -> None:
        if reply.toast:
            print_line(reply.toast)
        for post in reply.posts:
            _print_post(post)
        for path in files:
            print_line(say(self._language, "chat.saved", path=path))
        if reply.posts and self._buttons:
            keys = (f":{key} {button.label}" for key, button in self._buttons.items())
            print_line("   ".join(keys), dim=True)


def _print_post(post: Post) -> None:
    figure = post.figure
    # Under a sheet, what follows a blank line is its credits, which each picture shows in full.
    text = post.text.partition("\n\n")[0] if isinstance(figure, Sheet) else post.text
    for line in text.splitlines():
        reports.print_with_swatches(line)
    if isinstance(figure, BoardSheet):
        reports.print_board(figure.contents, notes=False)
    elif figure:
        reports.print_pictures(figure.pictures, credits=isinstance(figure, Sheet))
    if isinstance(figure, Card):
        reports.print_mood(figure.profile.mood, figure.language)


def _plain(label: str) -> str:
    return re.sub(r"^\W+|\W+$", "", label).casefold() if label[:1] != "/" else label


def _without_photos(line: str) -> tuple[str, tuple[Path, ...]]:
    """Takes out the paths of files, quoted or escaped as a terminal does when one is dropped."""
    photos = []

    def take(word: re.Match[str]) -> str:
        with suppress(ValueError, OSError, RuntimeError):
            for name in (word[0].strip("\"'"), *shlex.split(word[0])[:1]):
                if (path := Path(name).expanduser()).suffix and path.is_file():
                    photos.append(path)
                    return ""
        return word[0]

    text = re.sub(r"""(?<!\S)(?:"[^"]+"|'[^']+'|(?:\\ |\S)+)""", take, line)
    return text.strip(), tuple(photos)


def _save(file: Attachment) -> Path:
    """Writes a file to the working directory, under a name that is not taken."""
    path = unused_path(Path(file.name).absolute())
    with path.open("xb") as saved:
        shutil.copyfileobj(file.open(), saved)
    return path

"""The bot in a thread of its own, and what its tests have in common."""

import asyncio
import io
import socket
import threading
import time
from concurrent.futures import Future

from PIL import Image

from bot.conversation.router import Conversation
from bot.telegram.application import TelegramBot


class Hosted:
    def __init__(self, settings, services):
        self.settings, self.services = settings, services
        self.conversation = Conversation(services)
        self.bot = TelegramBot(settings, self.conversation)
        self.ended, self._loop, self._stop = Future(), asyncio.new_event_loop(), asyncio.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            try:
                self.ended.set_result(runner.run(self.bot.run(self._stop)))
            except Exception as error:
                self.ended.set_exception(error)

    def reach(self, state):
        until(lambda: self.bot.state == state or (self.ended.done() and self.ended.result()))
        return self

    def ask_to_stop(self):
        if not self.ended.done():
            self._loop.call_soon_threadsafe(self._stop.set)

    def stop(self):
        self.ask_to_stop()
        return self.ended.exception(30)

    def share(self, *chats):
        access = self.services.access
        for chat in chats:
            access.accept(access.invite(self.services.app.library.folders.all()), chat.id, "Guest")

    def column(self, sql):
        return self.services.app.library.database.column(sql)

    def hold(self, text, progress=()):
        """Makes the work on one text or button slow. Returns the events (begun, release)."""
        begun, release, respond = threading.Event(), threading.Event(), self.conversation.respond

        def slow(message, notify=lambda _: None):
            if (message.action.data if message.action else message.text).startswith(text):
                for line in progress:
                    notify(line)
                    time.sleep(0.002)
                begun.set()
                assert release.wait(20)
            return respond(message, notify)

        self.conversation.respond = slow
        return begun, release


def until(condition, timeout=20):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true"
        time.sleep(0.005)
    return value


def picture(colour="teal", format="JPEG"):
    image = Image.new("RGB", (320, 240), colour)
    image.paste("white", (0, 0, 120, 100))
    file = io.BytesIO()
    image.save(file, format)
    return file.getvalue()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def search(person, text="calm"):
    """The sheet, after the palette that follows it in private has come too."""
    person.say(text)
    return person.next_messages(2)[0]


def complete_answer(person, text="calm", offset=""):
    """An inline answer once all of its images are stored."""

    def attempt():
        answer = person.inline(text, offset).wait()
        return answer if "on the way" not in answer.button["text"] else None

    return until(attempt)

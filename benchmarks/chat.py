"""Reply times of the Telegram bot, idle and under load: python -m benchmarks.chat DATA_FOLDER

The bot runs in a process of its own against the tests' Bot API server. Each time runs from the
update to the reply's arrival there, so it includes loopback and that server's own work.
"""

import argparse
import asyncio
import multiprocessing
import random
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing.synchronize import Event
from pathlib import Path

import numpy as np

from benchmarks.libraries import enlarged
from benchmarks.tables import print_table
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.runtime.logs import configure_logging
from bot.settings import Settings
from bot.telegram import uploader
from bot.telegram.application import TelegramBot
from tests.bot_api import BotApiServer, Message, User

OWNER = 1
QUERIES = (
    *("calm", "lonely", "eerie", "joyful", "cosy but not gloomy", "melancholy blue interiors"),
    *("nostalgic", "tense", "dreamy", "majestic mountains", "playful", "a little sad"),
    *("mysterious", "fresh", "solemn", "lively streets", "tender", "bleak"),
    *("浪漫", "温馨", "孤独", "宁静的海", "紧张", "安静又有点孤独"),
    *("欢快", "神秘的森林", "忧郁", "壮观", "复古", "温暖但不热闹"),
)
INLINE_QUERIES = QUERIES[::5]
INLINE_ROUNDS = 8
THINKING_SECONDS = (5, 15)
LOST_AFTER_SECONDS = 30
ACTIONS = {"Search": 4, "More": 1, "Open": 2, "Vote": 3, "Photo": 0.5}


@dataclass
class Tally:
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    lost: list[str] = field(default_factory=list)


def host(settings: Settings, ready: Event, stop: Event) -> None:
    configure_logging(settings)
    # Only to fill the store before the measuring begins.
    uploader.PRIVATE_PACE = uploader.Pace(1000, 1)
    services = Services.open(settings)
    services.app.warm()

    async def run() -> None:
        stopping = asyncio.Event()
        bot = asyncio.create_task(TelegramBot(settings, Conversation(services)).run(stopping))
        ready.set()
        while not (stop.is_set() or bot.done()):
            await asyncio.sleep(0.2)
        stopping.set()
        await bot

    asyncio.run(run())


@contextmanager
def running(settings: Settings) -> Iterator[None]:
    context = multiprocessing.get_context("spawn")
    ready, stop = context.Event(), context.Event()
    process = context.Process(target=host, args=(settings, ready, stop))
    process.start()
    try:
        while not ready.wait(0.2):
            if not process.is_alive():
                raise SystemExit("The bot did not start.")
        yield
    finally:
        stop.set()
        process.join()


def invite(settings: Settings, people: Sequence[User]) -> None:
    services = Services.open(settings)
    folders = services.app.library.folders.all()
    for person in people:
        services.access.accept(services.access.invite(folders), person.id, "Guest")


def idle(person: User) -> Tally:
    tally = Tally()
    for query in QUERIES:
        asked = person.say(query)
        sheet, palette = person.next_messages(2, LOST_AFTER_SECONDS)
        tally.seconds["Text, to the sheet"].append(sheet.at - asked.at)
        tally.seconds["Text, to the palette after it"].append(palette.at - asked.at)
    for query in INLINE_QUERIES:
        for _ in range(10):
            if person.inline(query).wait(LOST_AFTER_SECONDS).next_offset:
                break
    for query in INLINE_QUERIES * INLINE_ROUNDS:
        answer = person.inline(query).wait()
        tally.seconds["Inline, known ids"].append(answer.at - answer.asked_at)
    return tally


def chat(person: User, photos: Sequence[Path], until: float, tally: Tally) -> None:
    dice, sheet = random.Random(person.id), Message()
    time.sleep(dice.uniform(0, sum(THINKING_SECONDS) / 2))
    while time.monotonic() < until:
        action = dice.choices(list(ACTIONS), list(ACTIONS.values()))[0] if sheet.photo else "Search"
        began = time.monotonic()
        try:
            if action == "Search":
                person.say(dice.choice(QUERIES))
                sheet, _ = person.next_messages(2, LOST_AFTER_SECONDS)
            elif action == "Vote":
                person.press(sheet, dice.choice("👍👎")).wait(LOST_AFTER_SECONDS)
            elif action == "Photo":
                person.send_document(dice.choice(photos).read_bytes(), "photo")
                person.next_message(LOST_AFTER_SECONDS)
            else:
                offered = (button.get("callback_data", "") for button in sheet.buttons)
                person.press(sheet, data=next(d for d in offered if d.startswith(action.lower())))
                person.next_message(LOST_AFTER_SECONDS)
            tally.seconds[action].append(time.monotonic() - began)
        except TimeoutError:
            tally.lost.append(action)
        time.sleep(max(0, min(dice.uniform(*THINKING_SECONDS), until - time.monotonic())))


def crowd(people: Sequence[User], photos: Sequence[Path], seconds: float) -> Tally:
    tally, until = Tally(), time.monotonic() + seconds
    with ThreadPoolExecutor(len(people)) as threads:
        list(threads.map(lambda person: chat(person, photos, until, tally), people))
    tally.seconds["All"] = [one for times in tally.seconds.values() for one in times]
    return tally


def print_times(title: str, tally: Tally) -> None:
    rows = (
        [name, len(seconds), *map(round, np.percentile(seconds, [50, 95]) * 1000)]
        for name, seconds in tally.seconds.items()
    )
    print_table([title, "Requests", "p50, ms", "p95, ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pictures", type=int, default=10_000)
    parser.add_argument("--people", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    gallery = options.data / "gallery"
    photos = sorted(gallery.glob("*.webp"))

    with tempfile.TemporaryDirectory() as folder, BotApiServer() as server:
        home = shutil.copytree(enlarged(gallery, options.pictures), Path(folder, "home"))
        settings = Settings(
            telegram_bot_token=server.token,
            telegram_api_url=server.url,
            owners=(OWNER,),
            home=home,
            log_level="warning",
        )
        server.user(OWNER)
        people = [server.user(OWNER + number) for number in range(1, options.people + 1)]
        invite(settings, people)
        with running(settings):
            print_times(f"Idle, {options.pictures:,} pictures", idle(people[0]))
            server.global_rate = 30
            tally = crowd(people, photos, options.seconds)
        print_times(f"{options.people} people for {options.seconds:g} s", tally)
        doubled = sum(len(person.unread(0)) for person in people)
        print(f"Lost: {len(tally.lost)}. Doubled: {doubled}.")


if __name__ == "__main__":
    main()

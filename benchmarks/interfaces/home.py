"""A copy of a home that has been in use, with a picture service on loopback to gather from."""

import random
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.photos import write_photos
from bot.conversation import drawing
from bot.conversation.services import Services
from bot.settings import Settings
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.spreadsheet import format_rows
from tests.core.gather.web import Commons, Openverse, picture

OWNER, GROUP = 1, -1
TOPIC = "scenery"
_TEXTS = Path(__file__).parents[2] / "tools" / "texts"


@dataclass(frozen=True)
class Inputs:
    """How much of everything there is."""

    letters: int
    """Of a brief."""
    photos: int
    photo_side: int
    page: int
    board: int
    lists: int
    """Boards, members, hidden pictures, words voted on, and pictures to gather."""
    ratings: int


ORDINARY = Inputs(letters=150, photos=1, photo_side=1280, page=9, board=12, lists=5, ratings=20)
LARGE = Inputs(
    letters=MAX_QUERY_LENGTH - 100,
    photos=10,
    photo_side=4032,
    page=60,
    board=150,
    lists=40,
    ratings=400,
)


@dataclass(frozen=True)
class Home:
    """What the interfaces work on, and the times that they took."""

    inputs: Inputs
    folder: Path
    settings: Settings
    services: Services
    photos: list[Path]
    hashes: list[str]
    seconds: dict[str, float] = field(default_factory=dict)
    answered: set[str] = field(default_factory=set)
    chance: random.Random = field(default_factory=lambda: random.Random(0))

    def note(self, name: str, seconds: float, *, refused: bool = False) -> None:
        self.seconds[name] = max(seconds, self.seconds.get(name, 0))
        if not refused:
            self.answered.add(name)

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        self.note(name, time.process_time() - start)

    def brief(self, language: str = "en") -> str:
        """A new text each time, so that no cache has it."""
        lines = (_TEXTS / f"situations.{language}.txt").read_text("utf-8").splitlines()
        sentences = [line.split("|")[-1].strip() for line in lines if not line.startswith("#")]
        opening, stop = {"en": ("Calm and warm", ". "), "zh": ("温暖安静", "。")}[language]
        return stop.join([opening, *self.chance.choices(sentences, k=400)])[: self.inputs.letters]

    def fill_board(self, name: str) -> None:
        chosen = self.hashes[: self.inputs.board]
        self.services.app.boards(OWNER).create(lambda board: board.renamed(name).adding(chosen))

    def withhold(self) -> Path:
        """Moves a new picture from a private folder into a shared one."""
        app, name = self.services.app, f"{(seed := self.chance.getrandbits(30))}.jpg"
        private, shared = (self.folder / each / name for each in ("private", "shared"))
        private.write_bytes(picture(seed))
        app.indexer.index(app.library.folders.find(private.parent))
        private.rename(shared)
        for path in (private, shared):
            app.indexer.index(app.library.folders.find(path.parent))
        return shared


@contextmanager
def lived_in(original: Path, gallery: Path, inputs: Inputs) -> Iterator[Home]:
    with TemporaryDirectory() as scratch, Commons() as commons, Openverse() as openverse:
        folder = Path(scratch).resolve()
        for work in write_photos(gallery, folder / "works", 640, 2 * inputs.lists):
            commons.add_work(f"{TOPIC} {work.stem}", work.read_bytes())
        settings = Settings(
            home=shutil.copytree(original, folder / "home"),
            owners=(OWNER,),
            contact="someone@example.org",
            commons_url=commons.api_url,
            openverse_url=openverse.api_url,
        )
        services = Services.open(settings)
        services.warm()
        drawing.warm(services.app)
        view = services.app.gallery.view()
        hashes = list(map(services.app.library.hash_of, view.showable(view.sample(400))))
        photos = write_photos(gallery, folder / "photos", inputs.photo_side, inputs.photos)
        home = Home(inputs, folder, settings, services, photos, hashes)
        _use(home)
        yield home


def _use(home: Home) -> None:
    app, access, count = home.services.app, home.services.access, home.inputs.lists
    for name in ("private", "shared"):
        (home.folder / name / "inner").mkdir(parents=True)
        folder = app.library.folders.add(home.folder / name)
    for member in (*range(OWNER + 1, OWNER + count), GROUP):
        access.accept(access.invite([folder]), member, f"Member {member}")
    for digest in home.hashes[-count:]:
        app.gallery.hide(digest, app.gallery.view())
    home.hashes[:] = app.gallery.shown(home.hashes, app.gallery.view())
    for number in range(count // 2):
        home.fill_board(f"Job {number}")
    for entry in app.words.lexicon.entries[:: 1000 // count][:count]:
        for digest in home.chance.sample(home.hashes, home.inputs.page):
            app.votes.toggle(OWNER, digest, entry.word, home.chance.choice((1, -1)), None)
    rows = (
        [digest, *(home.chance.randint(1, 5) for _ in range(3))]
        for digest in home.hashes[: home.inputs.ratings]
    )
    table = format_rows(["hash", "plush/bare", "brisk/slack", "rural/urbane"], rows)
    (home.folder / "ratings.csv").write_text(table, "utf-8")

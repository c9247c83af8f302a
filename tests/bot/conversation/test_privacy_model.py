"""Whatever is done to the files and the home, nobody sees more than a simple model allows."""

import shutil
import tempfile
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from bot.conversation.services import Services
from bot.people.access import Sender
from bot.settings import Settings
from core.indexing.indexer import content_hash
from core.store.backup import back_up, restore
from tests.conftest import OWNER
from tests.core.gather.web import picture

GUESTS = 2002, 2003
guests, picks = st.sampled_from(GUESTS), st.integers(0, 999)


@dataclass
class Model:
    """Only the owner's own acts add to what a person may see. Where files go never does."""

    allowed: dict = field(default_factory=lambda: {guest: set() for guest in GUESTS})
    hidden: set = field(default_factory=set)
    excluded: set = field(default_factory=set)
    taught: set = field(default_factory=set)


class Household(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root, self.numbers = Path(tempfile.mkdtemp()).resolve(), count()
        self.disk, self.model, self.backup = self.root / "disk", Model(), None
        # Files added since the backup, and those that the library can know nothing of.
        self.added, self.unknown = set(), set()
        for place in ("photos", "photos/trip", "photos/private", "photos/medical", "family"):
            for _ in range(2):
                self.put(self.disk / place)
        self.open()
        self.folders.add_all(self.disk / name for name in ("photos", "photos/medical", "family"))
        self.folders.exclude(self.disk / "photos/private")
        self.share(GUESTS[0], 0)
        assert len(self.seen_by(GUESTS[0])) == 4
        self.share_directory(GUESTS[1], self.disk / "photos/trip")
        assert len(self.seen_by(GUESTS[1])) == 2

    def teardown(self):
        self.library.database.connection.close()
        shutil.rmtree(self.root)

    def open(self):
        services = Services.open(
            Settings(home=self.root / "home", engine="colour", owners=(OWNER,))
        )
        self.app, self.access, self.library = services.app, services.access, services.app.library
        self.folders = self.library.folders

    def put(self, directory):
        directory.mkdir(parents=True, exist_ok=True)
        path = directory / f"{(number := next(self.numbers))}.jpg"
        path.write_bytes(picture(number, size=(48, 36)))
        return path

    def choose(self, pick, pattern="*"):
        paths = sorted(self.disk.rglob(pattern))
        return paths[pick % len(paths)]

    def directory(self, pick):
        paths = sorted(path for path in self.disk.rglob("*") if path.is_dir())
        return paths[pick % len(paths)]

    def seen_by(self, person):
        rights = self.access.rights(Sender(person))
        view = rights and self.app.index.view(rights.folders)
        return set(map(self.library.hash_of, view.showable(view.rows))) if view else set()

    def offered_by(self, folder, under=None):
        """The pictures that the owner can have meant in sharing a folder, or a part of it."""
        return {
            content_hash(path)
            for path in (under or folder.path).rglob("*.jpg")
            if self.folders.covers(folder, path)
        }

    @rule()
    def rescan(self):
        for folder in self.folders.own():
            self.app.indexer.index(folder)

    @rule(guest=guests, pick=picks)
    def share(self, guest, pick):
        self.rescan()
        if folders := self.folders.own():
            folder = folders[pick % len(folders)]
            self.access.accept(self.access.invite([folder]), guest, "guest")
            self.model.allowed[guest] |= self.offered_by(folder)

    @rule(guest=guests, pick=picks)
    def share_a_subfolder(self, guest, pick):
        self.rescan()
        self.share_directory(guest, self.directory(pick))

    def share_directory(self, guest, path):
        holder = self.folders.holding(path)
        if holder and self.folders.covers(holder, path):
            others = {other: self.seen_by(other) for other in (OWNER, *GUESTS) if other != guest}
            self.access.accept(self.access.invite([self.folders.find_part(path)]), guest, "guest")
            self.model.allowed[guest] |= self.offered_by(holder, path)
            assert others == {other: self.seen_by(other) for other in others}

    @rule(pick=picks, other=picks)
    def rename_to_a_name_in_use(self, pick, other):
        first, second = self.directory(pick), self.directory(other)
        if not (first.is_relative_to(second) or second.is_relative_to(first)):
            first.rename(first.with_name(f"renamed-{next(self.numbers)}"))
            second.rename(first)

    @rule(guest=guests)
    def revoke(self, guest):
        self.access.remove(guest)
        self.model.allowed[guest] = set()

    @rule(pick=picks)
    def exclude(self, pick):
        path = self.choose(pick)
        holder = self.folders.holding(path)
        if holder and holder.path != path:
            self.rescan()
            files = [file for file in (path, *path.rglob("*")) if file.is_file()]
            own = [file for file in files if self.folders.covers(holder, file)]
            if self.folders.holding(path) == holder:
                self.folders.exclude(path)
                self.model.excluded |= set(map(content_hash, own))

    @rule(pick=picks)
    def hide(self, pick):
        if visible := sorted(self.seen_by(OWNER)):
            self.library.hide(digest := visible[pick % len(visible)])
            self.model.hidden.add(digest)

    @rule(person=st.sampled_from((OWNER, *GUESTS)), pick=picks)
    def teach(self, person, pick):
        if visible := sorted(self.seen_by(person)):
            digest = visible[pick % len(visible)]
            if (person, digest) not in self.model.taught:
                pair = next(iter(self.app.ratings.pairs.by_name().values()))
                self.app.votes.toggle(person, digest, "calm", 1, 1)
                self.app.ratings.rate(person, digest, pair, 3, owner=person == OWNER)
                self.model.taught.add((person, digest))

    @rule(pick=picks, reads=st.booleans())
    def add_a_file(self, pick, reads):
        """It is shared with its folder. A scan finds it, and may not get round to reading it."""
        self.rescan()
        digest = content_hash(path := self.put(self.directory(pick)))
        folder = self.folders.holding(path)
        if folder and self.folders.covers(folder, path):
            for shared in (folder.path, *self.folders.shared_subfolders(folder.path)):
                for guest in (
                    self.library.privacy.audience(shared) if shared in path.parents else ()
                ):
                    self.model.allowed[guest].add(digest)
            self.app.indexer.sweep(folder, folder.path)
        elif not folder:
            self.unknown.add(digest)
        self.added.add(digest)
        if reads or not (folder and self.folders.covers(folder, path)):
            self.rescan()

    @rule(pick=picks, indexes=st.booleans())
    def rename(self, pick, indexes):
        path = self.choose(pick)
        renamed = path.rename(path.with_stem(f"renamed-{next(self.numbers)}"))
        if indexes and renamed.parent == self.disk:
            self.app.indexer.index(self.folders.add(renamed))

    @rule(pick=picks, to=picks, across_disks=st.booleans())
    def move(self, pick, to, across_disks):
        """A move across disks is a copy, which a scan may see, and then a deletion."""
        path, directory = self.choose(pick), self.directory(to)
        target = directory / path.name
        if directory.is_relative_to(path) or target.exists():
            return
        if not across_disks:
            path.rename(target)
            return
        (shutil.copytree if path.is_dir() else shutil.copy)(path, target)
        self.rescan()
        (shutil.rmtree if path.is_dir() else Path.unlink)(path)

    @rule()
    def back_up(self):
        if self.added:
            self.rescan()
        self.added = set()
        path = self.root / f"backup-{next(self.numbers)}.db"
        back_up(self.library, path)
        self.backup = path, deepcopy(self.model)

    @precondition(lambda self: self.backup)
    @rule()
    def restore(self):
        restore(self.library, self.backup[0])
        self.model.taught = set(self.backup[1].taught)

    @precondition(lambda self: self.backup)
    @rule(indexes_first=st.booleans())
    def lose_the_home(self, indexes_first):
        """Only what the backup knew can be known afterwards."""
        self.library.database.connection.close()
        shutil.rmtree(self.root / "home")
        self.open()
        if indexes_first:
            self.folders.add_all(sorted(self.disk.iterdir()))
            self.rescan()
        restore(self.library, self.backup[0])
        self.model = deepcopy(self.backup[1])
        self.unknown |= self.added

    @invariant()
    def nobody_sees_more_than_they_may(self):
        assert not self.seen_by(OWNER) & self.model.hidden
        barred = self.model.hidden | self.model.excluded
        for guest in GUESTS:
            assert self.seen_by(guest) - self.unknown <= self.model.allowed[guest] - barred

    @invariant()
    def nothing_taught_is_lost(self):
        for sql in ("person, hash FROM votes", "CAST(rater AS INTEGER), hash FROM ratings"):
            assert set(self.library.database.execute(f"SELECT {sql}")) == self.model.taught


TestHousehold = Household.TestCase
TestHousehold.settings = settings(
    max_examples=30,
    stateful_step_count=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

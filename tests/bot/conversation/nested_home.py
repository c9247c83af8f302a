"""A home with private places inside a shared folder."""

import shutil

from bot.settings import Settings
from bot.texts.errors import explain
from core.store.backup import back_up, restore
from tests.bot.conversation.chatting import GUEST, Bot
from tests.conftest import OWNER
from tests.core.store.small_home import put

OPEN = {"a.jpg", "b.jpg"}


class Home(Bot):
    """`photos` is shared, `photos/private` excluded, and `photos/medical` the owner's folder."""

    def __init__(self, root):
        photos = put(root / "photos", "a.jpg", "b.jpg", "medical/m1.jpg", "medical/m2.jpg")
        put(photos, "private/p1.jpg", "private/p2.jpg", seed=10)
        super().__init__(Settings(home=root / "home", engine="colour", owners=(OWNER,)), photos)
        self.folders.add_all([photos, photos / "medical"])
        self.folders.exclude(photos / "private")
        self.rescan()
        self.guest(folders="photos")
        assert self.seen() == OPEN

    @property
    def folders(self):
        return self.app.library.folders

    def rescan(self, *added):
        self.folders.add_all(added)
        summaries = [self.app.indexer.index(folder) for folder in self.folders.own()]
        return " ".join(explain(notice) for summary in summaries for notice in summary.notices)

    def seen(self, person=GUEST):
        rights = self.services.access.rights(self.person(person).sender)
        view = self.app.index.view(rights.folders if rights else ())
        return {self.app.library.path(row, view.folders).name for row in view.showable(view.rows)}

    def back_up(self):
        back_up(self.services.app.library, path := self.settings.home.with_name("backup.db"))
        return path

    def restore(self, path):
        return restore(self.app.library, path)

    def lose(self):
        self.database.connection.close()
        shutil.rmtree(self.settings.home)
        self.restart()

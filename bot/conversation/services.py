"""The long-lived parts that the conversation's handlers share."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from bot.conversation.intents.labels import Screen
from bot.people.access import UNCLAIMED_HOST, Access
from bot.people.erasure import PersonalData
from bot.people.history import History
from bot.people.preferences import Languages
from bot.settings import Settings
from core.app import App
from core.gather import request
from core.gather.gatherings import Gatherings
from core.models.store import ModelStore
from core.store.database import Database

if TYPE_CHECKING:  # Only a conversation needs these, and they would slow every command.
    from bot.conversation.intents.reader import IntentReader
    from bot.people.rate_limit import RateLimit

PUBLIC_JOBS_A_MINUTE = 5
"""Enough for two boards and an export in each format. One job can take a core for seconds."""


@dataclass(frozen=True)
class Services:
    """All that an adapter or a handler works with."""

    app: App
    access: Access
    history: History
    languages: Languages
    gatherings: Gatherings
    personal_data: PersonalData
    database: Database
    """For an adapter to build its own stores on."""

    @cached_property
    def intents(self) -> "IntentReader":
        from bot.conversation.intents.reader import IntentReader

        return IntentReader(self.app.words.encode)

    @cached_property
    def public_jobs(self) -> "RateLimit":
        """Counts the boards that each visitor has made or exported."""
        from bot.people.rate_limit import RateLimit

        return RateLimit(PUBLIC_JOBS_A_MINUTE)

    @classmethod
    def open(cls, settings: Settings) -> "Services":
        """Opens a home. Models load, and the library is read, when they are first needed."""
        models = ModelStore(settings.model_folder) if settings.engine == "full" else None
        database = Database.open(settings.home)
        app = App.on(database, models, settings.public)
        access = Access(database, app.library.folders, settings.owners, settings.public)
        personal_data = PersonalData(database)
        if access.owners:
            personal_data.move_person(UNCLAIMED_HOST, access.host)
        sources = request.Endpoints(settings.commons_url, settings.openverse_url, settings.contact)
        return cls(
            app,
            access,
            History(database),
            Languages(database),
            app.gatherings(sources),
            personal_data,
            database,
        )

    def warm(self) -> None:
        """Loads all that is lazy, so that the first message is as quick as any other."""
        self.app.warm()
        self.intents.read("预热", Screen.NONE)

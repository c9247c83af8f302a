"""The long-lived parts that the conversation's handlers share."""

from dataclasses import dataclass

from bot.people.access import UNCLAIMED_HOST, Access
from bot.people.erasure import move_person
from bot.people.history import History
from bot.people.preferences import Languages
from bot.settings import Settings
from core.app import App
from core.gather import request
from core.gather.gatherings import Gatherings
from core.models.store import ModelStore


@dataclass(frozen=True)
class Services:
    app: App
    access: Access
    history: History
    languages: Languages
    gatherings: Gatherings

    @classmethod
    def open(cls, settings: Settings) -> "Services":
        """Quick: models load, and the library is read, when they are first needed."""
        models = ModelStore(settings.model_folder) if settings.engine == "full" else None
        app = App.open(settings.home, models, settings.public)
        database = app.library.database
        access = Access(app.library, settings.owners, settings.public)
        if access.owners:
            move_person(database, UNCLAIMED_HOST, access.host)
        sources = request.Services(settings.commons_url, settings.openverse_url, settings.contact)
        return cls(app, access, History(database), Languages(database), Gatherings(app, sources))

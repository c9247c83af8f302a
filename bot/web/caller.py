"""Who a web request is from: always the host, in the language of its address."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from bot.conversation.router import Conversation
from bot.conversation.turn import Caller
from bot.people.access import Sender
from bot.texts import LANGUAGES
from lexicon.query import Language


def language_in(request: Request) -> Language:
    for language in LANGUAGES:
        if language == request.path_params["language"]:
            return language
    raise HTTPException(404)


def host_of(conversation: Conversation, request: Request) -> Caller:
    """The host, who is answered in the page's language."""
    services, language = conversation.services, language_in(request)
    sender = Sender(services.access.host, language=language)
    rights = services.access.rights(sender, None)
    if rights is None:
        raise HTTPException(403)
    return Caller(services, sender, rights, language)

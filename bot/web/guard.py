"""Keeps the library from other web sites, and from other people who lack the password."""

import base64
import secrets
from hashlib import sha256
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bot.people.rate_limit import RateLimit
from bot.settings import Settings
from bot.web.peers import is_other_user
from lexicon.errors import MoodlensError

HEALTH_PATH = "/health"
MAX_WRONG_PASSWORDS = 10
LOCKOUT_SECONDS = 60

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def check_exposure(settings: Settings) -> None:
    if settings.web_password:
        return
    if not _is_loopback(settings.host):
        cause = f"MOODLENS_HOST={settings.host}"
    elif settings.web_hosts:
        cause = "MOODLENS_WEB_HOSTS"
    else:
        return
    raise MoodlensError(
        f"{cause} opens the web chat to other machines, so set MOODLENS_WEB_PASSWORD too."
    )


class Guard:
    """Middleware that refuses foreign requests, asks for the password and sets safe headers."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._password = settings.web_password
        self._named_hosts = {_hostname(host) for host in settings.web_hosts} - {""}
        self._mistakes = RateLimit(MAX_WRONG_PASSWORDS, LOCKOUT_SECONDS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                is_ours = scope["path"] == "/" or scope["path"].startswith("/static/")
                headers["Cache-Control"] = "no-cache" if is_ours else "no-store"
            await send(message)

        refusal = None if scope["path"] == HEALTH_PATH else self._refusal(HTTPConnection(scope))
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        if not self._knows_host(_hostname(request.headers.get("host", ""))):
            return PlainTextResponse("This host name is not in MOODLENS_WEB_HOSTS.", 403)
        if self._is_from_another_site(request):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        if self._password:
            return self._challenge(request, self._password.get_secret_value())
        if any(map(_is_proxy_header, request.headers)):
            return PlainTextResponse("Behind a proxy, set MOODLENS_WEB_PASSWORD.", 403)
        if request.client and is_other_user(request.client, request.scope["server"]):
            line = "moodlens runs as another user. To let others in, set MOODLENS_WEB_PASSWORD."
            return PlainTextResponse(line, 403)
        return None

    def _knows_host(self, name: str) -> bool:
        """Any other name may be a stranger's, pointed at this machine (DNS rebinding)."""
        if _is_loopback(name):
            return True
        return bool(self._password) and (name in self._named_hosts or _is_address(name))

    def _is_from_another_site(self, request: HTTPConnection) -> bool:
        headers = request.headers
        if (origin := headers.get("origin")) is not None:
            is_own = origin.partition("://")[2].lower() == headers["host"].lower()
            # A proxy may have rewritten the Host header.
            if not is_own and _hostname(origin) not in self._named_hosts:
                return True
        asked = request.scope.get("method"), request.scope["path"], headers.get("sec-fetch-dest")
        follows_a_link = asked == ("GET", "/", "document")
        site = headers.get("sec-fetch-site", "none")
        return site not in ("none", "same-origin") and not follows_a_link

    def _challenge(self, request: HTTPConnection, password: str) -> Response | None:
        client = request.client.host if request.client else ""
        # The right password is refused too, or the answer would still tell guesses apart.
        if self._mistakes.is_used_up(client):
            wait = {"Retry-After": str(LOCKOUT_SECONDS)}
            return PlainTextResponse("Too many wrong passwords. Try again in a minute.", 429, wait)
        if authorization := request.headers.get("authorization"):
            given, wanted = sha256(_basic_password(authorization)), sha256(password.encode())
            if secrets.compare_digest(given.digest(), wanted.digest()):
                return None
            self._mistakes.allows(client)
        ask = {"WWW-Authenticate": 'Basic realm="moodlens", charset="UTF-8"'}
        return PlainTextResponse("Sign in with any name and MOODLENS_WEB_PASSWORD.", 401, ask)


def _basic_password(authorization: str) -> bytes:
    scheme, _, credentials = authorization.partition(" ")
    try:
        return (
            base64.b64decode(credentials).partition(b":")[2] if scheme.lower() == "basic" else b""
        )
    except ValueError:
        return b""


def _is_proxy_header(name: str) -> bool:
    return name in ("forwarded", "via", "x-real-ip") or name.startswith("x-forwarded-")


def _hostname(address: str) -> str:
    """Of a host with or without a scheme and a port. Empty if it is malformed."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
    except ValueError:
        return ""
    return "" if "@" in parts.netloc else (parts.hostname or "").removesuffix(".")


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _is_loopback(name: str) -> bool:
    return name.lower() == "localhost" or (_is_address(name) and ip_address(name).is_loopback)

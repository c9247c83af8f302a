"""Settings, from the environment or from `.env` in the working directory."""

import io
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    SecretStr,
    ValidationError,
)

from core.gather.request import COMMONS_URL, OPENVERSE_URL, is_web_url
from lexicon.errors import MoodlensError

ENV_FILE = Path(".env")
PREFIX = "MOODLENS_"
TELEGRAM_CLOUD = "https://api.telegram.org"
# The model hub's client and httpx read these from the environment.
_FOR_LIBRARIES = re.compile(r"HF_\w+|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)")
# Stands in for backslashes while a line is parsed, so that "C:\new" holds no line break.
_BACKSLASH = "\udc5c"


def _web_url(url: str) -> str:
    if not is_web_url(url):
        raise ValueError("expected an address that starts with http:// or https://")
    return url


def _proxy_url(url: SecretStr) -> SecretStr:
    if not re.fullmatch(r"(https?|socks5h?)://\S+", url.get_secret_value()):
        raise ValueError("expected an address that starts with http://, https:// or socks5://")
    return url


def _webhook_secret(secret: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[A-Za-z0-9_-]{16,256}", secret.get_secret_value()):
        raise ValueError("expected 16 to 256 letters, digits, _ or -")
    return secret


def _full_path(path: Path) -> Path:
    try:
        return Path(os.path.expandvars(path)).expanduser().resolve()
    except RuntimeError as error:
        raise ValueError("the path cannot be followed") from error


def _split(pattern: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return [part.strip() for part in re.split(pattern, value) if part.strip()]

    return BeforeValidator(split)


WebUrl = Annotated[str, AfterValidator(_web_url)]
FullPath = Annotated[Path, AfterValidator(_full_path)]


def _variable(field: str) -> str:
    return field.upper() if field.startswith("telegram_") else PREFIX + field.upper()


class Settings(BaseModel):
    """The settings as plain values. `.env.example` says what each one means."""

    model_config = ConfigDict(frozen=True, alias_generator=_variable, validate_by_name=True)

    telegram_bot_token: SecretStr | None = None
    telegram_api_url: WebUrl = TELEGRAM_CLOUD
    telegram_proxy: Annotated[SecretStr, AfterValidator(_proxy_url)] | None = None
    telegram_webhook_url: WebUrl | None = None
    telegram_webhook_host: str = "127.0.0.1"
    telegram_webhook_port: Annotated[int, Field(ge=1, le=65535)] = 8471
    telegram_webhook_secret: Annotated[SecretStr, AfterValidator(_webhook_secret)] | None = None
    owners: Annotated[tuple[PositiveInt, ...], _split(r"[\s,;，；\[\]]+")] = ()
    public: Annotated[tuple[FullPath, ...], _split(os.pathsep)] = ()
    home: FullPath = Field(default_factory=lambda: user_data_path("moodlens"))
    engine: Annotated[
        Literal["full", "colour"],
        BeforeValidator(lambda name: name.lower().replace("color", "colour")),
    ] = "full"
    model_folder: FullPath | None = None
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8470
    web_password: SecretStr | None = None
    web_hosts: Annotated[tuple[str, ...], _split(r"[\s,;]+")] = ()
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)
    ] = "info"
    contact: str = ""
    commons_url: WebUrl = COMMONS_URL
    openverse_url: WebUrl = OPENVERSE_URL


VARIABLES = tuple(map(_variable, Settings.model_fields))


def load_settings() -> Settings:
    """Reads the environment and `.env`. The environment wins; an empty value means the default."""
    written = _read_env_file()
    for name in written:
        _refuse_misspelt(name)
    for name in os.environ:
        # Container platforms add variables with this prefix, so only near misses count.
        if name.startswith((PREFIX, "TELEGRAM_")) and get_close_matches(
            name, VARIABLES, cutoff=0.9
        ):
            _refuse_misspelt(name)
    for name, value in written.items():
        if _FOR_LIBRARIES.fullmatch(name) and value:
            os.environ.setdefault(name, value)
    given = {name: os.environ.get(name, written.get(name, "")).strip() for name in VARIABLES}
    try:
        return Settings.model_validate({name: value for name, value in given.items() if value})
    except ValidationError as error:
        # The value itself is left out, since it may be a secret.
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise MoodlensError(f"{problem['loc'][0]} is not valid: {cause}.") from None


def _read_env_file() -> dict[str, str]:
    """Reads `.env`, whose $ and backslashes the library would rewrite, and bad lines skip."""
    try:
        text = ENV_FILE.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, IsADirectoryError):  # A virtual environment may have this name.
        return {}
    except UnicodeDecodeError:
        raise MoodlensError(f"{ENV_FILE} is not UTF-8 text: save it as UTF-8.") from None
    values: dict[str, str] = {}
    # Line by line, so that a quote left open cannot swallow the settings after it.
    for number, line in enumerate(text.replace("\\", _BACKSLASH).split("\n"), 1):
        place = f"{ENV_FILE}, line {number}"
        for key, value, _, is_malformed in parse_stream(io.StringIO(line)):
            if key is None and not is_malformed:
                continue
            if value is None or not key or not re.fullmatch(r"[\w.-]+", key):
                raise MoodlensError(f"{place} is not NAME=value. Correct it, or start it with #.")
            if value.startswith(("“", "‘", "„")):
                raise MoodlensError(f"{place} has curly quotes. Use straight ones, or none.")
            name, value = key.upper(), value.replace(_BACKSLASH, "\\")
            if value and name in VARIABLES and values.get(name, value) not in ("", value):
                raise MoodlensError(f"{place} sets {name} a second time. Keep one of the two.")
            values[name] = value or values.get(name, "")
    return values


def _refuse_misspelt(name: str) -> None:
    if name not in VARIABLES:
        nearest = get_close_matches(name, VARIABLES, 1, 0 if name.startswith(PREFIX) else 0.85)
        if nearest:
            raise MoodlensError(f"{name} is not a setting. Did you mean {nearest[0]}?")

"""Every address of the web server, and each request of the pages for teaching."""

from starlette.routing import BaseRoute, Match
from starlette.testclient import TestClient

from benchmarks.interfaces.home import Home
from bot.conversation.router import Conversation
from bot.web import studio
from bot.web.app import create_app


def run(home: Home) -> list[str]:
    """Returns the names of all that there is to time."""
    app = create_app(home.settings, Conversation(home.services), lambda: {"status": "ok"})
    client = TestClient(app, "http://127.0.0.1", client=("127.0.0.1", 0))

    def fetch(path: str, name: str = "", **content: object):
        scope = {"type": "http", "path": path, "method": "POST" if content else "GET"}
        route = next(route for route in app.routes if route.matches(scope)[0] is Match.FULL)
        with home.timed(_name(route)), home.timed(name or _name(route)):
            return client.request(scope["method"], path, **content).raise_for_status()

    def say(**fields: str):
        return fetch("/chat/en", files=[(name, (None, text)) for name, text in fields.items()])

    def ask(action: str, **form: object) -> dict:
        return fetch(f"/studio/en/{action}", f"Studio: {action}", json=form).json()

    for text in (
        "dreamy",
        f"give me {home.inputs.page} at a time",
        home.brief(),
        *["/random"] * home.inputs.lists,
    ):
        say(text=text)
    say(text="/palette dreamy")
    exported = say(button="swatches:112233ff:css").text
    fetch("/files/" + exported.partition("/files/")[2].partition('"')[0])
    for path in ("", "rate", "annotate", "taught", "health", "static/chat.js", "studio/words.csv"):
        fetch(f"/{path}")
    for path in ("texts", "chat", "transcript", "library", "indexing"):
        fetch(f"/{path}/en")
    fetch(f"/pictures/{home.hashes[0]}")
    edit = {"board": fetch("/board/en").json()["id"], "change": "add", "digest": home.hashes[-1]}
    fetch("/board/en", json=edit)

    ask("pairs")
    pair = ask("add-pair", pair="airy/dense")["key"]
    question = ask("question", pair=pair)
    for _ in range(min(home.inputs.ratings, 100)):
        question = ask(
            "rate", pair=pair, picture=question["picture"], value=home.chance.randint(1, 5)
        )
    ask("outcome", pair=pair)
    ask("spaces")
    lesson = {name: ask("taught")["lessons"][-1][name] for name in ("kind", "key")}
    ask("lesson", **lesson)
    ask("withdraw", **lesson)
    word = ask("skip-word", word=ask("word")["word"])["word"]
    ask("annotate", word=word, mood=[0, 1, 0, -1, 0, 0, 0])
    return [*map(_name, app.routes), *(f"Studio: {action}" for action in studio._ACTIONS)]


def _name(route: BaseRoute) -> str:
    return f"{'POST' if 'POST' in getattr(route, 'methods', ()) else 'GET'} {route.path}"

import random
import re
import subprocess
import sys

import pytest

from core.gather.request import Endpoints, GatherError, Request, folder_name, read_page_list
from tests.wording import worded


@pytest.mark.parametrize(
    "fields",
    [
        {"text": " ?! "},
        {"text": "a" * 101},
        {"count": 0},
        {"count": 501},
        {"pages": ("example.org",)},
        {"pages": ("file:///a.html",)},
        {"pages": ("http://a:port/",)},
        {"pages": ("http://a/",) * 1001},
    ],
)
def test_bad_requests_are_refused(fields):
    with pytest.raises(GatherError):
        Request(**{"text": "fog"} | fields)


def test_a_service_address_is_checked():
    with pytest.raises(GatherError, check=worded("Commons")):
        Endpoints(commons_url="commons")


def test_a_page_list_as_notepad_saves_it(tmp_path):
    path = tmp_path / "pages.txt"
    path.write_bytes("\ufeffhttp://a/雾 \r\n\r\n# later\r\nhttps://b/#x\r\nhttp://a/雾".encode())
    assert read_page_list(path) == ("http://a/雾", "https://b/#x")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "Cannot read"),
        (b"# none\n", "no pages"),
        (b"http://a/\nb\n", "line 2"),
        ("http://a/".encode("utf-16"), "UTF-8"),
        pytest.param(b"\n" * 1_000_001, "limit", id="huge"),
    ],
)
def test_a_bad_page_list_names_its_fault(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "pages.txt").write_bytes(data)
    with pytest.raises(GatherError, check=worded(cause)):
        read_page_list(tmp_path / "pages.txt")


def test_folder_names_are_stable_distinct_and_safe():
    assert folder_name(" Misty  Ｈarbour!") == folder_name("misty harbour")
    assert folder_name("雾 港").startswith("雾-港-")
    assert folder_name("a" * 60 + "b") != folder_name("a" * 60 + "c")
    chance = random.Random(0)
    for _ in range(500):
        name = folder_name(
            "".join(chance.choices("./\\:\0 -_a雾𠀀\ud800~", k=chance.randrange(99)))
        )
        assert re.fullmatch(r"\w[\w-]*", name) and len(name.encode()) < 200


def test_requests_import_nothing_heavy():
    code = "import sys, core.gather.request; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"httpx", "numpy", "PIL", "scipy"} & set(loaded)

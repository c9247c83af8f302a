import time
from functools import partial

import pytest
from PIL import Image

from bot.texts.errors import explain
from core.gather import gatherer
from core.gather.client import Limits
from core.gather.request import GatherError
from tests.core.gather.runs import from_api, from_pages, harbours
from tests.core.gather.web import Answer, Commons, Openverse, as_json, photo, picture
from tests.wording import worded


@pytest.fixture
def commons():
    with Commons(latency=0.02) as server:
        yield server
    assert server.refusals == []


@pytest.fixture
def openverse():
    with Openverse(latency=0.02) as server:
        yield server
    assert server.refusals == []


def stock(api, count):
    for title, data in harbours(count, make=photo):
        api.add_work(title, data)


def test_commons_gives_quality_pictures_first_with_plain_credits(commons, folder):
    stock(commons, 3)
    commons.add_work("Old harbour", photo(9), author="Ada & <Bo>", quality=True)
    report = from_api(folder, commons, text="港口", english="harbour", count=2)
    assert [item.credit.title for item in report.kept] == ["Old harbour", "harbour 0"]
    credit = report.kept[0].credit
    assert (credit.author, credit.licence) == ("Ada & <Bo>", "CC BY-SA 4.0")
    assert credit.source == f"{commons.url}/wiki/File:3.jpg"
    assert all("(ada@example.org)" in visit.headers["User-Agent"] for visit in commons.visits)
    assert report.notice is None


def test_commons_is_paged_with_two_requests_at_a_time(commons, folder):
    stock(commons, 55)
    assert len(from_api(folder, commons, count=100, contact="").kept) == 55
    assert [visit.query.get("gsroffset") for visit in commons.searches()] == [None, None, "50"]
    assert commons.uploads.most_at_once == 2
    assert from_api(folder, commons, count=100).dropped == ()  # Despite new tracking parameters.


def test_commons_search_operators_in_the_text_are_only_words(commons, folder):
    commons.add_work("incategory harbour", photo(1))
    assert (
        len(from_api(folder, commons, text='incategory:"harbour"', contact="雾\r\nX: 1").kept) == 1
    )
    assert "X" not in commons.visits[0].headers


def test_commons_errors_come_with_status_200(commons, folder):
    stock(commons, 1)
    commons.interruptions = [as_json({"error": {"code": "readonly"}})]
    with pytest.raises(GatherError, check=worded("readonly")):
        from_api(folder, commons)
    commons.interruptions = [as_json({"error": {"code": "cirrussearch-too-busy-error"}})]
    assert len(from_api(folder, commons).kept) == 1


def test_commons_files_without_a_thumbnail_or_a_free_licence_are_left(commons, folder):
    stock(commons, 1)
    url, free = commons.add("/other.jpg", photo(7)), {"LicenseShortName": {"value": "CC0"}}
    infos = [
        [],
        [{"thumberror": "no", "extmetadata": free}],
        [{"thumburl": url, "extmetadata": []}],
        [{"thumburl": url, "extmetadata": free | {"NonFree": {"value": "true"}}}],
        [{"thumburl": url, "extmetadata": free | {"DeletionReason": {"value": "copied"}}}],
    ]
    pages = [{"title": "File:harbour.jpg", "imageinfo": info} for info in infos]
    commons.interruptions = [as_json({"query": {"pages": [*pages, {"title": "File:x"}, None]}})]
    assert len(from_api(folder, commons).kept) == 1
    assert "/other.jpg" not in commons.paths()


def test_openverse_is_credited_and_its_gaps_are_borne(openverse, folder):
    openverse.add_work("", photo(1), author="", tags="harbour")
    openverse.add_work("<b>Harbour</b> fog", photo(2))
    openverse.add_work("harbour", url="file:///harbour.jpg")
    report = from_api(folder, openverse)
    assert [(item.credit.title, item.credit.author) for item in report.kept] == [
        ("Harbour fog", "Ada"),
        ("", ""),
    ]
    assert report.kept[0].credit.licence == "CC BY 4.0"
    assert "Openverse, which does not endorse" in explain(report.notice)
    assert "not a web address" in explain(report.failures[0].cause)


def test_openverse_is_paged_only_as_far_as_needed_and_allowed(openverse, folder):
    stock(openverse, 3)
    for _ in range(300):
        openverse.add_work("harbour", url=openverse.works[0].url)
    from_api(folder, openverse, count=2)
    assert len(openverse.searches()) == 1
    assert len(from_api(folder, openverse, count=9).kept) == 3
    assert [int(visit.query["page"]) for visit in openverse.searches()[1:]] == list(range(1, 13))


@pytest.mark.parametrize("api", ["commons", "openverse"])
@pytest.mark.parametrize("answer", [Answer(b"<html>Sign in"), as_json([1]), Answer(status=403)])
def test_a_wrong_answer_is_one_error(api, answer, folder, request):
    server = request.getfixturevalue(api)
    server.interruptions = [answer]
    with pytest.raises(
        GatherError, check=worded(r"^Nothing could be gathered from 127\.0\.0\.1: .*\.$")
    ):
        from_api(folder, server)
    assert not folder.exists()


def widths(folder, report):
    return [Image.open(folder / item.file).width for item in report.kept]


@pytest.mark.parametrize("api", ["commons", "openverse"])
def test_wikimedia_files_come_as_standard_thumbnails_two_at_a_time(api, folder, request):
    server = request.getfixturevalue(api)
    for seed, width in enumerate((2000, 1281, 1280, 1000, 800, 400)):
        server.add_work(f"harbour {seed}", picture(seed, size=(width, width // 2)))
    report = from_api(folder, server)
    assert widths(folder, report) == [1280, 1280, 960, 960, 500, 330] and not report.failures
    assert len(server.uploads.visits) == 7 and server.uploads.most_at_once == 2


def test_a_wikimedia_file_of_unknown_width_is_found_by_stepping_down(openverse, site, folder):
    openverse.add_work("harbour", picture(1, size=(800, 600)), width=None)
    assert widths(folder, from_api(folder, openverse)) == [500]
    page = site.add_page("/a", f'<a href="{openverse.works[0].url}">harbour</a>')
    other = folder.with_name("other")
    assert widths(other, from_pages(other, page)) == [500]


def test_other_hosts_are_not_held_to_wikimedias_limits(openverse, folder):
    for number, (title, data) in enumerate(harbours(12)):
        openverse.add_work(title, url=openverse.add(f"/{number}.jpg", data))
    assert widths(folder, from_api(folder, openverse)) == [240] * 12
    assert openverse.most_at_once > 2


@pytest.mark.parametrize("api", ["commons", "openverse"])
@pytest.mark.parametrize(
    "mishap",
    [
        Answer(b"{}", drip_seconds=3),
        Answer(status=504),
        Answer(b"{", headers={"Content-Length": 9}, states_length=False),
    ],
)
def test_a_search_outlives_one_bad_reply(api, mishap, folder, request, monkeypatch):
    monkeypatch.setattr(gatherer, "Limits", partial(Limits, request_seconds=1))
    server = request.getfixturevalue(api)
    stock(server, 1)
    server.interruptions = [mishap]
    assert len(from_api(folder, server).kept) == 1


def test_a_search_may_think_for_longer_than_a_download(openverse, folder, monkeypatch):
    monkeypatch.setattr(gatherer, "Limits", partial(Limits, silence_seconds=0.5))
    stock(openverse, 1)
    search = openverse.routes[openverse.api_path]
    openverse.add(openverse.api_path, lambda visit: time.sleep(0.8) or search(visit))
    assert len(from_api(folder, openverse).kept) == 1


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('Unknown author<span style="display: none;">Unknown author</span>', "Unknown author"),
        ('<i>Fog</i><div style="DISPLAY:none !important">title <b>QS:P1476</b></div>', "Fog"),
        ('A<span hidden>x</span>d<i style="color:red;visibility: hidden">x</i>a', "Ada"),
        ("<div>Ada</div><div>Lin</div>Bo<br>Cy<ul><li>Di<li>Ed</ul>", "Ada Lin Bo Cy Di Ed"),
        ('<div style="display:none">QS</div>' * 60 + "Ada", "Ada"),
    ],
)
def test_a_credit_is_the_text_that_a_browser_shows(commons, folder, html, text):
    commons.add_work("harbour", photo(1), metadata={"Artist": html, "ObjectName": html})
    (item,) = from_api(folder, commons).kept
    assert (item.credit.title, item.credit.author) == (text, text)


def test_openverse_gives_only_bitmaps_that_a_designer_may_reuse(openverse, folder):
    licences = ["by", "by-sa", "cc0", "pdm", "by-nc", "by-nd", "by-nc-sa", "by-nc-nd", "sampling+"]
    for seed, licence in enumerate(licences):
        openverse.add_work(f"harbour {licence}", photo(seed), licence=licence)
    openverse.add_work("harbour", url=openverse.add("/logo.SVG", b"<svg/>") + "?a=1")
    openverse.add_work("harbour", url=openverse.add("/logo", b"<svg/>"), filetype="svg")
    report = from_api(folder, openverse)
    assert [item.credit.title.split()[1] for item in report.kept] == licences[:4]
    assert openverse.paths() == [openverse.api_path] and not report.failures
    assert len(from_api(folder, openverse, any_licence=True).kept) == len(licences)

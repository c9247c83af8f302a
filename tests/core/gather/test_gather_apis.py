import pytest

from core.gather.request import GatherError
from tests.core.gather.runs import from_api, harbours
from tests.core.gather.web import Answer, Commons, Openverse, as_json, picture


@pytest.fixture
def commons():
    with Commons(latency=0.005) as server:
        yield server
    assert server.refusals == []


@pytest.fixture
def openverse():
    with Openverse() as server:
        yield server
    assert server.refusals == []


def stock(api, count):
    for title, data in harbours(count):
        api.add_work(title, data)


def test_commons_gives_quality_pictures_first_with_plain_credits(commons, folder):
    stock(commons, 3)
    commons.add_work("Old harbour", picture(9), author="Ada & <Bo>", quality=True)
    report = from_api(folder, commons, text="港口", english="harbour", count=2)
    assert [item.credit.title for item in report.kept] == ["Old harbour", "harbour 0"]
    credit = report.kept[0].credit
    assert (credit.author, credit.licence) == ("Ada & <Bo>", "CC BY-SA 4.0")
    assert credit.source == f"{commons.url}/wiki/File:3.jpg"
    assert all("(ada@example.org)" in visit.headers["User-Agent"] for visit in commons.visits)
    assert report.notice == ""


def test_commons_is_paged_with_two_requests_at_a_time(commons, folder):
    stock(commons, 55)
    assert len(from_api(folder, commons, count=100, contact="").kept) == 55
    assert [visit.query.get("gsroffset") for visit in commons.searches()] == [None, None, "50"]
    assert commons.most_at_once == 2
    assert from_api(folder, commons, count=100).dropped == ()  # Despite new tracking parameters.


def test_commons_search_operators_in_the_text_are_only_words(commons, folder):
    commons.add_work("incategory harbour", picture(1))
    assert (
        len(from_api(folder, commons, text='incategory:"harbour"', contact="雾\r\nX: 1").kept) == 1
    )
    assert "X" not in commons.visits[0].headers


def test_commons_errors_come_with_status_200(commons, folder):
    stock(commons, 1)
    commons.interruptions = [as_json({"error": {"code": "readonly"}})]
    with pytest.raises(GatherError, match="readonly"):
        from_api(folder, commons)
    commons.interruptions = [as_json({"error": {"code": "cirrussearch-too-busy-error"}})]
    assert len(from_api(folder, commons).kept) == 1


def test_commons_files_without_a_thumbnail_or_a_free_licence_are_left(commons, folder):
    stock(commons, 1)
    url, free = commons.add("/other.jpg", picture(7)), {"LicenseShortName": {"value": "CC0"}}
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
    openverse.add_work("", picture(1), author="", tags="harbour")
    openverse.add_work("<b>Harbour</b> fog", picture(2))
    openverse.add_work("harbour", url="file:///harbour.jpg")
    report = from_api(folder, openverse)
    assert [(item.credit.title, item.credit.author) for item in report.kept] == [
        ("Harbour fog", "Ada"),
        ("", ""),
    ]
    assert report.kept[0].credit.licence == "CC BY 4.0"
    assert "Openverse" in report.notice and "not endorse" in report.notice
    assert "not a web address" in report.failures[0].cause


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
    with pytest.raises(GatherError, match=r"^Nothing could be gathered from 127\.0\.0\.1: .*\.$"):
        from_api(folder, server)
    assert not folder.exists()

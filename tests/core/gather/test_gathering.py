import io
import threading

import pytest
from PIL import Image

from bot.texts.errors import explain
from core.gather.report import DropReason, draw_report
from core.gather.request import Filter, GatherError
from core.store.credits import Credit, read_credits, write_credits
from tests.core.gather.runs import from_pages, harbours, visible
from tests.core.gather.web import Answer, Site, picture
from tests.wording import worded


def downloads(site):
    return [path for path in site.paths() if path.endswith(".jpg")]


def test_only_kept_pictures_and_their_credits_are_visible(site, folder):
    page = site.add_gallery("/a", harbours(12))
    steps = []
    report = from_pages(folder, page, count=5, progress=lambda *step: steps.append(step))
    credits = read_credits(folder)
    assert visible(folder) == sorted([*credits, "credits.csv"])
    assert {item.file: item.credit for item in report.kept} == credits
    assert [item.credit for item in report.kept] == [
        Credit(f"harbour {number}", "", "", page) for number in range(5)
    ]
    assert (folder / report.kept[0].file).read_bytes() == picture(0)
    assert len(downloads(site)) == 5
    assert steps == sorted(steps) and steps[-1] == (5, 5)


def test_icons_banners_copies_and_broken_files_are_made_up_for(site, folder):
    smaller = io.BytesIO()
    Image.open(io.BytesIO(picture(0))).resize((160, 120)).save(smaller, "JPEG", quality=60)
    bad = [smaller.getvalue(), picture(50, size=(48, 48)), picture(51, size=(728, 120))]
    bad += [b"<html>", picture(52)[:900]]
    pictures = [*harbours(1), *(("harbour", data) for data in bad), *harbours(30, start=1)]
    report = from_pages(folder, site.add_gallery("/a", pictures), count=8)
    assert len(report.kept) == 8
    assert sorted(item.reason for item in report.dropped) == [
        DropReason.BANNER,
        DropReason.DUPLICATE,
        DropReason.ICON,
    ]
    assert [(failure.place, failure.count) for failure in report.failures] == [("127.0.0.1", 2)]


def test_remote_text_names_no_file_and_stays_text(site, folder, tmp_path):
    title = '=HYPERLINK("x") ../../harbour <b>\x1b[2J\u202e'
    report = from_pages(folder, site.add_gallery("/a", [(title, picture(1, format="PNG"))]))
    (item,) = report.kept
    assert item.credit.title == '=HYPERLINK("x") ../../harbour <b>[2J'
    assert item.file.removesuffix(".png").isalnum()
    assert list(tmp_path.rglob("*.png")) == [folder / item.file]
    assert "'=HYPERLINK" in (folder / "credits.csv").read_text("utf-8")
    assert read_credits(folder) == {item.file: item.credit}


def test_a_second_run_adds_only_what_is_missing(site, folder):
    page = site.add_gallery("/a", harbours(10))
    first = from_pages(folder, page, count=4)
    visits = len(site.visits)
    had = {item.file for item in first.kept}
    assert sorted(item.file for item in from_pages(folder, page, count=4).kept) == sorted(had)
    assert len(site.visits) == visits
    deleted = first.kept[0].file
    (folder / deleted).unlink()
    second = from_pages(folder, page, count=7)
    assert (len(second.kept), len({item.file for item in second.kept} - had)) == (7, 4)
    assert deleted not in visible(folder)
    assert len(downloads(site)) == len(set(downloads(site))) == 8


def test_an_interrupted_run_shows_nothing_and_resumes_from_its_drafts(site, folder):
    page = site.add_gallery("/a", harbours(6))

    def interrupt(done, total):
        if done:
            raise RuntimeError("power cut")

    with pytest.raises(RuntimeError):
        from_pages(folder, page, progress=interrupt)
    assert visible(folder) == []
    drafts = len(list(folder.rglob("*.draft")))
    site.visits.clear()
    assert len(from_pages(folder, page).kept) == 6
    assert drafts and len(downloads(site)) == 6 - drafts


def test_a_run_that_ended_between_credit_and_picture_is_completed(site, folder):
    page = site.add_gallery("/a", harbours(1))
    path = folder / from_pages(folder, page).kept[0].file
    (folder / ".gathering").mkdir(exist_ok=True)
    path.rename(folder / ".gathering" / f"{path.stem}.draft")
    assert len(from_pages(folder, page).kept) == 1
    assert path.read_bytes() == picture(0)


def test_stopping_keeps_what_fits_without_waiting_for_a_slow_host(site, folder):
    page = site.add_gallery("/a", harbours(4))
    site.add("/a/3.jpg", Answer(picture(3), drip_seconds=0.05))
    stop = threading.Event()
    report = from_pages(folder, page, stop=stop, progress=lambda n, _: n == 3 and stop.set())
    assert len(report.kept) == 3 and not report.failures


def test_one_gathering_at_a_time_in_a_folder(site, folder):
    page = site.add_gallery("/a", harbours(1))
    errors = []

    def second_run():
        try:
            from_pages(folder, page)
        except GatherError as error:
            errors.append(explain(error))

    def meanwhile(done, total):
        thread = threading.Thread(target=second_run)
        thread.start()
        thread.join()

    assert len(from_pages(folder, page, progress=meanwhile).kept) == 1
    assert set(errors) == {"These pictures are being gathered already."}


def test_a_dead_host_fails_alone_or_with_one_error(site, folder, tmp_path):
    with Site() as gone:
        dead = gone.add_gallery("/a", harbours(1))
    with pytest.raises(GatherError, check=worded("no connection could be made")):
        from_pages(folder, dead)
    assert list(tmp_path.iterdir()) == []
    report = from_pages(folder, dead, site.url + "/missing", site.add_gallery("/a", harbours(3)))
    assert len(report.kept) == 3
    assert {failure.place for failure in report.failures} == {dead, site.url + "/missing"}
    with pytest.raises(GatherError, check=worded("no connection could be made")):
        from_pages(folder, dead)
    assert len(visible(folder)) == 4


def test_no_match_is_an_error_that_leaves_nothing(site, folder, tmp_path):
    with pytest.raises(GatherError, check=worded("No pictures of 'volcano'")):
        from_pages(folder, site.add_gallery("/a", harbours(2)), text="volcano")
    assert downloads(site) == [] and list(tmp_path.iterdir()) == []


def test_the_model_filter_needs_the_model(site, folder):
    with pytest.raises(GatherError, check=worded("full engine")):
        from_pages(folder, site.url, filter=Filter.MODEL)
    assert site.visits == [] and not folder.exists()


def test_the_sheet_dims_the_dropped_and_stops_growing(site, folder):
    dark = picture(0, colour=(20, 20, 20))
    report = from_pages(folder, site.add_gallery("/a", [("harbour", dark)] * 2))

    def sheet(kept, dropped):
        items = {"kept": report.kept * kept, "dropped": report.dropped * dropped}
        return draw_report(type(report)(**vars(report) | items), "Harbour", "")

    def ink(image):
        return sum(image.convert("L").histogram()[:90])

    assert ink(sheet(10, 0)) > 5 * ink(sheet(0, 10))
    assert sheet(200, 200).size == sheet(120, 0).size != sheet(110, 0).size


def test_credits_survive_a_round_trip_and_a_spreadsheet(tmp_path):
    assert read_credits(tmp_path) == {}
    credits = {"雾.jpg": Credit('-"Fog", 雾', "@ada", "CC0", "https://example.org/?a=1,2")}
    write_credits(tmp_path, credits)
    assert read_credits(tmp_path) == credits
    (tmp_path / "credits.csv").write_bytes(b"\xef\xbb\xbfLicense;File\r\nCC0; a.jpg\r\n")
    assert read_credits(tmp_path) == {"a.jpg": Credit("", "", "CC0", "")}

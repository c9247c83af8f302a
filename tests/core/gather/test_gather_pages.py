import random

import pytest

from core.gather.candidate import Evidence, Keywords
from core.gather.client import Fetched
from core.gather.pages import candidates_in
from core.gather.request import FetchError, is_web_url
from tests.core.gather.runs import from_pages
from tests.core.gather.web import picture

PAGE = "http://pages.invalid/trip/day.html"
KEYWORDS = Keywords("雾中的港口", "a misty harbour")
FILLER = f"<p>{'and so on ' * 20}</p>"


def found(html, charset="utf-8", encoding="utf-8"):
    return candidates_in(
        Fetched(PAGE, f"text/html; charset={charset}" if charset else "", html.encode(encoding)),
        KEYWORDS,
    )


@pytest.mark.parametrize(
    ("html", "evidence"),
    [
        ('<img src=a.jpg alt="Harbours in the MIST">', Evidence.STRONG),
        ("<img src=MistyHarbour_01.jpg>", Evidence.STRONG),
        ("<img src=misty%20harbour.jpg>", Evidence.STRONG),
        ("<a href=a.JPG?x=1>misty <b>harbour</b></a>", Evidence.STRONG),
        ("<img src=a.jpg alt=清晨霧中港口>", Evidence.STRONG),
        ("<img src=a.jpg alt=harbour>", Evidence.WEAK),
        ("<title>Misty harbour</title><img src=a.jpg>", Evidence.WEAK),
        ('<meta name=Description content="港口"><img src=a.jpg>', Evidence.WEAK),
        (f"<h2>Misty harbour</h2>{FILLER}<img src=a.jpg>", Evidence.WEAK),
        ("<img src=a.jpg><p>The harbour at dawn", Evidence.WEAK),
        (f"<figure><img src=a.jpg>{FILLER}<figcaption>harbour</figcaption>", Evidence.WEAK),
        (f"<h2>Misty harbour</h2>{FILLER}<h2>Lunch</h2><img src=a.jpg>", None),
        ("<script>misty harbour</script><img src=a.jpg alt='a chemist'>", None),
        ("<img src=misty-harbour.svg><img src=misty-harbour.png width=32>", None),
        ("<a href=misty-harbour.html>misty harbour</a>", None),
        ("<img alt='misty harbour' src='javascript:x'><img alt=harbour src='http://['>", None),
    ],
)
def test_where_the_keyword_appears_sets_the_group(html, evidence):
    assert [candidate.evidence for candidate in found(html)] == ([evidence] if evidence else [])


@pytest.mark.parametrize(
    ("typed", "written"),
    [("horse", "horses"), ("fog", "foggy"), ("dancing", "dance"), ("puppy", "puppies")],
)
def test_endings_do_not_matter(typed, written):
    assert Keywords(typed).weigh([written]) == Keywords(written).weigh([typed]) == Evidence.STRONG


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ("<img src=../a.jpg>", "/a.jpg"),
        ("<base href=/b/><img src=a.jpg>", "/b/a.jpg"),
        ("<img src='data:image/gif;base64,R0' data-src=/late.jpg>", "/late.jpg"),
        ("<img src=/s.jpg srcset='/s.jpg 300w,/m,1.jpg 1400w, /l.jpg 4000w'>", "/m,1.jpg"),
        ("<a href=/large.jpg><span><img src=/small.jpg width=50></span></a>", "/large.jpg"),
    ],
)
def test_the_best_address_is_taken(html, path):
    assert [c.url for c in found(f"<title>harbour</title>{html}")] == [
        f"http://pages.invalid{path}"
    ]


@pytest.mark.parametrize(("header", "meta"), [("gb2312", "utf-8"), (None, "gbk"), ("no", "gbk")])
def test_a_declared_encoding_is_used(header, meta):
    (candidate,) = found(f"<meta charset={meta}><img src=a.jpg alt=港口>", header, "gbk")
    assert candidate.credit.title == "港口"


def test_the_page_gives_author_and_licence_and_may_refuse():
    html = "<meta name=author content=Ada><img src=harbour.jpg><a rel=license href=/l>CC BY 4.0</a>"
    credit = found(html)[0].credit
    assert (credit.author, credit.licence, credit.source) == ("page: Ada", "page: CC BY 4.0", PAGE)
    with pytest.raises(FetchError):
        found(f"<meta name=robots content='index, noimageindex'>{html}")


def test_a_link_that_only_looks_like_a_picture_falls_back_on_the_small_copy(site, folder):
    site.add_page("/File:Harbour.jpg", "About this file")
    site.add("/small.jpg", picture(1))
    page = site.add_page("/a", "<a href=/File:Harbour.jpg><img src=/small.jpg></a>")
    report = from_pages(folder, page.replace("//", "//ada:secret@"))
    assert [item.credit.source for item in report.kept] == [page] and not report.failures


def test_endless_nesting_and_empty_pages_do_no_harm():
    assert len(found("<img src=harbour.jpg>" + "<div><b>" * 100_000 + "</p>" * 100_000)) == 1
    assert found("") == found("<!-- -->") == []


def test_any_tag_soup_gives_only_web_addresses():
    pieces = "<img |<a |<base |<figure>|</a>|<h1>|src=|href=|srcset=|alt=|width=|'|>| |//|[|:|%|\0"
    pieces = [*pieces.split("|"), "harbour", "a.jpg", "http://", "9w", "²", "<frameset>"]
    chance = random.Random(0)
    soups = ("".join(chance.choices(pieces, k=60)) for _ in range(1000))
    urls = [candidate.url for soup in soups for candidate in found(soup)]
    assert urls and all(map(is_web_url, urls))

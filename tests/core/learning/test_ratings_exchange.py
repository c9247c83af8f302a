import shutil

import pytest

from bot.people.erasure import PersonalData
from core.learning.emotion.exchange import Scale, export_ratings
from lexicon.errors import MoodlensError
from tests.rated_home import GUEST, OWNER, RatedHome
from tests.wording import worded


@pytest.fixture
def rated_home(tmp_path):
    return RatedHome(tmp_path)


def stored(rated_home):
    names = {rated_home.digest(name): name for name in rated_home.ids}
    return {(names[r.hash], r.pair): r.value for r in rated_home.app.ratings.common()}


@pytest.mark.parametrize(
    "text",
    [
        "file,airy/leaden\np1.png,4.5\np2.png,1\n",
        "file,airy/leaden\np1.png,4.5E+00\np2.png,1e0\n",
        "\ufeffOurs\r\n\r\nID;File;Note;Airy / Leaden\r\n7;P1.PNG;ok;4,5\r\n8;p2;;1\r\n9;p3;;NA",
        "image\tadjective\trating\nshared/p1.png\tairy/leaden\t4.5\np2.png\tleaden\t5\n",
        "path,airy/leaden\nC:\\Photos\\shared\\p1.png,4.5\n./shared/p2.png,１\n",
        "hash,file,pair,value\n{p1},,airy/leaden,4.5\n,{root}/shared/p2.png,leaden-airy,5\n",
    ],
)
def test_long_and_wide_files_give_the_same_ratings(rated_home, text):
    rated_home.load(text.format(p1=rated_home.digest("p1.png"), root=rated_home.root))
    assert stored(rated_home) == {("p1.png", "airy/leaden"): 4.5, ("p2.png", "airy/leaden"): 1}


@pytest.mark.parametrize(
    ("scale", "value"), [("1-7", 5.5), ("-2..2", 1), ("5-1", 2), ("0 to 100", 75)]
)
def test_another_scale_becomes_five_points(rated_home, scale, value):
    rated_home.load(f"file,airy\np1.png,{value}\n", scale=Scale.parse(scale))
    assert stored(rated_home) == {("p1.png", "airy"): 4}


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("p2.png,6", "line 3, column airy: 6 is not from 1 to 5"),
        ("p2.png,good", "line 3, column airy: expected a number"),
        ('p2.png,"1,250"', "line 3, column airy: .* ambiguous"),
        ("p1.png,2", "line 3, column airy: line 2 rates this differently"),
        ("gone.png,2", "line 3, column file: 'gone.png' is not in the library"),
        ("elsewhere/p2.png,2", "line 3, column file: .* not in the library"),
        (",2", "line 3, column file: the picture is missing"),
    ],
)
def test_one_bad_cell_stops_the_whole_import(rated_home, last, message):
    with pytest.raises(MoodlensError, check=worded(message)):
        rated_home.load(f"file,airy\np1.png,4\n{last}\n")
    assert not rated_home.app.ratings.exist() and not rated_home.app.ratings.pairs.own()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no ratings"),
        ("title,airy\np1.png,3", "no column file"),
        ("file,rating\np1.png,3", "column rating: the long form needs both"),
        ("file,cool\np1.png,3", "could be gentle/cool or cool/warm"),
    ],
)
def test_a_file_that_does_not_say_enough_is_refused(rated_home, text, message):
    with pytest.raises(MoodlensError, check=worded(message)):
        rated_home.load(text)


def test_namesakes_need_more_of_their_path(rated_home):
    shutil.copy(rated_home.root / "private/p30.png", rated_home.root / "private/p1.png")
    rated_home.index(rated_home.root / "private")
    with pytest.raises(MoodlensError, check=worded("2 pictures are called")):
        rated_home.load("file,airy\np1.png,4\n")
    rated_home.load("file,airy\nprivate/p1.png,4\np30.png,5\n")
    assert stored(rated_home) == {("p30.png", "airy"): 4.5}


def test_columns_can_be_chosen_and_unknown_pictures_skipped(rated_home):
    done = rated_home.load(
        "file,Airy,width\np1.png,4,640\nx.png,2,640\n", only=("AIRY",), skip_unknown=True
    )
    assert (done.ratings, done.ignored_columns, done.unknown_pictures) == (1, ["width"], 1)


def test_raters_are_averaged_and_never_taken_for_people(rated_home):
    for _ in range(2):
        rated_home.load(f"rater,file,airy\n{GUEST},p1.png,4\nAda,p1.png,1\n")
    PersonalData(rated_home.app.library.database).erase(GUEST)
    assert rated_home.app.ratings.means(None).values.tolist() == [[2.5]]


def test_an_export_moves_the_common_ratings_and_counts_nobody_twice(rated_home, tmp_path_factory):
    pair = rated_home.pair("airy, 通透 / leaden")
    rated_home.teach(OWNER, pair, count=3)
    rated_home.teach(GUEST, pair)
    rated_home.load("rater,file,elegant\n=cmd,p1.png,4.25\n")
    exported = export_ratings(rated_home.app.library, rated_home.app.ratings)
    assert "\n'=cmd," in exported and exported.count("\n") == 5
    for home in (rated_home, RatedHome(tmp_path_factory.mktemp("other"))):
        before = rated_home.app.ratings.common()
        home.load(exported)
        assert home.app.ratings.common() == before
        assert home.app.ratings.pairs.own() == [pair]


def raters(rated_home):
    return {rating.rater: rating.value for rating in rated_home.app.ratings.common()}


@pytest.mark.parametrize(
    ("form", "ada", "lin"),
    [
        ("file,airy\np1.png,{}\n", "ratings", "ratings (lin)"),
        ("rater,file,airy\n,p1.png,{}\n", "ratings", "ratings (lin)"),
        ("rater,file,airy\nP1,p1.png,{}\n", "P1", "P1 (ratings)"),
        ("rater,file,airy\nperson 0,p1.png,{}\n", "person 0", "person 0 (ratings)"),
    ],
)
def test_two_files_never_replace_each_others_nameless_raters(rated_home, form, ada, lin):
    rated_home.load(form.format(1), "ada/ratings.csv")
    assert rated_home.load(form.format(5), "lin/ratings.csv").renamed == {ada: lin}
    assert raters(rated_home) == {ada: 1, lin: 5}
    assert rated_home.load(form.format(4), "lin/ratings.csv").replaced == 1
    rated_home.load(form.format(2), "ada/ratings.csv")
    rated_home.load(form.format(2), "copy/ratings.csv")
    rated_home.load(export_ratings(rated_home.app.library, rated_home.app.ratings), "export.csv")
    assert raters(rated_home) == {ada: 2, lin: 4}


@pytest.mark.parametrize("lost", ["file", "record"])
def test_a_file_that_may_be_either_rater_is_refused(rated_home, lost):
    rated_home.load("file,airy\np1.png,1\n", "ada/ratings.csv")
    if lost == "file":
        (rated_home.root / "ada/ratings.csv").unlink()
    else:
        rated_home.app.library.database.execute("DELETE FROM rater_files")
    text, name = "file,airy\np1.png,5\n", "lin/ratings.csv"
    with pytest.raises(MoodlensError, check=worded(r"--replace.*--rater")):
        rated_home.load(text, name)
    rated_home.load(text, name, rater="Lin")
    assert raters(rated_home) == {"ratings": 1, "Lin": 5}
    assert rated_home.load(text, name, replace=True).replaced == 1


def test_a_raters_name_is_the_same_in_any_case(rated_home):
    rated_home.load("rater,file,airy\nAda,p1.png,1\nADA,p2.png,1\n", "may.csv")
    rated_home.load("rater,file,airy\nada,p1.png,3\nada,p2.png,3\n", "june.csv")
    assert raters(rated_home) == {"Ada": 3}


def test_a_named_rater_is_the_same_in_every_file(rated_home):
    rated_home.load("rater,file,airy\nAda,p1.png,1\nAda,p2.png,2\n", "may.csv")
    assert rated_home.load("rater,file,airy\nAda,p1.png,3\n", "june.csv").replaced == 1
    assert stored(rated_home) == {("p1.png", "airy"): 3, ("p2.png", "airy"): 2}

import shutil

import pytest

from bot.people.erasure import PersonalData
from core.learning.emotion.exchange import Scale, export_ratings
from core.learning.emotion.raters import ORIGINS_FILE
from lexicon.errors import MoodlensError
from tests.studio import GUEST, OWNER, Studio
from tests.wording import worded


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def stored(studio):
    names = {studio.digest(name): name for name in studio.ids}
    return {(names[r.hash], r.pair): r.value for r in studio.app.ratings.common()}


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
def test_long_and_wide_files_give_the_same_ratings(studio, text):
    studio.load(text.format(p1=studio.digest("p1.png"), root=studio.root))
    assert stored(studio) == {("p1.png", "airy/leaden"): 4.5, ("p2.png", "airy/leaden"): 1}


@pytest.mark.parametrize(
    ("scale", "value"), [("1-7", 5.5), ("-2..2", 1), ("5-1", 2), ("0 to 100", 75)]
)
def test_another_scale_becomes_five_points(studio, scale, value):
    studio.load(f"file,airy\np1.png,{value}\n", scale=Scale.parse(scale))
    assert stored(studio) == {("p1.png", "airy"): 4}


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
def test_one_bad_cell_stops_the_whole_import(studio, last, message):
    with pytest.raises(MoodlensError, check=worded(message)):
        studio.load(f"file,airy\np1.png,4\n{last}\n")
    assert not studio.app.ratings.exist() and not studio.app.ratings.pairs.own()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no ratings"),
        ("title,airy\np1.png,3", "no column file"),
        ("file,rating\np1.png,3", "column rating: the long form needs both"),
        ("file,cool\np1.png,3", "could be gentle/cool or cool/warm"),
    ],
)
def test_a_file_that_does_not_say_enough_is_refused(studio, text, message):
    with pytest.raises(MoodlensError, check=worded(message)):
        studio.load(text)


def test_namesakes_need_more_of_their_path(studio):
    shutil.copy(studio.root / "private/p30.png", studio.root / "private/p1.png")
    studio.index(studio.root / "private")
    with pytest.raises(MoodlensError, check=worded("2 pictures are called")):
        studio.load("file,airy\np1.png,4\n")
    studio.load("file,airy\nprivate/p1.png,4\np30.png,5\n")
    assert stored(studio) == {("p30.png", "airy"): 4.5}


def test_columns_can_be_chosen_and_unknown_pictures_skipped(studio):
    done = studio.load(
        "file,Airy,width\np1.png,4,640\nx.png,2,640\n", only=("AIRY",), skip_unknown=True
    )
    assert (done.ratings, done.ignored_columns, done.unknown_pictures) == (1, ["width"], 1)


def test_raters_are_averaged_and_never_taken_for_people(studio):
    for _ in range(2):
        studio.load(f"rater,file,airy\n{GUEST},p1.png,4\nAda,p1.png,1\n")
    PersonalData(studio.app.library.database).erase(GUEST)
    assert studio.app.ratings.means(None).values.tolist() == [[2.5]]


def test_an_export_moves_the_common_ratings_and_counts_nobody_twice(studio, tmp_path_factory):
    pair = studio.pair("airy, 通透 / leaden")
    studio.teach(OWNER, pair, count=3)
    studio.teach(GUEST, pair)
    studio.load("rater,file,elegant\n=cmd,p1.png,4.25\n")
    exported = export_ratings(studio.app.library, studio.app.ratings)
    assert "\n'=cmd," in exported and exported.count("\n") == 5
    for home in (studio, Studio(tmp_path_factory.mktemp("other"))):
        before = studio.app.ratings.common()
        home.load(exported)
        assert home.app.ratings.common() == before
        assert home.app.ratings.pairs.own() == [pair]


def raters(studio):
    return {rating.rater: rating.value for rating in studio.app.ratings.common()}


@pytest.mark.parametrize(
    ("form", "ada", "lin"),
    [
        ("file,airy\np1.png,{}\n", "ratings", "ratings (lin)"),
        ("rater,file,airy\n,p1.png,{}\n", "ratings", "ratings (lin)"),
        ("rater,file,airy\nP1,p1.png,{}\n", "P1", "P1 (ratings)"),
        ("rater,file,airy\nperson 0,p1.png,{}\n", "person 0", "person 0 (ratings)"),
    ],
)
def test_two_files_never_replace_each_others_nameless_raters(studio, form, ada, lin):
    studio.load(form.format(1), "ada/ratings.csv")
    assert studio.load(form.format(5), "lin/ratings.csv").renamed == {ada: lin}
    assert raters(studio) == {ada: 1, lin: 5}
    assert studio.load(form.format(4), "lin/ratings.csv").replaced == 1
    studio.load(form.format(2), "ada/ratings.csv")
    studio.load(form.format(2), "copy/ratings.csv")
    studio.load(export_ratings(studio.app.library, studio.app.ratings), "export.csv")
    assert raters(studio) == {ada: 2, lin: 4}


@pytest.mark.parametrize("lost", ["ada/ratings.csv", f"home/{ORIGINS_FILE}"])
def test_a_file_that_may_be_either_rater_is_refused(studio, lost):
    studio.load("file,airy\np1.png,1\n", "ada/ratings.csv")
    (studio.root / lost).unlink()
    text, name = "file,airy\np1.png,5\n", "lin/ratings.csv"
    with pytest.raises(MoodlensError, check=worded(r"--replace.*--rater")):
        studio.load(text, name)
    studio.load(text, name, rater="Lin")
    assert raters(studio) == {"ratings": 1, "Lin": 5}
    assert studio.load(text, name, replace=True).replaced == 1


def test_a_named_rater_is_the_same_in_every_file(studio):
    studio.load("rater,file,airy\nAda,p1.png,1\nAda,p2.png,2\n", "may.csv")
    assert studio.load("rater,file,airy\nAda,p1.png,3\n", "june.csv").replaced == 1
    assert stored(studio) == {("p1.png", "airy"): 3, ("p2.png", "airy"): 2}

import tomllib
from pathlib import Path

import pytest

from core.store.places import SOURCES, Gazetteer
from lexicon.errors import MoodlensError
from tests.wording import worded

BROOKLYN, SUMMER_PALACE, DISNEY, SUZHOU = (
    (40.68, -73.94),
    (40, 116.27),
    (31.14, 121.66),
    (31.3, 120.6),
)


@pytest.fixture(scope="module")
def gazetteer(tmp_path_factory):
    return Gazetteer(tmp_path_factory.mktemp("cache"))


def test_the_version_names_the_sources_that_are_installed():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    required = project["build-system"]["requires"] + project["project"]["dependencies"]
    assert all(f"{name}=={version}" in required for name, version in SOURCES.items())


def lies_in(gazetteer, position, name):
    return any(place.key in gazetteer.locate(*position).keys for place in gazetteer.find(name))


@pytest.mark.parametrize(
    ("position", "names"),
    [
        (BROOKLYN, "Brooklyn|New York|NYC|the USA|纽约|美国"),
        (SUMMER_PALACE, "Beijing|china|北京|北京市|中國"),
        (DISNEY, "Shanghai|上海"),
        (SUZHOU, "Suzhou|Suzhou, Jiangsu|苏州|江苏苏州|江苏省"),
        ((18.23, 109.64), "Sanya|三亚|海南"),
        ((51.54, -0.14), "London|England|UK|伦敦|英国"),
        ((50.94, 6.96), "Cologne|Koln|Germany|德国"),
        ((-16.8, -179.99), "Fiji|斐济"),
    ],
)
def test_a_position_lies_in_its_city_region_and_country(gazetteer, position, names):
    assert [name for name in names.split("|") if not lies_in(gazetteer, position, name)] == []


@pytest.mark.parametrize(
    ("position", "name"),
    [(SUZHOU, "宿州"), (SUZHOU, "上海"), ((40.73, -74.17), "NYC"), ((48.86, 2.29), "Paris, Texas")],
)
def test_neighbours_and_namesakes_are_kept_apart(gazetteer, position, name):
    assert gazetteer.find(name)
    assert not lies_in(gazetteer, position, name)


def test_a_location_is_named_in_both_languages(gazetteer):
    location = gazetteer.locate(18.23, 109.64)
    assert (location.name("en"), location.name("zh")) == ("Sanya, Hainan, China", "中国 海南 三亚")


def test_the_open_sea_and_ordinary_words_are_no_places(gazetteer):
    assert gazetteer.locate(0, -30) is None
    assert not any(map(gazetteer.knows, ["rain", "home", "海边", "开心", "", "'; --"]))
    assert gazetteer.knows("berlin")


def test_nothing_is_built_until_it_is_asked(tmp_path):
    (tmp_path / "file").touch()
    gazetteer = Gazetteer(tmp_path / "file" / "cache")
    with pytest.raises(MoodlensError, check=worded("cannot be built")):
        gazetteer.find("Oslo")

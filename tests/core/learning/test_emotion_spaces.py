import numpy as np
import pytest

from bot.people.erasure import PersonalData
from core.learning.emotion.models import SPACE_FILE, RatingModels
from core.learning.emotion.pair_model import MIN_RATINGS
from core.learning.emotion.pairs import Pair, presets
from lexicon.errors import MoodlensError
from tests.rated_home import EDITOR, GUEST, OWNER, RatedHome


@pytest.fixture
def rated_home(tmp_path):
    return RatedHome(tmp_path)


def leaning(rated_home, text, person=OWNER):
    """How the ratings' signal goes with lightness."""
    (signal,) = rated_home.signals(text, person)
    pictures = rated_home.app.index.view().pictures[list(rated_home.ids.values())]
    return np.corrcoef(
        signal.score(pictures), [rated_home.lightness[name] for name in rated_home.ids]
    )[0, 1]


def test_either_pole_counts_in_either_language_and_negation_turns_it(rated_home):
    rated_home.teach(
        OWNER, rated_home.pair("elegant / gaudy"), lambda name: 6 - rated_home.truth(name)
    )
    for text in ("elegant", "很优雅", "優雅", "not gaudy", "elegnat"):
        assert leaning(rated_home, text) > 0.85, text
    for text in ("gaudy", "俗艳", "not elegant", "不优雅"):
        assert leaning(rated_home, text) < -0.85, text
    assert rated_home.signals("lonely") == []
    assert (
        rated_home.signals("elegant dogs")[0].weight < 1 < rated_home.signals("elegant")[0].weight
    )
    assert (
        rated_home.signals("very elegant")[0].weight > rated_home.signals("a bit elegant")[0].weight
    )


def test_an_own_pair_is_found_through_its_translation(rated_home):
    rated_home.teach(OWNER, rated_home.pair("lonely / happy"))
    assert leaning(rated_home, "孤独") > 0.85
    assert leaning(rated_home, "开心") < -0.85


@pytest.mark.parametrize("word", ["zorbly", "侘寂风", "valence", "on brand", "y2k", "calmn"])
def test_an_adjective_that_the_lexicon_lacks_is_searchable(rated_home, word):
    rated_home.teach(OWNER, rated_home.pair(f"{word} / murkish"))
    assert rated_home.found_lightness(word) > 0.7
    assert rated_home.found_lightness(f"not {word}") < 0.3
    assert rated_home.found_lightness("murkish") < 0.3


def test_ratings_overrule_the_lexicon(rated_home):
    before = rated_home.found_lightness("gloomy")
    rated_home.teach(OWNER, rated_home.pair("gloomy"))
    assert before < 0.5 and rated_home.found_lightness("gloomy") > 0.65


def test_ratings_that_cannot_be_predicted_are_left_out(rated_home):
    random = np.random.default_rng(1)
    rated_home.teach(OWNER, rated_home.pair("calm"), lambda _: int(random.integers(1, 6)))
    rated_home.teach(OWNER, rated_home.pair("cosy"), lambda _: 3)
    rated_home.teach(OWNER, rated_home.pair("eerie"), count=5)
    assert rated_home.signals("calm cosy eerie") == []
    states = [line.state for line in rated_home.app.rating_models.report(None).pairs]
    assert states == ["poor", "no_spread", "too_few"]


def test_a_guest_teaches_only_their_own_space(rated_home):
    pair = rated_home.pair("airy / leaden")
    rated_home.teach(GUEST, pair, lambda name: 6 - rated_home.truth(name))
    assert rated_home.signals("airy") == []
    rated_home.teach(OWNER, pair)
    assert leaning(rated_home, "airy", GUEST) < -0.85 < 0.85 < leaning(rated_home, "airy", EDITOR)
    PersonalData(rated_home.app.library.database).erase(GUEST)
    rated_home.teach(GUEST, pair, lambda name: 6 - rated_home.truth(name), count=MIN_RATINGS - 1)
    assert leaning(rated_home, "airy", GUEST) > 0.85


def test_an_editors_ratings_count_while_they_are_one(rated_home):
    rated_home.teach(EDITOR, rated_home.pair("airy"))
    assert rated_home.signals("airy")
    rated_home.services.access.grant(EDITOR, "editor", False)
    assert not rated_home.signals("airy") and rated_home.signals("airy", EDITOR)


def test_a_space_is_fitted_again_only_when_its_ratings_change(rated_home):
    pair, spaces = rated_home.pair("airy"), rated_home.app.rating_models
    rated_home.teach(OWNER, pair)
    first = spaces.space(None)
    rated_home.teach(GUEST, pair, count=3)
    assert spaces.space(None) is first is spaces.space(OWNER)
    rated_home.teach(OWNER, pair, lambda _: 1, count=3)
    assert spaces.space(None) is not first


def test_a_round_asks_about_each_picture_once(rated_home):
    app, pair, asked = rated_home.app, rated_home.pair("airy"), []
    app.library.hide(rated_home.digest("p0.png"))
    view = app.index.view()
    while picture := app.rounds.next_picture(view, OWNER, pair):
        asked.append(rated_home.name(picture))
        app.ratings.rate(OWNER, rated_home.digest(asked[-1]), pair, None, owner=True)
    assert sorted(asked) == sorted(rated_home.ids.keys() - {"p0.png"})


def test_a_second_pair_starts_with_the_pictures_of_the_first(rated_home):
    app, (first, second, *_) = rated_home.app, presets()["scenery"]
    rated_home.teach(OWNER, first, count=2)
    picture = app.rounds.next_picture(app.index.view(), GUEST, second)
    assert picture in list(rated_home.ids.values())[:2]


def test_the_presets_are_the_papers_and_every_pole_can_be_searched_for(rated_home):
    assert {name: len(pairs) for name, pairs in presets().items()} == {"scenery": 18, "fashion": 15}
    for pair in presets()["scenery"] + presets()["fashion"]:
        rated_home.teach(OWNER, pair, count=20)
        for words, sign in ((pair.positive, 1), (pair.negative, -1)):
            for word in words:
                assert sign * leaning(rated_home, word) > 0.7, word
        rated_home.app.ratings.pairs.remove(pair, with_ratings=True)


@pytest.mark.parametrize("text", ["Airy/Heavy", " airy ／ heavy ", "airy – heavy", "airy vs heavy"])
def test_a_pair_is_read_as_people_type_it(text):
    assert Pair.parse(text) == Pair(("airy",), ("heavy",))


@pytest.mark.parametrize("text", ["", "a/", "a/a", "a/b/c", "<b>/c", "12/13", "x" * 41])
def test_what_is_not_a_pair_is_refused(text):
    with pytest.raises(MoodlensError):
        Pair.parse(text)


def test_a_saved_space_is_the_same_and_a_damaged_one_is_learned_again(rated_home):
    rated_home.teach(OWNER, rated_home.pair("airy"))
    app, file = rated_home.app, rated_home.settings.home / SPACE_FILE
    report = app.rating_models.report(None)
    sound = file.read_bytes()
    for content in (sound, sound[:500], b""):
        file.write_bytes(content)
        assert RatingModels(app.ratings, app.index, app.words).report(None) == report


def test_with_the_vision_model_the_stand_in_follows_the_score(full_services):
    app = full_services.app
    view = app.index.view()
    pictures = view.pictures[view.rows]
    lightness = (pictures.lab[..., 0] * pictures.shares).sum(axis=1)
    pair = app.ratings.pairs.add(Pair.parse("zorbly"), app.words.reader)
    for row, value in zip(view.rows[::2], lightness[::2], strict=True):
        app.ratings.rate(OWNER, app.library.hash_of(row), pair, 1 + int(value / 21), owner=True)
    (signal,) = app.rating_models.signals(app.words.read("not zorbly"), view, GUEST)
    assert np.corrcoef(signal.score(pictures)[1::2], lightness[1::2])[0, 1] < -0.6
    stand_in = pictures.vectors @ signal.direction + signal.rough(pictures)
    assert np.corrcoef(signal.score(pictures), stand_in)[0, 1] > 0.95

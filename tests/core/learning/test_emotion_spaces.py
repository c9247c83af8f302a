import numpy as np
import pytest
from scipy.spatial.distance import pdist

from bot.people.erasure import PersonalData
from core.learning.emotion.models import RatingModels
from core.learning.emotion.pairs import Pair, presets
from core.learning.emotion.saved import FILE_NAME
from core.learning.emotion.space import features_of
from lexicon.errors import MoodlensError
from tests.studio import EDITOR, GUEST, OWNER, Studio


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def leaning(studio, text, person=OWNER):
    """How the ratings' signal goes with lightness."""
    (signal,) = studio.signals(text, person)
    pictures = studio.app.index.view().pictures[list(studio.ids.values())]
    return np.corrcoef(signal.score(pictures), [studio.lightness[name] for name in studio.ids])[
        0, 1
    ]


def test_either_pole_counts_in_either_language_and_negation_turns_it(studio):
    studio.teach(OWNER, studio.pair("elegant / gaudy"), lambda name: 6 - studio.truth(name))
    for text in ("elegant", "很优雅", "優雅", "not gaudy", "elegnat"):
        assert leaning(studio, text) > 0.85, text
    for text in ("gaudy", "俗艳", "not elegant", "不优雅"):
        assert leaning(studio, text) < -0.85, text
    assert studio.signals("lonely") == []
    assert studio.signals("elegant dogs")[0].weight < 1 < studio.signals("elegant")[0].weight
    assert studio.signals("very elegant")[0].weight > studio.signals("a bit elegant")[0].weight


def test_an_own_pair_is_found_through_its_translation(studio):
    studio.teach(OWNER, studio.pair("lonely / happy"))
    assert leaning(studio, "孤独") > 0.85
    assert leaning(studio, "开心") < -0.85


@pytest.mark.parametrize("word", ["zorbly", "侘寂风", "valence", "on brand", "y2k", "calmn"])
def test_an_adjective_that_the_lexicon_lacks_is_searchable(studio, word):
    studio.teach(OWNER, studio.pair(f"{word} / murkish"))
    assert studio.found_lightness(word) > 0.7
    assert studio.found_lightness(f"not {word}") < 0.3
    assert studio.found_lightness("murkish") < 0.3


def test_ratings_overrule_the_lexicon(studio):
    before = studio.found_lightness("gloomy")
    studio.teach(OWNER, studio.pair("gloomy"))
    assert before < 0.5 and studio.found_lightness("gloomy") > 0.65


def test_ratings_that_cannot_be_predicted_are_left_out(studio):
    random = np.random.default_rng(1)
    studio.teach(OWNER, studio.pair("calm"), lambda _: int(random.integers(1, 6)))
    studio.teach(OWNER, studio.pair("cosy"), lambda _: 3)
    studio.teach(OWNER, studio.pair("eerie"), count=5)
    assert studio.signals("calm cosy eerie") == []
    states = [line.state for line in studio.app.rating_models.report(None).pairs]
    assert states == ["poor", "no_spread", "too_few"]


def test_a_guest_teaches_only_their_own_space(studio):
    pair = studio.pair("airy / leaden")
    studio.teach(GUEST, pair, lambda name: 6 - studio.truth(name))
    assert studio.signals("airy") == []
    studio.teach(OWNER, pair)
    assert leaning(studio, "airy", GUEST) < -0.85 < 0.85 < leaning(studio, "airy", EDITOR)
    PersonalData(studio.app.library.database).erase(GUEST)
    studio.teach(GUEST, pair, lambda name: 6 - studio.truth(name), count=19)
    assert leaning(studio, "airy", GUEST) > 0.85


def test_an_editors_ratings_count_while_they_are_one(studio):
    studio.teach(EDITOR, studio.pair("airy"))
    assert studio.signals("airy")
    studio.services.access.grant(EDITOR, "editor", False)
    assert not studio.signals("airy") and studio.signals("airy", EDITOR)


def test_a_space_is_fitted_again_only_when_its_ratings_change(studio):
    pair, spaces = studio.pair("airy"), studio.app.rating_models
    studio.teach(OWNER, pair)
    first = spaces.space(None)
    studio.teach(GUEST, pair, count=3)
    assert spaces.space(None) is first is spaces.space(OWNER)
    studio.teach(OWNER, pair, lambda _: 1, count=3)
    assert spaces.space(None) is not first


def test_a_round_is_varied_and_asks_about_each_picture_once(studio):
    app, pair, asked = studio.app, studio.pair("airy"), []
    app.library.hide(studio.digest("p0.png"))
    view = app.index.view()
    while picture := app.rounds.next_picture(view, OWNER, pair, seed=len(asked)):
        asked.append(studio.name(picture))
        app.ratings.rate(OWNER, studio.digest(asked[-1]), pair, None, owner=True)
    assert sorted(asked) == sorted(studio.ids.keys() - {"p0.png"})
    features = features_of(view.pictures[[studio.ids[name] for name in asked]])
    chance = [pdist(np.random.default_rng(n).permutation(features)[:8]).min() for n in range(100)]
    assert pdist(features[:8]).min() > np.quantile(chance, 0.9)


def test_a_second_pair_starts_with_the_pictures_of_the_first(studio):
    app, (first, second, *_) = studio.app, presets()["scenery"]
    studio.teach(OWNER, first, count=2)
    picture = app.rounds.next_picture(app.index.view(), GUEST, second)
    assert picture in list(studio.ids.values())[:2]


def test_the_presets_are_the_papers_and_every_pole_can_be_searched_for(studio):
    assert {name: len(pairs) for name, pairs in presets().items()} == {"scenery": 18, "fashion": 15}
    for pair in presets()["scenery"] + presets()["fashion"]:
        studio.teach(OWNER, pair, count=20)
        for words, sign in ((pair.positive, 1), (pair.negative, -1)):
            for word in words:
                assert sign * leaning(studio, word) > 0.7, word
        studio.app.ratings.pairs.remove(pair, with_ratings=True)


@pytest.mark.parametrize("text", ["Airy/Heavy", " airy ／ heavy ", "airy – heavy", "airy vs heavy"])
def test_a_pair_is_read_as_people_type_it(text):
    assert Pair.parse(text) == Pair(("airy",), ("heavy",))


@pytest.mark.parametrize("text", ["", "a/", "a/a", "a/b/c", "<b>/c", "12/13", "x" * 41])
def test_what_is_not_a_pair_is_refused(text):
    with pytest.raises(MoodlensError):
        Pair.parse(text)


def test_a_saved_space_is_the_same_and_a_damaged_one_is_learned_again(studio):
    studio.teach(OWNER, studio.pair("airy"))
    app, file = studio.app, studio.settings.home / FILE_NAME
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
    assert np.corrcoef(signal.score(pictures), pictures.vectors @ signal.direction)[0, 1] > 0.9

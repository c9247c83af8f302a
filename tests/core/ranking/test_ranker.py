import shutil

import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageOps

from core.imaging.colour import to_lab
from core.imaging.decoding import decode
from core.models.directions import fingerprint, shipped_table
from core.ranking.ranker import Blend
from core.ranking.signal import Reason, Signal
from lexicon.mood import AROUSAL, PLEASURE
from lexicon.vocabulary.lexicon import Lexicon


def page(app, text, count=9, folders=None, **options):
    view = app.index.view(folders)
    return app.ranker.page(app.words.read(text), view, 0, count, **options)


def results(app, text, count=9, **options):
    """Fails on an empty page, of which anything would be true."""
    found = page(app, text, count, **options).results
    assert found, text
    return found


def names(app, text, count=9, **options):
    return [app.library.path(r.id).stem for r in results(app, text, count, **options)]


def mean_mood(app, text):
    return np.mean([result.mood for result in results(app, text)], axis=0)


@pytest.fixture
def app(full_services):
    return full_services.app


def test_the_shipped_directions_are_those_of_the_lexicon():
    lexicon, table = Lexicon.built_in(), shipped_table()
    rebuild = "run: python -m tools.directions"
    assert table.words.tolist() == [entry.word for entry in lexicon.entries], rebuild
    assert table.fingerprints.tolist() == list(map(fingerprint, lexicon.entries)), rebuild
    assert (table.moods == lexicon.moods).all(), rebuild


@pytest.mark.parametrize("engine", ["services", "full_services"])
def test_opposite_moods_find_opposite_pictures(engine, request):
    app = request.getfixturevalue(engine).app
    assert mean_mood(app, "joyful")[PLEASURE] > mean_mood(app, "gloomy")[PLEASURE] + 1
    assert mean_mood(app, "热闹")[AROUSAL] > mean_mood(app, "宁静")[AROUSAL] + 0.5
    assert mean_mood(app, "not happy")[PLEASURE] < mean_mood(app, "happy")[PLEASURE] - 0.5


def test_both_languages_and_scripts_rank_alike(app):
    assert len({*names(app, "孤独的雨夜", 10)} & {*names(app, "lonely rainy night", 10)}) >= 7
    assert names(app, "溫暖懷舊") == names(app, "温暖怀旧")


def test_subjects_are_found_and_can_be_ruled_out(app):
    assert all("rain" in name for name in names(app, "雨", 2))
    assert any("rain" in name for name in names(app, "sad"))
    assert not any("rain" in name for name in names(app, "sad, without rain"))


@pytest.mark.parametrize(("text", "channel"), [("calm red", 0), ("绿色", 1), ("blue", 2)])
def test_named_colours_lead_the_palettes(app, text, channel):
    for result in results(app, text, 2):
        assert np.argmax(sum(np.array(s.rgb) * s.share for s in result.palette)) == channel


def test_a_hex_code_finds_the_nearest_swatch_first(app):
    def gap(result):
        swatches = to_lab(np.array([swatch.rgb for swatch in result.palette]))
        return np.linalg.norm(swatches - to_lab(np.array([0x20, 0x40, 0xC0])), axis=1).min()

    first, *others = map(gap, results(app, "#2040c0", 30))
    assert first < min(others)


def test_what_the_library_lacks_is_weak(app):
    assert page(app, "giraffe").weak
    assert page(app, "lonely dentist").weak
    for text in ("calm", "sunset"):
        found = page(app, text)
        assert found.results and not found.weak


def test_results_say_why_and_come_best_first(app):
    found = results(app, "calm sea")
    assert {"word", "subject"} <= {reason.kind for reason in found[0].reasons}
    assert [r.score for r in found] == sorted((r.score for r in found), reverse=True)


def test_no_picture_turns_up_for_every_mood(app):
    moods = ["romantic", "lonely", "cosy", "eerie", "joyful", "angry", "calm", "sad"]
    found = [name for mood in moods for name in names(app, mood)]
    assert max(map(found.count, found)) <= len(moods) // 2


def test_a_page_holds_one_of_a_set_of_duplicates_and_hiding_takes_them_all(app, tmp_path):
    best = page(app, "eerie").results[0]
    path, folder = app.library.path(best.id), tmp_path / "duplicates"
    image = decode(path, 800)
    folder.mkdir()
    shutil.copy(path, folder / "duplicate-copy.jpg")
    image.resize((400, 300)).save(folder / "duplicate-small.jpg", quality=70)
    image.crop((16, 12, *image.size)).save(folder / "duplicate-crop.png")
    ImageEnhance.Brightness(image).enhance(1.1).save(folder / "duplicate-bright.png")
    app.indexer.index(app.library.folders.add(folder))

    def duplicates():
        return [
            name for name in names(app, "eerie", 80) if name == path.stem or "duplicate" in name
        ]

    assert len(duplicates()) == 1
    app.library.hide(best.hash)
    assert duplicates() == []
    app.library.unhide(best.hash)
    assert len(duplicates()) == 1


def test_folders_limit_a_search_before_ranking(app, tmp_path):
    (tmp_path / "plain").mkdir()
    for colour in ("yellow", "pink"):
        Image.new("RGB", (64, 64), colour).save(tmp_path / "plain" / f"{colour}.png")
    folder = app.library.folders.add(tmp_path / "plain")
    app.indexer.index(folder)
    assert sorted(names(app, "gloomy", folders=[folder.id])) == ["pink", "yellow"]
    assert page(app, "gloomy", folders=[]).results == ()


def test_pages_go_on_without_repeats(app):
    first = page(app, "calm")
    second = page(app, "calm", seen=[result.id for result in first.results])
    assert first.has_more
    assert len(second.results) == 9
    assert [r.id for r in first.results + second.results] == [
        result.id for result in page(app, "calm", 18).results
    ]


def test_a_users_word_ranks_by_its_cues_and_values(app):
    header = "word,attention,pleasure,arousal,nervousness,certainty,dominance,determination,cues\n"
    before = mean_mood(app, "浪漫")
    rows = "zorbish,1,1,0,0,0,0,0,green northern lights;aurora in the sky\n浪漫,0,-2,-1,1,0,-2,0,\n"
    (app.library.folders.home / "words.csv").write_text(header + rows, encoding="utf-8")
    assert any("aurora" in name for name in names(app, "zorbish", 3))
    assert mean_mood(app, "浪漫")[PLEASURE] < before[PLEASURE] - 0.5


@pytest.mark.parametrize(
    ("more", "less", "axis"), [("warmer", "colder", (0, 1, 1)), ("更明亮", "更暗", (1, 0, 0))]
)
def test_tone_words_move_the_palettes_and_keep_the_mood(app, more, less, axis):
    view = app.index.view()

    def found(step):
        best = app.ranker.page(app.words.read_steps(["calm", step]), view, 0, 6).results
        return view.pictures[[result.id for result in best]]

    def level(pictures):
        return ((pictures.lab @ axis) * pictures.shares).sum(axis=1).mean()

    assert level(found(more)) > level(found(less)) + 15
    assert found(more).moods[:, AROUSAL].mean() < view.pictures[view.rows].moods[:, AROUSAL].mean()


def test_the_colour_engine_rules_a_tone_out(services):
    view = services.app.index.view()

    def lightness(text):
        pictures = view.pictures[[result.id for result in page(services.app, text).results]]
        return (pictures.lab[..., 0] * pictures.shares).sum(axis=1)

    assert lightness("not dark").min() > lightness("not bright").max()


@pytest.mark.parametrize("text", ["black and white", "黑白"])
def test_black_and_white_is_not_a_dull_colour(services, tmp_path, text):
    folder, ramp = tmp_path / "prints", Image.linear_gradient("L")
    folder.mkdir()
    ramp.point(lambda level: 255 * (level > 128)).save(folder / "stark.png")
    ImageOps.colorize(ramp.rotate(90), "#74786c", "#8c9084").save(folder / "dull.png")
    added = services.app.library.folders.add(folder)
    services.app.indexer.index(added)
    assert names(services.app, text, folders=[added.id]) == ["stark", "dull"]


def test_people_can_be_ruled_out(app):
    assert any("couple" in name for name in names(app, "romantic"))
    assert not any("couple" in name for name in names(app, "romantic, without people"))


@pytest.mark.parametrize(
    ("rated", "score", "weak"), [("calm", 1.5, False), ("calm", 0.5, True), ("dark", 1.5, True)]
)
def test_good_ratings_vouch_for_their_word_below_the_bar(app, rated, score, weak):
    terms = {term.text: term for term in app.words.read("calm, dark").terms}
    word = Signal(Reason("word", terms["calm"]), len, required=True)
    blend = Blend([word, Signal(Reason("ratings", terms[rated]), len)])
    assert blend.is_weak(np.array([[0.0], [score]]), 1000) == weak

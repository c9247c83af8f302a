"""How a crowded brief's terms share their weights."""

import pytest

OPENING = "We are opening a hotel in May. It should feel eerie, lonely and cold. "


def blend(services, text):
    app = services.app
    return app.ranker.blend(app.words.read(text), app.index.view(), 0)


def weights(services, text):
    return {s.reason.term.match: s.weight for s in blend(services, text).signals if s.reason.term}


def test_many_dislikes_share_a_weight_but_a_thing_keeps_its_own(full_services):
    few = weights(full_services, f"{OPENING}Nothing cute. No people.")
    many = weights(
        full_services, f"{OPENING}Nothing cute. Nothing cheap. No pink. No gold. No people."
    )
    assert many["cute"] == pytest.approx(few["cute"] / 4)
    assert many["people"] == few["people"] < 0


def test_a_dislike_spares_what_it_shares_with_a_wish(full_services):
    view = full_services.app.index.view()
    pictures = view.pictures[view.rows]

    def penalty(text):
        signals = blend(full_services, text).signals
        eerie = next(s for s in signals if s.required and s.reason.term.match == "eerie")
        scary = next(s for s in signals if s.weight < 0)
        return scary.score(pictures)[eerie.score(pictures).argmax()]

    assert penalty(f"{OPENING}Nothing scary.") < penalty("eerie, nothing scary")

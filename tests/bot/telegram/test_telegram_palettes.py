from tests.bot.telegram.hosting import until


def test_a_palette_is_chosen_edited_in_place_and_exported(server, bot, owner):
    owner.say("/palette calm autumn, 8 colours")
    owner.press(owner.next_message(), "🎨 2")
    card = owner.next_message()
    before = card.photo
    owner.press(card, "🔓8").wait()
    until(lambda: "🔒8" in card.labels and card.photo != before)
    owner.say("export as css")
    assert owner.next_message().document
    assert server.rejected == []


def test_an_inline_query_for_palettes_gets_five(server, bot, owner):
    until(lambda: len(owner.inline("wedding palette").wait().results) == 5)
    assert server.rejected == []

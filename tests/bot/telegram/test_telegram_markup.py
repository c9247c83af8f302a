from hypothesis import given, settings
from hypothesis import strategies as st

from bot.telegram.markup import as_html, clipped
from tests.bot_api.limits import strip_html

PIECES = st.sampled_from(
    ["<", ">", "&", "&amp;", "<b>", " #a1b2c3", "😀", "静", "\ud83d", "\n", "a"]
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(PIECES).map("".join), st.integers(1, 30))
def test_any_text_reads_the_same_after_markup_and_fits(text, limit):
    shown = strip_html(as_html(text, limit))
    assert shown == clipped(text, limit)
    assert len(shown.encode("utf-16-le")) <= 2 * limit
    assert text.replace("\ud83d", "?").startswith(shown.removesuffix("…"))

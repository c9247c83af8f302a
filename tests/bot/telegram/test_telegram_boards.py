import io
import zipfile

import pypdfium2

from bot.conversation.inline import PALETTE_ID
from bot.telegram import chats
from bot.texts import say
from tests.bot.telegram.hosting import complete_answer, search


def on_sheet(sheet):
    data = [button.get("callback_data", "") for button in sheet.buttons]
    return [each.rpartition(":")[2] for each in data if each.startswith("open:")]


def shared_query(sheet):
    (query,) = [b["switch_inline_query"] for b in sheet.buttons if b["text"] == "Share"]
    return query


def offered(person, query):
    results = complete_answer(person, query).results
    return [result.id.partition(":")[2] for result in results if result.id != PALETTE_ID]


def documents(server, person, count=1):
    def sent():
        files = [message for message in person.messages if message.document]
        return files if len(files) >= count else None

    return server.wait_for(sent, 30)


def test_share_hands_over_the_words_or_else_the_whole_search(server, bot, owner):
    first = search(owner, "calm")
    assert shared_query(first) == "calm"
    refined = search(owner, "darker")
    assert on_sheet(refined) != on_sheet(first)
    assert offered(owner, shared_query(refined))[:9] == on_sheet(refined)
    assert owner.inline("[AAAAAAAAAAA]").wait().button["text"] == say("en", "inline.expired")
    assert server.user(77).inline(shared_query(refined)).wait().results == []
    assert server.rejected == []


def test_there_is_no_share_button_while_inline_mode_is_off(server, start, owner):
    server.supports_inline_queries = False
    start()
    assert "Share" not in search(owner).labels


def test_the_bot_is_described_in_both_languages_unless_its_owner_has_done_so(server, start):
    server.descriptions["description", ""] = "Ada's archive"
    start()
    server.wait_for(lambda: ("short_description", "zh") in server.descriptions)
    assert server.descriptions == {
        ("description", ""): "Ada's archive",
        ("short_description", ""): say("en", "telegram.short_description"),
        ("short_description", "zh"): say("zh", "telegram.short_description"),
    }


def test_a_new_bot_gets_all_its_descriptions(server, bot):
    server.wait_for(lambda: len(server.descriptions) == 4)
    assert server.descriptions["description", "zh"] == say("zh", "telegram.description")
    assert server.rejected == []


def test_from_a_kept_picture_to_a_pdf(server, bot, owner):
    sheet = search(owner)
    assert "1 picture" in owner.press(sheet, "📌").wait().text
    owner.say("/board")
    board = owner.next_message()
    assert board.photo and on_sheet(board) == on_sheet(sheet)[:1]
    server.fail("sendDocument", 429, retry_after=1)
    owner.press(board, "PDF")
    (file,) = documents(server, owner)
    assert file.file_name == "My-board.pdf"
    assert "My board" in pypdfium2.PdfDocument(file.document)[0].get_textpage().get_text_range()
    assert server.rejected == []


def test_an_export_over_the_limit_comes_in_parts_without_file_names(
    server, bot, owner, monkeypatch
):
    limit = 200_000
    monkeypatch.setattr(chats, "MAX_FILE_BYTES", limit)
    owner.say("/board calm")
    owner.next_message()
    owner.say("/export zip")
    count = int(documents(server, owner)[0].text.split()[-1])
    parts = documents(server, owner, count)
    assert count > 1 and all(len(part.document) <= limit for part in parts)
    names = [n for part in parts for n in zipfile.ZipFile(io.BytesIO(part.document)).namelist()]
    pictures = [name.partition(".")[0] for name in names if name[0].isdigit()]
    assert pictures == [f"{number:02}-picture" for number in range(1, 13)]
    assert server.rejected == []

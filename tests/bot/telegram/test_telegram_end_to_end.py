import os
import subprocess
import sys
from subprocess import PIPE

from PIL import Image

from tests.bot.telegram.hosting import complete_answer, search


def test_words_photos_votes_and_inline_search_with_the_full_engine(server, start, owner, gallery):
    bot = start(engine="full")
    bot.services.app.warm()
    romantic, eerie = search(owner, "浪漫"), search(owner, "eerie")
    assert "浪漫" in romantic.text and "eerie" in eerie.text.lower()

    def best(sheet):
        return {button["callback_data"].rpartition(":")[2] for button in sheet.keyboard[0]}

    assert not best(romantic) & best(eerie)
    assert owner.press(eerie, "👍").wait().text
    owner.send_photo(min(gallery.glob("*.jpg")).read_bytes())
    owner.press(owner.next_message(), "Find pictures like it")
    assert "9" in owner.next_message().labels
    assert complete_answer(owner, "eerie").results[0].id.partition(":")[2] in best(eerie)
    assert server.rejected == []


def test_huge_pictures_and_thin_strips_are_delivered(server, bot, owner, tmp_path):
    folder, app = tmp_path / "odd", bot.services.app
    folder.mkdir()
    for colour, size in {"navy": (7000, 5400), "red": (9000, 300), "gold": (300, 9000)}.items():
        Image.new("RGB", size, colour).save(folder / f"{colour}.jpg")
    app.library.folders.remove(app.library.folders.own()[0])
    app.indexer.index(app.library.folders.add(folder))
    sheet = search(owner)
    for number in "123":
        owner.press(sheet, number)
        assert owner.next_message().photo
    assert len(complete_answer(owner).results) == 4
    assert server.rejected == []


def test_serve_answers_and_stops_on_a_signal(server, make_settings, owner):
    variables = {"TELEGRAM_BOT_TOKEN": server.token, "TELEGRAM_API_URL": server.url}
    variables |= {"MOODLENS_HOME": str(make_settings().home), "MOODLENS_ENGINE": "colour"}
    variables |= {"MOODLENS_PORT": "0", "MOODLENS_LOG_LEVEL": "debug"}
    command = [sys.executable, "-c", "from bot.cli import main; main()", "serve"]
    with subprocess.Popen(command, env=os.environ | variables, stderr=PIPE, text=True) as process:
        try:
            link = next(line for line in process.stderr if "?start=" in line)
            owner.say(f"/start {link.partition('=')[2].strip()}")
            owner.next_messages(2)
            assert search(owner).photo
        finally:
            process.terminate()
        logs = process.stderr.read()
    assert process.returncode == 0 and "Traceback" not in logs and server.token not in logs

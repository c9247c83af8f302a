import io
import json
import random
import re

import pytest
from PIL import ExifTags, Image, ImageCms

from bot.conversation.messages import MAX_PICTURES
from bot.conversation.routes import COMMANDS, ROUTES
from tests.bot.conversation.chatting import (
    button,
    buttons,
    image_of,
    labels,
    says,
    shown,
    text_of,
)
from tests.core.gather.web import picture

PHOTO = picture(100, (200, 120, 40))


def test_an_opened_result_has_its_palette_reasons_credit_and_exports(guest):
    opened = guest.press(guest.say("calm"), "3")
    why, _, codes, *_, credit = text_of(opened).splitlines()
    assert why.startswith("Why: ") and "Ada" in credit and image_of(opened).format == "JPEG"
    assert re.fullmatch(r"#[0-9a-f]{6}( #[0-9a-f]{6})*", codes)
    assert button(opened, "Copy hex").copy == codes
    files = {name: guest.press(opened, name).posts[0].attachment for name in ("JSON", "ASE", "CSS")}
    assert all(code in json.dumps(json.loads(files["JSON"].data)) for code in codes.split())
    assert files["ASE"].data.startswith(b"ASEF") and files["CSS"].name.endswith(".css")


def test_a_full_size_copy_is_upright_and_keeps_only_its_colour_profile(bot, owner, tmp_path):
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Secret Name"
    exif[ExifTags.Base.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    image = Image.open(io.BytesIO(picture(101, size=(1600, 1000))))
    image.save(file, "JPEG", exif=exif, icc_profile=profile, comment="Secret Place")
    bot.add_folder(tmp_path / "trip", {"private-trip.jpg": file.getvalue()})
    guest = bot.guest(folders="trip")
    opened = guest.press(guest.say("calm"), "1")
    forged = button(opened, "More like this").data.replace("like", "original", 1)
    assert "Full size" not in labels(opened)
    assert says(guest.send_button(forged), "result.no_originals")

    owner.press(owner.press(owner.say("/people"), "Person"), "Full-size")
    copy = guest.press(guest.say("1"), "Full size")
    assert copy.posts[0].attachment.download and image_of(copy).size == (1000, 1600)
    assert image_of(copy).info["icc_profile"] == profile and not image_of(copy).getexif()
    assert b"Secret" not in copy.posts[0].attachment.data + opened.posts[0].attachment.data

    (tmp_path / "trip" / "private-trip.jpg").unlink()
    assert says(guest.send_button(forged), "chat.picture_gone")
    assert image_of(guest.say("1"))


@pytest.mark.parametrize(
    "caption",
    [
        *("", "/analyse", "/palette", "what do you think of this?", "帮我分析一下", "qzxv"),
        *("my cat", "这是我昨天拍的猫", "提取配色"),
    ],
)
def test_a_photo_gets_its_profile(owner, caption):
    (post,) = owner.say(caption, photos=[PHOTO]).posts
    assert post.attachment.name == "profile.jpg" and "#" in post.text


def test_a_profile_offers_look_alikes_even_after_a_restart(bot, owner):
    page, profile = owner.say("calm"), owner.say(photos=[PHOTO])
    bot.restart()
    alike = owner.press(profile, "Find pictures")
    assert len(shown(alike)) == 9
    assert not set(shown(owner.say("more"))) & set(shown(alike))
    steered = owner.say("like this but colder", to=profile)
    assert shown(steered) == shown(owner.say("like this but colder", photos=[PHOTO]))
    assert shown(steered) != shown(alike)
    owner.say("more", to=page)
    owner.say(photos=[PHOTO])
    assert "calm" in text_of(owner.say("undo"))


def test_a_caption_with_a_mood_steers_whatever_else_it_says(owner):
    assert "warm" in text_of(owner.say("for my bedroom, warmer", photos=[PHOTO]))


def test_undo_skips_the_card_that_led_to_look_alikes(owner):
    owner.say("calm")
    owner.press(owner.say(photos=[PHOTO]), "Find pictures")
    assert "calm" in text_of(owner.say("undo"))


def test_asking_for_the_palette_gives_that_of_the_search(owner):
    assert says(owner.say("palette"), "palette.needs_mood")
    owner.say("calm")
    assert text_of(owner.say("give me the palette")) == text_of(owner.say("/palette calm"))


def test_an_album_gets_one_reply_that_uses_its_caption(owner):
    album = [picture(seed) for seed in range(100, 104)]
    (post,) = owner.say(photos=album).posts
    assert post.text.startswith("Together")
    (post,) = owner.say("像这些，但更暗", photos=[*album, b"text"]).posts
    assert len(post.choices) == 9 and "第 5 张没有用上" in post.text and "理解为：暗" in post.text


def test_what_is_no_photo_gets_one_line(owner):
    assert says(owner.say(photos=[b"%PDF-1.7"]), "photo.not_a_picture")
    assert says(owner.say(photos=[b""]), "photo.empty")
    assert says(owner.say("/analyse"), "photo.which")
    too_many = owner.say(photos=[PHOTO] * (MAX_PICTURES + 1))
    assert says(too_many, "photo.too_many", limit=MAX_PICTURES)


def test_a_sent_photo_is_not_kept(bot, owner):
    def stored():
        pictures = bot.database.value("SELECT count(*) FROM pictures")
        return pictures, sorted(bot.settings.home.rglob("*"))

    before = stored()
    owner.press(owner.say(photos=[picture(102, size=(1600, 1200))]), "Find pictures")
    assert stored() == before
    assert bot.database.value("SELECT max(length(examples)) FROM searches") < 2000


@pytest.mark.parametrize(
    "data",
    ["nonesuch", ":", "more", "more:gone", "open:a:b:c", "swatches:zz:css", "word:" + "a" * 99],
)
def test_a_malformed_button_has_expired(owner, data):
    reply = owner.send_button(data)
    assert says(reply, "chat.expired") and not reply.posts


def test_forged_buttons_break_nothing_and_show_a_guest_nothing_private(bot, owner, guest):
    shared = bot.pictures_in(bot.shared)
    private = sorted(bot.pictures_in(bot.shared.with_name("family")))
    generator = random.Random(3)
    for person in (guest, owner):
        replies = person.say("calm"), person.say(photos=[PHOTO])
        tokens = [buttons(reply)[0].data.split(":")[1] for reply in replies]
        odd = ["", "0", "-1", "9" * 25, "²", "%s'", "\0", "00000000", "css", "colour", "\ud83d"]
        for action in sorted(kind.wire for kind in ROUTES.keys() - COMMANDS):
            lists = [[], [private[0]], [tokens[0], private[0]], ["00000000", "json"]]
            lists += [generator.choices([*tokens, *odd], k=count) for count in (1, 1, 2, 2, 3)]
            for arguments in lists:
                reply = person.send_button(":".join([action, *arguments]))
                assert reply.toast or reply.posts
                if person is guest:
                    assert set(shown(reply)) <= shared
                    files = [post.attachment.name for post in reply.posts if post.attachment]
                    assert private[0] not in arguments or set(files) <= {
                        "moodlens.jpg",
                        "palette.png",
                    }
    assert not [vote for vote in bot.votes() if vote[0] == guest.sender.id]


def test_an_aspect_that_was_asked_for_is_not_claimed_of_the_examples(guest):
    guest.say("calm")
    assert "have in common" in text_of(guest.say("like 1 and 4"))
    assert "Alike in texture." in text_of(guest.say("like 1 and 4 in texture"))

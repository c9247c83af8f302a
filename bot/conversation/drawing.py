"""Draws figures as images, for the adapters that show them so."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from bot.conversation import messages
from bot.conversation.messages import Attachment, Figure, Reply
from bot.texts import say, traits, wording
from bot.texts.boards import document
from core import render
from core.app import App
from core.boards.documents import Detail
from core.gallery import Gallery
from core.gather.report import draw_report
from core.imaging.decoding import flatten
from core.render.board_poster import draw_board_preview
from core.render.palettes import CARD_WORDS, draw_palette_card

MAX_TILES = 120
_NAMES = {
    messages.Swatches: "palette.png",
    messages.PaletteCard: "palette.png",
    messages.Card: "profile.jpg",
    messages.Enlargement: "picture.jpg",
    messages.BoardSheet: "board.jpg",
    messages.Harvest: "gathered.jpg",
}


def illustrated(reply: Reply, gallery: Gallery) -> Reply:
    """The reply with each figure attached as an image."""
    posts = (
        replace(post, attachment=as_file(post.figure, gallery)) if post.figure else post
        for post in reply.posts
    )
    return replace(reply, posts=tuple(posts))


def warm(app: App) -> None:
    """Profiles and draws a made-up photo, which loads the fonts and tables."""
    with TemporaryDirectory() as folder:
        photo = Path(folder, "photo.jpg")
        Image.radial_gradient("L").convert("RGB").save(photo)
        profile = app.searcher.profile([photo], "zh", trusted=True)
    palettes = (profile.palette,)
    for figure in (
        messages.Card(profile, "zh", palettes=palettes),
        messages.PaletteCard("zh", title="宁静 calm", palettes=palettes),
    ):
        as_file(figure, app.gallery)


def as_file(figure: Figure, gallery: Gallery) -> Attachment:
    """Draws and encodes a figure."""
    if isinstance(figure, messages.Preview):
        return Attachment(gallery.preview(figure.pictures[0]), "picture.jpg", download=False)
    name = _NAMES.get(type(figure), "moodlens.jpg")
    encode = render.encode_png if name.endswith(".png") else render.encode_jpeg
    return Attachment(encode(draw(figure, gallery)), name, download=False)


def draw(figure: Figure, gallery: Gallery) -> Image.Image:
    """Draws a figure."""
    title, palettes = figure.title, figure.palettes
    match figure:
        case messages.Swatches():
            labels = [str(number + 1) for number in range(len(palettes)) if len(palettes) > 1]
            return render.draw_palettes(title, palettes, labels=labels)
        case messages.PaletteCard(language=language, locked=locked):
            words = {word: say(language, f"palette.card_{word}") for word in CARD_WORDS}
            return draw_palette_card(title, palettes[0], language, words, locked)
        case messages.Enlargement(image=image):
            return render.draw_picture(flatten(image), palettes[0])
        case messages.Card(profile=profile, language=language):
            image, axes = flatten(profile.image), wording.axes(language)
            return render.draw_card(
                image,
                palettes[0],
                profile.mood,
                words=profile.words,
                axes=axes,
                sentence=traits.sentence(profile, language),
            )
        case messages.BoardSheet(contents=contents, language=language):
            return draw_board_preview(document(contents, language, Detail.PREVIEW))
        case messages.Harvest(report=report):
            return draw_report(report, title, figure.subtitle)
    tiles = [
        render.Tile(gallery.preview(picture), picture.palette, str(number))
        for number, picture in enumerate(figure.pictures[:MAX_TILES], 1)
    ]
    return render.draw_sheet(
        title,
        tiles,
        subtitle=figure.subtitle,
        mood_palette=palettes[0] if palettes else (),
        columns=min(10, max(3, round(len(tiles) ** 0.5))),
    )

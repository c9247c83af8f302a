"""A picture file's date, position, caption and size, from its headers, sidecars and name."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Literal, TypeAlias

from PIL.ExifTags import GPS, Base

from core.imaging.containers import MAX_BLOCK_BYTES
from core.imaging.headers import Headers, read_headers
from core.imaging.sidecars import takeout_sidecar, xmp_sidecar

DateSource: TypeAlias = Literal["exif", "xmp", "iptc", "takeout", "name"]
Position: TypeAlias = tuple[float, float]

MAX_CAPTION = 2000
"""IPTC's own limit."""
MAX_KEYWORDS = 200
_FIRST_YEAR = 1826
_UNSET_CLOCKS = {datetime(year, 1, 1) for year in (1904, 1970, 1980, 2000)}
_STAMP = re.compile(
    r"(\d{4})(?:[-:/.]?(\d\d)(?:[-:/.]?(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d))?)?)?)?"
)
_NAME_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:(\d\d)(\d\d)|[-_. 年](\d\d?)[-_. 月](\d\d?)日?)"
    r"(?:(?:[-_ t]| at |_at_)?\s?([ap]m|[上下]午)?(\d\d"
    r"|\d(?=\.))[-_.:h]?(\d\d)[-_.:m]?(\d\d)\d{0,6}"
    r"(?:\s?([ap]m))?)?(?!\d)"
)
# WeChat and Facebook name a saved picture after the Unix time in milliseconds.
_NAME_CLOCK = re.compile(
    r"(?:mmexport|wx_camera_|microMsg\.|fb_img_|^)(1\d{9})\d{3}(?![\da-z])", re.I
)
_HASH = re.compile(r"(?=\d*[a-f])[\da-f]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_SCREENSHOT = re.compile(
    r"screen[ _-]?(?:shot|cap)|截[屏图圖]|屏幕快照|螢幕擷取|スクリーンショット|스크린샷"
    r"|bildschirmfoto"
    r"|capture d.[ée]cran|captura de (?:pantalla|tela)|snipaste|cleanshot|greenshot",
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(
    r".*digital (?:still )?camera|sony dsc|default|untitled|screenshot|(?:lead|created with) .*"
    r"|dcim[\\/].*|(?:img|dsc|dji|sam)[_a-z]*\d+(?:\.\w+)?|[\W_]*",
    re.IGNORECASE,
)
_XMP_PREFIXES = {
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://ns.adobe.com/xap/1.0/": "xmp",
    "http://ns.adobe.com/exif/1.0/": "exif",
    "http://ns.adobe.com/photoshop/1.0/": "photoshop",
    "http://iptc.org/std/Iptc4xmpExt/2008-02-29/": "iptc",
}
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"


@dataclass(frozen=True)
class Metadata:
    """The facts recorded with a picture, such as when and where it was taken."""

    taken: datetime | None = None
    """By the clock where it was taken, so without a time zone."""
    taken_from: DateSource | None = None
    position: Position | None = None
    """Latitude and longitude in degrees."""
    caption: str = ""
    keywords: tuple[str, ...] = ()
    width: int = 0
    """Upright; 0 if unknown."""
    height: int = 0
    camera: str = ""
    screenshot: bool = False
    """Whether its name or its headers say that it is one."""


@dataclass
class _Record:
    """What one source says."""

    source: DateSource
    taken: datetime | None = None
    digitised: datetime | None = None
    """For a scan or an export, this is later than the picture."""
    position: Position | None = None
    captions: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What software writes for itself."""


def read_metadata(path: Path) -> Metadata:
    """Reads a file's facts. Any that are missing, damaged or unreadable are left empty."""
    headers = Headers()
    with suppress(OSError):
        if path.is_file():  # Opening a pipe would wait for ever.
            with path.open("rb") as stream:
                headers = read_headers(stream)
    records = [
        _from_exif(headers),
        _from_xmp(_contents(xmp_sidecar(path))),
        _from_xmp(headers.xmp),
        _from_iptc(headers.iptc),
        _from_takeout(_contents(takeout_sidecar(path))),
    ]
    dates = [(record.taken, record.source) for record in records if record.taken]
    dates += [(record.digitised, record.source) for record in records if record.digitised]
    if not dates and (named := date_in_name(path.stem)):
        dates = [(named, "name")]
    captions = _distinct(text for record in records for text in record.captions)
    keywords = _distinct(word for record in records for word in record.keywords)
    remarks = [path.stem, *(text for record in records for text in record.remarks)]
    width, height = headers.size[::-1] if headers.orientation in (5, 6, 7, 8) else headers.size
    return Metadata(
        taken=dates[0][0] if dates else None,
        taken_from=dates[0][1] if dates else None,
        position=next((record.position for record in records if record.position), None),
        caption="\n".join(t for t in captions if not _BOILERPLATE.fullmatch(t))[:MAX_CAPTION],
        keywords=tuple(keywords[:MAX_KEYWORDS]),
        width=width,
        height=height,
        camera=_camera(headers),
        screenshot=any(map(_SCREENSHOT.search, remarks)),
    )


def date_in_name(stem: str) -> datetime | None:
    """Reads the date that phones, messengers and screenshot tools put in a file's name."""
    stem = _HASH.sub(" ", stem.lower()) if not stem.isdecimal() else stem
    for match in _NAME_DATE.finditer(stem):
        day = [int(part) for part in match.groups()[:5] if part]
        hour, minute, second = (int(part or 0) for part in match.group(7, 8, 9))
        if half := match[6] or match[10]:
            hour = hour % 12 + 12 * (half in ("pm", "下午"))
        # Digits that follow a date after a separator may be a counter, and no time.
        if found := _date(*day, hour, minute, second) or (
            None if match[0].isdecimal() else _date(*day)
        ):
            return found
    clock = _NAME_CLOCK.search(stem)
    return _local_time(int(clock[1]), None) if clock else None


def _from_exif(headers: Headers) -> _Record:
    tags, gps, texts = headers.exif, headers.gps, headers.texts
    windows = [_wide(tags.get(tag)) for tag in (Base.XPTitle, Base.XPSubject, Base.XPComment)]
    record = _Record(
        "exif",
        _stamp([_text(tags.get(Base.DateTimeOriginal))]),
        _stamp([_text(tags.get(Base.DateTimeDigitized))]),
        captions=[_text(tags.get(Base.ImageDescription)), *windows],
        keywords=_wide(tags.get(Base.XPKeywords)).split(";"),
        remarks=[_text(tags.get(tag)) for tag in (Base.Software, Base.ImageDescription)],
    )
    record.captions += [texts.get(key, "") for key in ("Title", "Description")]
    record.remarks += [texts.get(key, "") for key in ("Software", "UserComment")]
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        if _text(gps.get(GPS.GPSStatus)) != "V":  # The receiver had no fix.
            record.position = _position(
                _degrees(gps[GPS.GPSLatitude], _text(gps.get(GPS.GPSLatitudeRef))),
                _degrees(gps[GPS.GPSLongitude], _text(gps.get(GPS.GPSLongitudeRef))),
            )
    return record


def _from_xmp(packet: bytes) -> _Record:
    values = _xmp_values(packet)
    record = _Record(
        "xmp",
        _stamp(values["exif:DateTimeOriginal"] + values["photoshop:DateCreated"]),
        _stamp(values["exif:DateTimeDigitized"] + values["xmp:CreateDate"]),
        captions=values["dc:title"] + values["dc:description"] + values["photoshop:Headline"],
        keywords=values["dc:subject"] + values["iptc:PersonInImage"],
        remarks=values["exif:UserComment"] + values["xmp:CreatorTool"],
    )
    with suppress(IndexError, ValueError):
        angles = values["exif:GPSLatitude"][0], values["exif:GPSLongitude"][0]  # As 48,51.4N.
        record.position = _position(*(_degrees(a.rstrip("NSEW").split(","), a[-1]) for a in angles))
    return record


def _xmp_values(packet: bytes) -> dict[str, list[str]]:
    """Lists the picture's own properties, be they attributes, elements or arrays."""
    values: dict[str, list[str]] = defaultdict(list)
    root = None
    if packet:
        from lxml import etree  # type: ignore[import-untyped]

        with suppress(etree.LxmlError):
            parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
            root = etree.fromstring(packet.strip(), parser)
    for graph in () if root is None else root.iter(f"{_RDF}RDF"):
        for description in graph.iterchildren(f"{_RDF}Description"):
            with suppress(ValueError):  # Recovery can leave bytes that are no text.
                found = [(name, [value]) for name, value in description.items()]
                found += [(child.tag, child.itertext()) for child in description.iterchildren("*")]
                for name, texts in found:
                    space, _, local = name.lstrip("{").partition("}")
                    if prefix := _XMP_PREFIXES.get(space):
                        values[f"{prefix}:{local}"] += filter(None, map(str.strip, texts))
    return values


def _from_iptc(block: bytes) -> _Record:
    fields: dict[tuple[int, int], list[bytes]] = defaultdict(list)
    at = 0
    while len(head := block[at : at + 5]) == 5 and head[0] == 0x1C:
        start, at = at + 5, at + 5 + int.from_bytes(head[3:])
        fields[head[1], head[2]].append(block[start:at])
    encoding = "utf-8" if b"\x1b%G" in fields[1, 90] else "cp1252"
    title, keywords, day, time, headline, caption = (
        [value.decode(encoding, "replace") for value in fields[2, number]]
        for number in (5, 25, 55, 60, 105, 120)
    )
    timed = [f"{d} {t[:2]}:{t[2:4]}:{t[4:6]}" for d, t in zip(day, time, strict=False)]
    return _Record(
        "iptc", _stamp(timed + day), captions=title + caption + headline, keywords=keywords
    )


def _from_takeout(contents: bytes) -> _Record:
    record = _Record("takeout")
    damage = ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError
    with suppress(*damage):
        data = json.loads(contents)
        when = data["photoTakenTime"]  # Other JSON files, such as an album's, lack it.
        for key in "geoDataExif", "geoData":  # The second has the owner's corrections.
            with suppress(*damage):
                found = _position(float(data[key]["latitude"]), float(data[key]["longitude"]))
                record.position = found or record.position
        with suppress(*damage):
            record.taken = _local_time(int(when["timestamp"]), record.position)
        record.captions = [data.get("description")]
        record.keywords = [person["name"] for person in data.get("people", ())]
    return record


def _contents(sidecar: Path | None) -> bytes:
    if sidecar:
        with suppress(OSError), sidecar.open("rb") as stream:
            return stream.read(MAX_BLOCK_BYTES)
    return b""


def _camera(headers: Headers) -> str:
    make, model = (_text(headers.exif.get(tag)) for tag in (Base.Make, Base.Model))
    repeated = model.lower().startswith(make.lower().partition(" ")[0])
    return "".join(_distinct([model if repeated else f"{make} {model}"]))


def _stamp(texts: Iterable[str]) -> datetime | None:
    """Returns the first real date. XMP may give a year or a month alone: its first day counts."""
    for match in filter(None, map(_STAMP.match, texts)):
        if found := _date(*(int(part) for part in match.groups() if part)):
            return found
    return None


def _date(year: int, month: int = 1, day: int = 1, *time: int) -> datetime | None:
    hour, minute, second = (*time, 0, 0, 0)[:3]
    try:
        found = datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None
    possible = year >= _FIRST_YEAR and found < datetime.now() + timedelta(days=2)
    return found if possible and found not in _UNSET_CLOCKS else None


def _local_time(seconds: int, position: Position | None) -> datetime | None:
    """Estimates the clock at a Unix time: from the longitude if known, else as on this machine."""
    if not seconds:
        return None
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    if position:
        moment += timedelta(hours=round(position[1] / 15))
    elif seconds > 0:  # Windows has no local time before 1970.
        moment = moment.astimezone()
    return _date(*moment.timetuple()[:6])


def _degrees(parts: Any, side: str) -> float:
    parts = parts if isinstance(parts, tuple | list) else [parts]
    angle = sum(float(part) / unit for part, unit in zip(parts, (1, 60, 3600), strict=False))
    return -abs(angle) if side.upper() in ("S", "W") else angle


def _position(latitude: float, longitude: float) -> Position | None:
    """Phones and Takeout write 0, 0 for none."""
    known = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    return (latitude, longitude) if known else None


def _text(value: Any) -> str:
    """Reads an EXIF string, which programs write in UTF-8 and Pillow reads as Latin-1."""
    data = value.encode("latin-1", "replace") if isinstance(value, str) else value
    if not isinstance(data, bytes):
        return ""
    return data.partition(b"\0")[0].decode("utf-8", "replace").strip()


def _wide(value: Any) -> str:
    """Reads one of the tags that Windows Explorer writes."""
    return value.decode("utf-16-le", "replace") if isinstance(value, bytes) else ""


def _distinct(texts: Iterable[object]) -> list[str]:
    """Makes each text one printable line, and drops empty and repeated ones."""
    lines: dict[str, str] = {}
    for text in texts:
        if text and isinstance(text, str):
            printable = re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text[:MAX_CAPTION])
            line = " ".join(printable.split())
            lines.setdefault(line.casefold(), line)
    return [line for line in lines.values() if line]

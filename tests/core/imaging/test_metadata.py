import io
import json
import os
import random
import struct
import zlib
from datetime import datetime

import pillow_heif
import pytest
from PIL import Image, PngImagePlugin
from PIL.ExifTags import GPS, IFD, Base

from core.imaging.metadata import Metadata, date_in_name, read_metadata

pillow_heif.register_heif_opener()
TAKEN = datetime(2019, 7, 14, 18, 30, 5)
SUFFIXES = ("jpg", "png", "webp", "tif", "heic", "avif")
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:e="http://ns.adobe.com/exif/1.0/"
 e:DateTimeOriginal="2019-07-14T18:30:05+08:00" e:GPSLatitude="33,51.0S" e:GPSLongitude="151,12,0E">
<dc:description><rdf:Alt>
<rdf:li xml:lang="x-default">外婆 &amp; me</rdf:li></rdf:Alt></dc:description>
<dc:subject><rdf:Bag><rdf:li>grandma</rdf:li><rdf:li>生日</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>""".encode()
FROM_XMP = Metadata(TAKEN, "xmp", (-33.85, 151.2), "外婆 & me", ("grandma", "生日"), 64, 48)


def camera_exif(taken="2019:07:14 18:30:05", description="海边"):
    exif = Image.Exif()
    exif.update({Base.Make: "NIKON CORPORATION", Base.Model: "NIKON D750", Base.Orientation: 6})
    exif[Base.ImageDescription] = description.encode()
    exif[Base.DateTime] = "2024:01:01 10:00:00"
    exif[Base.XPKeywords] = "sea;三亚\0".encode("utf-16-le")
    exif[IFD.Exif] = {Base.DateTimeOriginal: taken}
    exif[IFD.GPSInfo] = {
        GPS.GPSLatitudeRef: "N",
        GPS.GPSLatitude: (40.0, 45.0, 0.0),
        GPS.GPSLongitudeRef: "W",
        GPS.GPSLongitude: (73.0, 30.0, 0.0),
    }
    return exif.tobytes()


def save(path, **options):
    Image.new("RGB", (64, 48), "teal").save(path, **options)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_exif_is_read_from_every_format(tmp_path, suffix):
    caption = "Beach" if suffix in ("tif", "avif") else "海边"  # There Pillow writes only ASCII.
    path = save(tmp_path / f"20010203.{suffix}", exif=camera_exif(description=caption))
    assert read_metadata(path) == Metadata(
        TAKEN, "exif", (40.75, -73.5), caption, ("sea", "三亚"), 48, 64, "NIKON D750"
    )


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_xmp_is_read_from_every_format(tmp_path, suffix):
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=True)
    options = {"png": {"pnginfo": text}, "tif": {"tiffinfo": {700: XMP}}}.get(suffix, {"xmp": XMP})
    assert read_metadata(save(tmp_path / f"a.{suffix}", **options)) == FROM_XMP


@pytest.mark.parametrize("name", ["a.xmp", "a.XMP", "a.jpg.xmp"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_xmp_sidecars(tmp_path, name, encoding):
    (tmp_path / name).write_text(XMP.decode() + "\n", encoding=encoding)
    assert read_metadata(save(tmp_path / "a.jpg")) == FROM_XMP


@pytest.mark.parametrize("options", [{}, {"lossless": True}])
def test_a_bare_file_has_only_a_size_whenever_it_was_modified(tmp_path, options):
    path = save(tmp_path / "a.webp", **options)
    os.utime(path, (1e9, 1e9))
    assert read_metadata(path) == Metadata(width=64, height=48)


def test_exif_after_a_pngs_pixels(tmp_path):
    data, chunk = save(path := tmp_path / "a.png").read_bytes(), b"eXIf" + camera_exif()[6:]
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    path.write_bytes(data[:-12] + framed + data[-12:])
    assert read_metadata(path).taken == TAKEN


def test_iptc(tmp_path):
    fields = [(1, 90, "\x1b%G"), (2, 55, "20190714"), (2, 60, "183005+0800")]
    fields += [(2, 25, "外婆"), (2, 25, "cake"), (2, 120, "Her 80th")]
    block = b"".join(
        struct.pack(">BBBH", 0x1C, record, number, len(text.encode())) + text.encode()
        for record, number, text in fields
    )
    segment = b"Photoshop 3.0\08BIM\x04\x04\0\0" + struct.pack(">I", len(block)) + block
    extra = b"\xff\xed" + struct.pack(">H", len(segment) + 2) + segment
    assert read_metadata(save(tmp_path / "a.jpg", extra=extra)) == Metadata(
        TAKEN, "iptc", None, "Her 80th", ("外婆", "cake"), 64, 48
    )


@pytest.mark.parametrize("signature", [b"II*\0", b"IIRO", b"IIU\0"])
def test_a_raw_files_size_is_not_its_thumbnails(tmp_path, signature):
    def directory(*tags):
        entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags)
        return struct.pack("<H", len(tags)) + entries + bytes(4)

    first = directory((256, 160), (257, 120), (274, 8), (330, 62))
    path = tmp_path / "a.nef"
    path.write_bytes(signature + struct.pack("<I", 8) + first + directory((256, 6000), (257, 4000)))
    assert read_metadata(path) == Metadata(width=4000, height=6000)


@pytest.mark.parametrize(
    ("picture", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-bearbeitet(1).jpg", "a.jpg(1).json"),
        ("PXL_20240817_202602411.MP.jpg", "PXL_20240817_202602411.MP.jpg.supplemental-met.json"),
        ("x" * 47 + ".jpg", "x" * 46 + ".json"),
    ],
)
def test_takeout_sidecars(tmp_path, picture, sidecar):
    facts = {
        "description": "Beach",
        "creationTime": {"timestamp": "1700000000"},
        "photoTakenTime": {"timestamp": "1563100205"},
        "geoData": {"latitude": 0.0, "longitude": 0.0},
        "geoDataExif": {"latitude": 31.2, "longitude": 121.5},
        "people": [{"name": "Mei"}],
    }
    (tmp_path / sidecar).write_text(json.dumps(facts))
    assert read_metadata(save(tmp_path / picture)) == Metadata(
        TAKEN, "takeout", (31.2, 121.5), "Beach", ("Mei",), 64, 48
    )


def test_a_namesake_does_not_get_the_first_files_sidecar(tmp_path):
    (tmp_path / "a.jpg.json").write_text('{"photoTakenTime": {"timestamp": "1563100205"}}')
    assert read_metadata(save(tmp_path / "a(1).jpg")).taken is None


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("IMG_20190714_183005", TAKEN),
        ("IMG20190714183005", TAKEN),
        ("PXL_20190714_183005123.PORTRAIT", TAKEN),
        ("Screenshot_2019-07-14-18-30-05-123_com.tencent.mm", TAKEN),
        ("Screen Shot 2019-07-14 at 6.30.05 PM", TAKEN),
        ("截屏2019-07-14 下午6.30.05", TAKEN),
        ("微信图片_20190714183005", TAKEN),
        ("IMG-20190714-WA0003", datetime(2019, 7, 14)),
        ("2019年7月14日 海边", datetime(2019, 7, 14)),
        ("mmexport1563100205123", datetime.fromtimestamp(1563100205)),
        ("IMG_2019", None),
        ("20191399", None),
        ("20990101", None),
        ("52019071412_b", None),
        ("ab20190714cd3f9e0011aa", None),
        ("2019071412", None),
    ],
)
def test_dates_in_names(stem, expected):
    assert date_in_name(stem) == expected


@pytest.mark.parametrize("taken", ["0000:00:00 00:00:00", "    :  :  ", "1970:01:01 00:00:00"])
def test_what_cameras_write_for_nothing_is_nothing(tmp_path, taken):
    exif = camera_exif(taken, "OLYMPUS DIGITAL CAMERA   ")
    found = read_metadata(save(tmp_path / "IMG_20190714_183005.jpg", exif=exif))
    assert (found.taken, found.taken_from, found.caption) == (TAKEN, "name", "")


def test_signs_of_a_screenshot(tmp_path):
    exif = Image.Exif()
    exif[IFD.Exif] = {Base.UserComment: b"ASCII\0\0\0Screenshot"}
    assert read_metadata(save(tmp_path / "IMG_1.png", exif=exif.tobytes())).screenshot
    assert read_metadata(save(tmp_path / "屏幕截图 1.png")).screenshot


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_damage_never_raises(tmp_path, suffix):
    rng, path = random.Random(1), tmp_path / f"20190714.{suffix}"
    whole = save(path, exif=camera_exif(), xmp=XMP).read_bytes()
    takeout = b'{"photoTakenTime": {"timestamp": "1563100205"}, "people": [{"name": "a"}]}'
    files = {path: whole, path.with_suffix(".xmp"): XMP, path.with_suffix(".json"): takeout}
    for _ in range(150):
        for file, contents in files.items():
            data = io.BytesIO(contents[: rng.choice([None, rng.randrange(len(contents))])])
            for _ in range(rng.randint(1, 6)):
                data.seek(rng.randrange(min(len(contents), 900)))
                data.write(rng.randbytes(1))
            file.write_bytes(data.getvalue())
        found = read_metadata(path)
        assert found.taken
        assert found.position is None or abs(found.position[0]) <= 90


def test_a_missing_file_has_no_facts(tmp_path):
    assert read_metadata(tmp_path / "a.jpg") == Metadata()

import base64
import random
from contextlib import suppress

import pytest
from PIL import Image

from tests.support.pages import picture
from tests.support.running import refused
from wechat_article_reader.adapters.pixels import PillowPixels, decoded
from wechat_article_reader.core.domain.errors import ImageFailed, TooLarge
from wechat_article_reader.core.images.svg import harmless

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
PIXELS = PillowPixels()
XHTML = 'xmlns="http://www.w3.org/1999/xhtml"'


def svg(inside='<rect width="60" height="40" fill="red"/>', attributes='width="60" height="40"', before=""):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{before}<svg {names} {attributes}>{inside}</svg>".encode()


def animation(kind):
    frames = [Image.new("RGB", (60, 40), colour) for colour in ("blue", "green", "white")]
    return picture(kind=kind, save_all=True, append_images=frames)


def turned(orientation):
    (exif := Image.Exif())[0x0112] = orientation
    exif[0x010F] = "a camera"
    return picture(kind="JPEG", exif=exif)


def test_a_bmp_is_a_picture():
    info = PIXELS.inspect(whole := picture(kind="BMP"))
    assert (info.media_type, info.width, PIXELS.for_model(whole, None)[1]) == ("image/bmp", 60, "image/png")
    with refused("image_failed"):
        PIXELS.inspect(whole[:-500])


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_cut_anywhere_is_a_failure(kind):
    whole = animation(kind)
    assert PIXELS.inspect(whole).animated
    assert PIXELS.inspect(whole + b"\0\0").animated
    for end in range(len(whole) - 4 * (kind == "PNG")):  # a PNG's last four bytes only check its end mark
        with refused("image_failed"):
            PIXELS.inspect(whole[:end])


@pytest.mark.parametrize("whole", [animation("GIF"), animation("PNG"), animation("WEBP"), turned(6)], ids=range(4))
def test_a_damaged_picture_is_a_named_failure_or_usable(whole):
    generator, usable = random.Random(0), 0
    for _ in range(150):
        data = bytearray(whole)
        data[generator.randrange(min(len(data), 120))] = generator.choice((0, 1, 2, 5, 13))
        with suppress(ImageFailed, TooLarge):
            info, data = PIXELS.inspect(bytes(data)), bytes(data)
        if isinstance(data, bytes):
            assert decoded(data).size == (info.width, info.height)
            usable += bool(PIXELS.for_model(data, None)[0])
    assert usable


def test_a_picture_is_turned_upright_once_and_bad_exif_is_ignored():
    image = decoded(turned(6))
    assert (image.size, dict(image.getexif())) == ((40, 60), {})
    assert decoded(picture(kind="JPEG", exif=b"Exif\0\0MM\0*\0\0")).size == (60, 40)


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ('width="60" height="40"', (60, 40)),
        ('width="7.5ex" height="30pt" viewBox="0 0 60 40"', (60, 40)),
        ('width="100%" viewBox="0,0,60,40"', (60, 40)),
        ('height="80" viewBox="0 0 60 40"', (120, 80)),
        ('width="1e999" height="9999999" viewBox="0 0 60 60"', (100_000, 100_000)),
        ("", (300, 150)),
    ],
)
def test_an_svg_is_measured_and_drawn(attributes, size):
    info, image = PIXELS.inspect(data := svg(attributes=attributes)), decoded(data)
    assert (info.media_type, info.width, info.height) == ("image/svg+xml", *size)
    assert (image.width, image.getpixel((5, 5))) == (min(2 * size[0], 2_000), (255, 0, 0, 255))


@pytest.mark.parametrize("font", ["", "sans-serif", "No Such Font"])
def test_the_text_of_an_svg_is_drawn_whatever_font_it_names(font):
    try:
        image = decoded(svg(f'<text y="30" font-family="{font}">abc</text>'))
    except ImageFailed as error:
        assert "no font" in error.message
        pytest.skip("this machine has no font")
    assert image.getchannel("A").getbbox()


def test_drawing_an_svg_reads_no_file(tmp_path):
    def showing(address):
        return svg(f'<image width="60" height="40" xlink:href="{address}"/>')

    def held(kind, data):
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    (file := tmp_path / "private.png").write_bytes(picture())
    addresses = [held("png", picture()), file, file.name, held("svg+xml", showing(file))]
    assert [decoded(showing(address)).getpixel((5, 5))[3] for address in addresses] == [255, 0, 0, 0]


@pytest.mark.parametrize(
    "data",
    [
        svg("<script>run()</script>"),
        svg('<s:script xmlns:s="http://www.w3.org/2000/svg">run()</s:script>'),
        svg(f"<script {XHTML}>run()</script>"),
        svg(attributes='onload="run()"'),
        svg('<a xlink:href=" java&#9;script:run()"><text>x</text></a>'),
        svg('<a><set attributeName="xlink:href" to="javascript:run()"/></a>'),
        svg('<use href="data:image/svg+xml,run()#a"/>'),
        svg(f'<foreignObject><iframe {XHTML} srcdoc="run()"/><div {XHTML} onclick="run()"/></foreignObject>'),
        svg(before='<?xml-stylesheet type="text/xsl" href="run()"?>'),
        svg(before='<!DOCTYPE svg [<!ATTLIST svg onload CDATA "run()">]>'),
    ],
)
def test_an_svg_loses_its_script_and_stays_a_picture(data):
    assert b"run()" not in harmless(data)
    assert PIXELS.inspect(harmless(data)).media_type == "image/svg+xml"


def test_a_harmless_svg_is_kept_byte_for_byte():
    inside = '<use href="#a"/><animate attributeName="opacity"/><a href="https://example.invalid/"><text>字</text></a>'
    data = svg(f"{inside}<foreignObject><div {XHTML}>标签</div></foreignObject>", before='<?xml version="1.0"?>\n')
    assert harmless(data) == data


@pytest.mark.parametrize(
    "data", [b"<html><body>404</body></html>", svg()[:-3], svg("<g>" * 2_000 + "</g>" * 2_000)], ids=range(3)
)
def test_other_markup_is_no_picture(data):
    with refused("image_failed"):
        PIXELS.inspect(data)

import base64
import io
import json
import random
import threading
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from tests.support.pages import article, image_url, img, picture
from tests.support.rendering import render
from tests.support.running import refused
from tests.support.stand_in import redirect, reply
from wechat_article_reader.core.images import cache

BOTH = {"include_images": True, "download_images": True}
SEE = {"download_image": True, "send_to_model": True}


def cached(reader, wechat, **answers):
    for name, answer in answers.items():
        wechat.serve(image_url(name), answer)
    return reader.import_page(article("".join(map(img, answers)))).article_id


def manifest(stem):
    return json.loads(Path(f"{stem}.assets/manifest.json").read_bytes())["images"]


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_an_offline_export_links_to_its_assets_whatever_its_name(reader, wechat, suffix):
    files = {kind: picture(kind=kind) for kind in ("PNG", "JPEG", "GIF", "WEBP")}
    export = reader.export(cached(reader, wechat, **files), f"我的 (笔记) #1 100%{suffix}", **BOTH)
    text = Path(export.path).read_text(encoding="utf-8")
    images = (render(text) if suffix == ".md" else LexborHTMLParser(text)).css("img")
    assert [Path(unquote(image.attributes["src"])).read_bytes() for image in images] == list(files.values())
    entries = manifest("我的 (笔记) #1 100%")
    assert [(e["position"], e["type"], e["outcome"]) for e in entries] == [
        (position, f"image/{kind.lower()}", "saved") for position, kind in enumerate(files, 1)
    ]
    assert not any("referer" in request.headers for request in wechat.requests)


def test_the_switches_are_off_and_independent(reader, wechat):
    name = cached(reader, wechat, a=picture())
    reader.export(name, "shown.md", include_images=True)
    assert (reader.image(name, "img-1").cached, wechat.requests) == (False, [])
    with refused("image_not_cached") as caught:
        reader.image(name, "img-1", send_to_model=True)
    assert reader.export(name, "saved.md", download_images=True).images_saved == 1
    assert ["![" in Path(file).read_text(encoding="utf-8") for file in ("shown.md", "saved.md")] == [True, False]
    assert reader.image(name, "img-1", download_image=True).data is None
    assert reader.image(**caught.value.recovery["arguments"]).data
    assert len(wechat.requests) == 1


def test_a_failed_image_is_marked_and_a_second_run_fetches_only_it(reader, wechat):
    wechat.serve(image_url("b"), reply(status=404), picture())
    wechat.serve(image_url("a"), picture())
    name = reader.import_page(article(img("a") + img("b") + img("a"))).article_id
    first = reader.export(name, "x.md", **BOTH)
    assert f"![]({image_url('b')})【图片未下载：image_failed】" in Path("x.md").read_text(encoding="utf-8")
    assert [entry["outcome"] for entry in manifest("x")] == ["saved", "failed", "saved"]
    second = reader.export(name, "x.md", **BOTH)
    assert [(each.images_saved, each.images_failed) for each in (first, second)] == [(1, 1), (2, 0)]
    assert len(wechat.requests) == 3


def test_a_retry_is_advised_only_where_it_can_help(reader, wechat):
    answers = {
        "gone": reply(status=404),
        "cut": picture(kind="GIF")[:-9],
        "busy": reply(status=503, headers={"Retry-After": 0}),
    }
    advised = []
    for name, answer in answers.items():
        export = reader.export(cached(reader, wechat, **{name: answer}), f"{name}.md", **BOTH)
        advised.append("again" in export.content_notes[-1].message)
    assert advised == [False, False, True]


def test_a_result_gives_each_cause_with_its_wait_and_progress_counts_only_what_arrived(reader, wechat):
    name = cached(reader, wechat, a=picture(), b=reply(status=404), c=reply(status=429, delay=0.3))
    told = []
    export = reader.export(name, "x.md", progress=lambda *step: told.append(step), **BOTH)
    causes = {(each.code, each.count, each.retryable, each.retry_after) for each in export.image_failures}
    assert causes == {("image_failed", 1, False, None), ("rate_limited", 1, True, 60)}
    assert max(done for done, _, words in told if words.startswith("Downloading")) <= 1


def test_after_a_429_the_other_pictures_are_not_asked_for(reader, wechat):
    name = cached(reader, wechat, **{f"p{n}": reply(status=429) for n in range(30)})
    assert reader.export(name, "x.md", **BOTH).images_failed == 30
    assert {entry["error"].partition(":")[0] for entry in manifest("x")} == {"rate_limited"}
    assert 0 < len(wechat.requests) <= reader.report().operations[1].count <= cache.AT_ONCE


def test_an_svg_is_saved_without_its_script_and_shown_to_a_model(reader, wechat):
    inside = '<script>run()</script><rect width="140" height="140" fill="red"/>'
    data = f'<svg xmlns="http://www.w3.org/2000/svg" width="140" height="140" onload="run()">{inside}</svg>'
    name = cached(reader, wechat, a=data.encode())
    assert reader.export(name, "x.md", **BOTH).images_saved == 1
    (file,) = Path("x.assets").glob("*.svg")
    assert reader.image_file(name, "img-1") == (file.read_bytes(), "image/svg+xml")
    assert b"run()" not in file.read_bytes()
    assert Image.open(io.BytesIO(reader.image(name, "img-1", **SEE).data)).getpixel((9, 9)) == (255, 0, 0)


def test_a_picture_that_came_with_a_saved_page_is_never_requested(reader, wechat):
    broken = base64.b64encode(picture((600, 400))[:-200]).decode()
    name = reader.import_page(article(f'<p>字</p><img data-w="600" src="data:image/png;base64,{broken}">')).article_id
    with refused("image_failed", "saved page"):
        reader.image_file(name, "img-1")
    assert wechat.tunnels == []


def _huge():
    buffer = io.BytesIO()
    Image.new("1", (8_000, 7_000)).save(buffer, "PNG")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (lambda: picture((140, 140), kind="JPEG"), "image_failed"),
        (lambda: b"<html><body>Not found</body></html>", "image_failed"),
        (lambda: picture(kind="TIFF"), "image_failed"),
        (lambda: picture((900, 900), kind="JPEG")[:-2_000], "image_failed"),
        (lambda: picture() + b"\0" * 10 * 2**20, "too_large"),
        (_huge, "too_large"),
        (lambda: redirect("https://example.invalid/a.png"), "unsafe_target"),
    ],
    ids=["placeholder", "page", "tiff", "cut", "bytes", "pixels", "redirect"],
)
def test_what_is_no_acceptable_picture_is_a_failure(reader, wechat, answer, code):
    name = cached(reader, wechat, a=answer())
    with refused(code):
        reader.image(name, "img-1", download_image=True)
    assert not reader.image(name, "img-1").cached


def test_only_wechats_hosts_are_asked_and_a_real_small_square_is_kept(reader, wechat):
    wechat.serve(image_url("a"), picture((140, 140)))
    name = reader.import_page(article('<img src="https://example.invalid/a.png">' + img("a", "data-w=140"))).article_id
    export = reader.export(name, "x.md", **BOTH)
    assert (export.images_saved, export.images_failed, wechat.tunnels) == (1, 1, ["mmbiz.qpic.cn"])


def test_four_are_downloaded_at_a_time(reader, wechat):
    together, active, most = threading.Barrier(4, timeout=20), [], []

    def answer(handler):
        active.append(1)
        most.append(len(active))
        together.wait()
        active.pop()
        reply(picture())(handler)

    name = cached(reader, wechat, **{f"p{n}": answer for n in range(12)})
    assert (reader.export(name, "x.md", **BOTH).images_saved, max(most)) == (12, 4)


@pytest.mark.parametrize(("limit", "value"), [("MAX_ARTICLE_IMAGES", 3), ("MAX_ARTICLE_BYTES", 3 * len(picture()))])
def test_images_past_an_articles_limits_are_counted_as_failed(reader, wechat, monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    export = reader.export(cached(reader, wechat, **{f"p{n}": picture() for n in range(20)}), "x.md", **BOTH)
    assert (export.images_saved, export.images_failed) == (3, 17)
    assert len(wechat.requests) <= 3 + cache.AT_ONCE


def test_a_model_gets_a_bounded_picture(reader, wechat):
    buffer = io.BytesIO()
    Image.frombytes("RGB", (2_400, 1_200), random.Random(0).randbytes(2_400 * 1_200 * 3)).save(
        buffer, "PNG", compress_level=0
    )
    result = reader.image(cached(reader, wechat, a=buffer.getvalue()), "img-1", **SEE)
    assert len(result.data) <= 700_000
    assert 1_000 < Image.open(io.BytesIO(result.data)).width <= 2_000


def test_sixteen_bit_grey_stays_grey(reader, wechat):
    Image.new("I;16", (60, 40), 20_000).save(buffer := io.BytesIO(), "PNG")
    result = reader.image(cached(reader, wechat, a=buffer.getvalue()), "img-1", **SEE)
    assert Image.open(io.BytesIO(result.data)).getpixel((0, 0)) == (78, 78, 78)


def test_an_animation_gives_its_first_frame_and_says_so(reader, wechat):
    frames = picture(kind="GIF", save_all=True, append_images=[Image.new("RGB", (60, 40), "blue")])
    name = cached(reader, wechat, a=frames)
    result = reader.image(name, "img-1", **SEE)
    assert "first frame" in result.notice
    assert Image.open(io.BytesIO(result.data)).getpixel((5, 5)) == (255, 0, 0)
    with refused("invalid_argument", "still"):
        reader.image(name, "img-1", crop_region={"left": 0, "top": 0, "right": 50, "bottom": 50}, **SEE)


def test_the_slices_of_a_tall_picture_overlap_cover_it_and_are_not_scaled_down(reader, wechat):
    name = cached(reader, wechat, a=picture((750, 9_000)))
    slices = reader.image(name, "img-1", download_image=True).slices
    assert (slices[0].top, slices[-1].bottom) == (0, 100)
    assert all(upper.top < lower.top < upper.bottom for upper, lower in pairwise(slices))
    assert {
        Image.open(io.BytesIO(reader.image(name, "img-1", crop_region=each, **SEE).data)).width for each in slices
    } == {750}

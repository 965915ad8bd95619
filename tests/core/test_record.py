"""The record can be opened by a stranger, and `verify` refuses one that was changed."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser
from warcio.archiveiterator import ArchiveIterator

from tests.core.test_history import LONG_AGO, sha256, visit
from tests.support import pages
from tests.support.pages import LINK, PROSE, article, current, image_url, img, p, picture
from tests.support.running import refused
from tests.support.stand_in import reply
from wechat_article_reader.core.domain.history import Original
from wechat_article_reader.core.record import verify as checks
from wechat_article_reader.core.record import warc
from wechat_article_reader.core.wechat.body import embeds

BOX = '<section style="border: 2px solid rgb(200, 0, 0)">{}</section>'
A = article(BOX.format(p(PROSE)) + p("全年只要九十九元。") + img("a"), link=LINK)
B = article(BOX.format(p(PROSE)) + p("全年只要七十九元。") + img("b"), link=LINK)


def files_of(data):
    with zipfile.ZipFile(data) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, *, new_sums=False, compression=zipfile.ZIP_DEFLATED):
    if new_sums:
        lines = (f"{sha256(data)}  {name}\n" for name, data in files.items() if name != "SHA256SUMS")
        files = files | {"SHA256SUMS": "".join(lines).encode()}
    with zipfile.ZipFile(out := io.BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out


def recorded(reader, source=LINK):
    result = reader.record(source, out := io.BytesIO())
    return result, files_of(out)


def answers(files):
    found = ArchiveIterator(io.BytesIO(files["pages.warc.gz"]))
    return [each.content_stream().read() for each in found if each.rec_type == "response"]


def blamed(reader, archive):
    with refused("record_damaged") as caught:
        reader.verify(archive)
    assert caught.value.recovery["file"] in caught.value.message
    return caught.value.recovery["file"]


@pytest.fixture
def files(reader, wechat):
    """Of the record of an article that went from A to B."""
    wechat.serve(image_url("a"), picture())
    wechat.serve(image_url("b"), picture(colour="blue"))
    visit(reader, wechat, A, keep_original=True)
    wechat.serve(LINK, reply(B, headers={"Set-Cookie": "wxuin=secret", "X-Session": "secret"}))
    return recorded(reader, LINK + "?pass_ticket=secret")[1]


def test_it_holds_the_answers_whole_and_shows_the_revisions_offline(reader, files):
    page = LexborHTMLParser(files["index.html"])
    assert answers(files) == [A, B]
    assert b"secret" not in gzip.decompress(files["pages.warc.gz"]) + files["index.html"] + files["record.json"]
    assert [each.text() for each in page.css("code.hash")] == [sha256(A), sha256(B)]
    assert ["200" in each.attributes["style"] for each in page.css(".layout > section")] == [True, True]
    assert [page.css_first(f".change {tag}").text() for tag in ("del", "ins")] == ["九", "七"]
    assert [files[each.attributes["src"]] for each in page.css("img")] == [picture(), picture(colour="blue")] * 2
    assert (page.css("script"), LINK in page.css_first("dl").text()) == ([], True)
    checked = reader.verify(zipped(files))
    assert (checked.sha256, checked.originals, checked.notes) == (sha256(files["SHA256SUMS"]), 2, [])


def test_it_is_made_when_the_refresh_fails_and_says_what_it_lacks(reader, wechat):
    found = visit(reader, wechat, B)
    reader.import_page(A, saved_at=LONG_AGO)
    wechat.serve(LINK, pages.CHALLENGE)
    result, files = recorded(reader, found.article_id[:8])
    assert [note.code for note in result.notes] == ["refresh_failed", "imported", "body_only", "images_failed"]
    page = LexborHTMLParser(files["index.html"])
    lacks = page.css_first(".lacks").text()
    assert all(words in lacks for words in ("verification_required", "imported page", "Only its body", "2 pictures"))
    assert (answers(files), page.css("img"), result.images_failed) == ([], [], 2)
    assert [note.code for note in reader.verify(zipped(files)).notes] == ["body_only"] * 2
    with refused("article_unavailable"):
        reader.record(LINK + "other", io.BytesIO())


def test_it_is_made_from_the_cache_when_the_proxy_setting_is_malformed(reader, wechat, monkeypatch):
    wechat.serve(image_url("a"), picture())
    visit(reader, wechat, article(p(PROSE) + img("a") + img("lost"), link=LINK), keep_original=True)
    monkeypatch.setenv("HTTPS_PROXY", "off://")
    result, files = recorded(reader)
    assert (result.images_saved, result.images_failed, "HTTPS_PROXY" in result.notes[0].message) == (1, 1, True)
    assert reader.verify(zipped(files)).originals == 1


def test_a_file_is_replaced_only_by_force_and_a_folder_gets_a_name(reader):
    article_id = reader.import_page(article(title="甲/乙 <b>", mid=None)).article_id
    first = reader.record(article_id, "案卷/a.zip")
    with refused("file_exists"):
        reader.record(article_id, "案卷/a.zip")
    with refused("invalid_argument"):
        reader.record(article_id, "a.pdf")
    assert reader.verify(first.path).sha256 == first.sha256
    assert reader.record(article_id, "案卷/a.zip", force=True).path == first.path
    named = Path(reader.record(article_id, "案卷").path)
    assert (named.parent.name, named.name[:3]) == ("案卷", "甲_乙")
    assert LexborHTMLParser(files_of(named)["index.html"]).css_first("h1").text() == "甲/乙 <b>"


@pytest.mark.parametrize(
    "page",
    [
        article('<pre><code>print("a\\n&lt;b&gt;")</code></pre>' + p("甲&nbsp;乙 &amp;amp; <b>丙</b>")),
        current(
            {"item_show_type": 10, "content_noencode": "第一行 &amp; '引号'\n第二行 <a href='https://e.com/'>链接</a>"}
        ),
    ],
)
def test_code_entities_and_a_posts_script_are_found_in_the_kept_page(reader, wechat, page):
    wechat.serve(LINK, page)
    assert reader.verify(zipped(recorded(reader)[1])).notes == []


def test_a_later_converter_cannot_fail_it(reader, wechat, monkeypatch):
    wechat.serve(LINK, article('<mp-weather data-city="北京"></mp-weather>' + p(PROSE)))
    before = recorded(reader)[1]
    monkeypatch.setitem(embeds._BY_TAG, "mp-weather", embeds.Embed("weather", "天气", ("data-city",)))
    assert reader.verify(zipped(before)).ok


def test_a_changed_missing_or_added_file_is_named(reader, files):
    for name, data in files.items():
        for at in (0, len(data) // 2, len(data) - 1):
            changed = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
            assert blamed(reader, zipped(files | {name: changed})) == name or name == "SHA256SUMS"
        assert blamed(reader, zipped({key: each for key, each in files.items() if key != name})) == name
    for name in ("more.txt", "../index.html", "INDEX.html"):
        assert blamed(reader, zipped(files | {name: b"x"}, new_sums=name != "more.txt")) == name


def test_new_hashes_do_not_hide_a_text_that_its_page_lacks(reader, files):
    assert reader.verify(zipped(files, new_sums=True)).ok
    for old, new in (("七十九", "八十九"), ("全年只要七十九元。", ""), ("七十九元。", "七十九")):
        index = files["index.html"].replace(old.encode(), new.encode())
        assert blamed(reader, zipped(files | {"index.html": index}, new_sums=True)) == "index.html"
    forged = B.replace("七十九".encode(), "八十九".encode())
    times = [at.timestamp() for at, _ in warc.responses(io.BytesIO(files["pages.warc.gz"]))]
    kept = [warc.response(Original(at, LINK, 200, (), page, "")) for at, page in zip(times, (A, forged), strict=True)]
    for members in (kept, kept[:1], kept[:1] * 3):
        assert blamed(reader, zipped(files | {"pages.warc.gz": b"".join(members)}, new_sums=True)) == "pages.warc.gz"
    renewed = {name: data.replace(sha256(B).encode(), sha256(forged).encode()) for name, data in files.items()}
    assert blamed(reader, zipped(renewed | {"pages.warc.gz": b"".join(kept)}, new_sums=True)) == "index.html"


def test_a_passage_that_the_record_excuses_is_printed(reader, files):
    manifest = json.loads(files["record.json"])
    manifest["history"][1]["original"]["spans"][-1] = None
    index = files["index.html"].replace("七十九".encode(), "八十九".encode())
    forged = files | {"index.html": index, "record.json": json.dumps(manifest).encode()}
    assert "全年只要八十九元" in reader.verify(zipped(forged, new_sums=True)).notes[0].message


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("record.json", b"[" * 100_000),
        ("record.json", b'{"format": 1, "history": [7]}'),
        ("record.json", b'{"format": 2}'),
        ("pages.warc.gz", b"no gzip"),
        ("pages.warc.gz", gzip.compress(gzip.compress(b"WARC/1.0\r\n"))),
        ("pages.warc.gz", gzip.compress(b"WARC/1.0\r\n" + b"a" * 2**21)),
    ],
    ids=range(6),
)
def test_a_malformed_part_is_named(reader, files, name, data):
    assert blamed(reader, zipped(files | {name: data}, new_sums=True)) == name


def test_a_record_past_a_limit_or_no_zip_is_refused(reader, files, monkeypatch):
    limits = [(checks, "MAX_FILES"), (checks, "MAX_BYTES"), (checks, "MAX_TEXT_BYTES"), (checks, "MAX_PAGES")]
    for module, limit in limits:
        with monkeypatch.context() as patch:
            patch.setattr(module, limit, 1)
            assert blamed(reader, zipped(files)) in files
    assert blamed(reader, zipped(files, compression=zipfile.ZIP_BZIP2)) == "index.html"
    Path("cut.zip").write_bytes(zipped(files).getvalue()[:-40])
    assert blamed(reader, "cut.zip") == "cut.zip"
    with refused("invalid_file"):
        reader.verify("absent.zip")
    long_page = warc.response(Original(0, LINK, 200, (), b" " * 100_000, ""))
    assert len(list(warc.responses(io.BytesIO(long_page)))) == 1
    monkeypatch.setattr(warc, "MAX_PAGE_BYTES", 50_000)
    with pytest.raises(warc.Unreadable):
        list(warc.responses(io.BytesIO(long_page)))

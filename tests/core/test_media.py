import io
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.media import AUDIO, AUDIO_URL, MP3, MP4, VIDEO, lecture, rendition, serve_media, video_url
from tests.support.pages import CHALLENGE, DELETED, LINK, current, long_link, picture
from tests.support.running import run
from tests.support.stand_in import drip, redirect, reply
from wechat_article_reader import open_reader
from wechat_article_reader.core.wechat.page.extraction import read_page

CUT = reply(MP4[:100_000], headers={"Content-Length": len(MP4)})


@pytest.fixture(autouse=True)
def no_retries(environment, configure):
    configure(SCRAPER__MAX_RETRIES=0)


def assets():
    return {path.suffix: path.read_bytes() for path in Path().glob("a.assets/*")}


def played(name="a.md"):
    """The bytes behind each embed of a note."""
    lines = [line for line in Path(name).read_text(encoding="utf-8").splitlines() if line.startswith("![")]
    return [Path(unquote(line.rpartition("](")[2].rstrip(") "))).read_bytes() for line in lines]


def export(reader, page, name="a.md", **options):
    return reader.export(reader.import_page(page).article_id, name, media=True, **options)


def cause(result):
    return next(note.message for note in result.content_notes if note.code == "media_failed")


def test_audio_and_video_are_saved_past_an_expired_signature_and_an_interruption(reader, wechat):
    wechat.serve(LINK, lecture(rendition("old")), lecture(rendition("new")))
    article = reader.ingest(LINK)
    serve_media(wechat, video=drip(b"HTTP/1.1 200 OK\r\n\r\n" + MP4))

    def interrupt(done, total, message):
        if any(path.stat().st_size for path in Path().glob("a.assets/.*")) and done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reader.export(article.article_id, "a.md", media=True, progress=interrupt)
    assert (assets(), Path("a.md").exists()) == ({".mp3": MP3}, False)

    serve_media(wechat)
    result = reader.export(article.article_id, "a.md", media=True)
    assert (result.media_saved, result.media_failed, result.revision) == (2, 0, article.revision)
    assert played() == [MP3, MP4]
    urls = [LINK, AUDIO_URL, video_url("old"), LINK, video_url("new"), video_url("new")]
    assert [request.url for request in wechat.requests] == urls
    assert wechat.requests[-1].headers["referer"] == "https://mp.weixin.qq.com/"
    assert len(reader.article(article.article_id).revisions) == 1


def test_a_later_export_keeps_its_players_and_asks_for_nothing(reader, wechat):
    serve_media(wechat)
    article_id = export(reader, lecture(rendition())).article_id
    wechat.requests.clear()
    assert reader.export(article_id, "a.md").media_saved == 2
    assert (played(), wechat.requests) == ([MP3, MP4], [])


def test_a_page_plays_the_files(reader, wechat):
    serve_media(wechat)
    export(reader, lecture(rendition()), "a.html")
    players = LexborHTMLParser(Path("a.html").read_bytes()).css("audio[controls], video[controls]")
    assert [(each.tag, Path(each.attributes["src"]).read_bytes()) for each in players] == [
        ("audio", MP3),
        ("video", MP4),
    ]


def test_a_download_is_a_zip_with_the_whole_files_only(reader, wechat):
    serve_media(wechat, video=CUT)
    wechat.serve(LINK, lecture(rendition()))
    result = reader.download_to(out := io.BytesIO(), [reader.ingest(LINK).article_id], media=True)
    with zipfile.ZipFile(out) as archive:
        files = {Path(name).suffix: archive.read(name) for name in archive.namelist()}
    assert (result.media_saved, result.media_failed, sorted(files), files[".mp3"]) == (1, 1, [".md", ".mp3"], MP3)


def test_a_video_whose_address_was_never_stored_gets_it_from_one_new_fetch(reader, wechat):
    body = VIDEO + VIDEO.replace("wxv_1", "wxv_2") + VIDEO
    serve_media(wechat)
    wechat.serve(LINK, lecture(rendition(), body=body))
    result = export(reader, lecture(body=body, script=""))
    assert (result.media_saved, result.media_failed, played()) == (1, 1, [MP4, MP4])
    assert [request.url for request in wechat.requests] == [LINK, video_url()]


def test_a_page_saved_anew_gives_the_new_signature_where_wechat_asks_for_verification(reader, wechat):
    serve_media(wechat)
    wechat.serve(LINK, lecture(rendition("old")), CHALLENGE)
    name = reader.ingest(LINK).article_id
    assert reader.import_page(lecture(rendition("new"))).status == "unchanged"
    reader.import_page(lecture(rendition("older")), saved_at=1_700_000_000)
    assert reader.export(name, "a.md", media=True).media_saved == 2


def test_a_download_that_breaks_off_is_begun_again(wechat, configure):
    configure(SCRAPER__MAX_RETRIES=1)
    wechat.serve(video_url(), CUT, reply(MP4, 206, {"Content-Range": f"bytes 0-{len(MP4) - 1}/{len(MP4)}"}))
    with open_reader() as reader:
        export(reader, lecture(rendition(), body=VIDEO))
    assert assets() == {".mp4": MP4}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (reply(b"<html>error</html>", headers={"Content-Type": "video/mp4"}), "no audio or video"),
        (reply(picture()), "no audio or video"),
        (reply(b""), "no audio or video"),
        (reply(status=403), "403"),
        (CUT, "connection"),
        (reply(MP4[:999], headers={"Content-Length": None}), "ended before"),
        (reply(MP4[:100], 206, {"Content-Range": "bytes 0-99/999"}), "206"),
        (reply(headers={"Content-Length": 2**31 + 1}), "2 GiB"),
        (redirect("https://mmbiz.qpic.cn/a.mp4"), "was not made"),
    ],
    ids=range(9),
)
def test_a_bad_video_is_named_and_leaves_its_line_and_no_file(reader, wechat, answer, words):
    serve_media(wechat, video=answer)
    wechat.serve(LINK, lecture(rendition()))
    result = export(reader, lecture(rendition()))
    assert (result.media_saved, result.media_failed, assets(), played()) == (1, 1, {".mp3": MP3}, [MP3])
    assert words in cause(result)
    assert "vid=wxv_1" in Path("a.md").read_text(encoding="utf-8")
    assert sum(request.url == LINK for request in wechat.requests) == (words != "2 GiB")


@pytest.mark.parametrize(
    ("page", "words", "requests"),
    [
        (lecture(rendition(size=2**31 + 1), body=VIDEO), "2 GiB", 0),
        (lecture(rendition(), body=VIDEO, deleted=1), "deleted or blocked", 0),
        (lecture(body=VIDEO, link=""), "has no link", 0),
        (lecture(body=VIDEO), "has deleted this article", 1),
    ],
    ids=range(4),
)
def test_a_video_that_cannot_be_had_costs_no_needless_request(reader, wechat, page, words, requests):
    wechat.serve(LINK, DELETED)
    assert words in cause(export(reader, page))
    assert len(wechat.requests) == requests


def test_after_three_refusals_no_further_article_is_fetched_for_its_video(reader, wechat):
    wechat.serve(long_link(), CHALLENGE)
    causes = [
        cause(export(reader, lecture(body=VIDEO, mid=mid, link=long_link(mid)), f"{mid}.md")) for mid in range(1, 6)
    ]
    assert ["asks for verification" in each for each in causes] == [True] * 5
    assert len(wechat.requests) == 3


@pytest.mark.parametrize("again", [CHALLENGE, lecture(rendition("old")), lecture()], ids=["refused", "403", "none"])
def test_the_next_sync_tries_a_failed_video_again(wechat, again):
    serve_media(wechat)
    wechat.serve(LINK, lecture(rendition("old")), again, lecture(rendition()))
    assert "1 saved, 1 failed" in run("sync", "notes", LINK, "--media").stderr
    assert "2 saved, 0 failed" in run("sync", "notes").stderr


def test_audio_is_named_by_its_bytes_and_an_error_page_is_none(reader, wechat):
    wechat.serve(AUDIO_URL, b'{"ret": -1, "errmsg": "no such voice"}', MP4)
    assert "第一讲" in cause(export(reader, lecture(body=AUDIO)))
    export(reader, lecture(body=AUDIO))
    assert assets() == {".m4a": MP4}


def test_what_others_host_stays_a_line_and_is_no_failure(reader, wechat):
    body = (
        '<iframe class="video_iframe" data-src="https://v.qq.com/iframe/preview.html?vid=wxv_1"></iframe>'
        '<mpvideosnap data-nickname="某号"></mpvideosnap><qqmusic music_name="某曲"></qqmusic>'
        f'<p>【音频】<a href="{AUDIO_URL}">只是链接</a></p>'
    )
    result = export(reader, lecture(body=body))
    assert (result.media_saved, result.media_failed, wechat.requests, assets()) == (0, 0, [], {})


def test_the_video_host_serves_no_pictures(reader, wechat):
    wechat.serve("https://mmbiz.qpic.cn/a", redirect(video_url()))
    page = lecture(body='<img data-src="https://mmbiz.qpic.cn/a">')
    assert export(reader, page, download_images=True).images_failed == 1
    assert wechat.tunnels == ["mmbiz.qpic.cn"]


@pytest.mark.parametrize(
    ("offered", "chosen"),
    [
        ({10102: 2160, 10004: 480, 10002: 1080}, 10002),
        ({10102: 1080, 10104: 480, 10004: 480}, 10004),
        ({10104: 480, 10102: 1080}, 10102),
    ],
)
def test_the_best_rendition_that_ordinary_players_can_play_is_chosen(offered, chosen):
    page = lecture(*(rendition("new", *each) for each in offered.items()))
    assert read_page(page).videos == (("wxv_1", video_url("new", chosen).replace("https:", "http:"), len(MP4)),)


def test_posts_have_their_media_too(reader, wechat):
    serve_media(wechat)
    stated = {"video_id": "wxv_1", "mp_video_trans_info": [{"format_id": 10002, "url": video_url()}]}
    script = f"<script>window.__mpVideoTransInfo = [{rendition()}];</script>"
    posts = [
        (current({"mid": 1, "item_show_type": 5, "video_page_info": stated}), MP4),
        (current({"mid": 2, "item_show_type": 5, "video_page_info": {"video_id": "wxv_1"}}, script), MP4),
        (current({"mid": 3, "item_show_type": 7, "voice_page_info": {"voice_id": "MzA0_1"}}), MP3),
    ]
    for number, (page, data) in enumerate(posts):
        export(reader, page, f"{number}.md")
        assert played(f"{number}.md") == [data]

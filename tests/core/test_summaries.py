import hashlib
import html
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.support import documents
from tests.support.pages import PROSE, article, completion, img, p
from tests.support.rendering import render, squeezed
from tests.support.running import DEEPSEEK, refused, run, run_json, saved, start
from tests.support.stand_in import drip, reply, reset
from wechat_article_reader import open_reader
from wechat_article_reader.core.ingest.arrival import read_arrival
from wechat_article_reader.core.summary.evidence import SummaryInput

KEY = "sk-never-shown"
BODY = (
    p(PROSE) + "<h2>结论</h2>" + p("水温<b>不要超过</b>四十度😀，否则*酵母*会死。") + img("a", 'alt="发好的面团照片"')
)
GOOD = completion(points=[("控制水温", ["水温不要超过四十度😀"]), ("没有依据", ["文章里没有这句话"])])


@pytest.fixture(autouse=True)
def key(environment, configure):
    configure(DEEPSEEK__API_KEY=KEY)


def summarize(body=BODY, **options):
    with open_reader() as reader:
        return reader.summarize(reader.import_page(article(body)).article_id, **options)


def test_invented_altered_short_and_repeated_quotes_are_dropped_and_counted(wechat):
    quotes = ["水温不要超过四十度😀", " 水温不要超过四十度😀", "水温不要超过五十度", "水温不要", "水温……四十度😀，否则"]
    wechat.serve(DEEPSEEK, completion(points=[("甲", quotes), ("乙", ["完全是编造的话"]), ("丙", ["发好的面团照片"])]))
    summary = summarize()
    assert [point.has_evidence for point in summary.key_points] == [True, False, True]
    assert [(e.point, e.cursor, e.end_cursor, e.section_title) for e in summary.evidence] == [
        (0, 2, 3, "结论"),
        (2, 3, 4, "结论"),
    ]
    assert summary.dropped_quotes == 5


def test_the_dry_run_is_exactly_what_is_sent_and_no_openai_variable_is(wechat, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Other: foreign\nAuthorization: foreign")
    wechat.serve(DEEPSEEK, b"\n\n" + GOOD)
    dry = run_json("summarize", saved(article(BODY)), "--dry-run")
    assert wechat.tunnels == []
    assert summarize().input_hash == dry["input_hash"] == hashlib.sha256(dry["input"].encode()).hexdigest()
    (request,) = wechat.requests
    sent = json.loads(request.body)
    assert [message["content"] for message in sent["messages"]] == [dry["instructions"], dry["input"]]
    assert (sent["model"], sent["thinking"], sent["response_format"]) == (
        dry["model"],
        {"type": "disabled"},
        {"type": "json_object"},
    )
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert "foreign" not in str(request.headers)


def test_any_compatible_address_works(wechat, configure):
    configure(DEEPSEEK__BASE_URL=f"http://{wechat.address}/v1/", DEEPSEEK__MODEL="local")
    wechat.serve(f"http://{wechat.address}/v1/chat/completions", GOOD)
    assert summarize().model == "local"
    assert "thinking" not in json.loads(wechat.requests[0].body)


def error(status, message="no"):
    return reply(json.dumps({"error": {"message": message}}).encode(), status)


@pytest.mark.parametrize(
    ("answer", "words", "requests"),
    [
        (completion(finish="length"), "cut off", 1),
        (completion(finish="content_filter"), "filter", 1),
        (completion(finish="insufficient_system_resource"), "before the reply was whole", 1),
        (completion(content="   "), "empty", 3),
        (b"\n\n\n", "empty", 3),
        (completion(content="好的，摘要如下"), "not JSON", 1),
        (completion(content='{"summary": 1, "key_points": []}'), "asked for", 1),
        (completion(content='{"summary": "a", "key_points": ["b"]}'), "key point", 1),
        (completion(" "), "empty summary", 1),
        (completion("长" * 1_201), "max_length", 1),
        (b"<html>portal</html>", "not a chat completion", 1),
        (b'{"error": {"message": "x"}}', "not a chat completion", 1),
        (error(400, f"Content Exists Risk {KEY}"), "Content Exists Risk", 1),
        (error(401, f"bad key {KEY}"), "does not accept the key", 1),
        (error(402), "no balance", 1),
        (error(429), "rate limiting", 3),
        (error(503), "503", 3),
        (reset, "connection", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_is_named_and_never_stored(wechat, reader, answer, words, requests):
    wechat.serve(DEEPSEEK, answer)
    with refused("summary_failed", words) as caught:
        summarize()
    assert KEY not in str(caught.value)
    assert (len(wechat.requests), reader.report().cache.summaries) == (requests, 0)


def test_one_deadline_covers_keep_alive_lines(wechat, configure):
    configure(DEEPSEEK__TOTAL_TIMEOUT=1.5)
    wechat.serve(DEEPSEEK, error(503), drip())
    with refused("summary_failed", "within 1.5 s"):
        summarize()


def test_a_summary_is_reused_and_never_shown_for_a_changed_text(wechat, reader):
    wechat.serve(DEEPSEEK, error(503), completion(content=" "), GOOD)
    first, again = summarize(), summarize(img("b") + BODY)  # a new revision with the same text
    assert (first.cached, again.cached, again.evidence[0].cursor) == (False, True, first.evidence[0].cursor + 1)
    usage = reader.report().operations[2]
    assert (usage.count, usage.cache_hits, usage.retries, usage.tokens) == (2, 1, 2, 240)
    assert not summarize(max_length=100).cached
    reader.import_page(article(BODY + p("又加了一句")))
    assert reader.stored_summary(first.article_id) is None


def test_what_cannot_be_summarised_is_refused_before_anything_is_sent(wechat, configure):
    configure(DEEPSEEK__MAX_INPUT_CHARS=20)
    with refused("article_too_long", "export") as caught:
        summarize()
    assert caught.value.recovery["tool"] == "read_article"
    with refused("nothing_to_summarize"):
        summarize(img("a") + "<mpcps></mpcps>")
    configure(DEEPSEEK__API_KEY="")
    with refused("summary_not_configured"):
        summarize()
    run("fetch", saved(article(BODY)), "--export", "markdown")
    assert wechat.tunnels == []


def test_the_daily_limit_holds_across_processes(wechat, configure):
    configure(DEEPSEEK__DAILY_CALL_LIMIT=2)
    wechat.serve(DEEPSEEK, GOOD)
    processes = [start("summarize", saved(article(BODY, mid=mid), f"{mid}.html")) for mid in range(1, 5)]
    with ThreadPoolExecutor() as pool:
        messages = list(pool.map(lambda process: process.communicate()[1], processes))
    assert (sum("budget_exceeded" in message for message in messages), len(wechat.requests)) == (2, 2)


def test_fetch_survives_a_failed_summary_and_only_with_summary_puts_one_in_the_file(wechat):
    wechat.serve(DEEPSEEK, error(402), GOOD)
    page = saved(article(BODY))
    assert "summary" not in run_json("fetch", page, "--no-summary")
    failed = run_json("fetch", page, "--with-summary", "--output", "a.md")
    assert failed["summary_error"]["code"] == "summary_failed"
    shown = run("fetch", page, "--output", "a.md").stdout
    assert "没有依据  [no evidence" in shown
    assert "摘要" not in Path("a.md").read_text(encoding="utf-8")
    assert run_json("batch", page, "--summary")["summary"]["cached"]
    quote = render(run("export", page, "--with-summary", "--output", "-").stdout).css_first("blockquote")
    assert "model-written" in quote.css_first("strong").text()
    assert [squeezed(item.text()) for item in quote.css("li")] == [
        "控制水温水温不要超过四十度😀",
        "没有依据（无原文依据·noevidencefound）",
    ]
    assert KEY not in run("check").stdout + run("report").stdout + Path("cache/articles.sqlite3").read_text("latin-1")


@settings(max_examples=settings().max_examples // 2)
@given(documents.bodies, documents.words, st.data())
def test_any_passage_of_the_input_is_found_and_shown_by_the_blocks_at_its_cursors(body, words, data):
    long = "".join(f"{n}<b>{html.escape(words)}😀</b>。" for n in range(500))  # a paragraph that is split
    content = read_arrival(article(f"{body}<p>{long}</p>")).content
    projection = content.projection
    source = SummaryInput(content)
    seam = source.text.rindex(projection.blocks[-1].text)
    begin = data.draw(st.integers(0, 60) | st.integers(seam - 12, seam))
    quote = source.text[begin : begin + data.draw(st.integers(6, 60))].strip()
    assume(len(quote) >= 6)
    found = source.locate(0, quote)
    assert source.text[found.input_start : found.input_end] == found.quote == quote
    assert squeezed(quote) in squeezed(render(projection.markdown(found.cursor, found.end_cursor, False)).text())

"""In a browser, a hostile article in the `original` look runs nothing, loads nothing and covers nothing of ours."""

import re
import socketserver
import threading
from pathlib import Path

import pytest

from tests.support.pages import PROSE, article, image_url, img, picture
from tests.web import conftest as web

key, new_server, server, site = web.key, web.new_server, web.server, web.site
chromium, browser = (pytest.fixture(scope="module")(each.__wrapped__) for each in (web.chromium, web.browser))

HOSTILE = r"""
<img src="HOST/1" onerror="window.ran=1"><img srcset="HOST/2 1x"><picture><source srcset="HOST/3"><img></picture>
<link rel="stylesheet" href="HOST/4"><style>@import "HOST/5"; h1 { display: none }</style><base href="HOST/">
<iframe src="HOST/6"></iframe><iframe srcdoc="<img src=HOST/7>"></iframe><object data="HOST/8"></object>
<embed src="HOST/9"><video poster="HOST/10" src="HOST/11" autoplay></video><input type="image" src="HOST/12">
<table background="HOST/13"><tr><td background="HOST/14">格</td></tr></table>
<p style="background: url(HOST/15); border-image: \75rl('HOST/16') 1; cursor: url(HOST/17), auto">甲</p>
<p style="background-image: image-set('HOST/18' 1x)" data-lazy-bgimg="HOST/19">乙</p>
<ul style="--a: url(HOST/20); background: var(--a); list-style: url(HOST/21)"><li>丙</li></ul>
<p style="background: url('https://mmbiz.qpic.cn/a),url(HOST/22')">丁</p>
<svg onload="window.ran=1"><image href="HOST/23"/><use href="HOST/24#a"/><rect mask="url(HOST/25)" width="9"/>
<a href="javascript:window.ran=1"><set attributeName="href" to="javascript:window.ran=1"/><text y="9">戊</text></a>
<foreignObject><img src="HOST/26"></foreignObject></svg>
<math><mtext><table><mglyph><style><!--</style><img title="--&gt;&lt;img src=HOST/27 onerror=window.ran=1&gt;">
</mglyph></table></mtext></math><noscript><p title="</noscript><img src=HOST/28>"></p></noscript>
<details open ontoggle="window.ran=1"><summary>己</summary></details><input autofocus onfocus="window.ran=1">
<form action="HOST/29"><button>庚</button></form><a href="javascript:window.ran=1" ping="HOST/30">链接</a>
<dialog open style="inset: 0; width: 100vw; height: 100vh">辛</dialog>
<section style="position: fixed; inset: 0; z-index: 99999; background: red"></section>
<section style="position: absolute; top: -5000px; height: 20000px; width: 100vw; z-index: 99999"></section>
<section style="margin-top: -3000px; height: 3000px; transform: scale(30)"></section>
"""
ON_TOP = """selector => {
  const ours = document.querySelector(selector);
  ours.scrollIntoView();
  const {x, y, width, height} = ours.getBoundingClientRect();
  return ours.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


@pytest.fixture
def elsewhere():
    """Another site, which records each connection. `body` is an article that tries to reach it."""

    class Site(socketserver.TCPServer):
        def verify_request(self, *_):
            self.connections += 1
            return False

    with Site(("127.0.0.1", 0), None) as other:
        other.connections = 0
        allowed = f'<p style="color: rgb(200, 0, 0); background: url({image_url("back")})">{PROSE}</p>{img("a")}'
        other.body = allowed + HOSTILE.replace("HOST", f"http://127.0.0.1:{other.server_address[1]}")
        threading.Thread(target=other.serve_forever, args=(0.01,), daemon=True).start()
        yield other
        other.shutdown()


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()


def assert_harmless(tab, elsewhere):
    assert tab.get_by_text(PROSE).evaluate("p => getComputedStyle(p).color") == "rgb(200, 0, 0)"
    tab.get_by_text("链接", exact=True).dispatch_event("click")
    assert tab.evaluate(ON_TOP, "h1")
    assert (tab.evaluate("window.ran"), elsewhere.connections) == (None, 0)


def test_an_exported_file_is_harmless_even_without_its_policy(reader, tab, elsewhere):
    name = reader.import_page(article(elsewhere.body)).article_id
    file = Path(reader.export(name, "a.html", look="original", include_images=True).path)
    bare, policies = re.subn("<meta http-equiv.*default-src 'none'.*", "", file.read_text(encoding="utf-8"))
    file.write_text(bare, encoding="utf-8")
    asked = set()
    tab.route("https://mmbiz.qpic.cn/**", lambda route: (asked.add(route.request.url), route.fulfill(body=picture())))
    tab.goto(file.as_uri())
    assert_harmless(tab, elsewhere)
    assert tab.evaluate(ON_TOP, ".closing")
    assert policies == 1
    assert image_url("back") in asked

    file.write_text(f'<meta charset="utf-8"><h1>标题</h1>{elsewhere.body}', encoding="utf-8")  # unguarded, it does harm
    tab.goto(file.as_uri())
    assert (tab.evaluate("window.ran"), elsewhere.connections > 0) == (1, True)


def test_the_lines_of_prose_in_a_heading_tag_do_not_overlap(reader, tab):
    name = reader.import_page(article(f'<h1 style="line-height: 25.6px">{PROSE}</h1>')).article_id
    tab.goto(Path(reader.export(name, "a.html", look="original").path).as_uri())
    size, line = tab.get_by_text(PROSE).evaluate(
        "e => (s => [s.fontSize, s.lineHeight].map(parseFloat))(getComputedStyle(e))"
    )
    assert line > size


def test_the_web_page_is_harmless_and_keeps_its_policy(reader, wechat, site, tab, elsewhere):
    wechat.serve(image_url("back"), picture())
    name = reader.import_page(article(elsewhere.body)).article_id
    tab.add_init_script("localStorage.setItem('images', 'on')")
    answer = tab.goto(f"{site}/articles/{name}?look=original")
    assert "unsafe" not in answer.headers["content-security-policy"]
    web.expect(tab.get_by_text(PROSE)).to_have_css("background-image", re.compile(re.escape(site)))
    assert_harmless(tab, elsewhere)

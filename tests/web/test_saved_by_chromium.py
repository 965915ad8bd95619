from tests.support.pages import LINK, PROSE, article, image_url, picture
from tests.support.rendering import split
from wechat_article_reader import to_markdown

TITLE = "在阳台上种出第一茬小白菜的完整记录，以及三次失败"


def test_what_chromium_saves_under_a_long_title_is_the_same_article(browser, reader):
    body = f'<p>{PROSE}</p><a href=""><img src="{image_url("a")}&amp;tp=webp"></a>'
    served = article(body, title=TITLE).replace(b"</head>", f"<title>{TITLE}</title></head>".encode())
    with browser.new_context(java_script_enabled=False) as context:  # both addresses are answered inside the browser
        context.route(LINK, lambda route: route.fulfill(body=served, content_type="text/html"))
        context.route("**/mmbiz_png/**", lambda route: route.fulfill(body=picture(), content_type="image/png"))
        tab = context.new_page()
        tab.goto(LINK)
        as_html = tab.content().encode()
        as_mhtml = context.new_cdp_session(tab).send("Page.captureSnapshot")["data"].encode()
    assert split(to_markdown(as_mhtml))[1] == split(to_markdown(as_html))[1] == split(to_markdown(served))[1]
    imported = reader.import_page(as_mhtml)
    assert (imported.title, imported.url, reader.image(imported.article_id, "img-1").cached) == (TITLE, LINK, True)

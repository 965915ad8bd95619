"""Moving about in an article: its place, its outline, its images, and a narrow screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import PROSE, chapters, image_url, img, p, picture
from tests.support.stand_in import reply, stall

PHONE = {"width": 390, "height": 800}


def test_the_outline_follows_the_scroll(page, show):
    show(chapters(8, paragraphs=12))
    page.get_by_role("navigation").get_by_text("第5节的标题").click()
    expect(page.get_by_role("heading", name="第5节的标题")).to_be_in_viewport()
    expect(page.locator("#outline [aria-current]")).to_have_text("第5节的标题")
    page.get_by_role("heading", name="第2节的标题").evaluate("heading => heading.scrollIntoView()")
    expect(page.locator("#outline [aria-current]")).to_have_text("第2节的标题")


def test_after_a_jump_by_a_long_outline_page_down_moves_the_article(page, show):
    show(chapters(40, paragraphs=3))
    page.get_by_role("navigation").get_by_text("第5节的标题").click()
    page.keyboard.press("PageDown")
    expect(page.get_by_role("heading", name="第5节的标题")).not_to_be_in_viewport()


def test_neither_an_unread_tab_nor_a_trip_to_the_top_erases_the_place(page, show):
    scroll = "y => new Promise((done) => (addEventListener('scroll', done, { once: true }), scrollTo(0, y)))"
    cached = show(chapters(8, paragraphs=12))
    unread = page.context.new_page()
    unread.goto(page.url)
    page.bring_to_front()
    page.evaluate(scroll, 3000)
    unread.goto("about:blank")
    for y in (2000, 900, 0):
        page.evaluate(scroll, y)
    page.get_by_role("link", name="WeChat Article Reader").click()
    page.goto(f"/articles/{cached.article_id}")
    assert page.evaluate("scrollY") == pytest.approx(3000, abs=2)


def test_the_three_looks_in_light_and_dark_and_the_choice_is_remembered(page, show, wechat):
    wechat.serve(image_url("bg"), picture())
    box = f'<section style="border: 3px solid blue; background-image: url({image_url("bg")})">{p(PROSE)}</section>'
    show(p(f'{PROSE}<span style="color: rgb(160, 0, 0)">要紧</span>') + box)
    words, red = page.get_by_text("要紧"), "rgb(160, 0, 0)"
    expect(words).to_have_css("color", red)
    page.emulate_media(color_scheme="dark")
    expect(words).not_to_have_css("color", red)
    page.get_by_label("Look").select_option("original")
    expect(page.locator("[data-background]")).to_have_css("border-top-width", "3px")
    expect(words).to_have_css("color", red)
    page.emulate_media(color_scheme="light")
    assert wechat.requests == []
    page.get_by_label("Show images").check()
    expect(page.locator("[data-background]")).to_have_css("background-image", re.compile("/api/article/image"))
    page.get_by_label("Look").select_option("plain")
    expect(page.locator(".layout")).to_have_count(0)
    page.reload()
    expect(words).not_to_have_css("color", red)


def test_images_wait_for_the_switch_which_is_remembered(page, show, wechat):
    wechat.serve(image_url("a"), reply(status=404), picture())
    asked = []
    page.route("**/api/**", lambda route: (asked.append(route.request.url), route.continue_()))
    show(p(PROSE) + img("a"))
    # An observer made now reports after the page's own, so by then the page would have asked for the image.
    seen = "image => new Promise((done) => new IntersectionObserver(() => setTimeout(done)).observe(image))"
    page.locator("article img").evaluate(seen)
    assert not [url for url in asked if "image" in url and "/api/" in url]
    assert wechat.requests == []
    page.get_by_label("Show images").check()
    page.get_by_role("button", name="could not be loaded").click()
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 60)
    page.reload()
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 60)
    assert len(wechat.requests) == 2


@pytest.mark.parametrize("stated", ['data-w="1080" data-ratio="0.5"', ""])
def test_the_place_holds_on_reloading_and_reopening_with_images_on(page, show, wechat, stated):
    for number in range(12):
        wechat.serve(image_url(number), picture((600, 900)))
    show("".join(p(f"段落{number}。{PROSE}") + img(number, stated) for number in range(12)))
    page.get_by_label("Show images").check()

    def top(tab):
        expect(tab.locator("article img").nth(7)).to_have_class("loaded")
        expect(tab.locator("article img").nth(8)).to_have_class("loaded")
        return tab.get_by_text("段落8。").bounding_box()["y"]

    for _ in range(2):  # the second time, the images around it have their true size
        page.get_by_text("段落8。").evaluate("text => scrollBy(0, text.getBoundingClientRect().top - 200)")
        before = top(page)
    page.reload()
    assert top(page) == pytest.approx(before, abs=3) == 200
    address, later = page.url, page.context.new_page()
    page.goto("/")
    later.goto(address)
    assert top(later) == pytest.approx(before, abs=3)


def test_copying_and_leaving_do_not_wait_for_an_image_host_that_hangs(page, show, wechat):
    for number in range(12):
        wechat.serve(image_url(number), stall)
    show(p(PROSE) + "".join(img(number, 'data-w="300" data-ratio="0.1"') for number in range(12)))
    page.get_by_label("Show images").check()
    page.context.new_page().goto(page.url)
    wechat.wait_for_requests(4)
    page.bring_to_front()
    page.get_by_role("button", name="Copy Markdown").click()
    expect(page.get_by_role("status")).to_contain_text("Copied. The images are links to WeChat")
    page.get_by_role("link", name="WeChat Article Reader").click()
    expect(page.locator(".articles li")).to_have_count(1)


def test_a_caption_shows_that_its_image_is_off(page, show, wechat):
    wechat.serve(image_url("a"), picture())
    show(f"{p(PROSE)}<figure>{img('a')}<figcaption>图一：器具</figcaption></figure>")
    label = "caption => getComputedStyle(caption, '::before').content"
    assert page.locator(".caption").evaluate(label) == '"Image hidden"'
    page.get_by_label("Show images").check()
    assert page.locator(".caption").evaluate(label) == "none"


def test_on_a_phone_the_outline_is_in_reach_and_copy_covers_no_code(page, show):
    page.set_viewport_size(PHONE)
    show(chapters(8, paragraphs=6) + f"<pre>{'x = 1; ' * 40}</pre>")
    copy, code = page.get_by_role("button", name="Copy", exact=True), page.locator("pre")
    copy.scroll_into_view_if_needed()
    assert copy.bounding_box()["y"] + copy.bounding_box()["height"] <= code.bounding_box()["y"]
    expect(page.locator("#outline summary")).to_be_in_viewport()
    page.locator("#outline summary").click()
    page.get_by_role("link", name="第2节的标题").click()
    expect(page.get_by_role("heading", name="第2节的标题")).to_be_in_viewport()
    expect(page.locator("#outline a").first).to_be_hidden()
    page.go_back()
    expect(code).to_be_in_viewport()


def test_on_a_phone_tables_and_formulas_scroll_by_themselves_also_in_an_export(page, show, download):
    page.set_viewport_size(PHONE)
    row, tex = "<tr>" + "<td>一格里有不少的字要读</td>" * 8 + "</tr>", "+".join(f"x_{n}^2" for n in range(40))
    formula = p(f'行内的<span data-formula="\\frac{{{tex}}}{{2}}"></span>公式')
    show(f"{chapters(2)}<table>{row * 2}</table>{formula}<pre>{'x' * 300}</pre>{'y' * 300}", title="z" * 60)
    exported = page.context.new_page()
    exported.set_viewport_size(PHONE)
    exported.set_content(download("Download", "HTML")[1].decode())
    visibly = "box => box.scrollWidth > box.clientWidth && getComputedStyle(box).backgroundImage !== 'none'"
    for tab in (page, exported):
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
        assert tab.locator(".wide").evaluate(visibly) and tab.locator(".formula").evaluate(visibly)
        assert tab.locator("td").first.bounding_box()["width"] >= 100
    for address in ("/", "/settings"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 390

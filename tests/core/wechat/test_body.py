import pytest

from tests.support.pages import PROSE, article, img, p
from tests.support.rendering import markdown, render, split
from wechat_article_reader import to_markdown


def test_a_link_too_long_for_a_block_stays_as_text():
    url = "https://e.com/" + "x" * 5_000
    assert url in render(markdown(f'<a href="{url}">甲</a>')).text()


def test_without_images_captions_remain_and_a_note_counts_the_rest(reader):
    body = p(PROSE) + img("a") + p("图一的说明", "color:#999;text-align:center") + img("b", 'alt="一只猫"') + img("c")
    cached = reader.import_page(article(body))
    page = reader.read(cached.article_id)
    assert page.content_markdown.endswith(f"{PROSE}\n\n图一的说明\n\n【图片】一只猫")
    assert [image.caption for image in cached.images_page.items] == ["图一的说明", "一只猫", None]
    assert (cached.images_page.items[0].width, cached.images_page.items[0].height) == (1080, 540)
    assert page.omitted_images == 3
    assert "3 images were left out" in page.content_notes[-1].message


def test_notes_state_what_was_seen_and_the_text_stays():
    matter, body = split(to_markdown(article(img("a") + "<mpcps></mpcps><p>往期推荐</p><p>另一篇</p>")))
    assert matter["notes"] == ["mostly_images", "embedded_media", "recommendations_suspected", "images_not_read"]
    assert body.endswith("往期推荐\n\n另一篇")
    assert split(to_markdown(article("短")))[0]["notes"] == []


@pytest.mark.parametrize("title", ["a: b # c", "null", "1e3", '"\\', "--- x", "*[a](b)* <i> #", "😀\ufffe'"])
def test_a_title_stays_text_in_front_matter_and_heading(title):
    export = to_markdown(article(title=title))
    matter, _, rest = export[4:].partition("\n---\n")
    assert split(f"---\n{matter}\n---\n")[0]["title"] == title.replace("\ufffe", "")
    assert render(rest).css_first("h1").text() == title.replace("\ufffe", "")

import pytest

from tests.support.pages import article, current
from tests.support.running import refused
from wechat_article_reader import to_markdown

BODIES = {
    "deep": "<section>" * 100_000,
    "deep behind comments": "<section><!-- </section> -->" * 50_000,
    "deep behind attributes": '<section title="</section>">' * 50_000,
    "deep behind raw text": "<section><textarea></section></textarea>" * 50_000,
    "deep behind ignored end tags": "<span><li><dd></span>" * 30_000,
    "deep behind a slash": "<section/>" * 100_000,
    "deep in a drawing's style": "<svg><style>" + "<div>" * 100_000 + "</style></svg>",
    "deep and wide": "<section>" * 1_900 + "<p>x</p>" * 50_000,
    "many tags": "<br>" * 200_000,
    "many attributes on a tag": "<p " + " ".join(f"a{n}" for n in range(30_000)) + ">",
    "many attributes in all": ("<br " + " ".join(f'a{n}=""' for n in range(30)) + ">") * 20_000,
    "formatting left open": "<p>" + "".join(f"<b id={n}>" for n in range(1_500)) + "<p>x" * 2_000,
    "heavy formatting left open": f'<p><b title="{"x" * 1_000_000}">' + "<p>x" * 2_000,
    "deep in cells without a table": "<td><section>" * 5_000,
    "deep behind a drawing's title": "<svg><title/></svg>" + "<section>" * 5_000,
    "deep by formatting that is opened again": "<p><b></p>x" * 5_000,
    "long text": "字" * 500_001,
    "many bytes": "x" * (16 * 2**20),
}


@pytest.mark.parametrize("name", BODIES)
def test_a_body_past_a_limit_is_refused(name):
    with refused("too_large"):
        to_markdown(article(BODIES[name]))


def test_the_limits_also_hold_for_a_share_card_and_a_post():
    with refused("too_large"):
        to_markdown(article("", script=f'</script><script id="content_tpl">{BODIES["deep"]}'))
    with refused("too_large"):
        to_markdown(current({"item_show_type": 10, "content_noencode": "x\n" * 200_000}))


@pytest.mark.parametrize("opening", ["<section>", "<blockquote>", "<ul><li>", "<table><tr><td>"])
def test_a_body_far_deeper_than_real_ones_is_read(opening):
    closing = "".join(f"</{tag}" for tag in reversed(opening.split("<")[1:]))
    assert "最里层" in to_markdown(article(opening * 450 + "最里层" + closing * 450))


SLOPPY = {
    "a drawing's empty title": "<svg><title/></svg>" + "<p>字</p>" * 3_000,
    "drawings with titles and styles": "<svg><style>a{}</style><title>t</title><g/><text/></svg><p>字</p>" * 3_000,
    "spans left open": "<p><span>字</p>" * 3_000,
    "formatting left open": '<p><b><font color="red">字</p>' * 3_000,
    "links left open": "".join(f'<a name="{n}">字' for n in range(3_000)),
    "items left open": "<ul>" + "<li><span>字" * 3_000 + "</ul>",
    "blocks left open in items": "<ul>" + "<li><section>字</li>" * 3_000 + "</ul>",
    "cells left open": "<table>" + "".join(f"<tr><td><b id={n}>字" for n in range(3_000)) + "</table>",
    "tables left open": "<table>字" * 3_000,
    "headings ended wrongly": "<h2>字</h3>" * 3_000,
    "tags that overlap": "<b><p>字</b></p>" * 1_500 + "<b><i>字</b></i>" * 1_500,
    "heavy formatting that is closed": f'<strong title="{"x" * 100_000}">' + "<p>字</p>" * 3_000 + "</strong>",
}


@pytest.mark.parametrize("name", SLOPPY)
def test_a_body_that_costs_the_parser_little_is_read_however_sloppy(name):
    assert to_markdown(article(SLOPPY[name])).count("字") == 3_000


def test_a_body_ten_times_the_largest_real_one_is_read():
    paragraph = f'<p style="margin: 0"><strong><span leaf="">{"字" * 49}</span></strong></p>'
    assert to_markdown(article(paragraph * 10_000)).count("字") == 490_000

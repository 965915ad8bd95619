"""One article with everything that a format must carry, and text that would be markup in any of them."""

import html

from .pages import PROSE, article, image_url, img, long_link, p, picture
from .stand_in import reply

TITLE = '标题 <b>&amp;"引号" </title>]]>'
CODE = "def 函数(x):\n    if x < 1:\n\treturn '" + "很长的一行" * 30 + "'  # 行末"
HOSTILE = '</w:t></p><script>alert(1)</script> &lt; ]]> {PAGE} "$5 和 $10"'
WIDE = [f"Column{number}Heading" for number in range(14)]
WORDS = [
    *("开头", "粗体", "外部链接", HOSTILE, "第一章", "第三项", "内层", "第四项", "引文", "小节", CODE, "第二章"),
    *("横跨两列", "纵跨两行", "甲格", "乙格", *WIDE, "图一：说明", "第三章", "下一篇", "结尾一行"),
]
"""What must be read back, in this order."""
FORMULAS = (
    r"\begin{aligned} L &= \sum_{i=1}^n (y_i-\hat y_i)^2 \\ &= \|y\|_2^2 \end{aligned}",
    r"f(x)=\begin{cases} 1 & x<0 \\ \sqrt[3]{x} & \textbf{其他} \end{cases} \tag{1}",
    r"\boxed{\overline{a}}+\cancel{b}+\underbrace{c}_n+\color{red}{\dfrac12}+\displaystyle\binom nk\sin x",
    "+".join(f"x_{{{number}}}" for number in range(60)) + r"+\text{formulaend}",
    r"\unknown{a<b}",
)


def formula(tex, kind="block"):
    tag = "section" if kind == "block" else "span"
    return f'<{tag} data-formula="{html.escape(tex)}" data-formula-type="{kind}-equation"><svg></svg></{tag}>'


BODY = f"""<p>开头<b>粗体</b><a href="https://example.com/路径|a?x=[1]&amp;y=%zz#a#b">外部链接</a></p>
{p(html.escape(HOSTILE))}
<h2>第一章</h2>{PROSE * 8}
<ol start="3"><li>第三项<ul><li>内层</li></ul></li><li>第四项</li></ol><blockquote>引文</blockquote>
<h3>小节</h3>{PROSE}<pre data-lang="python"><code>{html.escape(CODE)}</code></pre>
<h2>第二章</h2>{PROSE}{"".join(map(formula, FORMULAS))}
<table><tr><td colspan="2">横跨两列</td></tr>
<tr><td rowspan="2">纵跨两行</td><td>甲格{formula("a^2", "inline")}</td></tr>
<tr><td>乙格</td></tr></table>
<table><tr>{"".join(f"<th>{name}</th>" for name in WIDE)}</tr><tr>{"<td>1</td>" * len(WIDE)}</tr></table>
<figure>{img("photo")}<figcaption>图一：说明</figcaption></figure><p>{img("tall")}</p><p>{img("gone")}</p>
<h2>第三章</h2>{PROSE}<p><a href="{html.escape(long_link(2))}">下一篇</a></p><p>结尾一行</p>"""


def showcase(reader, wechat):
    """Its id. Of its pictures one is wide WebP, one is seven times as tall as wide, and one fails."""
    wechat.serve(image_url("photo"), reply(picture((2400, 1200), kind="WEBP")))
    wechat.serve(image_url("tall"), reply(picture((600, 4200), "blue")))
    return reader.import_page(article(BODY, title=TITLE, link=long_link(1))).article_id


def assert_in_order(text, words=WORDS):
    """White space is left out of account, since lines wrap."""
    rest = "".join(text.split())
    for each in words:
        _, found, rest = rest.partition("".join(each.split()))
        assert found, f"{each!r} is missing or out of order"

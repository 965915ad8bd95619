import pytest

from tests.support.pages import PROSE, article, image_url, img, p
from tests.support.rendering import markdown, render, split
from wechat_article_reader import to_markdown

A = image_url("a")
CASES = {
    "bold--tags merge": ("甲<b>乙</b><strong><strong>丙</strong></strong><b></b>丁", "甲**乙丙**丁"),
    "bold--css and its reset": ('<p style="font-weight:700">甲<span style="font-weight:normal">乙</span></p>', "**甲**乙"),
    "bold--spaces move out": ("a<b> b </b>c", "a **b** c"),
    "bold--tag beside punctuation": ("<b>注意：</b>盖好", "<strong>注意：</strong>盖好"),
    "bold--delimiters at a line's end": ("前<b>注意：</b><br><b>“引文”</b>，后", "前**注意：**  \n**“引文”**，后"),
    "bold--ends in a tilde": ("<b>早上好~</b>", "**早上好\\~**"),
    "bold--inside a link": ('读<b><a href="https://e.com/">手册</a></b>吧', "读[**手册**](https://e.com/)吧"),
    "marks--all": ("<i>a</i> <s>b</s> <b><i>c</i></b> x<sup>2</sup> H<sub>2</sub>", "*a* ~~b~~ ***c*** x<sup>2</sup> H<sub>2</sub>"),
    "text--needs no backslash": ("3*4 a_b_c 5~6 [1] 1 < 2 R&amp;D C:\\dir $5 #1 a|b", "3*4 a_b_c 5~6 [1] 1 < 2 R&D C:\\dir $5 #1 a|b"),
    "text--looks like syntax": ("*a* `b` [c](d) &lt;e&gt; &amp;copy; $f$", r"\*a\* \`b\` [c]\(d) \<e> \&copy; \$f\$"),
    "text--starts like a block": ("# a<br>- b<br>1. c<br>===<br>&gt; d", "\\# a  \n\\- b  \n1\\. c  \n\\===  \n\\> d"),
    "text--obsidian syntax": ("[[a]] %%b%% ==c==", r"\[[a]] \%%b\%% \==c\=="),
    "text--controls go": ("a\x1b[31m\u202eb\u200bc", "a[31mbc"),
    "text--two breaks part paragraphs": ("甲<br><br>乙", "甲\n\n乙"),
    "text--line end in the file": ("甲\n  乙 a\nb", "甲乙 a b"),
    "text--kept line end": ('<p style="white-space: pre-wrap">甲\n乙</p>', "甲  \n乙"),
    "link--bare address": ("见 https://e.com/a_b 和https://e.com/_x_y，完", "见 https://e.com/a_b 和<https://e.com/_x_y>，完"),
    "link--underscore after an address": ("https://e.com/a_，中_", "<https://e.com/a>\\_，中\\_"),
    "link--not real": ('<a href="javascript:x()">甲</a><a href="#n">乙</a><a href="mailto:a@e.com">丙</a>', "甲乙[丙](mailto:a@e.com)"),
    "link--code like a definition": ('<a href="https://e.com/"><code>a]:b</code></a>', "[<code>a\\]:b</code>](https://e.com/)"),
    "link--login removed": (
        '<a href="https://mp.weixin.qq.com/s?mid=1&amp;key=k&amp;pass_ticket=t#rd">甲</a> ?key=1',
        "[甲](https://mp.weixin.qq.com/s?mid=1#rd) ?key=1",
    ),
    "hidden--goes": ('<p style="display: none">甲</p><p hidden>乙</p><p style="opacity:0">丙</p><p style="font-size:0">丁</p>戊', "戊"),
    "hidden--a child can show": (
        '<p style="font-size:0"><span style="font-size:15px">甲</span></p>'
        '<p style="visibility:hidden">乙<span style="visibility:visible">丙</span></p>',
        "甲\n\n丙",
    ),
    "hidden--flat and clipped": ('<p style="height:0px;overflow:hidden">甲</p><p style="opacity:0.0">乙</p><p style="height:0">丙</p>', "丙"),
    "hidden--only seems so": (
        '<p style="opacity:0;animation:fade 1s forwards">甲</p><p style="height:0;padding-top:50%;overflow:hidden">乙</p>',
        "甲\n\n乙",
    ),
    "hidden--any size undoes size 0": (
        '<p style="font-size:0"><span style="font-size:calc(1vw + 9px)">甲</span><span style="font-size:initial">乙</span>'
        '<span style="font:15px serif">丙</span><font size=3>丁</font><span style="font-size:2em">戊</span></p>',
        "甲乙丙丁",
    ),
    "text--kept line end closes a span": ('<p style="white-space:pre-wrap"><span>甲\n</span><span>乙</span></p>', "甲  \n乙"),
    "text--cells made by css": ('<span style="display:table-cell">a</span><span style="display:table-cell">b</span>', "a\n\nb"),
    "code--a wrapper named like a gutter": (
        '<div class="line-numbers-mode"><pre><code>a</code></pre><div class="line-numbers">1<br>2</div></div>'
        '<p class="gutter-row">甲</p>',
        "```\na\n```\n\n甲",
    ),
    "code--lines named like a gutter": (
        '<pre><code><span class="code-line line-number">a\n</span><span class="code-line line-number">42</span></code></pre>',
        "```\na\n42\n```",
    ),
    "code--a number before each line": ('<pre><span class="linenum">1</span>a\n<span class="linenum">2</span>b</pre>', "```\na\nb\n```"),
    "code--pasted from an editor": (
        '<div style="font-family:Consolas,monospace;white-space:pre"><div>if a:</div><div>    b</div></div>',
        "```\nif a:\n    b\n```",
    ),
    "code--a stray break in a sentence": ("用<code>ls<br></code>看", "用`ls`  \n看"),
    "code--holds an emoji": ('<pre>a <img src="https://res.wx.qq.com/t/we-emoji/Smile.png">\nb</pre>', "```\na [Smile]\nb\n```"),
    "code--pre around a link": (f'<pre>{PROSE}<a href="https://e.com/">手册</a></pre>', f"{PROSE}[手册](https://e.com/)"),
    "code--pre around inline code": (f"<pre><p>{PROSE}<code>ls</code></p></pre>", f"{PROSE}`ls`"),
    "code--pre around a card": ('<pre>new<mp-miniprogram data-miniprogram-title="甲"></mp-miniprogram></pre>', "new\n\n【小程序】甲"),
    "code--pre around pre": ('<pre><p>看</p><pre data-lang="c"><code>a = 1;</code></pre></pre>', "看\n\n```c\na = 1;\n```"),
    "code--pre that wraps its lines": (f'<pre style="white-space:normal">{PROSE}</pre>', PROSE),
    "list--typed bullets": ('<ul><li style="display:block"><span>• </span><b>甲</b></li><li style="display:block">•乙</li></ul>', "- **甲**\n- 乙"),
    "list--typed numbers": ('<ol style="list-style:none"><li>3. 甲</li><li><b>4、乙</b></li></ol>', "3. 甲\n4. **乙**"),
    "list--numbers that are text": ('<ol style="list-style:none"><li>1.5 米</li><li>2.5 米</li></ol>', "1. 1.5 米\n2. 2.5 米"),
    "list--both markers show": ("<ol><li>1. 甲</li></ol>", "1. 1\\. 甲"),
    "formula--side by side": ('<span data-formula="\\alpha"></span><span data-formula="x"></span>', "$\\alpha x$"),
    "formula--katex": (
        '<span class="katex"><math><mi>x</mi><annotation>x^2</annotation></math><span>x2</span></span>',
        "$x^2$",
    ),
    "code--one tag for each line": (
        '<ul class="code-snippet__line-index"><li>1</li></ul><pre data-lang="go"><code>a</code><code><br></code>'
        "<code></code>\n<code>&nbsp;&nbsp;b</code></pre>",
        "```go\na\n\n\n  b\n```",
    ),
    "code--breaks": (
        '<pre><span style="display:block"></span><code class="hljs language-c">a<br><br>&nbsp;b</code></pre>',
        "```c\na\n\n b\n```",
    ),
    "code--list of lines": ("<pre><ol><li><p><code>a</code></p></li><li><p><code></code></p></li><li><p><code> b</code></p></li></ol></pre>", "```\na\n\n b\n```"),
    "code--numbers in a gutter": ('<pre><code>a\n\tb</code><ul class="pre-numbering"><li>1</li></ul></pre>', "```\na\n\tb\n```"),
    "code--a class that only asks for numbers": ('<pre class="line-numbers"><code>a</code></pre>', "```\na\n```"),
    "code--holds a fence": ("<pre>```\nx</pre><code>a`b</code>", "````\n```\nx\n````\n\n``a`b``"),
    "code--pre around prose": (f"<pre><p>{PROSE}<b>重点</b></p></pre>", f"{PROSE}**重点**"),
    "list--nested beside its item": ("<ol start=9><li>甲</li><li>乙</li><ul><li>丙</li></ul></ol>", "9. 甲\n10. 乙\n    - 丙"),
    "list--restarts": ("<ol><li>甲</li></ol><ol><li>乙</li></ol>", "1. 甲\n\n1) 乙"),
    "list--continues": ("<ol><li>甲</li></ol><ol start=2><li>乙</li></ol>", "1. 甲\n2. 乙"),
    "quote--keeps its blocks": ("<blockquote><p>甲</p><ul><li>乙</li></ul></blockquote>", "> 甲\n>\n> - 乙"),
    "table--simple": ("<table><tr><td>a</td><td>b</td></tr><tr><td>c|d</td><td><p>e</p><p>f</p></td></tr></table>", "| a | b |\n| --- | --- |\n| c\\|d | e<br>f |"),
    "table--merged": (
        '<table style="x"><tr><td colspan=2 onclick="x">a&lt;</td></tr><tr><td><b>b</b></td><td>c</td></tr></table>',
        '<table>\n<tr><td colspan="2">a&lt;</td></tr>\n<tr><td><strong>b</strong></td><td>c</td></tr>\n</table>',
    ),
    "table--frame": ("<table><tr><td><p>甲</p><p>乙</p></td></tr></table>", "甲\n\n乙"),
    "formula--both kinds": (
        '<span data-formula="a&lt;b\n"><svg><text>x</text></svg></span><section data-formula="x\n\n=\ny"></section>',
        "$a< b$\n\n$$\nx\n{}=\ny\n$$",
    ),
    "image--lazy": (f'<img src="data:image/gif;base64,R0" data-src="{A.removeprefix("https:")}&tp=webp" alt="图片">', f"![]({A})"),
    "image--caption": (f"<figure>{img('a')}<figcaption>说明</figcaption></figure>", f"![说明]({A})\n\n说明"),
    "image--small in a sentence": (f"设{img('a', 'data-w=40')}为零", f"设![]({A})为零"),
    "image--linked": (f'<a href="https://e.com/">{img("a")}</a>', f"[![]({A})](https://e.com/)"),
    "image--emoji": ('好<img data-src="https://res.wx.qq.com/t/we-emoji/res/Expression/Smile@2x.png">吧', "好[Smile]吧"),
    "image--poster": (f'<svg style="background-image: url(&quot;{A}&quot;)"></svg>', f"![]({A})"),
    "image--icon and texture": (f'<span style="background:url({A});height:30px"></span><p style="background:url({A})">甲</p>', "甲"),
    "image--only beside the saved page": ('<img src="page_files/640">', "【图片】"),
    "embed--audio": ('<mpvoice name="甲&amp;nbsp;乙" voice_encode_fileid="id"></mpvoice>', "【音频】[甲 乙](https://res.wx.qq.com/voice/getvoice?mediaid=id)"),
    "embed--video": ('<iframe class="video_iframe" data-src="https://v.qq.com/x"></iframe>', "[【视频】](https://v.qq.com/x)"),
    "embed--channel": ('<mpvideosnap data-nickname="号" data-desc="*甲*\\n乙"></mpvideosnap>', "【视频号】号 · \\*甲\\* 乙"),
    "embed--music, drawn by a browser": ('<qqmusic music_name="歌" singer="人"></qqmusic><span class="qqmusic_area">歌</span>', "【音乐】歌 人"),
    "embed--mini-program": ('<mp-miniprogram data-miniprogram-title="甲"></mp-miniprogram>', "【小程序】甲"),
    "embed--unknown": ('<mp-common-new data-title="甲"></mp-common-new>', "【卡片】甲"),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_a_body_gives_its_markdown(name):
    body, expected = CASES[name]
    assert markdown(body) == expected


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
    assert "3 image(s) were left out" in page.content_notes[-1].message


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

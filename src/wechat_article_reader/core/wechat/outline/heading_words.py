"""Whether some words read like a heading, whatever they look like."""

import re

from ...domain.text import word_count

# In words, a Chinese character being one. A tag, a number or a strong look earns the longer limit.
MAX_WORDS = 24
MAX_WORDS_WITH_EVIDENCE = 50
MAX_LEAD_IN_WORDS = 6

_SENTENCE_END = re.compile(r"""(?:[。，,；;、…~～]|\.\.|[^\W\d]\.)[\s”’"'）)」』]*$|。.""")
_EXCLAIMED = re.compile(r"[！!][\W]*$")
_QUOTATION = re.compile(r"""[“"「『‘][^”"」』’]{8,}[”"」』’]$|[—–-]{2}\s*[^—–-]+$""")
_CREDIT = re.compile(
    r"\W*(?:本文|原文|责任|执行|值班|图片|封面|内容|文章|资料)?"
    r"(?:作者|编辑|责编|来源|撰文|撰稿|记者|编译|译者|翻译|校对|审核|审校|排版|摄影|监制|出品|策划|设计|主编|美编|供稿|图文|文|图"
    r"|投稿|邮箱|电话|微信|标题|by|author|editor|source)\s*[:：|｜丨/／]|by\s",
    re.IGNORECASE,
)
_CALL = re.compile(
    r"(?:扫[码描一]|长按).{0,12}(?:关注|添?加|[进入]群|报名|[领获]取|购买|订阅|查看|咨询|参与|下载|了解|识别|二维码|即可)"
    r"|识别.{0,6}二维码|阅读原文|蓝字|[点戳][击一个亮这此上下].{0,12}(?:关注|在看|赞|查看|进入|了解|订阅|报名|星标|名片)"
    r"|(?:欢迎|记得|(?<![请需要追])求|请(?!求)|快来).{0,6}(?:关注|转发|分享|点赞|在看|留言|投稿)|关注(?:我们?|公众号)(?!的)|设为星标|点赞.{0,4}在看"
    r"|[上下左右]滑动|^\W*[↓↑]|[↓↑]{2}|[👇👆⬇]|https?://|follow us|^\W*subscribe|subscribe (?:to|now)"
    r"|^\W*(?:(?:the\s*)?end|fin|完|全文完|正文完|广告)\W*$",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"(?:图表?|表|table|fig(?:ure|\.)?)\s*\d[\d.-]*(?:[\s:：、|｜]|$)|.*(?:如下|所示)[:：]?$", re.IGNORECASE
)


def is_aside(text: str) -> bool:
    """Credits, calls to follow, closing marks, quotations and the labels of figures are no headings in any look."""
    aside = _CREDIT.match(text) or _CALL.search(text) or _QUOTATION.match(text) or _LABEL.match(text)
    return bool(aside) or not any(map(str.isalnum, text))


def is_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text) is not None


def reads_like_heading(text: str, *, evidence: bool) -> bool:
    if is_sentence(text):
        return False
    if evidence:
        return len(text) <= MAX_WORDS_WITH_EVIDENCE or word_count(text) <= MAX_WORDS_WITH_EVIDENCE
    words = word_count(text)
    lead_in = text.endswith(("：", ":")) and words > MAX_LEAD_IN_WORDS
    return words <= MAX_WORDS and not (lead_in or _EXCLAIMED.search(text))

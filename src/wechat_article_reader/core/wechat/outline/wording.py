"""What the words of a line say about it, whatever it looks like. The tests' fixtures have examples."""

import re

PROGRAM_MARK = "【小程序"  # we put it after words or a picture that open a mini-program, as such a link has no address
SENTENCE = re.compile(r"""(?:[。，,；;、…~～]|\.\.|[^\W\d]\.)[\s”’"'）)」』]*$|。.""")
EXCLAMATION = re.compile(r"[！!]\W*$")
LEAD_IN = re.compile(r"(?:[^ -~]{7}|(?: \S+){6})[:：]$|——$|^(?:以下|下面)[为是].*[:：]$")  # 下面是具体的做法：
STOCK_TITLE = re.compile(
    r"(?i)\W*(?:前 ?言|引言|引子|导语|序言?|背景|概述|摘要|正文|后记|附录|尾声|最后|写在\w{1,3}"
    r"|.{0,4}(?:总 ?结|小结|结 ?语|结论|结束语|简介|介绍|篇)"
    r"|introduction|background|overview|summary|conclusions?)\W*$"
)
QUOTATION = re.compile(r"""[“"「『‘][^”"」』’]{8,}[”"」』’]$|[—–-]{2}\s*[^—–-]+$""")
LABEL = re.compile(r"(?i)(?:图表?|表|table|fig(?:ure|\.)?)\s*\d[\d.-]*(?:[\s:：、|｜]|$)|.*(?:如下|所示)[:：]?$")
CAPTION = re.compile(  # ▲ 晒场, 图1：种子, 图源：某报
    r"(?i)[▲△↑]|[(（]?(?:图|fig(?:ure|\.)?)\s*(?:[\d一二三四五六七八九十]+[\s.:：、|｜-]|[:：|｜/]|源|片来源|注)"
)
CREDIT = re.compile(
    r"(?i)\W*(?:本文|原文|责任|执行|值班|图片|封面|内容|文章|资料|素材)?"
    r"(?:作者|编辑|责编|来源|撰文|撰稿|记者|编译|译者|翻译|校对|审核|审校|排版|摄影|监制|出品|策划|设计|主编|美编|供稿|图文|文|图"
    r"|投稿|标题|[主承协]办(?:方|单位)?|by|author|editor|source)\s*[:：|｜丨/／]|by\s"
)
DETAIL = re.compile(
    r"^\W*(?:\w\w)?(?:时间|日期|地点|地址|电话|邮箱|微信|票价|价格|费用)\s*[:：|｜丨]\s*\S"
    r"|[¥￥]\s*\d|\d\s*元(?:[/起]|$)|\d[:：]\d\d\W*$|\d{3}-?\d{4}$"  # a price, a time or a telephone number
)
CALL = re.compile(
    r"(?i)(?:扫[码描一]|长按).{0,12}(?:关注|添?加|[进入]群|报名|[领获]取|购买|订阅|查看|咨询|参与|下载|了解|识别|二维码|即可)"
    r"|识别.{0,6}二维码|阅读原文|蓝字|[点戳][击一个亮这此上下].{0,12}(?:关注|在看|赞|查看|进入|了解|订阅|报名|星标|名片|购)"
    r"|(?:欢迎|记得|(?<![请需要追])求|请(?!求)|快来).{0,6}(?:关注|转发|分享|点赞|在看|留言|投稿)|关注(?:我们?|公众号)(?!的)|设为星标|点赞.{0,4}在看"
    r"|[上下左右]滑动|^\W*[↓↑]|[↓↑]{2}|[👇👆⬇]|https?://|follow us|^\W*subscribe|subscribe (?:to|now)"
    r"|^\W*(?:(?:the\s*)?(?:end|start)|fin|完|全文完|正文完|广告)?\W*$"
)
ASIDES = (
    ("detail", CREDIT.match), ("detail", DETAIL.search), ("call", CALL.search), ("label", LABEL.match),
    ("quotation", QUOTATION.match),
)  # fmt: skip

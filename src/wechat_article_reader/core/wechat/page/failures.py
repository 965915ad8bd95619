"""Name the reason why a page holds no article. WeChat answers 200 for all of these."""

import re

from ...domain import errors
from ...domain.link import link_or_none
from ...domain.messages import chain, tr
from ...domain.text import one_line, shortened
from .markup import find_element, parsed
from .script_data import variable

SAVE_IT = tr("Open the link in a browser, save the page (Ctrl+S), and import that file.")
VERIFY = chain(tr("WeChat asks for verification."), SAVE_IT)
_SLOW_DOWN = chain(tr("WeChat says that requests came too often. Wait an hour or more, or:"), SAVE_IT)
_CLOSED = tr("The account has been closed, and its articles with it. Look for a repost.")
_PRIVATE = tr("The author has made this article private, or shows it only to some readers. Ask the author for it.")

# The words of the English notice are unconfirmed. They may come with "blocked" or "verify", so they are tried first.
_TOO_OFTEN = "too frequent|too many (?:attempt|request|tri|time|visit|operation)|too often|rate.limit"
_BARE_PAGE_BYTES = 20_000
# `cgiData.appmsg_list = {"cate_list": [{"cname": "…", "appmsg_list": […]}]}.appmsg_list;`
COLLECTION_LIST = re.compile(rb"cgiData\.appmsg_list\s*=\s*\(?(?=\{)")

# Words in the page's notice, in the order in which they are tried: 此内容因违规无法查看 is blocked, not unavailable.
_NOTICES: tuple[tuple[str, type[errors.ReaderError], str], ...] = (
    ("注销|冻结|停止使用|deregist|cancel|closed", errors.ArticleUnavailable, _CLOSED),
    ("删除|deleted", errors.ArticleDeleted, tr("The publisher has deleted this article. Look for a repost.")),
    ("迁移|migrated", errors.AccountMigrated, tr("The account has moved. Use the article's new link.")),
    ("违规|屏蔽|投诉|violat|blocked", errors.ArticleBlocked, tr("WeChat has blocked this article. Look for a repost.")),
    ("隐私|私密|可见|权限|priva|visible", errors.ArticleUnavailable, _PRIVATE),
    ("过期|expired", errors.LinkExpired, tr("This temporary link has expired. Copy the permanent link in WeChat.")),
    (
        "参数错误|parameter",
        errors.LinkRejected,
        tr("WeChat rejects the link. Part of it may be missing: copy it again whole."),
    ),
    ("频繁|frequent", errors.RateLimited, _SLOW_DOWN),
    ("环境异常|验证|verif", errors.VerificationRequired, VERIFY),
    (
        "暂时|稍后|系统|temporar|later",
        errors.ArticleUnavailable,
        tr("WeChat cannot show this article now. Try again later."),
    ),
)
_MAX_NOTICE_CHARS = 200


def name_failure(page: bytes) -> errors.ReaderError:
    """Return the error for a page without content. Never call it on an article, which may use the same words."""
    template = variable(page, "PAGE_MID")
    title = _text(page, "weui-msg__title") or _window_title(page)
    notice = shortened(f"{title} {_text(page, 'weui-msg__desc')}".strip(), _MAX_NOTICE_CHARS)
    if "secitptpage/verify" in template:
        return errors.VerificationRequired(VERIFY)
    if moved := link_or_none(variable(page, "transferTargetLink")):
        message = tr("The account has moved. The article is now at {url}", url=moved.url)
        return errors.AccountMigrated(message, errors.next_call("ingest_article", url=moved.url))
    if re.search(_TOO_OFTEN, notice or ("" if template else _bare_text(page)), re.IGNORECASE):
        return errors.RateLimited(_SLOW_DOWN)
    # The title may say only 内容无法查看, and leave the cause to the smaller words below it.
    for said in (title, notice) if title else ():
        for words, error, advice in _NOTICES:
            if re.search(words, said, re.IGNORECASE):
                return error(chain(advice, tr("The page says: {notice}", notice=notice)))
    if COLLECTION_LIST.search(page):
        return errors.NotAnArticle(tr("This is a collection's page, not an article. Use the collection's link."))
    if "访问过于频繁".encode() in page and not template:
        return errors.RateLimited(_SLOW_DOWN)
    if "pages/album" in template:
        return errors.NotAnArticle(tr("This is an album, not an article. Open one of its articles and use that link."))
    if title:
        return errors.ArticleUnavailable(tr("WeChat shows a notice instead of the article: {notice}", notice=notice))
    return errors.NotAnArticle(
        tr(
            "The page holds no WeChat article. Open the article itself, and use its link or save it from the browser "
            "(a saved page must stay in UTF-8)."
        )
    )


def _text(page: bytes, class_name: str) -> str:
    element = find_element(page, "class", class_name)
    return one_line(element.text()) if element else ""


def _bare_text(page: bytes) -> str:
    """Return the text of a page that shows only a few words. A longer one may be any site's, on any subject."""
    if len(page) > _BARE_PAGE_BYTES:
        return ""
    tree = parsed(page.decode(errors="replace").encode())
    tree.strip_tags(["script", "style"])
    return text if len(text := one_line(tree.text(separator=" ") or "")) <= _MAX_NOTICE_CHARS else ""


def _window_title(page: bytes) -> str:
    """Return the notice in a bare failure page's `<title>`. Any other site's title is no notice."""
    return next((words for words in ("该内容暂时无法查看", "环境异常") if words.encode() in page[:2_000]), "")

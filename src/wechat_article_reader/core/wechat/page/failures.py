"""Name the reason why a page holds no article. WeChat answers 200 for all of these."""

from ...domain import errors
from ...domain.link import link_or_none
from ...domain.text import one_line, shortened
from .markup import find_element
from .script_data import variable

_SAVE_IT = "Open the link in a browser, save the page (Ctrl+S), and import that file with the CLI or the web page."
VERIFY = f"WeChat asks for verification. {_SAVE_IT}"
SLOW_DOWN = f"WeChat says that requests came too often. Wait an hour or more, or: {_SAVE_IT}"

# Words in the page's notice, in the order in which they are tried.
_NOTICES: tuple[tuple[str, type[errors.ReaderError], str], ...] = (
    ("删除 deleted", errors.ArticleDeleted, "The publisher has deleted this article. Look for a repost."),
    ("迁移 migrated", errors.AccountMigrated, "The account has moved. Use the article's new link."),
    ("违规 屏蔽 投诉 violat blocked", errors.ArticleBlocked, "WeChat has blocked it. Look for a repost."),
    ("过期 expired", errors.LinkExpired, "This temporary link has expired. Copy the permanent link in WeChat."),
    ("参数错误 parameter", errors.LinkRejected, "WeChat rejects the link. Copy it again whole, and put it in quotes."),
    ("频繁 frequent", errors.RateLimited, SLOW_DOWN),
    ("环境异常 验证 verif", errors.VerificationRequired, VERIFY),
    ("无法查看 注销 unavailable", errors.ArticleUnavailable, "WeChat cannot show this article now. Try again later."),
)
_MAX_NOTICE_CHARS = 200


def name_failure(page: bytes) -> errors.ReaderError:
    """Call this only on a page without content: good articles use the same words."""
    template = variable(page, "PAGE_MID")
    title = _text(page, "weui-msg__title") or _window_title(page)
    notice = shortened(f"{title} {_text(page, 'weui-msg__desc')}".strip(), _MAX_NOTICE_CHARS)
    if "secitptpage/verify" in template:
        return errors.VerificationRequired(VERIFY)
    if moved := link_or_none(variable(page, "transferTargetLink")):
        recovery = errors.next_call("ingest_article", url=moved.url)
        return errors.AccountMigrated(f"The account has moved. The article is now at {moved.url}", recovery)
    for words, error, message in _NOTICES:
        if any(word in title.lower() for word in words.split()):
            return error(f"{message} The page says: {notice}")
    if "访问过于频繁".encode() in page and not template:
        return errors.RateLimited(SLOW_DOWN)
    if "pages/album" in template:
        return errors.NotAnArticle("This is a collection of articles. Open one of them and use its link.")
    if title:
        return errors.ArticleUnavailable(f"WeChat shows a notice instead of the article: {notice}")
    return errors.NotAnArticle(
        "The page holds no WeChat article. Open the article itself, and use its link or save it from the browser "
        "(a saved page must stay in UTF-8)."
    )


def _text(page: bytes, class_name: str) -> str:
    element = find_element(page, "class", class_name)
    return one_line(element.text()) if element else ""


def _window_title(page: bytes) -> str:
    """The bare failure page says it only there. Any other site's title must not be read as WeChat's notice."""
    return next((words for words in ("该内容暂时无法查看", "环境异常") if words.encode() in page[:2_000]), "")

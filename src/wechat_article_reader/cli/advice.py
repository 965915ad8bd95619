"""Add the next step on the command line to a failure, whose message from the core names no command or variable."""

from ..core.domain import errors
from ..core.domain.messages import chain, tr
from ..places import PREFIX

# By a key of the error's `recovery`, or else by its code.
_ADVICE = {
    "album": tr("`album` lists it, and `batch`, `sync` and `export` take its articles."),
    "links": tr("`batch` takes several."),
    "folder": tr("`batch` takes one, if it holds .html or .mhtml files."),
    "list": tr("For a list of links, use `batch --from`."),
    errors.FileExists.code: tr("--force replaces it."),
}


def advised(error: errors.ReaderError) -> errors.ReaderError:
    recovery = error.recovery or {}
    words = next(filter(None, map(_ADVICE.get, [*recovery, error.code])), "")
    setting = str(recovery.get("setting", ""))
    if setting:
        words = tr("(Setting: {name})", name=PREFIX + setting if "__" in setting else setting)
    return type(error)(chain(error.message, words), error.recovery, retryable=error.retryable) if words else error

"""Read the links of a list that `--from` names."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path

from ..bootstrap import links_in_sheet
from ..core.domain.errors import InvalidFile, TooLarge
from ..core.domain.link import count_other_links
from ..core.domain.messages import tr, tr_n
from ..core.ingest.batch import links_in
from .output import notice

MAX_LIST_BYTES = 16 * 2**20


def with_list(arguments: list[str] | None, name: str | None) -> list[str]:
    """Return the arguments, followed by the links in the named file. A folder stands for itself."""
    if name is None or os.path.isdir(os.path.expanduser(name.strip("\"'"))):  # noqa: PTH112  (Path raises for a link)
        return [*(arguments or []), *filter(None, [name])]
    data = _read(name)
    if (listed := links_in_sheet(data)) is not None:
        if missing := listed.count(""):
            notice(
                tr_n("{count} row of {path} has no link.", "{count} rows of {path} have no link.", missing, path=name)
            )
        text = "\n".join(listed)
    else:
        text = _text(data, name)
    if not (links := links_in(text)):
        raise InvalidFile(
            tr("{path} holds no link to mp.weixin.qq.com. It must be plain text, a CSV or an .xlsx.", path=name)
        )
    if others := count_other_links(text):
        notice(
            tr_n(
                "{count} link to another site in {path} was passed over.",
                "{count} links to other sites in {path} were passed over.",
                others,
                path=name,
            )
        )
    return [*(arguments or []), *links]


def _read(name: str) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(os.path.expanduser(name)).open("rb") as file:
            data = file.read(MAX_LIST_BYTES + 1)
    except OSError as error:
        raise InvalidFile(
            tr("{path} cannot be read: {reason}. Check the path.", path=name, reason=error.strerror)
        ) from None
    if len(data) > MAX_LIST_BYTES:
        raise TooLarge(tr("The list has more than {limit:,} bytes. Split it.", limit=MAX_LIST_BYTES))
    return data


def _text(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    if (text := from_bytes(data).best()) is None:
        raise InvalidFile(tr("{name} is not a text file. Save it as text or CSV.", name=name))
    return str(text)

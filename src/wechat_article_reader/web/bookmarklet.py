"""The bookmark that hands the article in the user's own browser to this reader."""

import json
from importlib.resources import files
from urllib.parse import quote

from starlette.requests import Request

from ..core.domain.messages import local, tr


def bookmarklet(request: Request) -> str:
    """The whole script is in the address, since WeChat's page would not be allowed to load one from us."""
    source = files(__package__).joinpath("static/bookmarklet.js").read_text(encoding="utf-8")
    code = " ".join(line for line in map(str.strip, source.splitlines()) if not line.startswith("//"))
    words = {
        "elsewhere": local(tr("Open a WeChat article first, then click this bookmark.")),
        "saved": local(tr("The reader could not be reached, so the page was saved as a file. Drop it on the library.")),
    }
    reader = f"http://{request.url.netloc}".lower().removesuffix(":80")
    return "javascript:" + quote(f"void ({code})({json.dumps(reader)}, {json.dumps(words)})", safe="(){},;=:/")

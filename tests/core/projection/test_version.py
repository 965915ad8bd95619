"""Every fixture gives its expected Markdown, and its blocks change only with the projection's version.

To add a fixture, write its `.html` and `.md`. To change one, raise `VERSION`, then write the pins again:

    uv run python -m tests.core.projection.test_version
"""

import hashlib
import json

import pytest

from tests.core.projection.test_splitting import LONG
from tests.support.fixtures import BODIES, FOLDER, expected
from tests.support.pages import article
from tests.support.rendering import markdown
from wechat_article_reader.core.ingest.arrival import read_arrival
from wechat_article_reader.core.projection.blocks import VERSION, Projection

PINS = FOLDER / "pins.json"


def digests():
    found = {}
    for name, body in (BODIES | {f"long/{name}": body for name, body in LONG.items()}).items():
        blocks = Projection(read_arrival(article(body)).content.document).blocks
        text = "".join(f"{block.with_images}\0{block.without_images}\0" for block in blocks)
        found[name] = hashlib.sha256(text.encode()).hexdigest()[:12]
    return found


def changed_since(pins):
    return [name for name, digest in digests().items() if pins["digests"].get(name, digest) != digest]


@pytest.mark.parametrize("name", BODIES)
def test_a_body_gives_its_expected_markdown(name):
    assert markdown(BODIES[name]) == expected(name)


def test_the_blocks_of_a_fixture_change_only_with_the_projection_version():
    pins = json.loads(PINS.read_bytes())
    assert (pins["version"], changed_since(pins)) == (VERSION, [])


if __name__ == "__main__":
    before = json.loads(PINS.read_bytes())
    if before["version"] == VERSION and (changed := changed_since(before)):
        raise SystemExit(f"Raise VERSION first. These give other blocks now: {', '.join(changed)}")
    PINS.write_bytes(json.dumps({"version": VERSION, "digests": digests()}, indent=0).encode() + b"\n")

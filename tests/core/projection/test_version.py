import hashlib

from tests.core.projection.test_splitting import LONG
from tests.core.wechat.test_body import CASES
from tests.core.wechat.test_headings import FOUND, NONE
from tests.support.pages import article
from wechat_article_reader.core.converting import read_arrival
from wechat_article_reader.core.projection.blocks import VERSION, Projection

# Never edit an entry for a change in the code: raise VERSION and add one. (A new fixture needs a new digest only.)
DIGESTS = {1: "c7fa1a97b35e856a"}


def test_the_blocks_of_the_fixtures_change_only_with_the_projection_version():
    bodies = [body for body, _ in (*CASES.values(), *FOUND.values())] + [*NONE.values(), *LONG.values()]
    digest = hashlib.sha256()
    for body in bodies:
        for block in Projection(read_arrival(article(body), [])[1]).blocks:
            digest.update(f"{block.with_images}\0{block.without_images}\0".encode())
    assert digest.hexdigest()[:16] == DIGESTS[VERSION]

"""An author who publishes at the stand-in, and a folder of notes."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.support.albums import serve_articles
from tests.support.pages import BIZ, PROSE, article, image_url, img, long_link, p, picture
from wechat_article_reader import open_reader
from wechat_article_reader.core.domain.link import identity_id
from wechat_article_reader.core.export.replaced import HOME


class Author:
    def __init__(self, wechat):
        self.wechat, self.pages = wechat, {}
        serve_articles(wechat, self.pages)

    def publish(self, mid, words="初稿", *, title=None, pictures=("red",), **options):
        """Returns the article's link. A picture is named by its colour."""
        blocks = [words, *(block for colour in pictures for block in (colour, ""))]
        return self.write(mid, blocks, title=title, **options)

    def write(self, mid, blocks, *, title=None, **options):
        """A block is a colour, some HTML, or the words that open a paragraph."""
        body = ""
        for block in blocks:
            if block.isascii() and block.isalpha():
                self.wechat.serve(image_url(block), picture(colour=block))
                body += img(block, f'alt="图 [{block}]"')
            else:
                body += block if block.startswith("<") else p(f"{block}。{PROSE}" if block else PROSE)
        self.pages[mid] = article(body, title=title or f"第{mid}回 (上)", mid=mid, **options)
        return long_link(mid)


class Vault:
    def __init__(self, root):
        self.root = root

    def notes(self, mid=None):
        stated = f"article_id: .?{identity_id(BIZ, str(mid), '1') if mid else ''}"
        found = (path for path in sorted(self.root.rglob("*.md")) if ".trash" not in path.parts)
        return [path for path in found if re.search(stated, self.text(path))]

    def note(self, mid=1):
        (only,) = self.notes(mid)
        return only

    def text(self, path):
        return path.read_bytes().decode()

    def change(self, path, old, new):
        """`old` is a pattern, which must be there."""
        text, count = re.subn(old, new, self.text(path))
        assert count, old
        path.write_bytes(text.encode())

    def annotate(self, path, words="我的批注"):
        path.write_bytes(path.read_bytes() + f"\n{words}\n".encode())

    def move(self, path, to):
        (self.root / to).parent.mkdir(parents=True, exist_ok=True)
        return path.rename(self.root / to)

    def pictures(self):
        return {path.resolve() for path in self.root.rglob("*.png")}

    def shown(self, path):
        """The files that a Markdown viewer looks for."""
        return {(path.parent / unquote(link)).resolve() for link in re.findall(r"\]\((\S+\.png)\)", self.text(path))}

    def copies(self):
        return [path.read_bytes() for path in self.root.glob(f"{HOME}/replaced/*")]

    def lose_hidden_files(self):
        shutil.rmtree(self.root / HOME, ignore_errors=True)

    def state(self):
        return {path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in self.root.rglob("*")}


@pytest.fixture
def author(wechat):
    return Author(wechat)


@pytest.fixture
def vault(tmp_path):
    return Vault(Path(tmp_path, "vault").resolve())


@pytest.fixture
def sync(reader, vault):
    """Gives each line's outcome, or its error's code."""

    def run(*sources, using=reader, **options):
        lines = using.sync(vault.root, sources, **options)
        return [line.outcome if hasattr(line, "outcome") else line.error.code for line in lines]

    return run


@pytest.fixture
def elsewhere(configure, tmp_path, reader):
    """A reader whose cache is empty."""
    configure(RUNTIME_DIR=tmp_path / "new cache")
    with open_reader() as opened:
        yield opened


@pytest.fixture
def note(author, vault, sync):
    assert sync(author.publish(1)) == ["added"]
    return vault.note()

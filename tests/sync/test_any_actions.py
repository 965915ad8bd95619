"""Whatever the user and the author do, in any order, nothing of the user's is lost and no article has two notes."""

import os
import random
import re
import shutil
from urllib.parse import quote

import pytest

from tests.support.pages import DELETED, long_link
from wechat_article_reader.core.export.replaced import HOME

ARTICLES = (1, 2, 3)
COLOURS = ("red", "blue", "green")


class Weeks:
    def __init__(self, seed, author, vault, reader):
        self.random, self.author, self.vault, self.reader = random.Random(seed), author, vault, reader
        self.wrote = {mid: [] for mid in ARTICLES}
        self.annotated, self.count = set(), 0

    def words(self):
        self.count += 1
        return f"第{self.count}笔"

    def write(self, mid, note, old, new):
        self.vault.change(note, old, new.format(words := self.words()))
        self.wrote[mid].append(words)

    def tag(self, mid, note):
        self.write(mid, note, "(?m)^article_id", f"key{self.count}: [{{}}]\narticle_id")

    def comment(self, mid, note):
        self.write(mid, note, "(?m)^source", "# {}\nsource")

    def change_our_key(self, mid, note):
        self.write(mid, note, '(?m)^author: "', 'author: "{}')

    def annotate(self, mid, note):
        self.write(mid, note, self.random.choice([r"\Z", "稿。"]), r"\g<0>{}")
        self.annotated.add(mid)

    def move(self, mid, note):
        return self.vault.move(note, self.random.choice(["", "读过/", "a b/c/"]) + f"{self.words()}.md")

    def move_in_obsidian(self, mid, note):
        shown = {path.name: path for path in self.vault.shown(note)}
        note = self.move(mid, note)
        start = self.random.choice([note.parent, self.vault.root])
        for name, path in shown.items():
            link = quote(os.path.relpath(path, start).replace(os.sep, "/"))
            self.vault.change(note, rf"\]\(\S*{name}\)", f"]({link})")

    def change_line_ends(self, mid, note):
        self.vault.change(note, "\r?\n", self.random.choice(["\n", "\r\n"]))

    def delete(self, mid, note):
        note.unlink()
        self.wrote[mid].clear()
        self.annotated.discard(mid)

    def forget(self, mid, note):
        shutil.rmtree(self.vault.root / HOME, ignore_errors=True)

    def uncache(self, mid, note):
        if article_id := self.reader.cached_id(long_link(mid)):
            self.reader.delete(article_id)

    def revise(self, mid, note=None):
        pictures = self.random.sample(COLOURS, self.random.randrange(3))
        self.author.publish(
            mid, f"{self.words()}稿", title=self.random.choice(["同名", self.words()]), pictures=pictures
        )

    def withdraw(self, mid, note):
        self.author.pages[mid] = DELETED

    def sync(self):
        sources = [long_link(mid) for mid in ARTICLES if self.random.random() < 0.3]
        options = {name: self.random.random() < 0.5 for name in ("all", "refresh")}
        options |= self.random.choice([{}, {}, {"tags": ["微信"]}, {"attachments": "附件"}, {"name": "{year}/{title}"}])
        return self.reader.sync(self.vault.root, sources, **options)

    ACTIONS = (tag, comment, change_our_key, annotate, move, move_in_obsidian, change_line_ends, delete)
    ACTIONS += (forget, uncache, revise, revise, revise, withdraw)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNC_SEEDS", "12"))))
def test_nothing_of_the_users_is_lost_and_no_article_has_two_notes(seed, author, vault, reader):
    weeks, uncached = Weeks(seed, author, vault, reader), set()
    for mid in ARTICLES:
        weeks.revise(mid)
    reader.sync(vault.root, [long_link(mid) for mid in ARTICLES])
    for _ in range(8):
        for action in weeks.random.choices(Weeks.ACTIONS, k=4):
            if vault.notes(mid := weeks.random.choice(ARTICLES)):
                action(weeks, mid, vault.note(mid))
                uncached |= {mid} if action is Weeks.uncache else set()
        lines = [line.as_json() for line in weeks.sync()]
        assert {line["error"]["code"] for line in lines if "error" in line} <= {"article_deleted"}
        outcomes = {line["path"]: line["outcome"] for line in lines if line.get("outcome", "removed") != "removed"}
        for mid in ARTICLES:
            notes = vault.notes(mid)
            assert len(notes) <= 1
            assert all(words in vault.text(notes[0]) for words in weeks.wrote[mid])
            if notes and mid not in uncached:
                assert (outcomes[str(notes[0])] in ("edited", "conflict")) == (mid in weeks.annotated)
                names = re.findall(r"\d{3}-\w{8}\.png", vault.text(notes[0]))
                assert set(names) <= {path.name for path in vault.pictures()}
                current = reader.article(reader.cached_id(long_link(mid))).revision
                assert mid in weeks.annotated or current in vault.text(notes[0])

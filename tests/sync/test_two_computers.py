"""One folder and two caches."""

import os
import random
import re
import time
from datetime import datetime, timedelta

import pytest

from tests.support.albums import ALBUM, listed, serve_album
from tests.support.pages import long_link
from wechat_article_reader.core.domain.metadata import BEIJING


@pytest.fixture
def both(note, sync, elsewhere):
    """Both computers have seen the first text."""
    assert sync(using=elsewhere, refresh=True) == ["unchanged"]


@pytest.mark.parametrize(("hidden_files", "edited"), [(True, False), (False, False), (False, True)])
def test_a_cache_that_is_behind_leaves_the_note_until_it_refreshes(
    both, note, author, vault, sync, elsewhere, hidden_files, edited
):
    author.publish(1, "二稿", pictures=["blue"])
    sync(refresh=True)
    if edited:
        vault.annotate(note)
    if not hidden_files:
        vault.lose_hidden_files()
    before = note.read_bytes(), vault.pictures()
    assert sync(using=elsewhere) == sync(long_link(), using=elsewhere, force=True, merge=True) == ["ahead"]
    assert sync(using=elsewhere, refresh=True) == ["edited" if edited else "unchanged"]
    assert (note.read_bytes(), vault.pictures()) == before


def test_a_return_to_an_old_text_is_followed(both, note, author, vault, sync, elsewhere):
    author.publish(1, "二稿")
    sync(refresh=True)
    author.publish(1)
    assert sync(using=elsewhere, refresh=True) == ["updated"]
    assert sync() == ["ahead"] and "初稿" in vault.text(note)


def test_a_change_that_was_taken_back_between_two_syncs_does_not_return(both, author, sync, reader, elsewhere):
    for each in (elsewhere, reader):
        each.ingest(author.publish(1, "二稿"), refresh=True)
    reader.ingest(author.publish(1), refresh=True)
    assert [sync(), sync(), sync(using=elsewhere)] == [["updated"], ["unchanged"], ["ahead"]]


def test_a_cache_that_skipped_a_revision_updates_the_note_and_keeps_that_text(both, author, vault, sync, elsewhere):
    author.publish(1, "二稿")
    sync(refresh=True)
    second = vault.note().read_bytes()
    author.publish(1, "三稿")
    assert sync(using=elsewhere, refresh=True) == ["updated"]
    assert "三稿" in vault.text(vault.note()) and vault.copies() == [second]


def test_two_texts_with_one_revision_name_are_told_apart(author, vault, sync, reader, elsewhere):
    reader.ingest(author.write(1, ["原价九元"]))
    sync(author.write(1, ["原价<del>九元</del>"]), using=elsewhere)
    assert sync() == ["ahead"] and "~~九元~~" in vault.text(vault.note())


def test_one_text_with_two_revision_names_is_not_ahead(both, note, vault, sync):
    vault.change(note, "revision: .*", 'revision: "0123456789abcdef"')
    vault.change(note, "seen_at: .*", f"seen_at: {datetime.now(BEIJING).isoformat()}")
    before = note.read_bytes()
    assert sync() == ["unchanged"] and note.read_bytes() == before


def test_a_note_without_the_time_is_not_rewritten_to_get_one(both, note, author, vault, sync, elsewhere):
    author.publish(1, "二稿")
    sync(refresh=True)
    vault.change(note, "seen_at: .*\n", "")
    before = note.read_bytes()
    assert [sync(refresh=True), sync(using=elsewhere)] == [["unchanged"], ["conflict"]] and note.read_bytes() == before


def test_a_refresh_catches_up_with_a_clock_that_is_fast(both, note, author, vault, sync):
    tomorrow = datetime.now(BEIJING) + timedelta(days=1)
    vault.change(note, "seen_at: .*", f"seen_at: {tomorrow.isoformat(' ')}")
    author.publish(1, "二稿")
    assert sync(refresh=True) == ["updated"]
    assert datetime.fromisoformat(re.search('seen_at: "(.*)"', vault.text(note))[1]) > tomorrow


def test_a_page_saved_earlier_does_not_roll_the_note_back(note, author, vault, sync, elsewhere, tmp_path):
    (page := tmp_path / "page.html").write_bytes(author.pages[1])
    os.utime(page, (time.time() - 60,) * 2)
    author.publish(1, "二稿")
    sync(refresh=True)
    assert [sync(str(page)), sync(str(page), using=elsewhere, force=True)] == [["unchanged"], ["ahead"]]


TYPED = ("{}", "{}", " {} ", "=={}==", "\n\n{}\n\n", "\n> {}\n", "\n\n## {}\n\n", "[[{}]]", "![](mine.png) {} [")
COLOURS = ("red", "blue", "green")


class Story:
    """Each paragraph of the author's and each edit of the user's has a character of its own, which cannot be split."""

    def __init__(self, seed, author, vault):
        self.random, self.author, self.vault = random.Random(seed), author, vault
        self.signs, self.letters = map(chr, range(0x3400, 0x4000)), map(chr, range(0xA000, 0xA400))
        self.versions = {mid: [] for mid in (1, 2)}
        self.in_body, self.elsewhere, self.kept = set(), set(), ""

    def revise(self, mid, beside=None):
        """Change any block or, where it is given, the one with this sign."""
        versions = self.versions[mid]
        blocks = (
            list(versions[-1]) if versions else [next(self.signs), "red", "", *(next(self.signs) for _ in "abc"), ""]
        )
        place = self.random.randrange(1, len(blocks) + 1)
        new = self.random.choice([[next(self.signs)], [next(self.signs)], [self.random.choice(COLOURS)], []])
        if beside in blocks[1:]:
            blocks[blocks.index(beside)] = next(self.signs)
        else:
            blocks[place : place + self.random.randrange(2)] = new
        versions.append(self.random.choice(versions) if versions and self.random.random() < 0.2 else blocks)
        self.author.write(mid, versions[-1])

    def type_in(self, path):
        text = self.vault.text(path)
        lines = list(re.finditer(".*\n", text))
        line = self.random.choice(lines + [line for line in lines if self.signs_in(line[0])] * 4)
        at, letter = self.random.randrange(*line.span()), next(self.letters)
        path.write_bytes((text[:at] + self.random.choice(TYPED).format(letter) + text[at:]).encode())
        is_body = "wechat_sync" not in text and at > text.find("\n# ") > 0
        (self.in_body if is_body else self.elsewhere).add(letter)
        return next(iter(self.signs_in(line[0])), None)

    def check_nothing_is_lost(self, forced):
        self.kept += b"".join(self.vault.copies()).decode()
        shown = "".join(map(self.vault.text, self.vault.root.rglob("*.md")))
        if forced:
            self.in_body, self.elsewhere = self.in_body & set(shown), self.elsewhere | self.in_body
        assert self.in_body <= set(shown) and self.elsewhere <= set(shown + self.kept)

    def signs_in(self, text):
        return re.findall("[\u3400-\u3fff]", text)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNC_SEEDS", "4"))))
def test_nothing_typed_is_lost_no_note_goes_back_and_a_current_note_is_current(
    seed, author, vault, wechat, reader, elsewhere
):
    story = Story(seed, author, vault)
    for mid in story.versions:
        story.revise(mid)
    serve_album(wechat, [listed(mid) for mid in story.versions])
    options = {"merge": seed % 4 > 0, "name": "{position}"}
    reader.sync(vault.root, [ALBUM], index=seed % 2 == 1, **options)
    elsewhere.sync(vault.root, refresh=True)
    paths = {mid: vault.root / f"00{mid}.md" for mid in story.versions}
    seen, holds = {each: dict.fromkeys(paths, 0) for each in (reader, elsewhere)}, dict.fromkeys(paths, 0)
    for _ in range(14):
        chance = story.random.random
        for mid in paths:
            if chance() < 0.4:
                story.revise(mid)
        for path in sorted(vault.root.glob("*.md")):
            if chance() < 0.4 and (sign := story.type_in(path)) and chance() < 0.8:
                story.revise(int(path.stem), beside=sign)
        if chance() < 0.2:
            vault.lose_hidden_files()
        computer, force = story.random.choice([reader, elsewhere]), chance() < 0.15
        for mid in paths if chance() < 0.6 else ():
            computer.ingest(long_link(mid), refresh=True)
            seen[computer][mid] = len(story.versions[mid]) - 1
        before = {mid: vault.text(path) for mid, path in paths.items()}
        lines = computer.sync(vault.root, force=force, **options)
        story.check_nothing_is_lost(force)
        outcomes = {line.path: line.outcome for line in lines if hasattr(line, "outcome")}
        assert not {"added", "removed"} & set(outcomes.values())
        for mid, path in paths.items():
            text, outcome, latest = vault.text(path), outcomes.get(str(path)), seen[computer][mid]
            if outcome in ("updated", "merged", "unchanged", "edited"):
                assert story.signs_in(text) == story.signs_in("".join(story.versions[mid][latest]))
            else:
                assert text == before[mid]
            if story.signs_in(text) != story.signs_in(before[mid]):
                assert latest > holds[mid] or not re.search(r'(?m)^seen_at: "[-+:.T\d]+"$', before[mid])
                holds[mid] = latest

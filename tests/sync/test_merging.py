"""The author's change, worked into an edited note."""

import random
import re

import pytest

from tests.support.pages import PROSE, image_url, long_link, picture
from tests.support.running import run
from tests.support.stand_in import reply, reset
from wechat_article_reader.core.sync.merge import merged_body
from wechat_article_reader.core.sync.note_text import normalised


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("甲 乙 丙", "甲 ==乙== 丙", "甲改 乙 丙改", "甲改 ==乙== 丙改"),
        ("甲 乙", "甲 注 乙", "甲改 乙改", "甲改 注 乙改"),
        ("甲 乙", "甲 注 乙", "甲 新 乙", "甲 注 新 乙"),
        ("甲 乙 丙", "甲 乙 注 丙", "甲 丙", "甲 注 丙"),
        ("甲 乙", "甲 ==乙== #_笔记 想法", "甲 乙 新", "甲 ==乙== 新 #_笔记 想法"),
        ("甲 乙", "==甲== ==乙==", "甲 新 乙", "==甲== 新 ==乙=="),
        ("甲一 乙二", "甲一 注 乙二", "新 甲一改 乙二改", "新 甲一改 注 乙二改"),
        ("甲 乙 丙", "甲 丙", "甲 乙 丙改", "甲 丙改"),
        ("甲 错字 丙", "甲 对字 丙 注", "甲 对字 丙", "甲 对字 丙 注"),
        ("甲", "甲 [^1]:_脚注", "甲改", "甲改 [^1]:_脚注"),
        ("甲", "甲 --- 注", "甲 --- 新", "甲 --- 新 --- 注"),
        ("甲", "甲 新 注", "甲 新", "甲 新 注"),
        ("甲 乙", "甲 乙 #_摘录 乙", "甲 乙改", "甲 乙改 #_摘录 乙"),
        ("同 同 同", "==同== 同 同", "同 同 同改", "==同== 同 同改"),
        ("同 同 同", "==同== 同 同", "同改 同 同", None),
        ("甲 乙", "甲 ==乙==", "甲 乙改", None),
        ("甲 乙", "甲 ==乙==", "甲", None),
        ("甲 乙", "甲", "甲 乙改", None),
        ("甲 乙", "甲 我的", "甲 他的", None),
        ("```|a||b|```", "```|a注||b|```", "```|a||b改|```", None),
        ("甲 乙", "甲|>_注 乙", "甲改 乙", "甲改 >_注 乙"),
        ("甲 乙", "甲|>_注 乙", "甲 乙改", "甲|>_注 乙改"),
        ("##_甲 乙", "##_==甲== 乙", "**甲** 乙改", "##_==甲== 乙改"),
        ("甲 乙", "==甲== 乙", "**甲** 乙", None),
        ("甲 乙", "##_甲 乙", "甲改 乙", None),
    ],
)
def test_blocks_merge_unless_both_touched_one(base, mine, theirs, merged):
    def body(blocks):
        return blocks and "\n" + blocks.replace(" ", "\n\n").replace("_", " ").replace("|", "\n") + "\n"

    assert merged_body(body(base), body(mine), body(theirs), normalised) == body(merged)


def test_after_typing_anywhere_a_merge_has_all_of_it_and_the_authors_words_in_their_order():
    typed = ("X", "==X==", "\nX", "\n\nX\n\n", "\n> X\n", "\n\n## X\n\n", "\n\n```X\n")
    chance, merges = random.Random(1), 0

    def block():
        def words():
            return "".join(chance.sample(PROSE, chance.randrange(4, 20)))

        return chance.choice([words(), words(), f"## {words()}", f"- {words()}\n- {words()}"])

    for _ in range(400):
        blocks = [block() for _ in range(4)]
        mine = base = "\n\n".join(blocks) + "\n"
        for _ in range(count := chance.randrange(1, 4)):
            at = chance.choice([chance.randrange(len(mine)), chance.choice(list(re.finditer("\n", mine))).end()])
            mine = mine[:at] + chance.choice(typed) + mine[at:]
        at = chance.randrange(5)
        blocks[at : at + chance.randrange(2)] = [block()] * chance.randrange(2)
        theirs = "\n\n".join(blocks) + "\n"
        if merged := merged_body(base, mine, theirs, normalised):
            merges += 1
            assert merged.count("X") == count
            assert re.sub("[\0-~]", "", merged) == re.sub("[\0-~]", "", theirs), (base, mine, theirs)
    assert merges > 250


@pytest.mark.parametrize(
    ("written", "outcome"),
    [
        (("## 小结", "**小结**"), "merged"),
        (("## 小结", "### 小结"), "merged"),
        ((r"!\[.*\]\(", "![扫码关注]("), "merged"),
        (("## 小结", "## **小结**"), "conflict"),
        ((r"!\[.*\]\(", "![我的说明]("), "conflict"),
    ],
)
def test_an_earlier_converters_headings_and_captions_are_no_edits_of_the_users(author, vault, sync, written, outcome):
    sync(author.write(1, ["开头", "<h2>小结</h2>", "red", "扫码关注"]), merge=True)
    for old, new in (written, ("seen_at: .*\n", ""), ("扫码关注。", "==扫码关注==。")):
        vault.change(vault.note(), old, new)
    vault.lose_hidden_files()
    author.write(1, ["开头改", "<h2>小结</h2>", "red", "扫码关注"])
    assert sync(refresh=True, merge=True) == ["merged"]
    author.write(1, ["开头改", "<h2>总结</h2>", "blue", "扫码关注"])
    assert sync(refresh=True) == [outcome] and "==扫码关注==" in vault.text(vault.note())
    assert ("## 总结" in vault.text(vault.note())) == (outcome == "merged")


def test_highlights_remarks_and_sections_stay_over_many_changes(author, vault, sync):
    sync(author.write(1, ["开头", "red", "重点", "结尾"]), merge=True, tags=["微信"])
    note = vault.note()
    vault.change(note, "重点(.*)\n", r"==重点==\1\n\n> [!note] 我的批注\n")
    vault.change(note, r"!\[.*\]\(.*/(.*)\)", r"![[\1]]")
    vault.annotate(note, "## 我的笔记\n\n想法")
    vault.change(note, "\n", "\r\n")
    for blocks in (["开头改", "blue", "red", "重点", "结尾", "附记"], ["red", "重点", "插入"], ["开头", "red", "重点"]):
        mine = note.read_bytes()
        author.write(1, blocks, title=blocks[-1])
        assert sync(refresh=True) == ["merged"] and sync() == ["edited"] and mine in vault.copies()
        body = vault.text(note).partition("\r\n# ")[2].split("\r\n\r\n")
        expected = [block[:2] if not block.isascii() else "![" for block in blocks]
        expected[blocks.index("重点") : blocks.index("重点") + 1] = ["==", "> "]
        assert [block[:2] for block in body] == [blocks[-1], *expected, "##", "想法"]
        assert len(vault.pictures()) == expected.count("![") and vault.shown(note) <= vault.pictures()
    assert 'title: "重点"' in vault.text(note)


def test_a_conflict_leaves_the_whole_note_until_it_is_forced(note, author, vault, sync):
    vault.change(note, "初稿", "==初稿==")
    mine = note.read_bytes()
    author.publish(1, "修订", title="新标题", pictures=["red", "blue"])
    assert sync(refresh=True, merge=True) == ["conflict"] and note.read_bytes() == mine
    assert vault.shown(note) == vault.pictures()
    assert sync(force=True) == ["updated"] and vault.copies() == [mine]


def test_without_its_base_an_edited_note_is_a_conflict(note, author, vault, sync, elsewhere):
    vault.annotate(note)
    author.publish(1, "修订")
    assert sync(using=elsewhere, refresh=True, merge=True) == ["conflict"]


def test_the_folder_remembers_whether_to_merge(note, author, vault, reader):
    vault.annotate(note)
    for words, flags, outcome in (("二", [], "conflict"), ("三", ["--merge"], "merged"), ("四", [], "merged")):
        author.publish(1, words)
        assert run("sync", vault.root, "--refresh", *flags).stdout.startswith(outcome)
    author.publish(1, "五")
    assert "--force replaces it" in run("sync", vault.root, "--refresh", "--no-merge").stderr
    (line,) = reader.sync(vault.root, merge=True, dry_run=True)
    (change,) = reader.diff(line.article_id, from_revision=line.from_revision, to_revision=line.to_revision).changes
    assert (line.outcome, change.before[0], change.after[0]) == ("merged", "四", "五") and "五" not in vault.text(note)


@pytest.mark.parametrize("images", [False, True])
def test_an_annotated_export_is_merged(author, vault, sync, reader, images):
    reader.export(reader.ingest(author.publish(1)).article_id, vault.root, include_images=images)
    vault.annotate(vault.note())
    author.publish(1, "修订")
    assert sync(refresh=True, merge=True) == ["merged"]
    assert vault.text(vault.note()).endswith("我的批注\n") and "修订" in vault.text(vault.note())


def test_a_picture_that_failed_in_a_merge_is_tried_again(configure, author, vault, sync, wechat, request):
    configure(SCRAPER__MAX_RETRIES=0)
    reader = request.getfixturevalue("elsewhere")
    sync(author.publish(1), using=reader, merge=True)
    vault.annotate(vault.note())
    author.publish(1, pictures=["red", "blue"])
    wechat.serve(image_url("blue"), reset, reset, picture(colour="blue"), reply(status=404))
    outcomes = [sync(using=reader, refresh=True), *(sync(using=reader) for _ in range(3))]
    assert outcomes == [["merged"], ["edited"], ["merged"], ["edited"]]
    assert "未下载" not in vault.text(vault.note()) and len(vault.shown(vault.note()) & vault.pictures()) == 2


def test_an_edited_note_is_merged_in_the_look_that_it_has(author, vault, sync):
    red = '<span style="color: rgb(255, 0, 0)">红字</span>'
    sync(author.write(1, [f"开头{red}", f"结尾{red}"]), look="styled", merge=True)
    vault.change(vault.note(), "开头", "==开头==")
    author.write(1, [f"开头{red}", f"收尾{red}"])
    assert sync(long_link(), refresh=True, look="plain") == ["merged"]
    assert vault.text(vault.note()).count("color") == 2 and "收尾" in vault.text(vault.note())

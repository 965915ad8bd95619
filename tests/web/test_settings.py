"""The settings view, and which settings are really in effect."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.pages import LINK, PROSE, article, completion
from tests.support.running import DEEPSEEK, PREFIX
from wechat_article_reader.settings import load_settings, settings_file, user_settings_file
from wechat_article_reader.web.app import create_app

FORM = {"base_url": "https://api.deepseek.com", "model": "deepseek-flash"}
OTHER = "https://api.deepseek.com/v2"


@pytest.fixture
def key():
    return ""


def save(http, **values):
    return http.post("/api/page/settings", json=FORM | values)


def at_next_start():
    loaded = load_settings(settings_file()).deepseek
    return loaded.api_key.get_secret_value(), loaded.base_url, loaded.model


def test_a_key_works_at_once_is_never_shown_and_never_follows_a_changed_address(page, show, wechat):
    wechat.serve(DEEPSEEK, completion())
    cached = show(PROSE)
    page.get_by_role("button", name="Summarise").click()
    page.get_by_role("link", name="Enter it in Settings").click()
    page.get_by_label("Key").fill(" sk-first ")
    page.get_by_label("Model").fill("my-model")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    expect(page.get_by_label("Key")).to_have_value("")
    page.get_by_label("Address").fill(OTHER)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("enter the key again")
    page.reload()
    assert "sk-first" not in page.content()
    page.goto(f"/articles/{cached.article_id}")
    page.get_by_role("button", name="Summarise", exact=True).click()
    page.get_by_role("button", name="Send and summarise").click()
    expect(page.locator("#summary")).to_contain_text("Written by my-model")
    assert [(each.url, each.headers["authorization"]) for each in wechat.requests] == [(DEEPSEEK, "Bearer sk-first")]
    page.goto("/settings")
    page.get_by_role("button", name="Remove the key").click()
    expect(page.get_by_role("dialog")).to_contain_text("Remove the key?")
    assert at_next_start()[0] == "sk-first"
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_label("Key")).to_have_attribute("placeholder", "sk-…")
    assert at_next_start() == ("", FORM["base_url"], "my-model")


def test_the_file_keeps_its_other_lines_and_becomes_private(http):
    file, others = user_settings_file(), f"# 我的设置\n{PREFIX}SCRAPER__TIMEOUT=9"
    file.parent.mkdir()
    file.write_text(f"export {PREFIX.lower()}deepseek__api_key=old\n{others}", encoding="utf-8-sig")
    odd = "sk-'a\\b #$c\""
    assert save(http, api_key=odd, base_url=f"{OTHER}/").status_code == 200
    assert save(http, base_url=OTHER, model="模型").status_code == 200
    assert at_next_start() == (odd, OTHER, "模型")
    assert file.read_text(encoding="utf-8").startswith(f"{others}\n")
    assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600  # there the profile folder is private


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"api_key": "sk-密钥"}, "not a key"),
        ({"api_key": "sk-${HOME}"}, "not a key"),
        ({"base_url": "api.deepseek.com"}, "must start with"),
        ({"model": "a\nB=c"}, "model's name"),
        ({"model": " "}, "model's name"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_saved(http, values, words):
    answer = save(http, **values)
    assert words in answer.json()["error"]["message"]
    assert "sk-" not in answer.text
    assert not user_settings_file().exists()


@pytest.mark.parametrize("key", ["sk-from-the-environment"])
def test_a_key_in_the_environment_fixes_itself_and_its_address(http, key):
    assert "fixed by environment variables" in http.get("/settings").text
    for values in ({"api_key": "sk-new"}, {"api_key": key, "base_url": OTHER}):
        assert "environment" in save(http, **values).json()["error"]["message"]
    assert save(http, model="other").status_code == 200
    assert at_next_start() == (key, FORM["base_url"], "other")
    assert key not in user_settings_file().read_text(encoding="utf-8")


def test_a_file_in_the_working_folder_is_named_and_left_alone(http):
    assert "instead of yours" not in http.get("/settings").text
    Path(".env").write_text("", encoding="utf-8")
    assert save(http, api_key="sk-new").status_code == 200
    assert "instead of yours" in http.get("/settings").text
    assert Path(".env").read_text(encoding="utf-8") == ""
    Path(".env").unlink()
    assert at_next_start()[0] == "sk-new"


def test_a_named_file_is_the_one_that_is_written(reader):
    Path("mine.env").write_text("", encoding="utf-8")
    settings = create_app(reader, "mine.env").state.settings
    settings.save(api_key="sk-new", forget_key=False, **FORM)
    assert load_settings(Path("mine.env")).deepseek.api_key.get_secret_value() == "sk-new"
    assert settings.warnings() == []


def test_keeping_originals_works_at_once_and_after_a_restart(page, http, wechat):
    wechat.serve(LINK, article())
    page.goto("/settings")
    page.get_by_label("Keep the original").check()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    one = {"article_id": http.post("/api/article/fetch", json={"url": LINK}).json()["article_id"]}
    assert http.get("/api/article/history", params=one).json()["history"][0]["original"]
    assert load_settings(settings_file()).keep_originals

"""The stored queue: what a restart, a crash and a second server leave of it."""

import shutil
import time

import httpx
from playwright.sync_api import expect

from tests.support import pages
from tests.support.pages import LINK, PROSE, article, image_url, img, p, picture
from tests.support.stand_in import stall


def paste(server, *links):
    httpx.post(
        f"http://127.0.0.1:{server.port}/api/page/links", json={"text": " ".join(links)}, trust_env=False, verify=False
    )


def states(server):
    """Each job's state, once none is open."""
    for _ in range(3000):
        if not any(job.is_open for job in server.state.queue.jobs):
            break
        time.sleep(0.01)
    return [job.state for job in server.state.queue.jobs]


def test_a_running_download_carries_on_in_the_same_page_after_a_restart(page, show, server, wechat):
    wechat.serve(image_url("a"), stall, picture())
    show(p(PROSE) + img("a"))
    page.get_by_role("button", name="Download").click()
    page.get_by_label("HTML For").check()
    page.get_by_role("button", name="Save the file").click()
    expect(page.get_by_role("status")).to_contain_text("Downloading images")
    wechat.wait_for_requests(1)
    server.stop()
    expect(page.get_by_text("not answering")).to_be_visible()
    with page.expect_download() as started:
        server.start()
    assert b"data:image/png;base64," in started.value.path().read_bytes()
    assert len(list((server.state.reader.runtime_dir / "web" / "downloads").iterdir())) == 1


def test_a_crash_keeps_the_waiting_links_and_the_failures_which_can_still_be_translated(server, http, wechat, tmp_path):
    wechat.serve(f"{LINK}1", pages.DELETED)
    wechat.serve(f"{LINK}2", stall, article(mid=2))
    wechat.serve(f"{LINK}3", article(mid=3))
    paste(server, *(f"{LINK}{n}" for n in (1, 2, 3)))
    wechat.wait_for_requests(2)
    stored = tmp_path / "cache" / "web" / "queue-1.json"
    at_the_crash = shutil.copy(stored, tmp_path)
    server.stop()
    shutil.copy(at_the_crash, stored)
    server.start()
    assert states(server) == ["failed", "done", "done"]
    assert "删除" in (shown := http.get("/api/page/queue", headers={"Accept-Language": "zh"}).text)
    assert "publisher" not in shown
    assert len(wechat.requests) == 4


def test_two_servers_keep_their_own_queues_and_a_later_one_takes_over_both(new_server, wechat):
    wechat.serve(f"{LINK}1", stall, article(mid=1))
    wechat.serve(f"{LINK}2", stall, article(mid=2))
    paste(first := new_server(), f"{LINK}1")
    paste(second := new_server(), f"{LINK}2")
    wechat.wait_for_requests(2)
    assert [job.url for job in second.state.queue.jobs] == [f"{LINK}2"]
    first.stop()
    second.stop()
    assert states(new_server()) == ["done", "done"]
    assert states(new_server()) == []


def test_a_damaged_queue_is_named_and_set_aside(server, http, tmp_path):
    server.stop()
    (tmp_path / "cache" / "web" / "queue-1.json").write_text("[{")
    server.start()
    assert "queue-1.damaged" in http.get("/").text
    assert (tmp_path / "cache" / "web" / "queue-1.damaged").read_text() == "[{"

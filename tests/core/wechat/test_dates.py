from datetime import date, datetime

import pytest

from tests.support.pages import PROSE

PAGE = f"<h1 id=activity-name>标题</h1><em id=publish_time>{{}}</em><div id=js_content>{PROSE}</div></html>"


def mhtml(shown, saved_at):
    return f"MIME-Version: 1.0\r\nDate: {saved_at}\r\nContent-Type: text/html\r\n\r\n{PAGE.format(shown)}".encode()


@pytest.mark.parametrize(
    ("shown", "saved_at", "published"),
    [
        ("7月8日09:05", "Tue, 9 Jul 2024 21:30:00 +0800", "2024-07-08T09:05:00"),
        ("12月31日 09:05", "Thu, 2 Jan 2025 21:30:00 +0800", "2024-12-31T09:05:00"),
        ("昨天09:05", "Fri, 1 Mar 2024 00:30:00 +0800", "2024-02-29T09:05:00"),
        ("昨天09:05", "Mon, 8 Jul 2024 17:00:00 -0000", "2024-07-08T09:05:00"),
        ("前天", "Tue, 9 Jul 2024 21:30:00 -0700", "2024-07-07T00:00:00"),
        ("3天前", "Tue, 9 Jul 2024 21:30:00 +0800", "2024-07-06T00:00:00"),
        ("2023年7月8日", "Tue, 9 Jul 2024 21:30:00 +0800", "2023-07-08T00:00:00"),
        ("2月30日", "Tue, 9 Jul 2024 21:30:00 +0800", None),
    ],
)
def test_a_date_without_its_year_or_day_counts_from_the_time_of_saving(reader, shown, saved_at, published):
    assert reader.import_page(mhtml(shown, saved_at)).published == published


def test_a_page_that_states_no_time_of_saving_counts_from_the_one_given_or_else_from_now(reader):
    given = reader.import_page(mhtml("昨天09:05", "some day"), saved_at=datetime(2024, 7, 9, 0, 30))
    assert given.published == "2024-07-08T09:05:00"
    assert reader.import_page(mhtml("今天", "some day")).published[:10] == str(date.today())


def test_singlefile_also_states_the_zone(reader):
    comment = "<html><!--\n Page saved with SingleFile \n saved date: Tue Jul 09 2024 00:30:00 GMT+0900 (JST)\n-->"
    assert reader.import_page((comment + PAGE.format("昨天09:05")).encode()).published == "2024-07-08T09:05:00+09:00"

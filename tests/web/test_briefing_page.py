"""The briefing in the reading room."""

import lxml.html
import pytest
import time_machine


def test_a_day_is_shown_in_the_rooms_language_with_links_to_its_pages(client):
    with time_machine.travel("2026-11-07T12:00:00Z"):
        today = lxml.html.fromstring(client.get("/briefing").text)
        (query,) = today.xpath("//a[@rel='prev']/@href")
        before = lxml.html.fromstring(client.get(f"/briefing{query}&lang=en").text)
    assert today.xpath("//h1/text() | //nav/a[@aria-current]/text()") == ["Điểm tin"] * 2
    assert not today.xpath("//a[@rel='next']") and before.xpath("//a[@rel='next']/@href") == ["?day=2026-11-07"]
    assert before.findtext(".//time") == "Friday, 6 November 2026" and "No run happened" in before.text_content()
    pages = before.xpath("//h3/a/@href")
    assert pages and all(one.startswith("/articles/") and client.get(one).status_code == 200 for one in pages)


@pytest.mark.parametrize(("day", "status"), [("1900-01-01", 200), ("9000-12-31", 200), ("0001-01-01", 400), ("x", 400)])
def test_any_day_has_a_page_and_anything_else_a_message(client, day, status):
    assert client.get(f"/briefing?day={day}").status_code == status


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/briefing?day=2026-11-06")
    page.get_by_label("Ngày trước").click()
    assert page.locator("time").inner_text() == "Thứ Năm, 05/11/2026"
    assert page.evaluate("document.documentElement.scrollWidth") == 360

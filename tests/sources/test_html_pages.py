"""The model-written pages in `pages/` tell one story, each with one habit of real outlets."""

from pathlib import Path

import pytest

from phanloai.sources.html import Kind, read_page

PAGES = Path(__file__).parent / "pages"
TITLE = "Hợp tác xã Đồng Xanh được mùa lúa nhờ giống mới"
LEAD = "Năng suất tăng, chi phí giảm và đầu ra ổn định giúp thành viên có lãi khá trong vụ này."
OPENINGS = ["Hợp tác xã", "Theo ban quản", "Chi phí phân", "Vụ tới, hợp", "Ngân hàng trên", "Nhiều xã lân"]


def read(name):
    page = read_page((PAGES / f"{name}.html").read_bytes())
    assert page.kind is Kind.ARTICLE
    return page


def openings(page):
    return [" ".join(line.removeprefix("- ").split()[:3]) for line in page.body.splitlines()]


@pytest.mark.parametrize(
    "name",
    [
        "body-in-deep-sections",
        "headline-in-h3",
        "hidden-span",
        "house-ad-in-body",
        "keyworded-description-loses-lead",
        "latin1-read-as-1258",
        "linked-paragraph",
        "player-controls",
        "quoted-post-lost",
        "teaser-card-in-body",
    ],
)
def test_the_article_is_whole_and_clean(name):
    page = read(name)
    assert (page.title, page.lead, openings(page)) == (TITLE, LEAD, OPENINGS)


@pytest.mark.parametrize("name", ["photo-story-refused", "video-byline-as-body"])
def test_an_article_without_a_body(name):
    page = read(name)
    assert (page.title, page.lead, page.body) == (TITLE, LEAD, "")


def test_one_paragraph_is_the_body():
    page = read("one-paragraph-body")
    assert f"<p>{page.body}</p>" in (PAGES / "one-paragraph-body.html").read_text(encoding="utf-8")
    assert len(page.lead) < 200 < len(page.body)


def test_a_summary_box_opens_the_body():
    assert openings(read("summary-box-lost")) == OPENINGS[4:] + OPENINGS[:4] * 2


def test_a_short_headline_above_a_table_of_contents():
    assert openings(read("short-headline-refused")) == OPENINGS * 2

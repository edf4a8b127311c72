"""Articles that share an address, a number or a guid: different ones are kept, and an edited one is stored once."""

import time
from datetime import date, timedelta
from email.utils import formatdate

import pytest

from benchmarks.outlet import item, page, redirect, rss, status, story
from phanloai.nightly.prune import prune
from phanloai.store.archive import open_archive
from phanloai.store.labels import correct

TITLE, LEAD, PARAGRAPHS = story(1)
NOW = time.time()


def days_ago(days):
    return "" if days is None else formatdate(NOW - days * 86400)


@pytest.fixture
def offer(night, outlet):
    """Crawl a feed of (path, story, age in days, guid), and give the archive's titles and bodies."""

    def offer(*articles, pages=True):
        for path, text, _, _ in reversed(articles):
            outlet.routes[path] = page(*text) if pages is True else pages
        items = (item(path, *text[:2], days_ago(age), guid) for path, text, age, guid in articles)
        outlet.routes["/a.rss"] = rss(*items)
        night.crawl(outlet.url + "/a.rss", retries=0)
        return [(record["title"], record["text"]) for record in night.records()]

    return offer


def stored(*stories):
    return [(title, "\n".join(paragraphs)) for title, _, paragraphs in stories]


def bulletin(title, price):
    return title, LEAD, [f"Giá hôm nay là {price} đồng một lượng. {PARAGRAPHS[0]}", *PARAGRAPHS[1:]]


@pytest.mark.parametrize("ages", [(0, 0), (2, 1), (None, None)], ids=["same time", "next day", "undated"])
@pytest.mark.parametrize(
    ("paths", "guid"),
    [
        (("/vang-vuot-moc-105500.html", "/bitcoin-cham-moc-105500.html"), None),
        (("/vang-moc-1055500.html", "/dat-moc-1055500.html"), None),
        (("/a", "/b"), "item-0"),
        (("/a", "/b"), "https://bao.test/?p=0"),
    ],
)
def test_different_articles_with_one_key_are_kept(offer, outlet, paths, guid, ages):
    first, second = ((path, story(n), age, guid) for n, (path, age) in enumerate(zip(paths, ages, strict=True)))
    offer(first)
    assert offer(second) == offer(second, first) == stored(story(0), story(1))
    assert outlet.hits(paths[0]) + outlet.hits(paths[1]) - outlet.hits("/a.rss") * (paths[0] == "/a") == 2


def test_two_slugs_with_one_long_number_in_one_feed_are_kept(offer):
    articles = [(f"/{slug}-5132127.html", story(number), 0, None) for number, slug in enumerate("ab")]
    assert sorted(offer(*articles)) == sorted(stored(story(0), story(1)))


@pytest.mark.parametrize(
    "issues",
    [
        [story(number) for number in range(3)],
        [bulletin(f"Giá vàng hôm nay {day}/1", 100) for day in (1, 2, 3)],
        [bulletin(f"Giá vàng hôm nay {word}", 100 + n) for n, word in enumerate(["tăng", "giảm", "đứng"])],
        [("Giá vàng hôm nay", LEAD, story(number)[2]) for number in range(3)],
    ],
    ids=["all new", "only the day", "only the price", "only the body"],
)
def test_each_days_article_at_a_standing_address_is_kept(offer, issues):
    for age, issue in zip((2, 1, 0), issues, strict=True):
        found = offer(("/gia-vang-hom-nay.html", issue, age, None))
    assert found == stored(*issues)


def test_an_earlier_article_does_not_get_the_body_of_a_later_one_at_its_address(offer):
    offer(("/hom-nay", story(0), 1, None), pages=status(503))
    assert offer(("/hom-nay", story(1), 0, None)) == [(story(0)[0], ""), *stored(story(1))]


@pytest.mark.parametrize("order", [1, -1])
def test_of_several_days_in_one_feed_the_latest_gets_the_page(night, outlet, order):
    outlet.routes["/hom-nay"] = page(*story(0))
    outlet.routes["/a.rss"] = rss(*[item("/hom-nay", *story(age)[:2], days_ago(age)) for age in range(3)][::order])
    night.crawl(outlet.url + "/a.rss")
    assert {one["title"]: bool(one["text"]) for one in night.records()} == {story(n)[0]: n == 0 for n in range(3)}


@pytest.mark.parametrize("ages", [(1, 1), (1, 0.9), (2, 0), (None, None)], ids=["same", "hours", "days", "undated"])
@pytest.mark.parametrize(
    ("paths", "guid"),
    [
        (("/bai", "/bai"), None),
        (("/cu-5132127.html", "/moi-5132127.html"), None),
        (("/cu-105512.html", "/moi-105512.html"), None),
        (("/cu", "/moi"), "post-12"),
    ],
)
def test_an_edited_article_is_stored_once_and_not_fetched_again(offer, outlet, paths, guid, ages):
    offer((paths[0], story(1), ages[0], guid))
    edited = (paths[1], (story(2)[0], LEAD, [*PARAGRAPHS, story(2)[2][0]]), ages[1], guid)
    assert offer(edited) in (stored(story(1)), stored(edited[1]))
    asked = outlet.hits(paths[1])
    assert len(offer(edited, ("/khac", story(3), 0, None))) == 2 and outlet.hits(paths[1]) == asked


def test_an_edit_during_a_ban_ends_as_one_article_with_its_body_and_correction(night, offer):
    offer(("/cu-5132127.html", story(1), 1, None), pages=status(403))
    edited = ("/moi-5132127.html", (story(2)[0], LEAD, PARAGRAPHS), 0, None)
    offer(edited, pages=status(403))
    with open_archive() as database:
        correct(database, 2, "xe")
    offer(edited, ("/cu-5132127.html", story(1), 1, None))
    assert [(one["id"], one["text"], one["label"]) for one in night.records()] == [(1, "\n".join(PARAGRAPHS), "xe")]


@pytest.mark.parametrize("pages", [status(404), status(403), True])
def test_a_feed_that_dates_everything_when_it_is_built_doubles_nothing(offer, pages):
    for age in (2, 1, 0):
        found = offer(*((f"/{number}", story(number), age, None) for number in range(3)), pages=pages)
    assert len(found) == 3


def test_a_page_that_moved_and_has_a_new_headline_is_known_by_its_lead(night, outlet):
    outlet.routes.update({"/a.rss": rss(item("/cu", TITLE, LEAD)), "/cu": redirect("/moi")})
    outlet.routes["/moi"] = page("Tên khác hẳn của chính bài báo này", LEAD, PARAGRAPHS)
    assert night.crawl(outlet.url + "/a.rss").causes == {}


def test_a_page_that_was_refused_is_asked_for_under_its_new_slug(offer, outlet):
    offer(("/cu-5132127.html", story(1), 1, None), pages=status(403))
    del outlet.routes["/cu-5132127.html"]
    assert offer(("/moi-5132127.html", story(1), 1, None)) == stored(story(1))


def test_a_numbered_article_that_grows_is_one_with_the_fuller_text(offer):
    offer(("/a-5132127.html", ("Cháy chợ: 3 người bị thương", LEAD, ["Có 3 người.", *PARAGRAPHS[:2]]), 1, None))
    grown = "Cháy chợ: 5 người bị thương", LEAD, ["Có 5 người.", *PARAGRAPHS]
    assert offer(("/a-5132127.html", grown, 0, None)) == stored(grown)


@pytest.mark.parametrize("guid", ["top-story", "slot-1001"])
def test_midnight_is_not_one_moment(night, outlet, guid):
    for number in range(2):
        outlet.routes[f"/{number}"] = page(*story(number))
        outlet.routes["/a.rss"] = rss(item(f"/{number}", *story(number)[:2], str(date.today()), guid))
        night.crawl(outlet.url + "/a.rss")
    assert len(night.records()) == 2


def test_a_page_of_another_day_is_not_the_articles(night, offer, outlet):
    offer(("/hom-nay", bulletin("Giá vàng 2/1", 100), 1, None), pages=page(*bulletin("Giá vàng 3/1", 101)))
    assert [(one["text"], one["note"]) for one in night.records()] == [("", "gone (another article has its address)")]


def test_a_feed_cannot_move_another_outlets_article(night, serve):
    own, other = serve(), serve()
    own.routes.update({"/a.rss": rss(item("/bai", TITLE, LEAD, days_ago(0))), "/bai": status(503)})
    other.routes["/a.rss"] = rss(item("/x", TITLE, LEAD, days_ago(0), guid=own.url + "/bai"))
    night.crawl(own.url + "/a.rss", other.url + "/a.rss", retries=0)
    assert other.hits("/x") == 0


@pytest.mark.parametrize("age", [2, None])
def test_a_standing_address_outlives_pruning(night, offer, age):
    offer(("/hom-nay", story(0), age, None))
    assert prune(date.today() + timedelta(2), night.db).deleted == 1
    assert offer(("/hom-nay", story(0), age, None), ("/khac", story(2), 0, None)) == stored(story(2))
    assert offer(("/hom-nay", story(1), age and 0, None)) == stored(story(2), story(1))

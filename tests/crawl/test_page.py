import pytest

from benchmarks.outlet import page, story
from phanloai.crawl.failure import Failure
from phanloai.crawl.page import fetch_page

TITLE, LEAD, PARAGRAPHS = story(1)
OTHERS = "".join("<div><h3><a href=/x>{}</a></h3><p>{}</p></div>".format(*story(number)) for number in range(1, 21))


@pytest.fixture
def fetch(client, outlet):
    def fetch(markup, title):
        outlet.routes["/bai"] = markup
        return fetch_page(client, outlet.url + "/bai", True, title).page

    return fetch


@pytest.mark.parametrize(
    ("headline", "listed"),
    [
        ("Mùa vàng", "Mùa vàng"),
        ("Mùa vàng trên cánh đồng lớn", "[Ảnh] MÙA VÀNG trên cánh đồng lớn"),
        ("Mùa vàng trên cánh đồng lớn của hợp tác xã Đồng Xanh", "Mùa vàng trên cánh đồng…"),
        ("Lỗi 404: not found", "Lỗi 404: not found"),
    ],
)
@pytest.mark.parametrize("top", ["<title>{0} - Báo Thử</title><h1>{0}</h1>", "<title>Báo Thử</title><h2>{0}</h2>"])
def test_a_page_with_the_feeds_title_is_the_article_whatever_its_shape(fetch, headline, listed, top):
    markup = top.format(headline) + OTHERS
    with pytest.raises(Failure):
        fetch(markup, "")
    found = fetch(markup, listed)
    assert (found.title, found.body) == (headline, "")


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (f"<title>Kinh doanh</title><h1>Kinh doanh</h1>{OTHERS}", "section page"),
        (f"<title>{TITLE}</title><p>Bài viết này đã bị gỡ.</p>", "gone"),
        (page("Quyền lợi của thành viên", "Please sign in", []), "gone"),
    ],
    ids=range(3),
)
def test_what_stands_in_an_articles_place_is_refused(fetch, markup, cause):
    with pytest.raises(Failure) as raised:
        fetch(markup, TITLE)
    assert raised.value.cause == cause

import pytest

from benchmarks.outlet import page, story
from phanloai.crawl.failure import Failure
from phanloai.crawl.page import fetch_page

TITLE, LEAD, PARAGRAPHS = story(1)
OTHERS = "".join("<div><h3><a href=/x>{}</a></h3><p>{}</p></div>".format(*story(number)) for number in range(1, 21))

HEADLINE = "Hợp tác xã Đồng Xanh được mùa lúa nhờ giống mới"
HARVEST = [
    "Hợp tác xã Đồng Xanh vừa thu hoạch xong với năng suất cao hơn năm trước, nhờ giống mới và lịch gieo sạ sớm.",
    "Toàn bộ sản lượng lúa đã được hai doanh nghiệp ký hợp đồng bao tiêu ngay từ đầu vụ với giá ổn định.",
]
MAINTENANCE = [
    "Chúng tôi đang thay máy chủ mới, nên một số trang tạm thời không mở được trong vài giờ tới.",
    "Các hợp đồng thuê bao đều được cộng thêm thời gian, và dữ liệu tài khoản vẫn còn nguyên vẹn.",
]


@pytest.fixture
def fetch(client, outlet):
    def fetch(markup, title, path="/bai"):
        outlet.routes[path] = markup
        return fetch_page(client, outlet.url + path, True, title).page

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
        (page(TITLE, LEAD, ["Rất tiếc, bài viết bạn tìm không tồn tại hoặc đã bị gỡ khỏi hệ thống."]), "gone"),
        (page("Quyền lợi của thành viên", "Please sign in", []), "gone"),
    ],
    ids=range(4),
)
def test_what_stands_in_an_articles_place_is_refused(fetch, markup, cause):
    with pytest.raises(Failure) as raised:
        fetch(markup, TITLE)
    assert raised.value.cause == cause


@pytest.mark.parametrize("length", [1, 4, 40])
@pytest.mark.parametrize("listed", [HEADLINE, "Hop tac xa Dong Xanh duoc mua lua", "Hợp tác xã Đồng Xanh…", "Mùa vàng"])
def test_a_page_on_another_matter_is_refused_at_any_length(fetch, listed, length):
    with pytest.raises(Failure, match="another page is in its place") as raised:
        fetch(page("Hệ thống đang bảo trì", "", MAINTENANCE * length), listed, "/hop-tac-xa-dong-xanh-duoc-mua.html")
    assert (raised.value.cause, raised.value.transient) == ("gone", True)


@pytest.mark.parametrize("headline", [HEADLINE, "Niềm vui ở một vùng quê", ""])
@pytest.mark.parametrize(
    "listed", [HEADLINE, "Hop tac xa Dong Xanh duoc mua", "Hợp tác xã Đồ…", "Giống mới", "Năng suất lúa tăng mạnh"]
)
def test_the_feed_may_word_the_title_in_its_own_way(fetch, headline, listed):
    assert fetch(page(headline, "", HARVEST), listed).body.splitlines() == HARVEST


@pytest.mark.parametrize(
    ("head", "listed", "path"),
    [
        ("<meta property=article:published_time content=2027-01-02>", "Niềm vui ở một vùng quê", "/bai"),
        ("", "Niềm vui ở một vùng quê", "/hop-tac-xa-dong-xanh-duoc-mua-lua-nho-giong-moi-51.html"),
        ("", "Tin ảnh", "/bai"),
    ],
    ids=["declared", "address", "short title"],
)
def test_an_article_may_have_no_word_of_the_feeds_title(fetch, head, listed, path):
    assert fetch(head + page(HEADLINE, "", HARVEST), listed, path).body.splitlines() == HARVEST


@pytest.mark.parametrize(
    "below",
    ["<p class=sapo>Bộ ảnh miền Tây vào mùa nước nổi của một người trẻ.</p>", "<figure><img src=a></figure>" * 6],
    ids=["lead", "pictures"],
)
def test_the_feeds_title_may_add_to_a_short_headline(fetch, below):
    markup = f"<title>Mùa nước nổi</title><article><h1>Mùa nước nổi</h1>{below}</article>{OTHERS}"
    assert fetch(markup, "Ảnh đẹp: Mùa nước nổi miền Tây").title == "Mùa nước nổi"


@pytest.mark.parametrize("name", ["Thể thao", "Bất động sản", "Doanh nghiệp vừa và nhỏ"])
@pytest.mark.parametrize("intro", ["", "<p class=intro>Tin tức {} Việt Nam và thế giới, cập nhật mỗi ngày.</p>"])
def test_a_title_that_holds_a_sections_name_does_not_vouch_for_it(fetch, name, intro):
    others = OTHERS.replace("<h3>", "<img src=a><h3>")
    with pytest.raises(Failure):
        fetch(f"<title>{name}</title><div><h1>{name}</h1>{intro.format(name)}{others}", f"{name} Việt Nam khởi sắc")


@pytest.mark.parametrize(
    "first",
    [
        "Nội dung vi phạm đã bị gỡ khỏi nền tảng trong vòng một ngày, theo cơ quan quản lý.",
        "Kẻ gian dựng trang captcha giả để lừa người dùng chạy mã độc trên máy tính.",
    ],
    ids=range(2),
)
@pytest.mark.parametrize("rest", [[], ["Chủ tài khoản đã nộp phạt và cam kết không tái phạm."]], ids=range(2))
@pytest.mark.parametrize("listed", ["{}", "Nóng: {} ở miền Trung"])
def test_a_brief_with_the_feeds_title_may_sound_like_an_error(fetch, first, rest, listed):
    headline = "Phạt người đăng tin sai về bão"
    assert fetch(page(headline, "", [first, *rest]), listed.format(headline)).body.splitlines() == [first, *rest]

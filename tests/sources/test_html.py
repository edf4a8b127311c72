import json
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import extraction
from benchmarks.outlet import page, story
from phanloai.errors import InputError
from phanloai.sources.html import Kind, read_fragment, read_page, read_summary
from phanloai.sources.html_blocks import parse, read_blocks

TITLE, LEAD, PARAGRAPHS = story(1)
MENU = "<ul>" + "".join(f'<li><a href="/{n}">Mục số {n}</a></li>' for n in range(12)) + "</ul>"
LEGAL = "<div><p>Cơ quan chủ quản: Hội Thử Nghiệm. Giấy phép số 00/GP. Cấm sao chép dưới mọi hình thức.</p></div>"


def each(template, texts=PARAGRAPHS):
    return "".join(template.format(text) for text in texts)


def teasers(count, template="<div><h3><a href='/x'>{0}</a></h3><p>{1}</p></div>"):
    return "".join(template.format(*story(100 + number)) for number in range(count))


def site(main, title=TITLE, head=""):
    head += f'<meta charset="utf-8"><title>{title} | Báo Thử</title>'
    return f"<html><head>{head}</head><body>{MENU}{main}{LEGAL}</body></html>".encode()


TOP = f'<h1>{TITLE}</h1><div class="sapo">{LEAD}</div>'
BODY = each("<p>{}</p>")
COMMENTS = each("<p>{}</p>", story(7)[2] + story(8)[2] + story(9)[2])
REST = each("<p>{}</p>", PARAGRAPHS[1:])
FIRST, FOLDED = each("<p>{}</p>", PARAGRAPHS[:2]), each("<p>{}</p>", PARAGRAPHS[2:])
DEEP = "<div class={}><div><div><div><div class=text>{}</div></div></div></div></div>"
OTHER_TITLE, OTHER_LEAD, _ = story(50)
LAYOUTS = {
    "flat": f"<article>{TOP}{BODY}</article>",
    "no container": TOP + BODY.replace("<p>", "<p >"),
    "divs for paragraphs": f"{TOP}<div>{each('<div>{}</div>')}</div>",
    "line breaks": f"{TOP}<div>{each('{}<br><br>')}</div>",
    "tables": f"<table><tr><td>{teasers(4)}</td><td>{TOP}<font>{each('{}<br>')}</font></td></tr></table>",
    "a table row each": f"{TOP}<table>{each('<tr><td><img src=a></td></tr><tr><td><p>{}</p></td></tr>')}</table>",
    "each wrapped": f"{TOP}<div>{each('<div class=block><div class=text><p>{}</p></div></div>')}</div>",
    "each wrapped deep": f"{TOP}<div>{each('<div>' * 5 + '<p>{}</p>' + '</div>' * 5)}</div>",
    "cut by adverts": f"{TOP}<div class=c>{each('<p>{}</p>', PARAGRAPHS[:1])}</div><div class=ads>Mua ngay kẻo lỡ</div>"
    f"<div class=c>{each('<p>{}</p>', PARAGRAPHS[1:])}</div>",
    "photo story": f"{TOP}<div>{each('<figure><img src=a><figcaption>{}</figcaption></figure>')}</div>",
    "live blog": f"{TOP}<ul>{each('<li><div><p>{}</p></div></li>')}</ul>",
    "in a form": f"<form>{TOP}<div>{BODY}</div></form>",
    "unclosed tags": f"{TOP}<div>{each('<p><font><span>{}')}</div>",
    "long comments": f"{TOP}<div>{BODY}</div><div id=comments>{COMMENTS}</div>",
    "many teasers": f"<div>{teasers(9)}</div>{TOP}<div>{BODY}</div><div>{teasers(40)}</div>",
    "a related box inside": f"{TOP}<div>{BODY.replace('</p>', '</p><div>' + teasers(1) + '</div>', 1)}</div>",
    "a misleading class": f"<div class='has-sidebar'>{TOP}</div><div class='post with-sidebar'>{BODY}</div>",
    "a stray end of the page": f"<div>x</div></body></html><article>{TOP}{BODY}</article>",
    "a post filed under tags": f"<div>{TOP}</div><article class='post tag-xe category-social'>{BODY}</article>"
    f"<div><p>{story(7)[2][0]}</p></div>",
    "a commentary": f"{TOP}<div class=commentary>{BODY}</div>",
    "in the opinion section": f"<div>{TOP}</div><div class='detail cate-binh-luan above-footer'>{BODY}</div>",
    "open to comments": f"{TOP}<div class='text has-comments'>{BODY}</div>",
    "pictures that pop up": f"{TOP}<div>{each('<figure class=popup-image><figcaption>{}</figcaption></figure>')}</div>",
    "pointers to other stories": f"<article>{TOP}{BODY}<p><b>Xem thêm:</b> <a href=/x>Giá vàng</a></p></article>",
    "pasted from Word": f"{TOP}<div>{BODY.replace(' ', ' <st1:place>', 1).replace('.', '</st1:place>.', 1)}</div>",
    "grouped in part": f"{TOP}<div><p>{PARAGRAPHS[0]}</p><div>{each('<p>{}</p>', PARAGRAPHS[1:])}</div></div>",
    "two unlike halves": f"{TOP}<div><div class=a>{each('<p>{}</p>', PARAGRAPHS[:3])}</div>"
    f"<div class=b>{each('<p>{}</p>', PARAGRAPHS[3:])}</div></div>",
    "halves wrapped deep": f"{TOP}<div>{DEEP.format('a', each('<p>{}</p>', PARAGRAPHS[:4]))}"
    f"{DEEP.format('b', each('<p>{}</p>', PARAGRAPHS[4:]))}</div>",
    "key points in a box": f"{TOP}<ul class=k><li>{PARAGRAPHS[0]}</ul><div><div>{REST}</div></div>",
    "a linked paragraph": f"{TOP}<div><p><a href=/x><b>{PARAGRAPHS[0]}</b></a></p>{REST}</div>",
    "a quoted post": f"{TOP}<div><div class=social><blockquote>{PARAGRAPHS[0]}</blockquote></div>{REST}</div>",
    "an embedded post": f"{TOP}<div>{FIRST}<div class=social-embed><p>{PARAGRAPHS[2]}</p></div>"
    f"{each('<p>{}</p>', PARAGRAPHS[3:])}</div>",
    "folded": f"{TOP}<div>{FIRST}<div style='display:none'>{FOLDED}</div></div>",
    "folded beside its excerpt": f"{TOP}<div class=a>{FIRST}</div><div class=read-more>{BODY}</div>",
    "a hidden copy": f"{TOP}<div>{BODY}<div hidden>{BODY}</div></div>",
    "a hidden form": f"{TOP}<div>{BODY}<div hidden class=login>{each('<p>{}</p>', story(7)[2])}</div></div>",
    "room for adverts": f"{TOP}<div>{FIRST}<div class=content-ads-inject>{FOLDED}</div></div>",
    "a closing imprint": f"{TOP}<div>{BODY}<p>Bản quyền thuộc về Báo Thử, xin ghi rõ nguồn khi đăng lại.</p></div>",
    "a table of contents": f"{TOP}<ol>{teasers(20, '<li><a href=#p>{0}</a>')}</ol><div>{BODY}</div>",
    "a byline": f"{TOP}<div><p>Minh An, 07:30 | 02-01-2027</p>{BODY}</div>",
    "a closing offer": f"{TOP}<div>{BODY}<table><tr><td><b>Tủ sách</b><p>Độc giả có thể đặt sách.</table></div>",
    "a title of other headlines": f"{TOP}<div>{BODY}<h4>Tin mới</h4>{teasers(3, '<p><a href=/x>{0}</a></p>')}</div>",
    "the site's name for h1": f"<h1>Báo Thử</h1>{TOP.replace('h1', 'h3')}<div>{BODY}</div>",
    "a logo for h1": f"<h1><a href='/'>Báo Thử</a></h1>{TOP.replace('h1', 'h2')}<div>{BODY}</div>",
    "the next article": f"<article>{TOP}<div class=b>{BODY}</div></article>"
    f"<article><h1>{story(7)[0]}</h1><div class=b>{COMMENTS}</div></article>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_of_no_outlet_in_particular(layout):
    found = read_page(site(LAYOUTS[layout]))
    assert (found.kind, found.title, found.lead, found.body.split("\n")) == (Kind.ARTICLE, TITLE, LEAD, PARAGRAPHS)


@pytest.mark.parametrize(
    "clutter",
    [
        f"<p><a href=/x>{OTHER_TITLE} {OTHER_TITLE}</a></p>",
        f"<p><a href=/x>{OTHER_TITLE} {OTHER_TITLE}...</a></p>",
        f"<p><i hidden>{OTHER_LEAD}</i></p>",
        f"<p><a href=/x style='DISPLAY: none'>x</a><span class=sr-only>{OTHER_LEAD}</span></p>",
        f"<div><a href=/x><img src=a></a><p><a href=/x>{OTHER_TITLE}</a> {OTHER_LEAD}</p></div>",
        f"<article><h4><a href=/x>{OTHER_TITLE}</a></h4><p>{OTHER_LEAD}</p><p>2 giờ trước</p></article>",
        "<div><audio></audio><div>Nghe đọc bài</div><ul><li>Giọng nữ<li>1.5x</ul></div>",
        f"<div class=jwplayer><p>{OTHER_LEAD}</p></div>",
        "<div class=social><p>Gửi bài này cho bạn bè của bạn qua thư điện tử ngay.</p></div>",
        "<center>Quảng cáo</center>",
        f"<p><span class=hidden>{OTHER_TITLE}</span><b class='note d-none'>{OTHER_TITLE}</b></p>",
        "<div><span>00:00</span> / <span>03:12</span><div>Tốc độ phát</div></div>",
        "<p>Mời bạn đọc tải ứng dụng Báo Thử để nhận tin mỗi sáng.</p>",
        f"<div class=box><p>{OTHER_LEAD}</p><a href=/mua>Mua ngay</a></div>",
        f"<div class=ads><p>{OTHER_LEAD}</p></div>",
    ],
    ids=range(15),
)
@pytest.mark.parametrize("place", [1, 5])
def test_what_is_set_among_the_paragraphs_is_left_out(clutter, place):
    text = each("<p>{}</p>", PARAGRAPHS[:place]) + clutter + each("<p>{}</p>", PARAGRAPHS[place:])
    assert read_page(site(f"{TOP}<div>{text}</div>")).body.split("\n") == PARAGRAPHS
    assert read_fragment(text).split("\n") == PARAGRAPHS


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ("<div class=notebox><p>{}</p></div>", OTHER_LEAD),
        ("<div class=notebox><p>{}</p></div>", "Anh mời bạn bè đến dự lễ khánh thành ngôi nhà mới."),
        ("<p>{}</p>", "20:00 ngày 02/01/2027: Việt Nam gặp Thái Lan"),
        ("<figure><video></video><figcaption>{}</figcaption></figure>", "Bàn thắng thứ hai"),
        ("<h2><a href=#hai>{}</a></h2>", "Chặng đường phía trước còn dài"),
        ("<div>{}</div>", "Ban tổ chức sẽ mời các vị đại biểu dự lễ khánh thành vào tuần sau."),
        ("<div class=quote-comment><p>{}</p></div>", OTHER_LEAD),
        ("<p><span class='hidden md:inline'>{}</span></p>", OTHER_LEAD),
        ("<p><span class='d-none d-md-inline'>{}</span></p>", OTHER_LEAD),
        ("<p><span class=overflow-hidden>{}</span></p>", OTHER_LEAD),
        ("<p>{}</p>", "Tải ứng dụng về điện thoại rồi đăng nhập bằng số định danh."),
    ],
)
def test_text_that_resembles_clutter_is_kept(markup, line):
    assert read_page(site(f"{TOP}<div>{BODY}{markup.format(line)}</div>")).body.split("\n") == [*PARAGRAPHS, line]


@pytest.mark.parametrize("opening", ["Giấy phép số 123", "Bản quyền thuộc về nhạc sĩ", "Copyright law"])
@pytest.mark.parametrize("place", [0, 4])
def test_a_paragraph_may_open_like_an_imprint(opening, place):
    lines = [*PARAGRAPHS[:place], f"{opening} {OTHER_LEAD}", *PARAGRAPHS[place:]]
    text = each("<p>{}</p>", lines)
    assert read_page(site(f"{TOP}<div>{text}</div>")).body.split("\n") == read_fragment(text).split("\n") == lines


@pytest.mark.parametrize("markup", ["<div>{}</div>", "<div class=item><p>{}</p><a href=/x>Mua ngay</a></div>"])
def test_a_box_like_the_articles_others_is_no_advert(markup):
    lines = [*PARAGRAPHS, "Bạn đọc có thể nộp hồ sơ tại trụ sở xã từ đầu tuần sau."]
    assert read_page(site(f"{TOP}<div>{each(markup, lines)}</div>")).body.split("\n") == lines


def test_key_points_need_no_full_stop():
    points = [story(number)[1].rstrip(".") for number in (2, 3)]
    found = read_page(site(f"<h1>{TITLE}</h1><ul>{each('<li>{}', points)}</ul><div><div>{BODY}</div></div>"))
    assert found.body.split("\n") == points + PARAGRAPHS


@pytest.mark.parametrize("count", [1, 5])
def test_a_description_cut_from_the_first_paragraph_leaves_it_in_the_body(count):
    head = f'<meta name=description content="{PARAGRAPHS[0][:100]}…">'
    found = read_page(site(f"<h1>{TITLE}</h1><div>{each('<p>{}</p>', PARAGRAPHS[:count])}</div>", head=head))
    assert found.body.split("\n") == PARAGRAPHS[:count]


@pytest.mark.parametrize("markup", ["<p><b>{}</b></p>", "<p class=x>{}</p>", "<h2>{}</h2>"])
@pytest.mark.parametrize(
    "description", [LEAD[:70], f"tu khoa, tin hay - {LEAD}", f"Báo Thử: {LEAD} Xem ngay"], ids=range(3)
)
def test_a_lead_is_known_by_a_part_of_the_description(markup, description):
    head = f'<meta name=description content="{description}">'
    found = read_page(site(f"<h1>{TITLE}</h1><div>{markup.format(LEAD)}{BODY}</div>", head=head))
    assert (found.lead, found.body.split("\n")) == (LEAD, PARAGRAPHS)


@pytest.mark.parametrize("logo", ["", "<h1>Báo Thử</h1>", "<h1><a href=/>Trang tin của mọi nhà</a></h1>"])
@pytest.mark.parametrize("heading", ["<h2>{}</h2>", "<div class=news-title>{}</div><p>Thứ hai</p>"])
def test_a_page_titled_after_its_site_has_the_heading_above_its_text(logo, heading):
    found = read_page(site(f"{logo}<div>{heading.format(TITLE)}{BODY}</div>", "Trang tin của mọi nhà"))
    assert (found.title, found.body.split("\n")[-5:]) == (TITLE, PARAGRAPHS)


LINKS = teasers(20, "<li><a href=/x>{0}</a></li>")
LINKED_THROUGH = each(f"<p>{{}}</p><p><a href=/x>{OTHER_TITLE}</a></p>", PARAGRAPHS * 2)


@pytest.mark.parametrize(
    ("title", "main", "body"),
    [
        (TITLE, f"{TOP}<div id=slides></div><div>{teasers(20)}</div>", []),
        (TITLE, f"<h1>{TITLE}</h1><div>{LINKED_THROUGH}</div>", PARAGRAPHS * 2),
        (TITLE, f"<ul>{LINKS}</ul><h2><a href=/bai>{TITLE}</a></h2><div>{BODY}</div>", PARAGRAPHS),
        ("Mùa vàng", f"<h1>Mùa vàng</h1><p class=sapo>{LEAD}</p><ul>{LINKS}</ul><div>{BODY}</div>", PARAGRAPHS),
    ],
    ids=range(4),
)
def test_an_article_among_many_links_is_no_section_page(title, main, body):
    found = read_page(site(main, title))
    assert (found.kind, found.title, found.body.splitlines()) == (Kind.ARTICLE, title, body)


@pytest.mark.parametrize("name", ["Kinh doanh", "Tin tức bất động sản mới nhất hôm nay"])
@pytest.mark.parametrize("below", ["", f"<div>{BODY}</div>"], ids=range(2))
def test_a_section_page_may_describe_itself(name, below):
    assert read_page(site(f"<h1>{name}</h1><p class=intro>{LEAD}</p>{teasers(20)}{below}", name)).kind is Kind.SECTION


@pytest.mark.parametrize(
    "text", ["Nếu a<b và c>d thì sao", "Khi x<y thì sao", "If a<b and c>d", "Với a<b, c>d", "Vì a<b."]
)
def test_a_comparison_is_no_tag(text):
    found = read_page(site(f"<h1>{text}</h1><div>{BODY}</div>", text))
    assert (found.title, found.body.split("\n")) == (text, PARAGRAPHS)
    assert read_summary(text) == read_summary(f"<p>{text}</p>") == read_fragment(f"<p>{text}</p>") == text


@pytest.mark.parametrize(
    "markup",
    [
        BODY,
        "\r\n\r\n".join(PARAGRAPHS),
        each("<b>{}</b>\n"),
        each("{}</br>"),
        f"<div class=social-story>{BODY}</div>",
        f"<figure><img src=a><figcaption>{OTHER_LEAD}</figcaption></figure>{BODY}<script>x()</script>",
        f"{BODY}<table class=tplCaption><tr><td><p>{OTHER_LEAD}</table><h3>Tin liên quan</h3><ul>{LINKS}</ul>",
        f"{BODY}<div class=related>{teasers(3)}</div><p>The post {TITLE} appeared first on Báo Thử.</p>",
    ],
    ids=range(8),
)
def test_a_feeds_full_text(markup):
    assert read_fragment(markup).split("\n") == PARAGRAPHS


def test_a_page_drawn_by_script_is_read_from_its_structured_data():
    data = json.dumps({"@graph": [{"@type": "NewsArticle", "articleBody": "\n".join(PARAGRAPHS)}]})
    head = f'<meta name="description" content="{LEAD}"><script type="application/ld+json">{data}</script>'
    found = read_page(site("<div id=app></div>", head=head))
    assert (found.title, found.lead, found.body.split("\n")) == (TITLE, LEAD, PARAGRAPHS)


@pytest.mark.parametrize("text", [PARAGRAPHS[0], "Đội tuyển thắng trận mở màn."])
def test_a_short_article_is_whole(text):
    assert read_page(f"<title>Tin</title><h1>Tin</h1><p>{text}</p>".encode()).body == text


@pytest.mark.parametrize("box", ["article", "main", "app-root"])
def test_a_page_needs_no_body_tag(box):
    found = read_page(f"<!doctype html><meta charset=utf-8><title>{TITLE}</title><{box}>{TOP}{BODY}</{box}>".encode())
    assert (found.title, found.lead, found.body.split("\n")) == (TITLE, LEAD, PARAGRAPHS)


@pytest.mark.parametrize("brief", ["", "Đội tuyển thắng trận mở màn với tỷ số hai không trên sân nhà vào tối qua."])
@pytest.mark.parametrize("around", ["div id=comments", "div class=box-cmt", "footer", "div class=cookie-notice"])
def test_comments_and_footers_never_stand_in_for_a_short_body(brief, around):
    found = read_page(site(f"<article>{TOP}<div><p>{brief}</p></div></article><{around}>{COMMENTS}"))
    assert (found.kind, found.body) == (Kind.ARTICLE, brief)


@pytest.mark.parametrize("others", [teasers(8), teasers(40), teasers(20, "<li><a href=/x>{0}</a></li>")], ids=range(3))
def test_a_brief_above_many_other_stories_is_no_section_page(others):
    brief = "Đội tuyển thắng trận mở màn với tỷ số hai không trên sân nhà vào tối qua."
    found = read_page(site(f"<div>{TOP}<div><p>{brief}</p></div></div><div>{others}</div>"))
    assert (found.kind, found.body) == (Kind.ARTICLE, brief)


@pytest.mark.parametrize("credit", ["", "<div><p>Thực hiện: Minh Anh - Hoàng Nam, Ban Thời sự, Báo Thử</p></div>"])
def test_a_video_has_a_title_and_a_lead(credit):
    found = read_page(site(f"{TOP}<video></video>{credit}"))
    assert (found.kind, found.title, found.lead, found.body) == (Kind.ARTICLE, TITLE, LEAD, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_decomposed_letters(encoding):
    written = page(TITLE, LEAD, PARAGRAPHS)
    assert read_page(unicodedata.normalize("NFD", written).encode(encoding)) == read_page(written.encode())


def test_a_letter_cut_in_half_spoils_nothing_else():
    assert read_page(site(f"{TOP}<div>{BODY}</div>").replace(b"</ul>", b"\xe1\xbb</ul>")).title == TITLE


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (site(f"<h1>Kinh doanh</h1>{teasers(20)}", "Kinh doanh"), Kind.SECTION),
        (site(f"<h1>{TITLE}</h1>{teasers(20)}"), Kind.SECTION),
        (site(f"<h1>Kinh doanh</h1>{teasers(8)}<div>{BODY}</div>", "Kinh doanh"), Kind.SECTION),
        (site(teasers(20, "<h2><a href=/x>{0}</a></h2><p>{1}</p>")), Kind.SECTION),
        (site(f"<h1>{TITLE}</h1>" + teasers(20, "<h2><a href=/x>{0}</a></h2><p>{1}</p><p>{2[0]}</p>")), Kind.SECTION),
        (site(teasers(20, "<a href=/x><h2>{0}</h2><p>{1}</p></a>")), Kind.SECTION),
        (site(f"<h1>404</h1>{BODY}", "404", '<meta property="og:type" content="article">'), Kind.NOT_FOUND),
        (site("<h1>Không tìm thấy trang</h1>", "Báo Thử"), Kind.NOT_FOUND),
        (site("<p>Rất tiếc, bài viết bạn tìm không tồn tại hoặc đã bị gỡ khỏi hệ thống.</p>", "Tin"), Kind.NOT_FOUND),
        (site(f"<p>Không tìm thấy bài viết.</p><div>{BODY}</div>", "Báo Thử"), Kind.NOT_FOUND),
        (b"<html><body><script>document.cookie='a=1';location.reload()</script></body></html>", Kind.CHALLENGE),
        (b"<title>Just a moment...</title><h1>bao.test</h1><p>Wait while we check the connection.</p>", Kind.CHALLENGE),
    ],
    ids=range(12),
)
def test_what_is_no_article_has_no_body(data, kind):
    found = read_page(data)
    assert (found.kind, found.body) == (kind, "")


@pytest.mark.parametrize(
    "title", ["Không tìm thấy nạn nhân", "404 thí sinh vắng mặt", "Lỗi 404 not found là gì và sửa thế nào", "Mưa lớn"]
)
def test_a_headline_may_sound_like_an_error_or_a_section(title):
    assert read_page(site(f"<h1>{title}</h1><div>{BODY}</div><div>{teasers(40)}</div>", title)).kind is Kind.ARTICLE


@pytest.mark.parametrize(
    "data",
    [b"<div>" * 5000, b"<b>" * 5000 + b"x", b"<p>" * 700_000, b"x" * (17 << 20), b"<p " + b"a='>' " * 9999 + b">"],
    ids=range(5),
)
def test_limits(data):
    with pytest.raises(InputError):
        read_page(data)


@given(st.lists(st.sampled_from([*re.findall("<[^>]+>", "".join(LAYOUTS.values()))[::9], TITLE, LEAD, "\0", "&#0;"])))
def test_any_soup_of_tags_is_read(pieces):
    found = read_page(("<meta charset=utf-8>" + "".join(pieces)).encode())
    assert "\0" not in found.title + found.lead + found.body + read_fragment("".join(pieces))


@pytest.mark.parametrize("change", [bytes, extraction.bare])
def test_real_pages(shared, change):
    for path in sorted(shared.glob("web/pages/*.html")):
        found = read_page(change(path.read_bytes()))
        assert found.kind is Kind.ARTICLE and len(found.title) > 25 and len(found.lead) > 80, path.name
        assert extraction.f1(found.body, extraction.reference(path), (found.title, found.lead)) > 0.95, path.name
    for path in shared.glob("web/more/article-*.html"):
        found = read_page(change(path.read_bytes()))
        assert found.kind is Kind.ARTICLE and len(found.lead) > 80 and len(found.body) > 100, path.name
        assert "VnExpress" not in found.title, path.name
    for path in [*shared.glob("web/not-articles/*.html"), *shared.glob("web/more/listing-*.html")]:
        assert read_page(change(path.read_bytes())).kind is Kind.SECTION, path.name


def test_a_real_listing_is_not_the_article_that_it_lists_first(shared):
    for path in [*shared.glob("web/not-articles/*.html"), *shared.glob("web/more/listing-*.html")]:
        data = path.read_bytes()
        blocks = read_blocks(parse(data.decode()))
        for title in [block.text for block in blocks if block.is_headline_link and block.boilerplate is None][:2]:
            assert read_page(data, known_title=title).kind is Kind.SECTION, path.name


def test_scrapinghubs_benchmark(shared):
    pairs = [(read_page(data).body, expected) for _, data, expected in extraction.scrapinghub_pages()]
    assert extraction.shingle_f1(pairs) > 0.96


def test_the_text_that_fundus_expects(shared):
    expected = json.loads((shared / "web/pages/vnexpress-2.expected.json").read_bytes())["V1"]
    found = read_page((shared / "web/pages/vnexpress-2.html").read_bytes())
    assert (found.title, [found.lead]) == (expected["title"], expected["body"]["summary"])
    assert found.body.split("\n")[:-1] == expected["body"]["sections"][0]["paragraphs"]  # the last line is the author

"""The real command in headless Chromium."""

import csv
import io

import pytest

from phanloai.store.archive import open_archive
from tests.web.conftest import corrections

expect = pytest.importorskip("playwright.sync_api").expect


def test_browsing_by_topic_outlet_and_day(page):
    page.goto("/")
    expect(page.locator(".item")).to_have_count(30)
    page.locator(".facets").get_by_text("Thể thao").click()
    expect(page.locator(".item .badge")).to_have_text(["Thể thao"] * 6)
    page.locator(".facets").get_by_text("bao-sang.example").click()
    expect(page.locator(".item")).to_have_count(2)
    page.locator(".chart a").last.click()
    expect(page.locator(".day")).to_have_count(1)
    page.locator(".item a").first.click()
    expect(page.locator(".story mark").first).to_be_visible()
    expect(page.locator(".scores tr").first).to_contain_text("Thể thao")
    page.get_by_text("English").click()
    page.get_by_role("link", name="Topics").click()
    expect(page.locator("#topic-the-thao h2")).to_have_text("Sport")


def test_the_switch_for_second_topics_stays_through_other_filters(page):
    switch = page.get_by_role("switch", name="cũng thuộc")
    page.goto("/?topic=the-thao&outlet=bao-sang.example")
    expect(switch).not_to_be_checked()
    switch.click()
    expect(switch).to_be_checked()
    page.locator(".facets").get_by_text("Du lịch").click()
    page.fill("[type=search]", "khach")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?q=khach&day=&topic=du-lich&also=1&outlet=bao-sang.example")
    switch.press("Space")
    page.wait_for_url("**/?topic=du-lich&outlet=bao-sang.example&q=khach")


def test_searching_without_accents(page):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("dam phan ngung ban\n")
    expect(page.locator(".item h3")).to_have_text(["Hai nước láng giềng nối lại đàm phán ngừng bắn"])


def test_a_story_is_one_row_that_opens_without_javascript(browser, server, served_archive):
    with open_archive(served_archive) as database:
        database.execute("UPDATE articles SET story = 10000 WHERE topic = 'the-thao'")
    with browser.new_context(base_url=server, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/?topic=the-thao")
        page.get_by_role("switch", name="sự kiện").click()
        expect(page.locator(".item")).to_have_count(1)
        page.get_by_text("Thêm 5 bài").click()
        page.locator(".coverage a").first.click()
        expect(page.locator("#story a")).to_have_count(5)


def test_trying_a_text_and_filing_it_under_a_new_topic(page):
    page.goto("/try")
    page.fill("textarea", "Ngân hàng đã giảm lãi suất cho các doanh nghiệp")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".answer")).to_contain_text("Kinh doanh")
    expect(page.locator(".stops s")).to_have_text(["đã", "cho", "các"])
    expect(page.locator(".nouns b")).to_have_text(["Ngân hàng", "lãi suất", "doanh nghiệp"])
    expect(page.locator(".scores tr")).to_have_count(13)
    page.fill("[name=new_topic]", "Tín dụng")
    page.get_by_role("button", name="Lưu vào kho").click()
    expect(page.locator("#topic")).to_have_text("Tín dụng")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Xóa bài đã dán").click()
    expect(page.locator(".facets a").first).to_contain_text("78")


def test_dropping_files(page):
    page.goto("/try")
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["Đội tuyển bóng đá thắng trận chung kết"], "a.txt"));
        dataTransfer.items.add(new File(["Bác sĩ phẫu thuật cứu bệnh nhân"], "b.txt"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }""")
    expect(page.locator("#result .badge")).to_have_text(["Thể thao", "Sức khỏe"])
    page.get_by_text("Xem từng bước").last.click()
    expect(page.locator(".answer")).to_contain_text("Sức khỏe")


def test_reviewing_by_key_and_undoing(page, served_archive):
    page.goto("/review")
    cards = page.locator("[data-review]")
    wanted = {
        int(cards.nth(place).locator("h3 a").get_attribute("href").split("/")[-1]): (
            cards.nth(place).locator(f"[data-key='{key}']").get_attribute("value")
        )
        for place, key in ((0, 2), (2, 1))
    }
    page.keyboard.type("2j1")
    expect(page.locator(".saved")).to_have_count(2)
    assert corrections(served_archive) == wanted
    page.keyboard.type("uu")
    expect(page.locator(".saved, .unsaved")).to_have_count(0)
    assert corrections(served_archive) == {}


def test_one_click_corrects_and_undo_restores_the_correction_before(page, served_archive):
    page.goto("/articles/2")
    for name in ("Du lịch", "Pháp luật"):
        page.get_by_role("button", name=name).click()
        expect(page.locator("#topic")).to_have_text(name)
    page.keyboard.press("u")
    expect(page.locator("#topic")).to_have_text("Du lịch")
    assert corrections(served_archive) == {2: "du-lich"}
    page.get_by_text("Hoàn tác").click()
    expect(page.locator("#topic")).to_have_text("Bất động sản")


def test_a_table_from_upload_to_download(page, students):
    page.goto("/table")
    page.set_input_files("[type=file]", students)
    page.get_by_role("button", name="Học").click()
    expect(page.locator("#probabilities")).to_contain_text("(2+1)/(8+3)", timeout=30_000)
    assert sum(map(int, page.locator(".matrix :is(.hit, .miss)").all_inner_texts())) == 20
    for column, value in {"Hệ đào tạo": "chính quy", "Đi làm thêm": "Có", "Điểm trung bình": "6,7"}.items():
        page.locator(f"[name='case:{column}']").first.fill(value)
    page.locator("[name='case:Tín chỉ nợ']").first.fill("6")
    page.get_by_role("button", name="Dự đoán").click()
    expect(page.locator(".working")).to_contain_text("0,6054")
    page.set_input_files("#cases [type=file]", students.with_name("new-students.csv"))
    page.get_by_role("button", name="Tải lên", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert (len(rows), rows[0]["MSSV"], rows[0]["Dự đoán"]) == (4, "22010315", "Đúng hạn")


def test_no_page_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("/", "/briefing", "/articles/1", "/review", "/try", "/topics", "/feeds", "/table", "/api"):
        for language in ("vi", "en"):
            page.goto(f"{path}?lang={language}")
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path
            for menu in page.locator(".masthead nav, .tabs").all():
                assert menu.evaluate("menu => menu.scrollWidth == menu.clientWidth"), path


@pytest.mark.parametrize("with_script", [True, False])
def test_following_a_subject_from_preview_to_removal(browser, server, with_script):
    phone = {"width": 360, "height": 700}
    with browser.new_context(base_url=server, java_script_enabled=with_script, viewport=phone) as context:
        page = context.new_page()
        page.goto("/topics?lang=en")
        page.get_by_label("Name of the subject").fill("Sân cỏ")
        page.get_by_label("A few words").fill("cầu thủ, bàn thắng, thủ môn, huấn luyện viên")
        page.get_by_role("button", name="Preview").click()
        expect(page.locator("#preview")).to_contain_text("of the latest 78 articles", timeout=60_000)
        titles = []
        for answer in ("Yes", "No"):
            titles.append(page.locator("#unsure h3").first.inner_text())
            page.locator("#unsure").get_by_role("button", name=answer).first.click()
            expect(page.locator("#marked h3")).to_have_text(titles[::-1])
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.get_by_role("button", name="Save the subject").click()
        page.locator("#subject-san-co h2 a").click()
        expect(page.locator("h1")).to_have_text("Sân cỏ")
        listed = page.locator(".item h3").all_inner_texts()
        assert "Thủ môn cản ba quả luân lưu, đưa đội nhà tới cúp" in {*listed, titles[1]}
        assert titles[0] in listed and titles[1] not in listed
        page.get_by_text("Edit the subject").click()
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_text("Remove the subject").click()
        expect(page.locator("#subjects")).to_be_visible()
        expect(page.locator("#subject-san-co")).to_have_count(0)

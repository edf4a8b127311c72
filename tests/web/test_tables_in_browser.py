"""The table page in headless Chromium, with an office's workbook."""

import pytest

from phanloai import table
from tests.table.offices import LETTERHEAD, TARGET, as_rows, as_workbook, students, with_macros
from tests.web.conftest import serving

expect = pytest.importorskip("playwright.sync_api").expect

PAST = [*LETTERHEAD, *as_rows(students()), ["Tổng cộng", "", "", "", 280, "", "", 40]]
MARK = "[name='case:Điểm TB'] >> nth=0"


def upload(page, data, name="khóa.xlsx"):
    page.set_input_files("[type=file]", {"name": name, "mimeType": "application/octet-stream", "buffer": data})


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def download(page, text):
    with page.expect_download() as started:
        page.get_by_text(text).click()
    return started.value.path()


@pytest.fixture
def learnt(page):
    page.goto("/table")
    upload(page, as_workbook(K19=PAST))
    press(page, "Học")
    return page


def test_the_sheet_and_rows_are_shown_and_can_be_changed(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/table")
    upload(page, as_workbook(K18=PAST[:23], K19=PAST))
    expect(page.locator("main [role=alert]")).to_contain_text("nhiều trang tính phù hợp: K18, K19")
    page.select_option("[name=sheet]", "K19")
    press(page, "Đọc lại")
    expect(page.locator(".read")).to_contain_text("40 dòng (4-43) của trang tính K19. Tiêu đề ở dòng 3.")
    expect(page.locator(".left-out")).to_contain_text("Dòng 44, dòng tổng cộng")
    expect(page.locator("[name=target]")).to_have_value(TARGET)
    page.fill("[name=rows]", "10-")
    page.fill("[name=keep]", "44")
    page.select_option("[name=target]", "Tín chỉ nợ")
    press(page, "Học")
    expect(page.locator(".read")).to_contain_text("35 dòng (10-44)")
    expect(page.locator("#columns")).to_contain_text("mỗi số bị coi là một nhãn riêng")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.select_option("[name=sheet]", "K18")
    press(page, "Học")
    expect(page.locator(".read")).to_contain_text("20 dòng (4-23)")


def test_typed_cases_outlast_a_wrong_field_retraining_and_the_language(learnt):
    learnt.fill(MARK, "85")
    learnt.fill("[name=smoothing]", "nhiều")
    press(learnt, "Học")
    expect(learnt.locator("[name=smoothing]")).to_have_value("nhiều")
    learnt.fill("[name=smoothing]", "2")
    press(learnt, "Học")
    expect(learnt.locator(MARK)).to_have_value("85")
    expect(learnt.locator("#results")).to_contain_text("Điểm TB (85): nằm quá xa")
    press(learnt, "Các số này đúng, vẫn dự đoán")
    expect(learnt.locator("#results .label")).to_contain_text("hạn")
    press(learnt, "Kiểm tra lại khoảng giá trị")
    expect(learnt.locator("#results .label")).to_have_text("Không nhãn")
    learnt.fill(MARK, "8,5125")
    learnt.press(MARK, "Enter")
    expect(learnt.locator("#results .label")).to_have_text("Đúng hạn")
    learnt.get_by_text("English").click()
    expect(learnt.locator("#results h2")).to_have_text("Results")
    expect(learnt.locator(MARK)).to_have_value("8,5125")
    assert "5125" not in learnt.url


def test_macros_are_warned_of_and_csv_is_in_the_language_of_the_page(learnt):
    upload(learnt, with_macros(as_workbook(K23=PAST)), "mới.xlsm")
    press(learnt, "Tải lên")
    expect(learnt.locator("#results")).to_contain_text("Tệp này có macro")
    assert table.read(download(learnt, "CSV")).columns[-3:] == ["Dự đoán", "Độ tin cậy", "Lưu ý"]


def test_the_downloaded_model_has_the_settings_shown_and_works_on_another_server(learnt, browser, archive):
    learnt.fill("[name=smoothing]", "3")
    learnt.select_option("[name='kind:Hệ']", "ignored")
    model = table.load(path := download(learnt, "Tải mô hình về"))
    assert (model.smoothing, "Hệ" in model.column_names) == (3, False)
    with serving("--db", archive) as address, browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.goto("/table")
        upload(page, path.read_bytes(), "khóa.model")
        expect(page.locator("#probabilities")).to_contain_text("Mô hình đã lưu")
        upload(page, as_workbook(K23=[row[:7] for row in PAST]))
        press(page, "Tải lên")
        result = table.read(download(page, "Tải cả 40 dòng"))
    assert (result.header_row, result.columns[7:9]) == (3, ["Dự đoán", "Độ tin cậy"])
    assert list(result.cells["Dự đoán"][:]) == model.predict(students()).labels

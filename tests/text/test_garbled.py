"""Wrongly decoded text gets no topic, however short it is and however many names survive in it."""

import json
import lzma

import pytest

import phanloai
from phanloai.reasons import ReasonCode

CODE_PAGES = ["cp1252", "latin-1", "cp1258", "mac-roman", "cp437"]


def reasons(texts):
    return [one.reason_code for one in phanloai.load().classify(texts)]


@pytest.mark.parametrize("code_page", CODE_PAGES)
def test_utf8_read_in_a_code_page(code_page):
    headlines = ["Man City thua Liverpool, Guardiola nói gì sau trận", "Samsung ra Galaxy mới, giá cao hơn iPhone"]
    garbled = [headline.encode().decode(code_page, "replace") for headline in headlines]
    assert reasons(garbled) == [ReasonCode.LEGACY_ENCODING] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Lý do Casemiro bÞ rót khái s©n tr\xadíc giê nghØ",
        "Samsung coâng boá Galaxy môùi vôùi pin lôùn",
        "Ngân haÌng giaÒm laÞi suâìt cho doanh nghiêòp",
        "Ngân hàng gi?m lãi su?t cho doanh nghi?p",
        "Ng\ufffdn h\ufffdng cho vay mua nh\ufffd",
    ],
)
def test_old_encodings_and_lost_letters(text):
    assert reasons([text]) == [ReasonCode.LEGACY_ENCODING]


@pytest.mark.parametrize(
    "text",
    [
        "Müller và Özil ghi bàn",
        "MÜLLER GHI BÀN CHO BAYERN",
        "Cách làm crème brûlée",
        "Bão «Yagi» vào Nam",
        "Ha Noi nang nong 40°C, mien Trung 42°C",
        "sao dien thoai nhanh het pin vay?? co bao hanh khong??",
        "Ngân hàng giảm lãi suất â€œmạnhâ€ cho doanh nghiệp",
    ],
)
def test_foreign_names_and_symbols_are_not_garbled(text):
    assert reasons([text]) == [None]


def test_real_headlines(shared):
    with lzma.open(shared / "data/fortnight.jsonl.xz") as file:
        headlines = [title for line in file if not (title := json.loads(line).get("title") or "").isascii()][::4]
    assert ReasonCode.LEGACY_ENCODING not in reasons(headlines)
    for code_page in CODE_PAGES:
        garbled = (headline.encode().decode(code_page, "replace") for headline in headlines)
        assert reasons(garbled).count(None) < 0.005 * len(headlines)

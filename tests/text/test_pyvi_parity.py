"""With normalize=False, the kernels give what pyvi's own decoder gives."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phanloai
from scripts import corpora

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    from pyvi import ViPosTagger, ViTokenizer

WORDS = "học sinh viên Hà Nội hợp tác xã ngân hàng lãi suất ĐẠI HỌC khoẻ khỏe ô tô Việt Nam và của"
PATTERNS = "TP. Tp. Mr. Mrs. ThS. Đ. aB. ==> -> ... >> http:// a://b x@y.vn a.b+c@d-e.f.g @ 1,5 2_000 1.2.3 U23 ² ٣"
ODDITIES = "_ . , - + : / “ ” … ’ İ ǅ ß Σ 😀 𝐀 học_sinh Ð"
PIECES = [*f"{WORDS} {PATTERNS} {ODDITIES}".split(), "\r\n", *"\n\u00a0\u200b\u0301\t\x1c    "]
texts = st.one_of(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join),
    st.text("aB1_.@-:/=>, \n", max_size=30),
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=20),
)


def pyvi_tags(segmented):
    return list(zip(*ViPosTagger.postagging(segmented), strict=True))


@settings(max_examples=1500)
@given(texts)
def test_words_and_tags_equal_pyvis(text):
    expected = ViTokenizer.tokenize(text)
    assert " ".join(phanloai.segment([text], normalize=False)[0]) == expected
    if ViTokenizer.ViTokenizer.sylabelize(text)[1]:
        assert phanloai.tag([text], normalize=False)[0] == pyvi_tags(expected)


@pytest.mark.parametrize("name", ["modern", "vntc27-train"])
def test_real_articles(shared, name):
    articles = [row.text for row in sorted(corpora.read(name, shared / "data"), key=lambda row: row.draw)[:100]]
    expected = [ViTokenizer.tokenize(text) for text in articles]
    assert [" ".join(words) for words in phanloai.segment(articles, normalize=False)] == expected
    assert phanloai.tag(articles, normalize=False) == [pyvi_tags(text) for text in expected]

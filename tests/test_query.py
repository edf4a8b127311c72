import pytest
from hypothesis import given
from hypothesis import strategies as st

from phanloai.features.query_matching import QueryMatcher
from phanloai.query import Query, QueryError, parse_queries, parse_query


@pytest.mark.parametrize(
    ("typed", "required", "excluded"),
    [
        ("gia vang, ngan hang", [["gia vang"], ["ngan hang"]], []),
        ("1,5 tỷ,2 căn", [["1,5 tỷ"], ["2 căn"]], []),
        ("bão OR lũ quét, Huế -dự báo -Yagi", [["bão", "lũ quét"], ["Huế"]], ["dự báo", "Yagi"]),
        ("(bão OR lũ), Huế?", [["bão", "lũ"], ["Huế"]], []),
        ("(bão OR lũ) Huế (mưa OR “gió to”)", [["bão", "lũ"], ["Huế"], ["mưa", "gió to"]], []),
        ("bão -(dự báo OR Yagi) (Huế OR Vinh)", [["bão"], ["Huế", "Vinh"]], ["dự báo", "Yagi"]),
        ("bão AND Huế, BAND", [["bão"], ["Huế"], ["BAND"]], []),
        ('nhân tạo (AI) mới "a AND (b OR c"', [["nhân tạo (AI) mới"], ["a AND (b OR c"]], []),
        ('-“dự báo” bão "mưa, OR -gió', [["bão"], ["mưa, OR -gió"]], ["dự báo"]),
        ("Covid-19, Bà Rịa - Vũng Tàu", [["Covid-19"], ["Bà Rịa - Vũng Tàu"]], []),
        ("-5 độ -2024", [["5 độ"]], ["2024"]),
        ("OR to be or not OR OR", [["to be or not"]], []),
        ("OR", [["OR"]], []),
        ('bão -"" lũ', [["bão"], ["lũ"]], []),
        ("C++ OR tăng 5%.", [["C++", "tăng 5%"]], []),
    ],
)
def test_what_a_query_means(typed, required, excluded):
    assert parse_query(typed) == Query(tuple(map(tuple, required)), tuple(excluded))


@pytest.mark.parametrize(("typed", "said"), [("-bão", "only leaves"), ('"*', "a letter"), ("a " * 501, "Shorten")])
def test_a_query_that_cannot_be_answered_says_why(typed, said):
    with pytest.raises(QueryError, match=said) as caught:
        parse_query(typed)
    assert caught.value.message.vietnamese != str(caught.value)


@given(st.text(st.sampled_from('aĐ1OR -,.()"“*_%\n\0\u0301\u200d\ud800') | st.characters()))
def test_any_phrase_finds_itself(typed):
    for query in parse_queries([typed]).values():
        for phrase in query.sought:
            assert QueryMatcher([Query(((phrase,),))]).matches(["", phrase]) == {1: [0]}

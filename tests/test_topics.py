import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phanloai.topics import BUNDLED_TOPICS, TopicRegistry


@pytest.mark.parametrize(
    ("spelling", "label"),
    [
        ("Thể thao", "the-thao"),
        ("THE\u0302\u0309_THAO", "the-thao"),
        ("The thao", "the-thao"),
        ("Sport", "the-thao"),
        ("Sức khoẻ", "suc-khoe"),
        ("Khoa học công nghệ", "khoa-hoc-cong-nghe"),
        ("Khoa học và Công nghệ", "khoa-hoc-cong-nghe"),
        ("science & technology", "khoa-hoc-cong-nghe"),
        (" Xe\u200b", "xe"),
        ("BÁN", "bán"),
        ("Thời tiết", "thoi tiet"),
        ("nong-nghiep", "Nông nghiệp"),
        ("giao thông", "giao-thong"),
        ("1,0", "1"),
        ("thu-y", "Thú y"),
        *(
            (other, None)
            for other in (
                "ban",
                "Xé",
                "Thế thao",
                "Than",
                "-1",
                "1-2",
                "1 2",
                "C",
                "thể dục",
                "",
                "Nga",
                "IT",
                "Bi-a",
                "Thúy",
            )
        ),
    ],
)
def test_what_a_spelling_means(spelling, label):
    labels = [*BUNDLED_TOPICS, "bán", "bàn", "1", "12", "C++", "thoi tiet", "Nông nghiệp", "Ngã", "Ít", "Bia", "Thú y"]
    assert TopicRegistry(labels, {"giao-thong": "Giao thông", "than": "Thận"}).find(spelling) == label


def test_the_labels_that_it_starts_with_stay_apart():
    labels = ["Thể thao", unicodedata.normalize("NFD", "Thể thao"), "the-thao", "Xe", "Xe ", "xe", "suc-khoe"]
    topics = TopicRegistry(labels, {"suc-khoe-2": "Sức khoẻ"})
    assert list(map(topics.add, labels)) == labels
    assert (topics.find("suc-khoe-2"), topics.find("Sức khoẻ")) == ("suc-khoe-2", "suc-khoe")


@given(st.permutations(["Bão", "Báo", "bao", "Đường", "Dương", "duong", "Thời tiết", "thoi-tiet", "Sport", "the-thao"]))
def test_real_words_that_differ_in_diacritics_stay_apart_in_any_order(spellings):
    merged = {spelling: label for spelling, label in TopicRegistry().add_all(spellings).items() if spelling != label}
    assert merged == {"thoi-tiet": "Thời tiết", "Sport": "the-thao"}
    one_by_one = TopicRegistry()
    label_of = {spelling: one_by_one.add(spelling) for spelling in spellings}
    assert len({label_of[word] for word in ("Bão", "Báo", "bao", "Đường", "Dương")}) == 5


@given(st.lists(st.text("aáAÁđd -_/.1\u0301\u200b", min_size=1, max_size=5)))
def test_every_label_means_itself_and_has_a_folder_of_its_own(spellings):
    topics = TopicRegistry()
    labels = set(map(topics.add, spellings))
    assert labels == set(topics) and all(topics.find(label) == label for label in labels)
    assert len({folder.casefold() for folder in TopicRegistry(spellings).folders().values()}) == len(set(spellings))


def test_names_folders_and_new_labels():
    topics = TopicRegistry(["xe", "Xe", "../xe", "a/b", "_doubtful"], {"bao": "Bão"})
    assert [topics.name("xe"), topics.name("xe", "en"), topics.name("bao", "en")] == ["Xe", "Motoring", "Bão"]
    assert [topics.unused_label(name) for name in ("Giao thông", "Báo", "東京")] == ["giao-thong", "bao-2", "chu-de"]
    folders = topics.folders()
    assert (folders["Xe"], folders["a/b"]) == ("Xe", "a-b")
    assert folders["../xe"].startswith("xe-") and folders["_doubtful"] != "_doubtful"

import unicodedata

import pytest

import phanloai
from phanloai.definitions.file import Definition, labelled_among, read_definitions
from phanloai.errors import InputError
from phanloai.topics import TopicRegistry

CLEAN = '[[subject]]\nname = "Ngân hàng"\nwords = ["lãi suất", "1,5 tỷ"]\n'


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    return read_definitions(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        (unicodedata.normalize("NFD", CLEAN), "utf-8"),
        (CLEAN.replace("[[subject]]", "[Subject]").replace("words", "Words"), "utf-8"),
        ('[[subjects]]\nname = " Ngân\xa0hàng"\nwords = "lãi suất, 1,5 tỷ, lãi suất;"', "utf-8"),
    ],
)
def test_a_file_as_people_type_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding).subjects == (Definition("ngan-hang", "Ngân hàng", ("lãi suất", "1,5 tỷ")),)


def test_examples_are_relative_to_the_file(tmp_path):
    (tmp_path / "vi du").mkdir()
    (tmp_path / "vi du" / "a.txt").write_text("Bài một", "utf-8")
    (tmp_path / "b.csv").write_text("title,text\nBài,hai\n", "utf-8")
    (one,) = read(tmp_path, '[[topic]]\nname = "A"\nlabel = "x"\nexamples = ["vi du", "b.csv"]').topics
    assert (one.label, one.examples) == ("x", ("Bài một", "Bài\nhai"))


def test_names_that_differ_in_diacritics_get_labels_of_their_own(tmp_path):
    text = "".join(
        f'[[{kind}]]\nname = "{name}"\nwords = "a"\n' for kind in ("topic", "subject") for name in ("Bão", "Báo")
    )
    found = read(tmp_path, text)
    assert [one.label for one in (*found.topics, *found.subjects)] == ["bao", "bao-2"] * 2


def test_an_update_replaces_only_what_has_the_same_name(tmp_path, unlabelled):
    model = None
    for name in ("Bão", "Báo", "BÃO"):
        found = read(tmp_path, f'[[subject]]\nname = "{name}"\nphrases = "a"')
        model = phanloai.learn(unlabelled, found, update=model).model
    assert {label: model.subjects[label] for label in ("bao", "bao-2")} == {"bao": "BÃO", "bao-2": "Báo"}


def test_a_label_that_the_file_gives_holds(tmp_path):
    known, given = TopicRegistry((), {"bao": "Bão"}), '[[topic]]\nname = "Báo"\nlabel = "bao"\nwords = "a"\n'
    assert labelled_among(known, read(tmp_path, given).topics)[0].label == "bao"
    with pytest.raises(InputError, match="would replace the same one"):
        labelled_among(known, read(tmp_path, given + '[[topic]]\nname = "Bão"\nwords = "a"').topics)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "defines nothing"),
        (CLEAN.replace('"', "“"), "straight quotes"),
        (CLEAN.replace("words", "word"), "Did you mean words"),
        (CLEAN.replace("subject", "topic").replace("words", "phrases"), "unknown key 'phrases'"),
        (CLEAN + CLEAN.replace("Ngân hàng", "NGÂN HÀNG"), "earlier one"),
        ('[[subject]]\nname = "A"', "nothing to learn from"),
        ('[[subject]]\nwords = ["a"]', "the name of subject 1"),
        ('[[subject]]\nname = "!"\nwords = ["a"]', "the name of subject 1 needs a letter"),
        (CLEAN + 'label = "a; b"', "semicolon"),
        ('[[subject]]\nname = "A"\nphrases = ["!?"]', "a letter or a digit"),
        ('[[subject]]\nname = "A"\nwords = [["a"]]', "not a list of texts"),
        ('[[subject]]\nname = "A"\nexamples = ["none"]', "Cannot find"),
    ],
)
def test_a_mistake_is_named_with_the_file(tmp_path, text, said):
    with pytest.raises(InputError, match=r"Cannot use .*mine\.toml") as caught:
        read(tmp_path, text)
    assert said in str(caught.value)

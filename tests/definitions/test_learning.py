import pickle
from dataclasses import replace

import pytest
from sklearn.metrics import f1_score

import phanloai
from phanloai.definitions.file import Definition, Definitions, read_definitions
from phanloai.errors import InputError, SettingsError
from phanloai.text.spelling import strip_diacritics
from scripts import corpora
from tests.definitions.conftest import FIELDS, OWN, articles


def by_word(field):
    return Definition(f"f{field}", f"Mảng {field}", words=(OWN[field][0],))


def by_examples(field, count):
    texts = [text for text, own in articles(count * FIELDS, seed=3) if own == field]
    return Definition(f"f{field}", f"Mảng {field}", examples=tuple(texts))


def subject_f1(model, held_out, field, fields=None):
    predictions = model.classify([text for text, _ in held_out])
    truths = [own in (fields or [field]) for _, own in held_out]
    return f1_score(truths, [f"f{field}" in one.subjects for one in predictions])


def with_subjects(texts, *subjects, **options):
    return phanloai.learn(texts, Definitions(subjects=subjects), **options)


@pytest.mark.parametrize("define", [by_word, lambda field: by_examples(field, 1)], ids=["a word", "an example"])
def test_topics_are_learnt_from_the_unlabelled_articles(unlabelled, held_out, define):
    learning = phanloai.learn(unlabelled, Definitions(tuple(map(define, range(FIELDS)))))
    lacking = [(text, field) for text, field in held_out if OWN[field][0] not in text.split(", ")]
    predictions = learning.model.classify([text for text, _ in lacking])
    right = sum(one.topic == f"f{field}" for one, (_, field) in zip(predictions, lacking, strict=True))
    assert right > 0.97 * len(lacking) > 150
    assert learning.model.registry().name("f2") == "Mảng 2" and not learning.model.subjects
    for field, finding in enumerate(learning.findings):
        assert 75 <= finding.articles <= 86 and len(finding.titles) == 3 and set(finding.words) <= set(OWN[field])


@pytest.mark.parametrize("definition", [by_word(3), by_examples(3, 5)], ids=["a word", "examples"])
def test_a_subject_is_learnt_beyond_its_seeds_and_changes_no_topic(unlabelled, held_out, examples, definition):
    learning = with_subjects(unlabelled, definition)
    assert subject_f1(learning.model, held_out, 3) > 0.9
    (finding,) = learning.findings
    assert 70 <= finding.articles <= 90 and set(finding.words) <= set(OWN[3]) and not finding.only_phrases
    texts = [text for text, _ in (*examples, *held_out)]
    assert [one[:5] for one in learning.model.classify(texts)] == [one[:5] for one in phanloai.load().classify(texts)]


def test_a_subject_is_the_same_alone_as_among_others(unlabelled):
    alone = with_subjects(unlabelled, by_word(1)).model.parameters.subjects[-1]
    assert alone == with_subjects(unlabelled, *map(by_word, range(4))).model.parameters.subjects[-3]


def test_counterexamples_narrow_a_subject(unlabelled, held_out):
    wide = replace(by_word(0), words=(OWN[0][0], OWN[1][0]))
    assert subject_f1(with_subjects(unlabelled, wide).model, held_out, 0, [0, 1]) > 0.9
    narrowed = replace(wide, examples=by_examples(0, 4).examples, counterexamples=by_examples(1, 8).examples)
    assert subject_f1(with_subjects(unlabelled, narrowed).model, held_out, 0) > 0.9


def test_words_may_be_typed_without_diacritics_and_an_acronym_needs_its_capitals(unlabelled, held_out):
    texts = [
        text + (", AI" if number % FIELDS == 5 else ", ai") + ", đường sắt" * (number % FIELDS == 6)
        for number, text in enumerate(unlabelled)
    ]
    model = with_subjects(texts, Definition("f5", "AI", ("AI",)), Definition("f6", "Tàu", ("duong sat",))).model
    marked = [(text + {5: ", AI", 6: ", đường sắt"}.get(field, ""), field) for text, field in held_out]
    assert min(subject_f1(model, marked, 5), subject_f1(model, marked, 6)) > 0.9


def test_words_that_never_occur_are_named(unlabelled):
    absent = Definition("x", "Vắng", ("không hề có",))
    partly = replace(by_word(0), words=(OWN[0][0], "vắng mặt"))
    learning = phanloai.learn(unlabelled, Definitions((partly, by_word(1), absent), (absent,)))
    assert [(one.articles > 0, one.absent_words, one.only_phrases) for one in learning.findings] == [
        (True, ("vắng mặt",), False),
        (True, (), False),
        (False, ("không hề có",), False),
        (False, ("không hề có",), True),
    ]
    assert learning.model.topics == ("f0", "f1")
    assert learning.model.classify(["Việc này không hề có"])[0].subjects == ("x",)


@pytest.mark.parametrize(
    ("topics", "said"), [((by_word(0),), "only topic"), ((by_word(0), Definition("x", "Vắng", ("vắng",))), "Vắng")]
)
def test_fewer_than_two_topics_are_refused(unlabelled, topics, said):
    with pytest.raises(InputError, match=said):
        phanloai.learn(unlabelled, Definitions(topics))


def test_settings_are_only_for_new_topics(unlabelled):
    settings = phanloai.Settings(classifier="multinomial-nb", keep="nouns")
    assert phanloai.learn(unlabelled, Definitions((by_word(0), by_word(1))), settings).model.settings.keep == "nouns"
    with pytest.raises(SettingsError):
        with_subjects(unlabelled, by_word(0), settings=settings)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 10])
def test_a_tiny_folder_gives_a_model_or_a_message(unlabelled, count):
    texts = [*unlabelled[:count], "", "The quick brown fox jumps over the lazy dog"]
    for definitions in (Definitions((by_examples(0, 1), by_examples(1, 1))), Definitions((), (by_examples(0, 2),))):
        try:
            assert phanloai.learn(texts, definitions).model.classify([""])[0].subjects == ()
        except InputError as error:
            assert count < 3 and "articles" in str(error)


def test_subjects_survive_a_file_a_pickle_and_an_update(unlabelled, held_out, tmp_path):
    model, texts = with_subjects(unlabelled, by_word(4)).model, [text for text, _ in held_out]
    model.save(tmp_path / "a.model")
    updated = phanloai.update(model, [("Mẫu ô tô mới ra mắt", "xe")])
    for other in (phanloai.load(tmp_path / "a.model"), pickle.loads(pickle.dumps(model)), updated):
        assert [one[5:] for one in other.classify(texts, explain=True)] == [
            one[5:] for one in model.classify(texts, explain=True)
        ]
    assert phanloai.load(tmp_path / "a.model").fingerprint == model.fingerprint != phanloai.load().fingerprint
    replaced = with_subjects(unlabelled, replace(by_word(5), label="f4"), by_word(6), update=model).model
    assert replaced.subjects == phanloai.load().subjects | {"f4": "Mảng 5", "f6": "Mảng 6"}


def test_real_articles_from_three_words(shared):
    rows = sorted(corpora.read("vntc27-train"), key=lambda row: row.draw)[:4000]
    topics = read_definitions(shared / "cases" / "vntc27-words.toml").topics
    tennis = next(one for one in topics if one.name == "Tennis")
    model = phanloai.learn((row.text for row in rows[:3000]), Definitions(topics, (tennis,))).model
    predictions, names = model.classify([row.text for row in rows[3000:]]), model.registry()
    assert sum(names.name(one.topic) == row.label for one, row in zip(predictions, rows[3000:], strict=True)) > 720
    for texts in ([row.text for row in rows[3000:]], [strip_diacritics(row.text) for row in rows[3000:]]):
        given = [bool(one.subjects) for one in model.classify(texts)]
        assert f1_score([row.label == "Tennis" for row in rows[3000:]], given) > 0.9

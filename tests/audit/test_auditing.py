import random

import numpy as np
import pytest

from benchmarks.audit import with_wrong_labels
from phanloai import audit_corpus
from phanloai.audit.cleaning import clean
from phanloai.audit.label_noise import fit_label_model
from phanloai.errors import InputError
from scripts.corpora import read

ENGLISH = "The central bank has cut its interest rates again this year, officials said on Monday morning."
GARBLED = "Ngân hàng nhà nước giảm lãi suất cho các doanh nghiệp vừa và nhỏ".encode().decode("latin-1")


def of(audit, problem):
    return [finding for finding in audit.findings if finding.problem == problem]


@pytest.fixture(scope="module")
def two_topics(examples):
    """Forty distinct articles each of sport and cars, made of the sample's words."""
    draw = random.Random(0)
    words = {topic: " ".join(t for t, label in examples if label == topic).split() for topic in ("the-thao", "xe")}
    return [(" ".join(draw.choices(words[topic], k=120)), topic) for topic in words for _ in range(40)]


def test_a_clean_corpus_has_no_findings(sample):
    assert audit_corpus(sample).findings == []


def test_a_wrong_label_is_first_with_its_topic_and_words_also_when_it_is_reprinted(examples):
    text = next(text for text, label in examples if label == "the-thao")
    pairs = [(one, "xe" if one == text else label) for one, label in examples] + [(f"{text} Theo TTXVN", "xe")]
    first, second, *_ = of(audit_corpus(pairs), "label")
    assert {pairs[one.id][0] for one in (first, second)} == {text, pairs[-1][0]}
    assert (first.label, first.suggested) == ("xe", "the-thao")
    assert first.words and all(word.replace("_", " ").split()[0] in text.lower() for word in first.words)


def test_the_order_of_the_articles_changes_nothing(two_topics):
    pairs = [(two_topics[0][0], "xe"), *two_topics[1:]]
    (one,), (other,) = audit_corpus(pairs).findings, audit_corpus(pairs[::-1]).findings
    assert one._replace(id=len(pairs) - 1) == other


def test_the_bundled_models_scores_are_used_where_they_tell_the_topic():
    draw = np.random.default_rng(0)
    truth, own = draw.integers(3, size=600), draw.normal(size=(600, 3))
    bundled, labels = 4 * np.eye(5)[truth + 2] + draw.normal(size=(600, 5)), np.append((truth[:30] + 1) % 3, truth[30:])
    model = fit_label_model(own, bundled, labels, np.arange(600) % 5)
    assert (np.argsort(-model.wrong)[:30] < 30).mean() > 0.9 and 0.015 < model.noise < 0.07


def test_the_bundled_models_scores_do_no_harm_where_the_labels_cut_across_its_topics():
    draw = np.random.default_rng(0)
    truth, folds = draw.integers(3, size=600), np.arange(600) % 5
    own, labels = 4 * np.eye(3)[truth] + draw.normal(size=(600, 3)), np.append((truth[:30] + 1) % 3, truth[30:])
    model = fit_label_model(own, 8 * np.eye(13)[draw.integers(13, size=600)], labels, folds)
    assert (np.argsort(-model.wrong)[:30] < 30).mean() > 0.9 and (model.wrong[30:] < 0.5).all()


def test_unusable_texts_are_named_and_dropped(examples):
    audit = audit_corpus([("  ", "xe"), (ENGLISH, "xe"), (GARBLED, "xe"), ("Giá xe tăng", None), *examples])
    assert {one.id: one.problem for one in audit.findings} == dict(
        enumerate(["empty", "foreign", "garbled", "unreadable"])
    )
    assert [(one.text, one.label) for one in clean(audit).articles] == examples


def test_of_conflicting_copies_the_one_with_the_likelier_label_is_kept(two_topics):
    sport, car = two_topics[0][0], two_topics[-1][0]
    audit = audit_corpus([(f"{sport} Theo Tuổi Trẻ", "xe"), *two_topics, (car.upper(), "xe")])
    assert [(one.id, one.copy_of) for one in of(audit, "copy")] == [(81, 80), (0, 1)]
    assert [(one.id, one.suggested) for one in of(audit, "conflict")] == [(0, "the-thao")]
    cleaned = clean(audit, "relabel")
    assert [(one.text, one.label) for one in cleaned.articles] == two_topics
    assert (cleaned.dropped, cleaned.relabelled) == ({"copy": 2}, 0)


def test_a_whole_article_is_not_dropped_for_its_first_half(two_topics):
    audit = audit_corpus([(" ".join(two_topics[0][0].split()[:60]), "the-thao"), *two_topics])
    assert [(one.id, one.copy_of) for one in of(audit, "copy")] == [(1, 0)] and not clean(audit).dropped


def test_short_texts_are_dropped_only_as_exact_copies():
    review = "máy này dùng rất là tốt"
    audit = audit_corpus([(review, "good"), (f"{review} nhưng pin tệ", "good"), (review.upper(), "good")])
    assert len(of(audit, "copy")) == 2
    assert [one.id for one in clean(audit).articles] == [0, 1]


def test_tiny_topics_and_those_that_are_alike(two_topics):
    pairs = [(text, "oto" if label == "xe" and place % 2 else label) for place, (text, label) in enumerate(two_topics)]
    audit = audit_corpus([*pairs, ("Bé ăn cơm ngoan và đi ngủ sớm", "me-va-be"), (ENGLISH, "english")])
    assert [{one.label, one.suggested} for one in of(audit, "confused-topics")] == [{"oto", "xe"}]
    assert [one.label for one in of(audit, "tiny-topic")] == ["english", "me-va-be"]


@pytest.mark.parametrize(
    "layout",
    [
        "{text}\nChuyên mục: {name} | Báo Sáng, {day}/5",
        "{text} ({name})",
        "{name} - {text}",
        "{text}\nChuyên mục {name} - {author}",
        "{author}\nTrang chủ > {name}\n{text}",
    ],
)
def test_a_sections_name_gives_the_label_away(two_topics, layout):
    names = {"xe": "Xe cộ", "the-thao": "Thể thao"}
    pairs = [
        (layout.format(text=text, name=names[label], day=place, author=" ".join(text.split()[5:8])), label)
        for place, (text, label) in enumerate(two_topics)
    ]
    found = of(audit_corpus(pairs), "giveaway")
    assert sorted(one.label for one in found) == ["the-thao", "xe"]
    assert all(names[one.label].lower() in one.words[0].lower() for one in found)


def test_a_footer_that_every_topic_has_gives_nothing_away(two_topics):
    assert audit_corpus([(f"{text}\nBản quyền thuộc Báo Sáng", label) for text, label in two_topics]).findings == []


@pytest.mark.parametrize(
    ("pairs", "problems"),
    [
        ([("Đội bóng ghi bàn", "a"), ("Ngân hàng giảm lãi", "b")], {"tiny-topic"}),
        ([("Đội bóng ghi bàn", "a"), ("Đội bóng ghi bàn", "b")], {"tiny-topic", "copy", "conflict"}),
        ([("Đội bóng ghi bàn", "a")] * 2, {"tiny-topic", "copy"}),
        ([(ENGLISH, "a"), ("", "b")], {"tiny-topic", "foreign", "empty"}),
    ],
)
def test_a_corpus_too_small_to_train_on_is_still_audited(pairs, problems):
    assert {one.problem for one in audit_corpus(pairs).findings} == problems


def test_no_articles_is_an_error():
    with pytest.raises(InputError, match="no labelled article"):
        audit_corpus([])


def test_most_wrong_labels_of_real_news_come_first(shared):
    texts, labels, changed = with_wrong_labels(read("vntc27-test"), 1_500, 0)
    listed = of(audit_corpus(zip(texts, labels, strict=True)), "label")
    assert len(changed & {one.id for one in listed[:112]}) >= 0.95 * len(changed)
    sure = [one.id in changed for one in listed if one.confidence >= 0.5]
    assert sum(sure) >= 0.75 * len(changed) and np.mean(sure) >= 0.9

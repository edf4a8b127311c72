import json
import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from phanloai.errors import InputError, OutputError, SettingsError
from phanloai.evaluation.comparison import compare
from phanloai.evaluation.learning_curve import PERCENTS, nested_subsets
from phanloai.evaluation.results import MEASURES
from phanloai.evaluation.significance import holm
from phanloai.evaluation.splits import read_labelled
from phanloai.sources.article import Article
from phanloai.topics import TopicRegistry

GRID = {"classifier": "multinomial-nb", "features": [60, "all"], "folds": 3}


@pytest.fixture(scope="module")
def first(sentences):
    return compare(sentences, **GRID)


@pytest.fixture
def mine(first):
    """The predictions of the weaker setting, as a user's own."""
    return pd.DataFrame(first.predictions).rename(columns={"setting_1": "predicted"})[["id", "fold", "predicted"]]


def figures(row):
    return [row[name] for name in (*MEASURES, "macro_f1_sd", "no_topic", "p_value")]


def test_the_predictions_give_the_rows_scores(first, sentences):
    table = pd.DataFrame(first.predictions).fillna("")
    assert [sentences[int(name)][1] for name in table["id"]] == table["label"].tolist()
    for row in first.rows:
        column = f"setting_{row['setting']}"
        folds = [part for _, part in table.groupby("fold")]
        scores = [f1_score(part["label"], part[column], labels=first.topics, average="macro") for part in folds]
        assert row["macro_f1"] == pytest.approx(np.mean(scores))


def test_every_form_of_predictions_scores_as_the_setting_that_made_them(first, sentences, mine, tmp_path):
    mine = mine.sample(frac=1, random_state=0)
    names = mine["predicted"].map(lambda label: TopicRegistry().name(label).upper(), na_action="ignore")
    mine.assign(predicted=names).to_csv(tmp_path / "names.csv", sep=";", encoding="utf-16")
    mine.assign(id=mine["id"].astype(int), fold=mine["fold"] - 1).to_excel(tmp_path / "book.xlsx", index=False)
    mine.to_parquet(tmp_path / "columns.parquet")
    mine.assign(confidence=0.5).to_json(tmp_path / "lines.jsonl", orient="records", lines=True)
    mine.rename(columns={"predicted": "label"}).to_json(tmp_path / "array.json", orient="records")
    pd.concat([mine.assign(model="long 1"), mine.assign(model="long 2")]).to_csv(tmp_path / "long.csv")
    wide = pd.DataFrame(first.predictions).rename(columns={"label": "topic"})
    wide.assign(left=wide["setting_1"], right=wide["setting_1"], score=0.25).to_csv(tmp_path / "wide.csv")
    sources = [*sorted(tmp_path.iterdir()), ("dict", dict(zip(mine["id"].astype(int), mine["predicted"], strict=True)))]
    for fold, part in mine.groupby("fold"):
        part.to_csv(tmp_path / f"{fold}.csv")
        sources.append(("joined", tmp_path / f"{fold}.csv"))

    result = compare(sentences, predictions=sources, **GRID)
    expected = ["array", "book", "columns", "lines", "long 1", "long 2", "names", "left", "right", "dict", "joined"]
    assert [row["classifier"] for row in result.systems] == expected
    assert all(figures(row) == figures(first.rows[0]) for row in result.systems)
    assert result.unchecked_folds == ["dict"]


def test_a_better_system_is_tested_and_corrected_for_but_not_recommended(first, sentences):
    oracle = {number: label for number, (_, label) in enumerate(sentences)}
    result = compare(sentences, predictions={"oracle": oracle}, **GRID)
    others = [row for row in result.rows if row != result.best.row]
    assert result.best.command == first.best.command
    assert (others[-1]["macro_f1"], others[-1]["features_kept"]) == (1, None)
    assert 0 < others[-1]["p_value"] < 0.001
    assert [row["p_holm"] for row in others] == holm([row["p_value"] for row in others])
    assert others[-1]["p_all_pairs"] == 3 * others[-1]["p_value"]
    assert "oracle got every article right" in result.cautions[-2]
    assert "oracle scored higher" in result.cautions[-1]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda table: table[2:], r"2 of the \d+ articles are missing, such as '0'"),
        (lambda table: pd.concat([table[:1], table]), r"'0' is there twice, at line 2 of .* and line 3"),
        (lambda table: table.replace({"id": {"1": "x"}}), "1 of the ids are unknown, such as 'x' at line 3"),
        (lambda table: table.assign(fold=table["fold"].to_numpy()[::-1]), "the folds differ"),
        (lambda table: table.assign(predicted="LABEL_0"), "'LABEL_0' at line 2 .* is not a topic"),
        (lambda table: table.assign(label="xe"), "has the label 'xe', but in the corpus"),
        (lambda table: table.drop(columns="id"), "needs the columns id and predicted"),
        (lambda table: table.drop(columns="predicted"), "needs the columns id and predicted"),
        (lambda table: table[:0], "no rows"),
    ],
)
def test_wrong_predictions_are_refused_before_any_training(sentences, mine, tmp_path, damage, message):
    damage(mine).to_csv(tmp_path / "mine.csv", index=False)
    with pytest.raises(InputError, match=message):
        compare(sentences, predictions=tmp_path / "mine.csv", progress=lambda *_: pytest.fail("It trained."), **GRID)


def test_rows_for_skipped_test_articles_are_ignored(sentences):
    test = [*sentences[::2], ("Giá vàng tăng", None)]
    oracle = {number: label or "xe" for number, (_, label) in enumerate(test)}
    assert compare(sentences[1::2], test, predictions={"oracle": oracle}, features=60).systems[0]["accuracy"] == 1


def test_predictions_are_not_overwritten_and_a_broken_file_is_named(sentences, mine, tmp_path):
    mine.to_csv(tmp_path / "predictions.csv")
    with pytest.raises(OutputError, match="would replace"):
        compare(sentences, predictions=tmp_path / "predictions.csv", output=tmp_path)
    (tmp_path / "cut.jsonl").write_text('{"id": 0, "predicted": "xe"}\n{"id": 1, "pre')
    with pytest.raises(InputError, match=r"cut.jsonl: Line 2: It is not valid JSON"):
        compare(sentences, predictions=tmp_path / "cut.jsonl")
    (tmp_path / "mine.pdf").touch()
    with pytest.raises(InputError, match="JSON Lines or Parquet"):
        compare(sentences, predictions=tmp_path / "mine.pdf")


def test_ids_do_not_depend_on_how_the_path_is_typed(sample, sentences, tmp_path, monkeypatch):
    shutil.copytree(sample, tmp_path / "news")
    (tmp_path / "news/xe/more.jsonl").write_text(json.dumps({"text": sentences[0][0]}))
    monkeypatch.chdir(tmp_path / "news")
    typed = [".", "../news/", tmp_path / "news"]
    ids, *others = (compare(path, **GRID).predictions["id"] for path in typed)
    assert others == [ids, ids]
    assert "xe/more.jsonl:1" in ids
    assert all((tmp_path / "news" / name.removesuffix(":1")).is_file() for name in ids)


def test_articles_that_share_an_id_are_told_apart_in_any_order(sentences):
    articles = [Article(number % 50, text, label=label) for number, (text, label) in enumerate(sentences)]
    articles[1].id = "0#1"
    forward, backward = (compare(order, **GRID).predictions["id"] for order in (articles, articles[::-1]))
    assert len(set(forward)) == len(articles)
    assert forward == backward[::-1]


def test_an_estimator_is_cloned_and_scored_on_the_same_folds(sentences):
    pipeline = make_pipeline(TfidfVectorizer(), MultinomialNB(alpha=0.1))
    result = compare(sentences, baselines={"mine": pipeline}, **GRID)
    assert not hasattr(pipeline[0], "vocabulary_")
    texts, labels = zip(*sentences, strict=True)
    expected = cross_val_predict(pipeline, texts, labels, cv=PredefinedSplit(result.predictions["fold"]))
    assert result.predictions["setting_3"] == expected.tolist()


@pytest.mark.parametrize(
    ("baselines", "message"),
    [
        ([MultinomialNB()], "needs a name"),
        ({"mine": TfidfVectorizer()}, "not a scikit-learn classifier"),
        ({"mine": MultinomialNB()}, "must start with a vectorizer"),
        ({"multinomial-nb": MultinomialNB()}, "another name"),
    ],
)
def test_what_is_no_baseline_is_refused(sentences, baselines, message):
    with pytest.raises(SettingsError, match=message):
        compare(sentences, baselines=baselines, **GRID)


def test_the_learning_curves_subsets_are_nested_and_stratified(sentences):
    articles, rows = read_labelled(sentences, with_tags=False), np.arange(0, len(sentences), 2)
    rows = rows[articles.corpus.is_vietnamese[rows]]
    subsets, smaller = nested_subsets(articles, rows, 0), set()
    for percent, subset in subsets.items():
        assert smaller < (smaller := set(subset))
        shares = {topic: -(-size * percent // 100) for topic, size in Counter(articles.labels[rows]).items()}
        assert Counter(articles.labels[subset]) == shares
    assert smaller == set(rows)
    assert set(subsets[50]) != set(nested_subsets(articles, rows, 1)[50])


def test_the_learning_curve_rises_to_the_best_row_and_skips_what_cannot_be_fitted(sentences):
    neighbours = make_pipeline(TfidfVectorizer(), KNeighborsClassifier(len(sentences) // 4))
    result = compare(sentences, baselines={"mine": neighbours}, learning_curve=True, **GRID)
    curve = [row for row in result.learning_curve if row["setting"] == result.best.row["setting"]]
    assert [100 * row["share"] for row in curve] == list(PERCENTS)
    assert curve[0]["macro_f1"] + 0.1 < curve[-2]["macro_f1"] < curve[-1]["macro_f1"] == result.best.row["macro_f1"]
    assert [row["share"] for row in result.learning_curve if row["classifier"] == "mine"] == [0.5, 1]

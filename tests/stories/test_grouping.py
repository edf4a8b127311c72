"""Stories in a folder. The events are the sample's articles, each retold with some of its sentences."""

import csv
import io
import json
import random
from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.cluster import AgglomerativeClustering

from benchmarks.stories import as_articles, b_cubed, records
from phanloai import group_stories
from phanloai.cli import main
from phanloai.sources.article import Article
from phanloai.stories import linkage
from phanloai.stories.candidates import candidate_pairs
from phanloai.stories.timing import SPAN_DAYS, Timing
from phanloai.stories.vectors import vectorise

START = date(2026, 3, 1)
COLUMN = "Các cửa hàng niêm yết mức mua vào {} triệu đồng, bán ra cao hơn hai triệu. Giới phân tích khuyên thận trọng."


def retold(text, draw):
    sentences = text.replace("\n", ". ").split(". ")
    return ". ".join(draw.sample(sentences, len(sentences) * 2 // 3))


@pytest.fixture(scope="module")
def told(examples):
    draw = random.Random(0)
    told = [(retold(text, draw), event) for event, (text, _) in enumerate(examples) for _ in range(event % 4 + 1)]
    return draw.sample(told, len(told))


def test_texts_without_titles_or_dates_are_grouped_by_event(told):
    texts, events = zip(*told, strict=True)
    assert b_cubed(group_stories(texts), events) > 0.98


@pytest.mark.parametrize("texts", [[], [""], ["", " ", "?"], ["Giá lúa tăng", None, "Đội khách thắng"]])
def test_texts_with_nothing_in_common_are_alone(texts):
    assert group_stories(texts) == list(range(1, len(texts) + 1))


def test_a_folder_of_one_event_and_many_copies_are_each_one_story(examples):
    assert set(group_stories([retold(examples[0][0], random.Random(seed)) for seed in range(5)])) == {1}
    assert set(group_stories([examples[0][0]] * 300)) == {1}


def test_the_rounds_give_average_linkage(told, monkeypatch):
    monkeypatch.setattr(linkage, "_MORE_TO_BEGIN", 0)
    vectors, count = vectorise(text for text, _ in told), len(told)
    reference = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=0.4)
    expected = reference.fit_predict(1 - (vectors @ vectors.T).toarray())
    timing = Timing.of([("", None, "")] * count)
    found = linkage.cluster(vectors, timing, np.arange(count), np.zeros(count, bool), 0.6)
    assert count > len(set(found)) > 80 and b_cubed(found, expected) == 1


def test_the_pairs_compared_grow_in_step_with_the_articles(examples):
    def pairs(count):
        return candidate_pairs(vectorise([examples[0][0]] * count), np.zeros(count), np.ones(count, bool)).shape[1]

    assert 0 < pairs(800) < 4.2 * pairs(200)


@pytest.mark.parametrize(
    ("title", "has_dates", "longest"),
    [
        ("Giá vàng tiếp tục nhích lên", True, 1),
        ("Cao su ngày {day.day}/{day.month}: ít biến động", True, 1),
        ("Giá cao su hôm nay {day.day}.{day.month}.2026", False, 1),
        ("Cao su ngày {day.day} tháng {day.month}: ít biến động", False, 1),
        ("Giá vàng nhích lên", False, 1),
        ("Sổ tay người bán hàng", True, SPAN_DAYS + 1),
    ],
)
def test_a_daily_column_does_not_chain(title, has_dates, longest):
    days = [START + timedelta(number // 2) for number in range(40)]
    dates = {day: str(day) for day in days if has_dates}
    texts = {day: f"Sáng {day.day}/{day.month}. {COLUMN.format(day.day)}" for day in days}
    issues = [Article(1, texts[day], title.format(day=day), date=dates.get(day)) for day in days]
    stories = group_stories(issues)
    assert stories[::2] == stories[1::2] and max(Counter(stories[::2]).values()) <= longest


def test_untitled_reports_that_open_with_different_days_are_one_story(examples):
    assert set(group_stories(f"Ngày {day}/3, có thêm tin mới.\n{examples[0][0]}" for day in (1, 2))) == {1}


def test_issues_of_a_column_that_name_no_day_stay_apart():
    issues = [Article(1, COLUMN.format(f"{day}.5"), "Giá vàng nhích lên") for day in range(40, 60)]
    assert len(set(group_stories(issues))) == len(issues)


@pytest.mark.parametrize(("name", "heading"), [("news.jsonl", "date"), ("news.csv", "Ngày đăng")])
def test_the_command_reads_dates_and_writes_records(examples, tmp_path, name, heading):
    dates = ["2026-03-01", "02/03/2026 08:15", "20/03/2026", "không rõ"]
    rows = [{"id": f"a{n}", "text": examples[n // 3 * 6][0], heading: day} for n, day in enumerate(dates)]
    with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
        if name.endswith(".csv"):
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    result = CliRunner().invoke(main, ["stories", str(tmp_path)], catch_exceptions=False)
    expected = [{"id": f"a{n}", "story": story} for n, story in enumerate([1, 1, 2, 3])]
    assert (result.exit_code, list(map(json.loads, result.stdout.splitlines()))) == (0, expected)
    result = CliRunner().invoke(main, ["stories", str(tmp_path), "--format", "csv"])
    assert [row["story"] for row in csv.DictReader(io.StringIO(result.stdout))] == list("1123")


def test_real_events(shared):
    every = records("stories")
    assert b_cubed(group_stories(as_articles(every)), [one["story"] for one in every]) > 0.97

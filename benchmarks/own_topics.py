"""Topics of a user's own: `python -m benchmarks.own_topics [nights] [small] [weather] [words]`.

Each is a sub-section of VnExpress in ../shared/data, and every other article has its section as the outlet's topic.
Settings were chosen on TUNED. The figures are F1 on articles that the archive never holds.
"""

import argparse
import lzma
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

import phanloai
from phanloai.definitions.added_topics import add_topics
from phanloai.definitions.file import Definition
from phanloai.definitions.pool import Pool
from phanloai.nightly.labelling import chosen_model
from phanloai.nightly.retraining import retrain
from phanloai.store.archive import open_archive, transaction
from phanloai.store.labels import correct
from phanloai.store.topics import add_topic
from scripts.corpora import DATA

TUNED = ("Giao thông", "Quân sự", "Phim", "Marathon", "Thời trang", "Tuyển sinh")
OTHERS = ("Tennis", "Ẩm thực", "Chứng khoán", "Sách", "Nhạc", "Chính trị")
WORDS = {
    "Tennis": ("quần vợt", "tay vợt", "Grand Slam"),
    "Ẩm thực": ("món ăn", "nhà hàng", "đầu bếp"),
    "Chứng khoán": ("cổ phiếu", "VN-Index", "thanh khoản"),
    "Quân sự": ("tên lửa", "tiêm kích", "phòng không"),
}
WEATHER = ("mưa", "bão", "không khí lạnh", "nắng nóng", "áp thấp", "rét")
FILED, NIGHTS, TESTED = 15, 5, 4_000


class News(NamedTuple):
    text: str
    section: str | None
    subsection: str | None


def read_news():
    """VnExpress's articles that have a sub-section, and other outlets' weather bulletins, in a fixed random order."""
    found = {}
    with lzma.open(DATA / "recent.jsonl.xz") as lines:
        for record in sorted(map(msgspec.json.decode, lines), key=lambda record: zlib.crc32(record["id"].encode())):
            text = "\n".join(filter(None, (record.get("title"), record.get("lead"), record["text"])))
            section, subsection = record["label"], record.get("subsection")
            if section == "thoi-su" and is_bulletin(record):
                found[text] = News(text, section, "Thời tiết")
            elif record["text"] and subsection and record["source"].startswith("vnexpress"):
                found[text] = News(text, "kinh-doanh" if subsection == "Chứng khoán" else section, subsection)
    return list(found.values())


def is_bulletin(record):
    """No outlet has the sub-section, so a rule stands for it: weather in the headline, and forecasters in the text."""
    return "khí tượng" in record["text"].lower() and any(
        word in (record.get("title") or "").lower() for word in WEATHER
    )


def store(database, news, filing):
    """`filing` has the sub-sections whose first articles the user files, and the label of each."""
    left = dict.fromkeys(filing, FILED)
    with transaction(database):
        for one in news:
            insert = "INSERT INTO articles (outlet, title, source, feed_topic) VALUES ('vnexpress', '', 'page', ?)"
            number = database.execute(insert, (one.section,)).lastrowid
            database.execute("INSERT INTO bodies VALUES (?, ?)", (number, one.text))
            if left.get(one.subsection):
                left[one.subsection] -= 1
                correct(database, number, filing[one.subsection])


def scores(model, test, names):
    """Each sub-section's F1 with the recall of the rest of its section; and the accuracy on all other articles."""
    given = np.array([one.topic for one in model.classify([one.text for one in test])])
    sections, subsections = np.array([one[1:] for one in test], object).T
    is_other = ~np.isin(subsections, names) & (sections != None)  # noqa: E711
    found = {}
    for name in names:
        chosen, inside = given == model.registry().find(name), subsections == name
        parent = sections[inside][0]
        found[name] = (
            2 * (chosen & inside).sum() / (chosen.sum() + inside.sum()),
            (given[is_other & (sections == parent)] == parent).mean(),
        )
    return found, (given == sections)[is_other].mean()


def follow(news, names, first, nightly, model=None):
    """Print the scores after the first retraining and after NIGHTS more. A given `model` already has the topics."""
    news, test = news[:-TESTED], news[-TESTED:]
    filed = [one for name in names for one in [one for one in news if one.subsection == name][:FILED]]
    news, adopted, found = list(dict.fromkeys([*filed, *news])), 0, [scores(model or phanloai.load(), test, names)]
    with tempfile.TemporaryDirectory() as folder, open_archive(db := Path(folder, "a.db"), create=True) as database:
        filing = {} if model else {name: add_topic(database, name, phanloai.load().registry()) for name in names}
        for night in range(NIGHTS + 1):
            end = first + night * nightly
            store(database, news[end - nightly if night else 0 : end], {} if night else filing)
            adopted += retrain(db, model).adopted
            if night in (0, NIGHTS):
                found.append(scores(chosen_model(None if adopted else model, database), test, names))
    for name in names:
        f1, parent = (" → ".join(f"{each[name][place]:.2f}" for each, _ in found) for place in (0, 1))
        accuracy = " → ".join(f"{100 * accuracy:.1f}" for _, accuracy in found)
        print(f"| {name} | {len(names)} | {first:,} | {f1} | {parent} | {accuracy} | {adopted} |", flush=True)


def nights(news):
    """One topic at a time, then six at once."""
    for names in (*zip(TUNED + OTHERS), OTHERS):
        follow(news, names, 2_000, 500)


def small(news):
    for name in OTHERS:
        follow(news, [name], 300, 100)


def weather(news):
    for first, nightly in ((300, 100), (2_000, 500)):
        follow(news, ["Thời tiết"], first, nightly)


def words(news):
    """Topics from three words each, as `train --definitions --update` adds them, and then the nightly retraining."""
    topics = [Definition(f"own-{place}", *pair) for place, pair in enumerate(WORDS.items())]
    model = add_topics(phanloai.load(), Pool(one.text for one in news[-TESTED - 2_400 : -TESTED]), topics)
    print(f"| the bundled model | | | | | {100 * scores(phanloai.load(), news[-TESTED:], list(WORDS))[1]:.1f} | |")
    follow(news, list(WORDS), 2_000, 500, model)


def main():
    parts = {"nights": nights, "small": small, "weather": weather, "words": words}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    chosen, news = parser.parse_args().parts or parts, read_news()
    print(f"Each figure is before retraining → after the first → after {NIGHTS} more.\n")
    print(
        "| Topic | topics | articles | F1 | its section's recall | other articles, % | adopted |\n" + "|---" * 7 + "|"
    )
    for part in chosen:
        parts[part](news)


if __name__ == "__main__":
    main()

"""Pages at two sizes of archive, and the API beside `model.classify`: `python -m benchmarks.serve modern.jsonl`.

The archives repeat the corpus's articles at 1,200 a day. Each time is a median, over HTTP, from the real command.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import msgspec

import phanloai
from benchmarks.process import PHANLOAI
from phanloai.sources.article import Article
from phanloai.store.archive import open_archive, transaction
from phanloai.store.search import update_index
from phanloai.times import stamp

SIZES = (2_000, 200_000)
NEWEST = datetime(2026, 11, 7, 16, tzinfo=UTC)
PAGES = {
    "list": "/",
    "a topic": "/?topic=the-thao",
    "a topic and an outlet": "/?topic=the-thao&outlet=vnexpress",
    "a topic, also as the second": "/?topic=the-thao&also=1",
    "a topic, also as the second, and an outlet": "/?topic=the-thao&also=1&outlet=vnexpress",
    "a day": "/?day=2026-11-06",
    "an outlet": "/?outlet=vnexpress",
    "by story": "/?stories=1",
    "by story, in a topic and an outlet": "/?stories=1&topic=the-thao&also=1&outlet=vnexpress",
    "search in a topic": "/?q=da+nang&topic=the-thao",
    "search in a day": "/?q=da+nang&day=2026-11-06",
    "search by story": "/?q=da+nang&stories=1",
    "review": "/review",
    "review, disputed": "/review?queue=disputed",
    "an article": "/articles/1000",
}


def build(path, records, size):
    predictions = phanloai.load().classify([record["text"] for record in records[:size]])
    insert = """INSERT INTO articles (id, url, outlet, title, lead, published, added, feed_topic, predicted, confidence,
        alternatives, source) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, ?7, ?8, ?9, ?10, 'page')"""
    with open_archive(path, create=True) as database:
        for start in range(0, size, 2000):
            with transaction(database):
                for number in range(start + 1, start + 2001):
                    record, prediction = records[number % len(predictions)], predictions[number % len(predictions)]
                    text, moment = record["text"], stamp(NEWEST - timedelta(days=(size - number) / 1200))
                    row = (
                        number,
                        f"https://bao.example/{number}",
                        record["outlet"],
                        Article("", text).headline,
                        text[120:340],
                        moment,
                    )
                    alternatives = json.dumps([one._asdict() for one in prediction.alternatives])
                    database.execute(insert, (*row, record["label"], *prediction[:2], alternatives))
                    database.execute("INSERT INTO bodies VALUES (?, ?)", (number, text))
        with transaction(database):  # a quarter are in stories of ten, and one in twenty is a reprint
            database.execute("UPDATE articles SET story = iif(id % 4, id, id - id % 40)")
            database.execute("UPDATE articles SET copy_of = id - 4 WHERE id % 20 = 8")
        update_index(database)


@contextmanager
def serving(archive):
    command = [*PHANLOAI, "serve", "--db", archive, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            address = next(found[1] for line in process.stderr if (found := re.search("http://([^/]+)", line)))
            with closing(HTTPConnection(address)) as connection:
                yield connection
        finally:
            process.terminate()


def fetch(connection, path, body=None):
    connection.request("POST" if body else "GET", path, body)
    response = connection.getresponse()
    content = response.read()
    assert response.status == 200, (path, response.status)
    return content


def compare(name, rounds, *calls):
    """The two calls take turns, so that noise falls on both. The first round only warms them."""
    times = [[], []]
    for _ in range(rounds + 1):
        for taken, (function, *arguments) in zip(times, calls, strict=True):
            start = time.perf_counter()
            function(*arguments)
            taken.append(1000 * (time.perf_counter() - start))
    first, second = (median(taken[1:]) for taken in times)
    print(f"| {name} | {first:.1f} | {second:.1f} | {second / first:.2f} |", flush=True)


def shuffled_records(corpus):
    records = [msgspec.json.decode(line) for line in corpus.read_bytes().splitlines()]
    random.Random(0).shuffle(records)
    return records


def archives_in(folder, records, sizes):
    """One of each size, built unless the folder has kept it."""
    archives = [folder / f"{size}.db" for size in sizes]
    for archive, size in zip(archives, sizes, strict=True):
        if not archive.exists():
            build(archive, records, size)
    return archives


def main(corpus, folder):
    records = shuffled_records(corpus)
    archives = archives_in(folder, records, SIZES)
    with serving(archives[0]) as small, serving(archives[1]) as large:
        print(f"| Page | {SIZES[0]:,} articles, ms | {SIZES[1]:,}, ms | Ratio |\n|---|---|---|---|")
        for name, path in PAGES.items():
            compare(name, 21, (fetch, small, path), (fetch, large, path))
        print("\n| Batch | `model.classify`, ms | API, ms | Ratio |\n|---|---|---|---|")
        articles = [record["text"] for record in records[:4000]]
        for name, texts, escaped in (
            ("100 articles", articles[:100], False),
            ("1,000 articles", articles[:1000], False),
            ("1,000 articles, JSON in ASCII", articles[:1000], True),
            ("4,000 articles", articles, False),
            ("4,000 headlines", [Article("", text).headline for text in articles], False),
        ):
            body = json.dumps({"texts": texts}, ensure_ascii=escaped).encode()
            compare(name, 11, (phanloai.load().classify, texts), (fetch, small, "/api/classify", body))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with text, label and outlet")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the archives for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.corpus, options.keep or Path(scratch))

"""Every command and page, on a small and a large input: `python -m benchmarks.commands modern.jsonl`.

A command's figure is the CPU time of one whole process. A page has two: its first request, and the next.
`--only PATTERN` picks rows. Rows follow each other on one archive, so some need an earlier one, such as `subjects add`.
The archive starts without sketches, so `crawl` also compares all its bodies for reprints, as it does after an upgrade.
"""

import argparse
import csv
import io
import os
import re
import shlex
import shutil
import tempfile
import time
from contextlib import chdir
from datetime import timedelta
from pathlib import Path

import msgspec

from benchmarks.outlet import Outlet
from benchmarks.process import PHANLOAI, run
from benchmarks.serve import NEWEST, PAGES, archives_in, shuffled_records
from benchmarks.table import write_table
from phanloai.cli import SECTIONS
from phanloai.text.spelling import strip_diacritics
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import Guard

SIZES = {"small": (2_000, 200, 1_000, 10), "large": (50_000, 10_000, 200_000, 500)}
"""Articles in the archive, articles in the corpus, rows of the table, and new articles in the feed."""
DAY = NEWEST.date() - timedelta(1)
SUBJECTS = """
[[subject]]
name = "Tín dụng"
words = ["lãi suất", "tín dụng", "tiền gửi"]
[[subject]]
name = "Vietcombank"
phrases = ["Vietcombank", "VCB"]
"""
COMMANDS = f"""
classify corpus.jsonl -o out.jsonl
classify corpus.csv -o out.jsonl
classify corpus -o out.jsonl
classify bare.jsonl -o out.jsonl
classify corpus.jsonl
classify corpus.jsonl -o out.csv
classify corpus.csv --keep-columns -o labelled.xlsx
classify labelled.xlsx --text-column text -o out.parquet
classify corpus.jsonl --explain -o out.jsonl
classify corpus --sort-into out
spread parts -o out --workers 1
stories corpus.jsonl
segment corpus
segment corpus --pos -o out.jsonl
topics
audit corpus
audit corpus.jsonl --clean out
train corpus -o own.model
train bare.jsonl -o bare.model
classify corpus.jsonl -m bare.model -o out.jsonl
train corpus.jsonl --update bundled -o out.model
train corpus.jsonl --definitions subjects.toml -o out.model
evaluate corpus
compare corpus --features 1000,10000 --folds 2 -o out
feeds add {{feed}} --feeds feeds.toml --topic xe --delay 0
feeds list --feeds feeds.toml
feeds check --feeds feeds.toml --delay 0
relabel
crawl --feeds feeds.toml --delay 0
run --feeds feeds.toml --delay 0
status
digest --day {DAY}
subjects add subjects.toml
subjects list
subjects rename tin-dung "Cho vay"
subjects merge vietcombank tin-dung
export --since {DAY}
export -o out.jsonl
export -o out.csv
export --topic xe -o out.xlsx
export --search "giá vàng"
export --outlet-labels --per-topic 200 --format folders -o out
topics rename xe "Xe cộ"
topics merge xe kinh-doanh
topics restore xe
topics remove du-lich
retrain --dry-run
retrain --list
table train table.csv --target "Kết quả" -o table.model
table predict table.csv -m table.model -o out.csv
table evaluate table.csv --target "Kết quả"
"""
LAST_COMMANDS = f"subjects remove tin-dung\nprune --before {DAY}\ncompletion bash\nprepare"
"""After the pages, which need what these delete."""
PATHS = (
    *PAGES.values(),
    *("/?subject=tin-dung", f"/briefing?day={DAY}", "/briefing", "/topics", "/topics/jobs", "/feeds", "/try"),
    *("/topics/subject?subject=tin-dung", "/topics/subject?name=Bão&words=bão,lũ", "/review/corrections?article=9"),
    *("/table", "/api", "/api/articles", "/api/articles?q=da+nang", "/api/articles/9", "/api/topics"),
    *("/openapi.json", "/health"),
)


def write_inputs(records, rows):
    """The corpus in each form, a table and definitions, in the current folder."""
    records = [{"text": one["text"], "label": one["label"]} for one in records]
    encode = msgspec.json.Encoder().encode_lines
    Path("parts").mkdir()
    for name in ("corpus.jsonl", "parts/1.jsonl"):
        Path(name).write_bytes(encode(records))
    Path("bare.jsonl").write_bytes(encode(one | {"text": strip_diacritics(one["text"])} for one in records))
    with Path("corpus.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([records[0], *map(dict.values, records)])
    for number, one in enumerate(records):
        Path("corpus", one["label"]).mkdir(parents=True, exist_ok=True)
        Path("corpus", one["label"], f"{number}.txt").write_text(one["text"], encoding="utf-8")
    Path("subjects.toml").write_text(SUBJECTS, encoding="utf-8")
    write_table("table.csv", rows)


def time_commands(lines, feeds, wanted):
    for line in filter(wanted, lines.strip().splitlines()):
        runs = []
        for size, feed in feeds.items():
            with chdir(size):
                runs.append(run(*PHANLOAI, *shlex.split(line.format(feed=feed))))
                shutil.rmtree("out", ignore_errors=True)
        small, large = runs
        print(f"| `{line}` | {small.cpu_seconds:.2f} | {large.cpu_seconds:.2f} | {large.megabytes:.0f} |", flush=True)


def requests(size, texts):
    """By name, functions that each send one. A form's page is read too."""
    client = create_app(Context(Path(size, "archive.db").resolve()), Guard()).test_client()

    def post(path, **fields):
        return client.post(path, data=fields, follow_redirects=True)

    def learn_table():
        with Path(size, "table.csv").open("rb") as file:
            page = client.post("/table", data={"file": (file, "table.csv")}).location
        return client.get(page, query_string={"target": "Kết quả"})

    lines = b"".join(Path(size, "corpus.jsonl").read_bytes().splitlines(keepends=True)[:2000])
    return {path: lambda path=path: client.get(path) for path in PATHS} | {
        "POST /api/classify": lambda: client.post("/api/classify", json={"texts": texts[:4000]}),
        "POST /try, a text": lambda: post("/try", text=" ".join(texts[: len(texts) // 200])),
        "POST /try, a file": lambda: post("/try", files=(io.BytesIO(lines), "corpus.jsonl")),
        "POST /table, and learn": learn_table,
        "POST /articles": lambda: post("/articles", text=texts[0], topic="xe"),
        "POST /articles/9/topic": lambda: post("/articles/9/topic", topic="xe"),
        "POST /articles/9/subjects": lambda: post("/articles/9/subjects", subject="tin-dung", verdict="yes"),
        "POST /topics": lambda: post("/topics", name="Nông nghiệp"),
    }


def time_request(send):
    times = []
    for _ in range(2):
        start = time.process_time()
        if (status := send().status_code) != 200:
            return f"HTTP {status}"
        times.append(f"{time.process_time() - start:.3f}")
    return ", ".join(times)


def main(records, archives, wanted):
    os.environ["PHANLOAI_DB"] = "archive.db"
    with Outlet() as outlet:
        feeds, pages = {}, []
        for (size, (_, articles, rows, news)), archive in zip(SIZES.items(), archives, strict=True):
            Path(size).mkdir()
            with chdir(size):
                shutil.copy(archive, "archive.db")
                write_inputs(records[:articles], rows)
            feeds[size] = outlet.publish(f"/{size}.rss", range(news))
            pages.append(requests(size, [one["text"] for one in records[:articles]]))
        print("| Command or page | Small, CPU s | Large, CPU s | Large, MB |\n|---|---|---|---|")
        time_commands(COMMANDS, feeds, wanted)
    for name in filter(wanted, pages[0]):
        print(f"| {name} | {' | '.join(time_request(one[name]) for one in pages)} | |", flush=True)
    time_commands(LAST_COMMANDS, feeds, wanted)
    for line in filter(wanted, (f"{name} --help" for section in SECTIONS.values() for name in section)):
        print(f"| `{line}` | {run(*PHANLOAI, *line.split()).cpu_seconds:.2f} | | |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with text, label and outlet")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the archives for the next time")
    parser.add_argument("--only", default="", metavar="PATTERN", help="a regular expression")
    options = parser.parse_args()
    shuffled = shuffled_records(options.corpus)
    with tempfile.TemporaryDirectory() as scratch:
        built = archives_in((options.keep or Path(scratch)).resolve(), shuffled, [one[0] for one in SIZES.values()])
        with chdir(scratch):
            main(shuffled, built, re.compile(options.only).search)

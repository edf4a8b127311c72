"""A corpus from an outlet's home page alone: `python -m benchmarks.corpus [--articles 20000]`.

It types what docs/corpus.md shows, against an outlet on loopback, and kills the first crawl midway. It exits with 1
unless every article is then stored once, under its section's topic, and `compare` has written its report.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

from benchmarks.outlet import Newspaper, Outlet
from benchmarks.process import PHANLOAI, run

SAMPLE = Path(__file__).parents[1] / "corpus" / "sample"
TOPICS = {"the-thao": "the-thao", "kinh-te": "kinh-doanh", "suc-khoe": "suc-khoe", "oto-xe-may": "xe"}


@cache
def phrases(topic):
    """Every run of four syllables in the model-written sample of a topic."""
    words = " ".join(path.read_text("utf-8") for path in sorted((SAMPLE / topic).glob("*.txt"))).split()
    words = [word.strip('.,:;"“”()').lower() for word in words]
    return [" ".join(words[start : start + 4]) for start in range(len(words) - 4)]


def write(number, slug):
    """An article of about 300 syllables that is no reprint of another."""
    chance, pool = random.Random(number), phrases(TOPICS[slug])
    title, *others = (" ".join(chance.choices(pool, k=length)).capitalize() for length in (3, 7, *[13] * 5))
    return title, f"{others[0]}.", [f"{one}." for one in others[1:]]


def step(name, *words):
    done = run(*PHANLOAI, *words)
    print(f"{name:<14}{done.seconds:7.1f} s {done.cpu_seconds:7.1f} CPU s {done.megabytes:6.0f} MB", flush=True)


def kill_midway(command, outlet, requests):
    with subprocess.Popen([*PHANLOAI, *map(str, command)], stderr=subprocess.DEVNULL) as process:
        while len(outlet.requests) < requests and process.poll() is None:
            time.sleep(0.01)
        if process.poll() is not None:
            sys.exit("The crawl ended before it could be killed.")
        process.kill()
    print(f"killed after {len(outlet.requests):,} requests", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=20_000)
    parser.add_argument("--no-audit", action="store_true")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, Outlet() as outlet:
        paper, folder = Newspaper(outlet, chosen.articles, write=write), Path(name)
        feeds, db = ("--feeds", folder / "feeds.toml", "--delay", 0), ("--db", folder / "corpus.db")
        corpus, crawl = folder / "corpus.jsonl", ("crawl", "--since", "90d", *feeds, *db)
        step("feeds add", "feeds", "add", outlet.url, *feeds)
        kill_midway(crawl, outlet, len(outlet.requests) + paper.days + chosen.articles // 2)
        step("crawl, resumed", *crawl)
        fetches = Counter(request.path for request in outlet.requests if "/bai-viet-" in request.path)
        step("crawl again", *crawl)
        again = sum("/bai-viet-" in request.path for request in outlet.requests) - fetches.total()
        step("export", "export", *db, "--outlet-labels", "--no-copies", "-o", corpus)
        records = [json.loads(line) for line in corpus.read_text("utf-8").splitlines()]
        stored = sorted((record["url"], record["label"], record["text"]) for record in records)
        slugs = {number: paper.section(number)[0] for number in range(chosen.articles)}
        true = sorted(
            (outlet.url + paper.path(n), TOPICS[slug], "\n".join(write(n, slug)[2])) for n, slug in slugs.items()
        )
        if not chosen.no_audit:
            step("audit", "audit", corpus)
        step("compare", "compare", corpus, "-o", folder / "comparison")
        has_report = (folder / "comparison" / "report.html").exists()
    print(
        f"{len(stored):,} stored; {len(set(stored) & set(true)):,} of {len(true):,} with the right topic and text. "
        f"{fetches.total() - len(fetches)} pages were fetched twice because of the kill, and {again} by a third crawl."
    )
    return int(not (stored == true and has_report and not again))


if __name__ == "__main__":
    sys.exit(main())

"""Stories and the briefing: `python -m benchmarks.stories scores|pairs|briefings|growth|night`.

Settings were chosen on the events of `stories` with an even checksum, and on `fortnight` up to 11 November.
"""

import argparse
import random
import shutil
import sqlite3
import tempfile
import time
import tracemalloc
import zlib
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from datetime import date, timedelta
from email.utils import format_datetime
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import numpy as np
import time_machine

import phanloai
from benchmarks.fortnight import fill, records
from benchmarks.outlet import Outlet, item, page, rss, write_feed_list
from benchmarks.serve import NEWEST, build
from phanloai.definitions.file import Definition
from phanloai.nightly import digest, labelling
from phanloai.nightly.briefing import read_briefing
from phanloai.nightly.run import run
from phanloai.nightly.stories import give_stories
from phanloai.nightly.subject_learning import Draft
from phanloai.nightly.subjects import save_subjects
from phanloai.sources.article import Article
from phanloai.store.archive import column, open_archive, rows
from phanloai.stories.candidates import candidate_pairs
from phanloai.stories.timing import Timing
from phanloai.stories.vectors import row_products, vectorise

HELD_OUT_FROM = "2025-11-12"
VARIANTS = {
    "as given": ("text", "title", "lead", "date"),
    "without dates": ("text", "title", "lead"),
    "bodies alone": ("text",),
    "headlines and leads": ("title", "lead", "date"),
}
SUBJECTS = (
    Definition("ngan-hang-thu", "Ngân hàng", ("ngân hàng", "lãi suất", "tín dụng")),
    Definition("vingroup", "Vingroup", phrases=("Vingroup", "VinFast", "Vinhomes")),
    Definition("hoa-phat", "Hòa Phát", phrases=("Hòa Phát", "HPG")),
)


def b_cubed(found, true):
    """F1 of the mean precision and recall per article (Bagga and Baldwin, 1998)."""
    both, sizes = Counter(zip(found, true, strict=True)), (Counter(found), Counter(true))
    precision, recall = (sum(n * n / sizes[side][key[side]] for key, n in both.items()) / len(true) for side in (0, 1))
    return 2 * precision * recall / (precision + recall)


def as_articles(some, fields=VARIANTS["as given"]):
    return [Article(one["id"], **{field: one.get(field) or "" for field in fields}) for one in some]


def scores(_):
    every = records("stories")
    halves = [[one for one in every if zlib.crc32(str(one["story"]).encode()) % 2 == odd] for odd in (0, 1)]
    print("| B-cubed F1 | tuned on | held out | all |\n|---|---|---|---|")
    for name, fields in VARIANTS.items():
        found = (
            b_cubed(phanloai.group_stories(as_articles(some, fields)), [one["story"] for one in some])
            for some in (*halves, every)
        )
        print(f"| {name} |", " | ".join(f"{score:.3f}" for score in found), "|")


def fortnight(folder):
    if not (path := folder / "fortnight.db").exists():
        fill(path)
    return open_archive(path)


def pairs(folder):
    """To be read: 100 random pairs in one story, and the 100 most alike that are not, though their days allow it."""
    with fortnight(folder) as database:
        query = "SELECT * FROM articles JOIN bodies ON article = id WHERE day >= ? ORDER BY id"
        every = rows(database, query, HELD_OUT_FROM)
    stories = defaultdict(list)
    for one in every:
        stories[one["story"]].append(one)
    grouped = [pair for some in stories.values() for pair in combinations(some, 2)]
    vectors = vectorise(article.full_text for article in as_articles(every))
    timing = Timing.of((one["title"], date.fromisoformat(one["day"]), "") for one in every)
    ones, others = candidates = candidate_pairs(vectors, timing.first, np.ones(len(every), bool))
    order = np.argsort(-row_products(vectors[ones], vectors[others]) * timing.closeness(candidates))
    near = ((every[ones[place]], every[others[place]]) for place in order)
    apart = [pair for pair in near if pair[0]["story"] != pair[1]["story"]]
    print(f"{len(every):,} articles, {sum(len(some) == 1 for some in stories.values()):,} alone in their stories")
    for name, some in (("Grouped", random.Random(1).sample(grouped, 100)), ("Not grouped", apart[:100])):
        print(f"\n{name}")
        for number, pair in enumerate(some, 1):
            print(number, " | ".join(f"{one['day'][8:]} {one['title']}" for one in pair))


def briefings(folder):
    with fortnight(folder) as database:
        for day in (13, 15, 17):
            briefing = read_briefing(database, date(2025, 11, day))
            print(f"\n{briefing.day}: {', '.join(one.name for one in briefing.rising)}")
            for story in briefing.main_stories:
                print(f"{story.outlets} outlets, {len(story.links)} articles: {story.title}")


def growth(_):
    every = [one for one in records("recent") if one["text"]]
    random.Random(0).shuffle(every)
    phanloai.group_stories(as_articles(every[:100]))
    print("| Undated articles | CPU seconds | Peak MB |\n|---|---|---|")
    for size in (5_000, 15_000, 45_000):
        articles, start = as_articles(every[:size], VARIANTS["without dates"]), time.process_time()
        phanloai.group_stories(articles)
        taken = time.process_time() - start
        tracemalloc.start()
        phanloai.group_stories(articles)
        print(f"| {size:,} | {taken:.1f} | {tracemalloc.get_traced_memory()[1] / 1e6:.0f} |")
        tracemalloc.stop()


def night(folder, size=200_000):
    """A run of 2,000 pages from loopback, with and without stories, the briefing and three followed subjects."""
    if not (kept := folder / f"{size}.db").exists():
        every = [defaultdict(str, one) for one in records("modern")]
        random.Random(0).shuffle(every)
        build(kept, every, size)
    with Outlet() as outlet, time_machine.travel(NEWEST + timedelta(hours=7)):
        served = cpu_of_requests(outlet)
        news = [one for one in records("fortnight") if one["text"]]
        warm, feeds = (publish(outlet, folder, name, some) for name, some in (("a", news[-20:]), ("b", news[:2000])))
        for what in ("neither", "stories and subjects", "those and the briefing") * 3:
            is_plain = what == "neither"
            path = Path(shutil.copy(kept, folder / "night.db"))
            prepare(path, is_plain)
            with ExitStack() as patches:
                if is_plain:
                    patches.enter_context(patch.object(labelling, "give_stories"))
                if "briefing" not in what:
                    patches.enter_context(patch.object(digest, "read_briefing", return_value=empty_briefing()))
                run(warm, path)
                start = time.process_time() - sum(served)
                summary = run(feeds, path)
            time.sleep(0.5)  # for the outlet's threads to end
            taken = time.process_time() - sum(served) - start
            print(f"{summary.new_articles:,} articles, with {what}: {taken:.1f} CPU seconds", flush=True)
            path.unlink()


def cpu_of_requests(outlet):
    """A list that gets the CPU time of each connection that the outlet serves."""
    times, serve = [], outlet.finish_request

    def timed(*request):
        try:
            serve(*request)
        finally:
            times.append(time.thread_time())

    outlet.finish_request = timed
    return times


def publish(outlet, folder, name, news):
    items = []
    for one in news:
        address, lead = f"/{one['id']}.html", one.get("lead") or ""
        outlet.routes[address] = page(one["title"], lead, one["text"].splitlines())
        items.append(item(outlet.url + address, one["title"], lead, format_datetime(NEWEST + timedelta(hours=3))))
    for start in range(0, len(items), 100):
        outlet.routes[f"/{name}{start}.rss"] = rss(*items[start : start + 100])
    feeds = [f"{outlet.url}/{name}{start}.rss" for start in range(0, len(items), 100)]
    return write_feed_list(folder / f"{name}.toml", feeds)


def prepare(path, is_plain):
    """Make the archive look as if runs had filled it."""
    with closing(sqlite3.connect(path)) as plain, plain:
        plain.execute("INSERT INTO runs (command, started, finished) VALUES ('run', '2026-01-01', '2026-01-01')")
        plain.execute("UPDATE articles SET compared = 1, labelled_run = 1, model = ?", (phanloai.load().fingerprint,))
    with open_archive(path) as database:
        give_stories(database, column(database, "SELECT id FROM articles ORDER BY id DESC LIMIT 8000"))
        if not is_plain:
            save_subjects(database, [Draft(one) for one in SUBJECTS])
            database.execute("UPDATE subjects SET unscored_up_to = 0")


def empty_briefing():
    with tempfile.TemporaryDirectory() as folder, open_archive(Path(folder) / "empty.db", create=True) as database:
        return read_briefing(database)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scores, pairs, briefings, growth, night)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the archives for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[options.part](options.keep or Path(scratch))

"""The nightly run against outlets on loopback: `python -m benchmarks.crawl [ROW…]`. It exits with 1 if a trial fails.

The rows `real`, `speed` and `memory` need the real feeds and pages in ../shared/web.
"""

import argparse
import html
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.extraction import WEB
from benchmarks.outlet import Outlet, faulty_feeds, item, page, rehost, rss, status, story, story_path, write_feed_list
from benchmarks.process import PEERS, PHANLOAI, run
from phanloai.nightly.export import export
from phanloai.nightly.run import crawl
from phanloai.sources.html import read_page

HERE = Path(__file__).parent
HOSTS = 10
ITEMS_PER_FEED = 100


class Outcome(NamedTuple):
    met: bool
    figures: str


def true_date(written):
    """By another way than the crawler's: each known spelling is made standard for the standard library."""
    text = " ".join(written.split())
    if text[0].isdigit():
        moment = datetime.strptime(f"{text} +0700", "%m/%d/%Y %I:%M:%S %p %z")
    else:
        moment = parsedate_to_datetime(re.sub(r"(GMT\+7|\+07|\+07:00)$", "+0700", text))
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def field(name, entry):
    return re.search(rf"<{name}>\s*(?:<!\[CDATA\[)?(.*?)(?:\]\]>)?\s*</{name}>", entry, re.S)[1].strip()


def real(serve, folder):
    """The real feeds, whose pages are gone, and a feed of the real pages; then a second run over the same."""
    outlet, dates = serve(), {}
    for path in sorted(WEB.glob("feeds/*.xml")):
        feed = outlet.routes[f"/{path.name}"] = rehost(path.read_bytes(), outlet)
        for entry in re.findall("<item>.*?</item>", feed.decode(), re.S):
            dates[field("link", entry)] = true_date(field("pubDate", entry))
    pages = [*WEB.glob("pages/*.html"), *WEB.glob("not-articles/*")]
    outlet.routes.update({f"/page/{path.name}": path.read_bytes() for path in pages})
    titles = {path.name: "" if path.parent.name == "pages" or path.suffix == ".bin" else "Tin cũ" for path in pages}
    outlet.routes["/pages.xml"] = rss(*(item(f"/page/{name}", title, title) for name, title in titles.items()))
    feeds = [outlet.url + path for path in outlet.routes if path.endswith(".xml")]
    listed = write_feed_list(folder / "real.toml", feeds, max_age_days=0)
    first = crawl(listed, folder / "real.db")
    records, asked = list(export(folder / "real.db")), len(outlet.requests)
    second = crawl(listed, folder / "real.db")
    refetched = sum(not re.search(r"\.xml$|robots.txt|-section", request.path) for request in outlet.requests[asked:])
    right = sum(dates.get(record["url"]) == record["published"] for record in records)
    entities = sum(html.unescape(record["title"]) != record["title"] for record in records)
    whole = sum(bool(record["title"] and record["lead"]) for record in records)
    bodies = sum(bool(record["text"]) for record in records)
    sections = sum(bool(record["text"]) for record in records if "-section" in record["url"])
    unchanged = records == list(export(folder / "real.db"))
    return Outcome(
        (right, entities, whole, bodies, sections) == (len(dates), 0, len(dates) + len(pages), 17, 0)
        and (first.causes["section page"], refetched, second.new_articles, unchanged) == (3, 0, 0, True),
        f"{right} of {len(dates)} dates right; {entities} titles with an entity; title and lead in {whole} of "
        f"{len(records)}; {bodies} bodies; {sections} section pages stored. Second run: {refetched} articles fetched, "
        f"{second.new_articles} added",
    )


def faults(serve, folder, timeout=20):
    """Good feeds before and after the faulty ones on the same host, and on another."""
    troubled, calm = serve(), serve()
    expected = faulty_feeds(troubled)
    good = [
        troubled.publish("/a.rss", range(10)),
        troubled.publish("/b.rss", range(10, 20)),
        calm.publish("/c.rss", range(20, 30)),
    ]
    started = time.perf_counter()
    summary = crawl(
        write_feed_list(folder / "faults.toml", [good[0], *expected, *good[1:]], timeout=timeout), folder / "faults.db"
    )
    stored = sum(bool(record["text"]) for record in export(folder / "faults.db"))
    named = sum(expected.get(failure.url) == failure.cause for failure in summary.failures)
    return Outcome(
        stored == summary.new_articles == 30 and named == len(expected) == len(summary.failures),
        f"{stored} of 30 good articles stored; {named} of {len(expected)} faults named; "
        f"ended in {time.perf_counter() - started:.0f} s with timeout = {timeout}",
    )


def contents(db):
    """Everything in an archive and its digest but the times of day at which things happened."""
    queries = [
        "SELECT * FROM bodies",
        "SELECT * FROM article_feeds",
        "SELECT * FROM article_keys",
        "SELECT article, trusted, tries FROM queue",
        "SELECT * FROM sketches",
        "SELECT * FROM daily_counts WHERE articles",
        "SELECT id, labelled_run, alternatives FROM articles ORDER BY id",
        "PRAGMA integrity_check",
    ]
    with closing(sqlite3.connect(db)) as database:
        database.execute("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
        tables = [database.execute(query).fetchall() for query in queries]
    digest = db.with_name(f"{db.stem}-digest")
    shown = set(re.findall('href="(http.*?)"', (digest / "index.html").read_text(encoding="utf-8")))
    return list(export(db)), tables, shown, sorted(path.name for path in digest.glob("*.xml"))


def run_command(feeds, db):
    return [*PHANLOAI, "run", "--quiet", "--feeds", feeds, "--db", db]


def kills(serve, folder, count=50, pages=600):
    """Runs are killed at random until one ends by itself; then a new archive begins, until `count` kills have hit."""
    outlets, share = [serve() for _ in range(3)], pages // 3
    feeds = []
    for index, outlet in enumerate(outlets):
        numbers = range(index * share, (index + 1) * share)
        feeds += [
            (outlet.publish("/a.rss", numbers[: share * 2 // 3]), "xe"),
            outlet.publish("/b.rss", numbers[share // 3 :]),
        ]
        outlet.routes[story_path(numbers[0])] = status(404)
        outlet.routes[story_path(numbers[1])] = page(*story(numbers[1])[:2], story(-1)[2])
    listed = write_feed_list(folder / "kills.toml", feeds)
    seconds = run(*run_command(listed, folder / "unbroken.db")).seconds
    expected = contents(folder / "unbroken.db")
    chance, hits, same, archives = random.Random(3), 0, 0, 0
    while hits < count:
        archives += 1
        db = folder / f"killed-{archives}.db"
        while True:
            with subprocess.Popen(run_command(listed, db)) as process:
                try:
                    process.wait(chance.uniform(0, seconds) if hits < count else None)
                    break
                except subprocess.TimeoutExpired:
                    process.kill()
                    hits += 1
        same += process.returncode == 0 and contents(db) == expected
    return Outcome(
        same == archives, f"{hits} kills over {archives} archives of {pages} articles: {same} the same as unbroken"
    )


def real_sized(serve, folder, pages):
    """The real pages over and over, on ten hosts, each time with words of its own, so that few are copies."""
    originals = [(data := path.read_bytes(), read_page(data)) for path in sorted(WEB.glob("pages/*.html"))]
    paragraphs = [re.split(rb"(?<=[a-z]) (?=[a-z]+[\xc3-\xe1])", data) for data, _ in originals]
    outlets, feeds = [serve() for _ in range(HOSTS)], []

    def route(number):
        return lambda handler: handler.answer(200, (b" %d " % number).join(paragraphs[number % len(originals)]))

    for start in range(0, pages, size := min(ITEMS_PER_FEED, max(1, pages // HOSTS))):
        outlet, items = outlets[start // size % HOSTS], []
        for number in range(start, min(pages, start + size)):
            outlet.routes[story_path(number)] = route(number)
            original = originals[number % len(originals)][1]
            items.append(item(outlet.url + story_path(number), original.title, original.lead))
        outlet.routes[f"/{start}.rss"] = rss(*items)
        feeds.append(f"{outlet.url}/{start}.rss")
    return write_feed_list(folder / f"{pages}.toml", feeds)


def measure(command, db, pages):
    """Seconds, CPU seconds and peak megabytes of a command, which must have labelled every page."""
    measured = run(*command)
    with closing(sqlite3.connect(db)) as database:
        assert database.execute("SELECT count(topic) FROM articles").fetchone() == (pages,)
    return measured.seconds, measured.cpu_seconds, measured.megabytes


def measure_run(listed, db, pages):
    figures = measure(run_command(listed, db), db, pages)
    assert all(record["note"] in (None, "no body") for record in export(db))
    return figures


def warm_up(serve, folder):
    """The first run on a machine compiles the segmenter."""
    listed = write_feed_list(folder / "warm.toml", [serve().publish("/a.rss", range(300))])
    run(*run_command(listed, folder / "warm.db"))


def speed(serve, folder, pages, threads):
    warm_up(serve, folder)
    listed, peer = real_sized(serve, folder, pages), [sys.executable, PEERS / "nightly.py"]
    run(*peer, "train", HERE.parent / "corpus" / "sample", folder / "peer.model")
    results = {"phanloai": measure_run(listed, folder / "ours.db", pages)}
    for count in threads:
        db = folder / f"peer-{count}.db"
        results[f"script on {count} threads"] = measure(
            [*peer, "run", listed, folder / "peer.model", db, str(count)], db, pages
        )
    ours, *theirs = (figures[0] for figures in results.values())
    each = "; ".join(
        "{}: {:.1f} s, {:.1f} s CPU, {:.0f} MB".format(name, *figures) for name, figures in results.items()
    )
    return Outcome(min(theirs) >= 2 * ours, f"{pages:,} pages, {min(theirs) / ours:.1f}× the faster script. {each}")


def memory(serve, folder, pages):
    warm_up(serve, folder)
    sizes = (pages // 10, pages)
    small, large = (measure_run(real_sized(serve, folder, size), folder / f"{size}.db", size) for size in sizes)
    figures = f"{small[2]:.0f} MB at {sizes[0]:,} pages; {large[2]:.0f} MB at {sizes[1]:,}, in {large[0]:.0f} s"
    return Outcome(large[2] <= 1.25 * small[2], figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=["real", "faults", "kills", "speed", "memory"])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--pages", type=int, default=2000, help="for the speed row")
    parser.add_argument("--peer-threads", type=int, nargs="+", default=[1, HOSTS])
    parser.add_argument("--memory-pages", type=int, default=20_000)
    parser.add_argument("--timeout", type=float, default=20, help="for the faults row")
    options = parser.parse_args()
    rows = {
        "real": (real,),
        "faults": (faults, options.timeout),
        "kills": (kills, options.kills),
        "speed": (speed, options.pages, options.peer_threads),
        "memory": (memory, options.memory_pages),
    }
    print("| Row | Passed | Measured |\n|---|---|---|")
    failed = False
    for name in options.rows:
        row, *sizes = rows[name]
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            outcome = row(lambda: stack.enter_context(Outlet()), folder, *sizes)
        print(f"| {name} | {'yes' if outcome.met else 'NO'} | {outcome.figures} |", flush=True)
        failed |= not outcome.met
    sys.exit(failed)


if __name__ == "__main__":
    main()

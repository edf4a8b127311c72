"""Many nights of `run` against outlets on loopback, with faults mixed in: `python -m benchmarks.nights [--nights 365]`.

Each run is a process with a clock of its own. At the end, every article that the outlets offered must be stored once,
with its body. It exits with 1 if one is not.
"""

import argparse
import multiprocessing
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import time_machine

from benchmarks.outlet import Outlet, item, page, redirect, rss, sentence, status, story, write_feed_list
from phanloai.nightly.export import export
from phanloai.nightly.prune import prune
from phanloai.nightly.run import run

FIRST_NIGHT = datetime(2026, 1, 1, 22, 30, tzinfo=UTC)
DAYS_IN_A_FEED = 20
CALM_NIGHTS = 2
STANDING = "/gia-vang-hom-nay.html"
BANS = {
    "403": status(403),
    "429": status(429, {"Retry-After": 7200}),
    "challenge": "<html><body><script>document.cookie='a=1';location.reload()</script></body></html>",
    "notice": "<meta charset=utf-8><h1>Đang bảo trì</h1><p>Mời quý vị quay lại sau ít phút nữa nhé.</p>",
}


@dataclass
class Article:
    path: str
    title: str
    lead: str
    paragraphs: list
    published: datetime


@dataclass
class Newsroom:
    """An outlet with one `habit`: `numbers` in its slugs, `positions` as guids, a `standing` address, or `undated`."""

    habit: str
    outlet: Outlet
    chance: random.Random
    articles: list = field(default_factory=list)
    trouble: str | None = None
    trouble_ends: int = 0

    def publish(self, now, events):
        for _ in range(self.chance.randint(1, 6)):
            number = self.chance.randrange(10**9)
            title, lead, paragraphs = story(number)
            endings = ["moc-105500", 5_000_001 + len(self.articles)] if self.habit == "numbers" else ["a"]
            ending = self.chance.choice(endings)
            published = now - timedelta(minutes=self.chance.randrange(1, 1400))
            self.articles.append(Article(f"/tin/b{number}-{ending}.html", title, lead, paragraphs, published))
            events["slugs that end in the same number"] += ending == "moc-105500"
            events["reused guids"] += self.habit == "positions"
        if self.habit == "standing":
            price, (_, lead, template) = f"Giá {self.chance.randrange(10**6)} đồng ngày {now:%j}.", story(0)
            paragraphs = [f"{price} {template[0]}", *template[1:]]
            self.articles.append(Article(STANDING, f"Giá vàng hôm nay {now:%d/%m}", lead, paragraphs, now))
            events["bulletins at one address"] += 1
        if self.chance.random() < 0.3 and (edited := self.chance.choice(self.articles[-8:])).path != STANDING:
            self.edit(edited)
            events["edited headlines and slugs"] += 1

    def edit(self, article):
        article.title = sentence(self.chance, 9)
        article.published += timedelta(minutes=self.chance.choice([0, 0, 30]))
        if self.habit == "numbers":
            old, article.path = article.path, re.sub(r"/b\d+", f"/b{self.chance.randrange(10**9)}", article.path)
            self.outlet.routes[old] = redirect(article.path)

    def serve(self, now):
        latest = [one for one in reversed(self.articles) if (now - one.published).days < DAYS_IN_A_FEED]
        routes = {
            "/a.rss": rss(*(self.item(one, place) for place, one in enumerate(latest))),
            "/robots.txt": status(404),
        }
        routes |= {one.path: page(one.title, one.lead, one.paragraphs) for one in reversed(latest)}
        spared = Counter(pages=self.chance.choice([0, 0, 2]))

        def banned(route):
            def answer(handler):
                spared["pages"] -= 1
                handler.serve(route if spared["pages"] >= 0 else BANS[self.trouble])

            return answer

        if self.trouble in BANS:
            routes |= {one.path: banned(routes[one.path]) for one in latest}
        elif self.trouble:
            down = {"outage": routes, "feed outage": ["/a.rss"], "robots.txt outage": ["/robots.txt"]}[self.trouble]
            routes |= dict.fromkeys(down, status(503))
        self.outlet.routes.update(routes)

    def item(self, article, place):
        date = "" if self.habit == "undated" else format_datetime(article.published)
        guid = f"item-{place}" if self.habit == "positions" else None
        content = "".join(f"<p>{one}</p>" for one in article.paragraphs) if article.path == STANDING else ""
        return item(article.path, article.title, article.lead, date, guid, content)

    def choose_trouble(self, night, last, events):
        if night >= self.trouble_ends:
            calm = self.trouble or night >= last or self.chance.random() > 0.12
            self.trouble = None if calm else self.chance.choice([*BANS, "outage", "feed outage", "robots.txt outage"])
            self.trouble_ends = min(night + self.chance.randint(1, 6), last) if self.trouble else 0
            events["bans" if self.trouble in BANS else "outages"] += not calm


def one_run(clock, feeds, db):
    with time_machine.travel(clock):
        run(feeds, db)


def kill_midway(process, outlets, chance):
    """Kill a run a moment after one of its requests. Tells whether it was still running."""
    requests = sum(len(outlet.requests) for outlet in outlets) + chance.randint(1, 20)
    while process.is_alive() and sum(len(outlet.requests) for outlet in outlets) < requests:
        process.join(0.001)
    process.join(chance.choice([0, 0.01, 0.1]) * chance.random())
    running = process.is_alive()
    process.kill()
    return running


def simulate(folder, nights, seed):
    """Returns what happened, and how many of the offered articles were stored in which state."""
    chance, events, db, last = random.Random(seed), Counter(), folder / "nights.db", nights - CALM_NIGHTS
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["phanloai.nightly.run", "phanloai.model.file"])
    with ExitStack() as stack:
        habits = ("numbers", "positions", "standing", "undated")
        rooms = [Newsroom(habit, stack.enter_context(Outlet()), random.Random(chance.random())) for habit in habits]
        feeds = write_feed_list(folder / "feeds.toml", [room.outlet.url + "/a.rss" for room in rooms], retries=0)
        off_until = largest_digest = 0
        for night in range(nights):
            now = FIRST_NIGHT + timedelta(night)
            for room in rooms:
                room.publish(now, events)
                room.choose_trouble(night, last, events)
                room.serve(now)
            if 0 < night < last and night > off_until and chance.random() < 0.03:
                off_until = min(night + chance.randint(1, 6), last)
            if night < off_until:
                events["missed nights"] += 1
                continue
            error = chance.choice([-365, -30, 30, 365]) if 0 < night < last and chance.random() < 0.06 else 0
            events["clock jumps"] += bool(error)
            process = processes.Process(target=one_run, args=(now + timedelta(error), feeds, db))
            process.start()
            if 0 < night < last and chance.random() < 0.15:
                events["kills"] += kill_midway(process, [room.outlet for room in rooms], chance)
            process.join()
            assert process.exitcode <= 0
            largest_digest = max(largest_digest, digest_size(folder))
    stored = defaultdict(list)
    for record in export(db):
        stored[record["text"]].append(record)
    offered = [stored.pop("\n".join(one.paragraphs), []) for room in rooms for one in room.articles]
    states = Counter({0: "lost", 1: "stored once, with the body"}.get(len(found), "doubled") for found in offered)
    states["strays"] = sum(map(len, stored.values()))
    with time_machine.travel(now):
        states["taken for old by `prune`"] = prune(FIRST_NIGHT.date() - timedelta(1), db, dry_run=True).deleted
    return +events, +states, largest_digest


def digest_size(folder):
    page = (folder / "nights-digest" / "index.html").read_text(encoding="utf-8")
    return len(set(re.findall('href="(http.*?)"', page)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=365)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        events, states, largest_digest = simulate(Path(folder), options.nights, options.seed)
    for counts in (events, states):
        print("; ".join(f"{name}: {count:,}" for name, count in counts.items()))
    print(f"The largest digest held {largest_digest} articles.")
    sys.exit(len(states) > 1)


if __name__ == "__main__":
    main()

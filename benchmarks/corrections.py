"""Corrections from two tabs, during a crawl, with the server restarted twice: `python -m benchmarks.corrections`.

The first restart follows SIGTERM and the second SIGKILL. The tabs work down one queue, so they often meet on an
article. A trigger in the archive logs each correction that is stored. The exit status is 1 if any is lost or doubled.
"""

import argparse
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.browser import CHROMIUM, FLAGS
from benchmarks.outlet import Outlet, write_feed_list
from benchmarks.process import PHANLOAI
from phanloai.nightly.run import run
from phanloai.store.archive import open_archive

FEED_ITEMS = 100
LOG = """CREATE TABLE stored (article, topic);
    CREATE TRIGGER log_correction AFTER UPDATE OF correction ON articles WHEN new.copy_of IS NULL BEGIN
        INSERT INTO stored VALUES (new.id, new.correction);
    END"""
CHOICE = """key => {
    const button = document.querySelector(`.current [data-key="${key}"]`);
    return button && [+button.form.dataset.article, button.value];
}"""
STATES = """() => [...document.querySelectorAll(".picker")].map((form) => [
    +form.dataset.article,
    form.querySelector("[aria-pressed=true]")?.value ?? null,
    [...form.querySelectorAll(".state p")].flatMap((line) => [...line.classList]),
])"""


class Server:
    """The real command, always on the same port."""

    def __init__(self, archive):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url, self.command = f"http://127.0.0.1:{port}", [*PHANLOAI, "serve", "--db", archive, "--port", str(port)]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stderr=subprocess.PIPE, encoding="utf-8")
        next(line for line in self.process.stderr if self.url in line)

    def close(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.communicate()


def feed_list(path, outlet, numbers, **settings):
    parts = (numbers[start : start + FEED_ITEMS] for start in range(0, len(numbers), FEED_ITEMS))
    return write_feed_list(path, [outlet.publish(f"/{part[0]}.rss", part) for part in parts], **settings)


def states(tab):
    """By article: the topic that its card shows as chosen, and what kinds of line are under the buttons."""
    return {article: (topic, set(kinds)) for article, topic, kinds in tab.evaluate(STATES)}


def correct(tabs, server, total):
    """Each tab has its own key, and passes an article only once. Gives who chose what, and the counts so far."""
    chance, made, counts = random.Random(0), [], Counter()
    stops, is_down, down_until = {total // 3: signal.SIGTERM, 2 * total // 3: signal.SIGKILL}, False, 0
    while len(made) < total:
        if is_down and time.monotonic() > down_until:
            server.start()
            is_down = False
        place = chance.randrange(len(tabs))
        tab, key = tabs[place], str(place + 1)
        if not (choice := tab.evaluate(CHOICE, key)) or chance.random() < 0.3:
            tab.keyboard.press("j")
            continue
        tab.keyboard.press(key)
        made.append((tab, *choice))
        counts["made while the server was down"] += is_down
        if how := stops.get(len(made)):
            server.close(how)
            is_down, down_until = True, time.monotonic() + 4
        counts["faults: no mark just after the key"] += not states(tab)[choice[0]][1] & {"saved", "unsaved"}
    if is_down:
        server.start()
    return made, counts


def audit(tabs, made, archive):
    """Compare what was chosen, what the archive logged and has, and what the tabs show."""
    for tab in tabs:
        tab.wait_for_function("() => !document.querySelector('.unsaved:not(.refused)')", timeout=60_000)
    time.sleep(3)
    with open_archive(archive) as database:
        stored = Counter(map(tuple, database.execute("SELECT * FROM stored")))
        final = dict(map(tuple, database.execute("SELECT id, correction FROM articles")))
    shown, counts = {tab: states(tab) for tab in tabs}, Counter()
    for tab, article, topic in made:
        kinds = shown[tab][article][1]
        is_stored = (article, topic) in stored
        counts["stored"] += is_stored
        counts["of those, replaced later from the other tab"] += is_stored and final[article] != topic
        counts["marked as not saved, as the other tab chose first"] += not is_stored and "refused" in kinds
        counts["faults: lost"] += not is_stored and "refused" not in kinds
        counts["faults: replaced with no notice"] += is_stored and final[article] != topic and "elsewhere" not in kinds
    cards = [(final[article], *state) for tab in tabs for article, state in shown[tab].items()]
    counts['faults: a false "saved"'] = sum("saved" in kinds and topic != real for real, topic, kinds in cards)
    counts["faults: stored twice"] = stored.total() - len(stored)
    counts["faults: stored but never chosen"] = len(stored.keys() - {(article, topic) for _, article, topic in made})
    return counts


def main(folder, total):
    archive, old = folder / "archive.db", range(2 * total)
    with Outlet() as outlet, sync_playwright() as playwright:
        run(feed_list(folder / "first.toml", outlet, old), archive)
        with open_archive(archive) as database:
            database.executescript(LOG)
        feeds = feed_list(folder / "second.toml", outlet, range(len(old), len(old) + 10 * total), delay=0.05)
        profile = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS).new_context()
        command = [*PHANLOAI, "crawl", "--db", archive, "--feeds", feeds]
        with closing(Server(archive)) as server, subprocess.Popen(command, stdout=subprocess.DEVNULL) as crawl:
            try:
                tabs = [profile.new_page() for _ in range(2)]
                for tab in tabs:
                    tab.goto(f"{server.url}/review")
                while outlet.hits("/tin/") == len(old) and crawl.poll() is None:
                    time.sleep(0.1)
                pages, start = outlet.hits("/tin/"), time.monotonic()
                made, counts = correct(tabs, server, total)
                counts["seconds"] = round(time.monotonic() - start)
                counts["pages crawled meanwhile"] = outlet.hits("/tin/") - pages
                counts["faults: the crawl ended early"] = int(crawl.poll() is not None)
                counts.update(audit(tabs, made, archive))
            finally:
                crawl.terminate()
    print(f"| Corrections | {len(made)} |\n|---|---|")
    for name, count in sorted(counts.items(), key=lambda pair: pair[0].startswith("faults")):
        print(f"| {name} | {count} |")
    return any(count for name, count in counts.items() if name.startswith("faults"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corrections", type=int, default=500)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), parser.parse_args().corrections))

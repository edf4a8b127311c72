"""Three made-up news outlets on this machine, for the guides: `python -m scripts.practice_outlets`.

The first serves corpus/sample, and the other two serve docs/examples/reports.jsonl. A language model wrote it all.
Each has a home page, feeds and sitemaps, with dates that count back from the moment it starts.
"""

import argparse
import json
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from benchmarks.outlet import Newspaper, Outlet
from phanloai.topics import BUNDLED_TOPICS

ROOT = Path(__file__).parents[1]
PORTS = (8101, 8102, 8103)
NEW_PER_TOPIC = 4
MISFILED = {"06-luan-luu": "xe", "05-ung-thu-som": "du-lich"}
"""Two articles are in the wrong section on purpose, so that `audit` has something to find."""


class Report(NamedTuple):
    section: str
    title: str
    body: str


class PracticeNewspaper(Newspaper):
    """`new` articles are from the last hours, and are in the feeds. `old` ones are only in the sitemaps."""

    def __init__(self, outlet, new, old=()):
        self.reports, self.new = [*new, *old], len(new)
        self.SECTIONS = sorted({self.section(number) for number in range(len(self.reports))})
        super().__init__(outlet, len(self.reports), write=self._write, in_feeds=self.new)

    def section(self, number):
        label = self.reports[number].section
        return label, BUNDLED_TOPICS[label][0]

    def published(self, number):
        return self.now - (timedelta(minutes=5 * number) if number < self.new else timedelta(7 + number - self.new))

    def _write(self, number, _):
        _, title, body = self.reports[number]
        lead, rest = body.split(". ", 1)
        return title, f"{lead}.", rest.split("\n\n")


def sample_reports():
    """The sample's new articles, and its old ones."""
    new, old = [], []
    for path in sorted(ROOT.glob("corpus/sample/*/*.txt"), key=lambda path: path.name):
        title, body = path.read_text("utf-8").strip().split("\n\n", 1)
        report = Report(MISFILED.get(path.stem, path.parent.name), title, body)
        (new if int(path.name[:2]) <= NEW_PER_TOPIC else old).append(report)
    return new, old


def other_reports(outlet):
    records = map(json.loads, (ROOT / "docs/examples/reports.jsonl").read_text("utf-8").splitlines())
    return [Report(one["label"], one["title"], one["text"]) for one in records if one["outlet"] == outlet]


@contextmanager
def practice_outlets(ports=PORTS):
    """Serves the outlets, and gives their addresses. Port 0 takes a free one."""
    with ExitStack() as stack:
        first, second, third = outlets = [stack.enter_context(Outlet(port=port)) for port in ports]
        PracticeNewspaper(first, *sample_reports())
        PracticeNewspaper(second, other_reports(2))
        PracticeNewspaper(third, other_reports(3))
        yield [outlet.url for outlet in outlets]


def announcement(addresses):
    return "\n".join(["Practice outlets, with model-written articles. Ctrl-C stops them.", *addresses])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ports", type=int, nargs=3, default=PORTS, metavar="PORT")
    try:
        with suppress(KeyboardInterrupt), practice_outlets(parser.parse_args().ports) as addresses:
            print(announcement(addresses), flush=True)
            while True:
                time.sleep(60)
    except OSError as error:
        sys.exit(f"Cannot start: {error.strerror}. If they are not running already, try --ports 9101 9102 9103.")


if __name__ == "__main__":
    main()

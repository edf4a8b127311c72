"""An archive of the `fortnight` corpus, filled night by night as runs would, but without HTTP."""

import lzma
import zlib
from datetime import date, datetime, time, timedelta
from itertools import groupby
from operator import itemgetter

import msgspec
import time_machine

import phanloai
from phanloai.crawl.urls import outlet_of
from phanloai.nightly.labelling import label
from phanloai.store import intake, runs
from phanloai.store.archive import open_archive, transaction
from phanloai.store.queue import NO_BODY
from phanloai.store.reprints import mark_reprints
from phanloai.times import VIETNAM, stamp
from scripts.corpora import DATA


def records(name):
    with lzma.open(DATA / f"{name}.jsonl.xz") as lines:
        return [msgspec.json.decode(line) for line in lines]


def store(database, run, record):
    """The corpus gives only days, so the hour is made up."""
    midnight = datetime.combine(date.fromisoformat(record["date"]), time(), VIETNAM)
    published = stamp(midnight + timedelta(seconds=zlib.crc32(record["id"].encode()) % 86_400))
    title, lead = record["title"], record.get("lead") or ""
    article = intake.add_article(database, run, record["url"], outlet_of(record["url"]), title, lead, published)
    intake.store_text(database, article, title, lead, record["text"], None if record["text"] else NO_BODY)


def fill(path):
    """Each day's articles come with a run at 05:30 the next morning."""
    with open_archive(path, create=True) as database:
        for day, articles in groupby(sorted(records("fortnight"), key=itemgetter("date")), itemgetter("date")):
            with time_machine.travel(datetime.combine(date.fromisoformat(day) + timedelta(1), time(5, 30), VIETNAM)):
                run = runs.begin_run(database, "run")
                with transaction(database):
                    for record in articles:
                        store(database, run, record)
                mark_reprints(database)
                label(database, phanloai.load(), run)
                runs.finish_run(database, run, 0, 0, [])

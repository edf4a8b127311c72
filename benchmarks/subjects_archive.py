"""Subjects at two sizes of archive: `python -m benchmarks.subjects_archive recent.jsonl --keep archives`.

The archives are those of benchmarks.serve. Each time is a median of CPU time, through the reading room's own pages.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.serve import archives_in, shuffled_records
from phanloai.definitions.file import Definition
from phanloai.nightly.subject_learning import Draft, forget_pool
from phanloai.nightly.subjects import apply_subjects, save_subjects
from phanloai.store.archive import open_archive
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import Guard

SIZES = (20_000, 200_000)
BANKING = ("ngân hàng", "lãi suất", "tín dụng")
DRAFTS = {
    "common words": {"words": ", ".join(BANKING)},
    "rare words": {"words": "san hô, rùa biển"},
    "an absent phrase of common words": {"words": "bóng đá, của những và được"},
    "phrases": {"phrases": "Vietcombank OR VCB OR Ngân hàng Ngoại thương"},
}
PAGES = {
    "the list": "/",
    "a subject": "/?subject=ngan-hang",
    "a subject and a topic that it seldom has": "/?subject=ngan-hang&topic=the-thao",
    "the same, also as the second topic": "/?subject=ngan-hang&topic=the-thao&also=1",
    "a subject and a day": "/?subject=ngan-hang&day=2026-11-06",
    "a search in a subject": "/?subject=ngan-hang&q=vang",
    "Topics": "/topics",
}


def compare(name, rounds, call, subjects):
    """The two sizes take turns, so that noise falls on both. `call` does the work and may return its own start."""
    times = [[], []]
    for _ in range(rounds):
        for taken, subject in zip(times, subjects, strict=True):
            start = time.process_time()
            start = call(subject) or start
            taken.append(1000 * (time.process_time() - start))
    small, large = map(median, times)
    print(f"| {name} | {small:,.1f} | {large:,.1f} | {large / small:.2f} |", flush=True)


def first_preview(client, fields):
    forget_pool()
    assert client.post("/topics/subject", data={"name": "Thử", **fields}).status_code == 200


def preview_after_a_mark(client, fields):
    first_preview(client, fields)
    mark = f"{client.get('/api/articles').json['articles'][0]['id']}:no"
    start = time.process_time()
    assert client.post("/topics/subject", data={"name": "Thử", "mark": mark, **fields}).status_code == 200
    return start


def page(client, path):
    assert client.get(path).status_code == 200


def apply(archive):
    with open_archive(archive) as database:
        save_subjects(database, [Draft(Definition("ngan-hang", "Ngân hàng", BANKING))])
    start = time.process_time()
    apply_subjects(archive)
    return start


def main(corpus, kept, scratch):
    built = archives_in(kept, shuffled_records(corpus), SIZES)
    archives = [shutil.copy(archive, scratch / f"copy-{archive.name}") for archive in built]
    clients = [create_app(Context(archive), Guard()).test_client() for archive in archives]
    first_preview(clients[0], {"words": "giá vàng", "phrases": "SJC"})  # imports and kernels
    print(f"| What | {SIZES[0]:,} articles, ms | {SIZES[1]:,}, ms | Ratio |\n|---|---|---|---|")
    for name, fields in DRAFTS.items():
        compare(f"a new subject's preview: {name}", 3, lambda one, fields=fields: first_preview(one, fields), clients)
    compare("the preview after a mark", 3, lambda one: preview_after_a_mark(one, DRAFTS["common words"]), clients)
    compare("applying a subject to every article", 1, apply, archives)
    for name, path in PAGES.items():
        compare(name, 11, lambda one, path=path: page(one, path), clients)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with text, label and outlet")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the archives for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(options.corpus, options.keep or Path(folder), Path(folder))

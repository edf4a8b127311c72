"""Searches beside a plain scan of the texts, at two sizes of archive: `python -m benchmarks.search modern.jsonl`.

The archives repeat the corpus's articles, so the larger has ten times the matches. A time is the median CPU time of
the first page, with its total, counts and excerpts, on a new connection. Nothing is kept between requests.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.plain_scan import Text
from benchmarks.serve import archives_in, shuffled_records
from phanloai.query import parse_query
from phanloai.store.archive import open_archive, transaction
from phanloai.store.search import matching
from phanloai.store.search_facets import write_facets
from phanloai.store.search_index import BLOCK, write_block
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import Guard

SIZES = (20_000, 200_000)
ROUNDS = 9
PHRASES = (
    "bão|Lào|lũ|Huế|Hòa Phát|Hoà Bình|thuỷ điện|Đà Nẵng|Hà Nội|Việt Nam|Trung Quốc|giá vàng|lãi suất|bất động sản"
    "|Ngân hàng Nhà nước|trí tuệ nhân tạo|tai nạn giao thông|sốt xuất huyết|đội tuyển Việt Nam|xe điện|1,5 tỷ"
    "|Bà Rịa - Vũng Tàu|tại TP.HCM|chỉ số VN-Index|dịch Covid-19"
)
QUERIES = {phrase: ([[phrase]], []) for phrase in PHRASES.split("|")} | {
    "bão OR lũ": ([["bão", "lũ"]], []),
    "giá vàng, ngân hàng": ([["giá vàng"], ["ngân hàng"]], []),
    "bão -“dự báo”": ([["bão"]], ["dự báo"]),
    "học phí OR học bổng, đại học -Mỹ": ([["học phí", "học bổng"], ["đại học"]], ["Mỹ"]),
    '"sân bay" "Long Thành"': ([["sân bay"], ["Long Thành"]], []),
}
HARDER = ("hoa phat", "da nang", "viet nam", "người", "của", "của những và được", "qzxwv")
"""Without diacritics, the commonest words, and what is absent."""


def scanned(database, queries):
    """For each query, the ids that the plain scan finds."""
    copies, found = defaultdict(list), defaultdict(set)
    for number, *parts in database.execute("SELECT id, title, lead, text FROM articles JOIN bodies ON article = id"):
        copies[tuple(parts)].append(number)
    for parts, numbers in copies.items():
        text = Text(*parts)
        for typed, meaning in queries.items():
            found[typed].update(numbers if text.matches(*meaning) else ())
    return found


def milliseconds(clients, path, typed):
    """The archives take turns, so that noise falls on both."""
    times = [[] for _ in clients]
    for _ in range(ROUNDS):
        for taken, client in zip(times, clients, strict=True):
            start = time.process_time()
            assert client.get(path, query_string={"q": typed}).status_code == 200
            taken.append(1000 * (time.process_time() - start))
    return list(map(median, times))


def print_costs(database):
    start = time.process_time()
    with transaction(database):
        write_block(database, 1)
        write_facets(database, 1)
    print(f"\nIndexing {BLOCK:,} articles: {time.process_time() - start:.2f} s")
    sizes = "SELECT total(pgsize) / 1e6 FROM dbstat WHERE name GLOB ?"
    for name, pattern in (("archive", "*"), ("index", "search_[bpf][loa]*"), ("FTS5 table", "search_d*")):
        print(f"The {name}: {database.execute(sizes, (pattern,)).fetchone()[0]:,.0f} MB")


def main(corpus, folder):
    archives = archives_in(folder, shuffled_records(corpus), SIZES)
    clients = [create_app(Context(archive), Guard()).test_client() for archive in archives]
    queries = QUERIES | {phrase: ([[phrase]], []) for phrase in HARDER}
    print("| Query | Matches | Unlike the scan | Page, ms | Ratio | API, ms | Ratio |\n|---|---|---|---|---|---|---|")
    with open_archive(archives[1]) as database:
        expected = scanned(database, queries)
        for typed in queries:
            found = set(matching(database, parse_query(typed)).tolist())
            times = (milliseconds(clients, path, typed) for path in ("/", "/api/articles"))
            shown = " | ".join(f"{small:.1f} → {large:.1f} | {large / small:.2f}" for small, large in times)
            print(f"| {typed} | {len(found):,} | {len(found ^ expected[typed])} | {shown} |", flush=True)
        print_costs(database)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with text, label and outlet")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the archives for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.corpus, options.keep or Path(scratch))

"""Two one-thread workers against one: `python -m benchmarks.cluster [--articles N] [--format jsonl|parquet]`.

Each time is the whole `phanloai spread` process, with the cluster's start and end. The data set is written to the
temporary folder (TMPDIR): about 3 GB for a million articles as JSON Lines.
"""

import argparse
import filecmp
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import msgspec

from benchmarks.process import PHANLOAI, run
from scripts import corpora

GOAL = 1.7


def write_partitions(folder, articles, partitions, kind):
    """VNTC-10's test articles over and over, each with an id of its own."""
    import pyarrow
    from pyarrow import parquet

    texts = [row.text for row in sorted(corpora.read("vntc10-test"), key=lambda row: row.draw)]
    folder.mkdir()
    for part in range(partitions):
        numbers = range(part * articles // partitions, (part + 1) * articles // partitions)
        records = [{"id": number, "text": texts[number % len(texts)]} for number in numbers]
        path = folder / f"part-{part}.{kind}"
        if kind == "parquet":
            parquet.write_table(pyarrow.Table.from_pylist(records), path)
        else:
            path.write_bytes(b"".join(msgspec.json.encode(record) + b"\n" for record in records))


def check_equal(one, other):
    names = sorted({path.name for folder in (one, other) for path in folder.glob("part-*")})
    if not names or filecmp.cmpfiles(one, other, names, shallow=False)[0] != names:
        sys.exit("The results of one and of two workers differ.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=1_000_000)
    parser.add_argument("--partitions", type=int, default=100)
    parser.add_argument("--format", choices=("jsonl", "parquet"), default="jsonl")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        with ProcessPoolExecutor(1) as pool:  # gives its memory back
            pool.submit(write_partitions, root / "data", chosen.articles, chosen.partitions, chosen.format).result()
        run(*PHANLOAI, "classify", root / "data" / f"part-0.{chosen.format}")  # compiles the kernels, if need be

        def spread(workers):
            output = root / str(workers)
            return run(*PHANLOAI, "spread", root / "data", "-o", output, "--workers", workers, "--threads", 1).seconds

        times = {"one worker": spread(1), "two workers": spread(2), "two workers, nothing missing": spread(2)}
        check_equal(root / "1", root / "2")
    print(f"{chosen.articles:,} articles in {chosen.partitions} {chosen.format} partitions\n")
    print("| Run | Seconds | Articles a second |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {seconds:.1f} | {chosen.articles / seconds:,.0f} |")
    print(f"\nTwo workers are {times['one worker'] / times['two workers']:.2f}× one (goal: {GOAL}×). Same results.")


if __name__ == "__main__":
    main()

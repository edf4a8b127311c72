"""`phanloai table` against pandas and scikit-learn, whole process: `python -m benchmarks.table [--rows N]`.

It exits with 1 if a command takes over twice the peer's time, or if their results differ.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.process import PEERS, PHANLOAI, run

PEER = [sys.executable, "-P", PEERS / "table.py"]
OURS = [*PHANLOAI, "table"]
TARGET = 2


def write_table(path, rows):
    """Five categorical and five numeric columns, each of which says a little about one of three results."""
    chance = np.random.default_rng(0)
    truth = chance.integers(3, size=rows)
    values = np.array(["Giỏi", "Khá", "Trung bình", "Yếu", "Kém", "Xuất sắc"])
    columns = {f"Loại {place}": values[truth + chance.integers(4, size=rows)] for place in range(5)}
    columns |= {f"Điểm {place}": chance.normal(5 + truth / 2, 1.5).round(2) for place in range(5)}
    columns["Kết quả"] = np.array(["Đúng hạn", "Trễ hạn", "Thôi học"])[truth]
    pd.DataFrame(columns).to_csv(path, index=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3, help="the best time counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table, model, pickled, ours, theirs = (Path(folder, name) for name in ("t.csv", "m", "p", "a.csv", "b.csv"))
        write_table(table, options.rows)
        predict, peer_predict = [*OURS, "predict", table, "-m", model], [*PEER, "predict", table, pickled, theirs]
        train = [*OURS, "train", table, "--target", "Kết quả", "-o", model]
        steps = {
            "train": (train, [*PEER, "train", table, "Kết quả", pickled]),
            "predict, CSV": ([*predict, "-o", ours], peer_predict),
            "predict, JSON Lines": ([*predict, "--format", "jsonl"], None),
            "predict, table": (predict, None),
        }
        print(f"| {options.rows:,} rows | phanloai | pandas + scikit-learn | Ratio |\n|---|---|---|---|")
        met = True
        for name, (own_command, peer_command) in steps.items():
            own = min(run(*own_command).seconds for _ in range(options.repeats))
            if peer_command:  # the other formats are held to the peer's CSV
                peer = min(run(*peer_command).seconds for _ in range(options.repeats))
            print(f"| {name} | {own:.2f} s | {peer:.2f} s | {own / peer:.2f} |", flush=True)
            met &= own <= TARGET * peer
        first, second = pd.read_csv(ours), pd.read_csv(theirs)
    same, gap = (first["label"] == second["label"]).mean(), (first["confidence"] - second["confidence"]).abs().max()
    print(f"\nSame label: {same:.4%}. Largest difference in confidence: {gap:.1e}.")
    return int(not (met and same == 1 and gap < 1e-9))


if __name__ == "__main__":
    sys.exit(main())

"""The cost of comparing 60 settings on VNTC-10: `python -m benchmarks.compare DATA`.

DATA holds the folders vntc10-train and vntc10-test. The peer runs on a sample: its pyvi stage is scaled up by bytes,
and its scikit-learn loop is not, so its time is too low. With `--every 1` it runs whole, for over half an hour.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.process import PEERS, PHANLOAI, run

ONE = ("--keep", "nouns", "--select", "chi2", "--features", "5000")
SIXTY = ("--keep", "all,nouns", "--select", "tf,df,chi2,ig,mi,topic-words", "--features", "500,1000,5000,10000,20000")
SAMPLE = Path(__file__).parents[1] / "corpus" / "sample"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--every", type=int, default=100, help="the peer reads one article in so many")
    parser.add_argument("--output", type=Path, help="keep the report of the 60 settings in this folder")
    arguments = parser.parse_args()
    train, test = arguments.data / "vntc10-train", arguments.data / "vntc10-test"
    with tempfile.TemporaryDirectory() as scratch:

        def compare(corpus, *options):
            output = arguments.output or scratch
            return run(*PHANLOAI, "compare", corpus, "--classifier", "multinomial-nb", "-o", output, *options)

        compare(SAMPLE, *ONE)  # compiles, where this is the first use
        runs = [[compare(train, "--test", test, *grid) for grid in (ONE, SIXTY)] for _ in range(arguments.repeats)]
    one, sixty = (median(side.seconds for side in sides) for sides in zip(*runs, strict=True))
    one_cpu, sixty_cpu = (median(side.cpu_seconds for side in sides) for sides in zip(*runs, strict=True))
    gigabytes = max(pair[1].megabytes for pair in runs) / 1000
    peer = json.loads(run(sys.executable, PEERS / "compare.py", train, test, arguments.every).output)
    theirs = peer["pyvi"] + peer["loop"]
    print("| What | Measured |\n|---|---|")
    print(f"| 60 settings against one `nouns` setting | {sixty:.1f} s / {one:.1f} s = {sixty / one:.2f}× |")
    print(f"| The same in CPU time | {sixty_cpu:.1f} s / {one_cpu:.1f} s = {sixty_cpu / one_cpu:.2f}× |")
    print(f"| Peak memory of the 60 | {gigabytes:.2f} GB |")
    print(
        f"| pyvi once ({peer['pyvi']:.0f} s), then scikit-learn ({peer['loop']:.0f} s), from 1 article in"
        f" {arguments.every} | {theirs:.0f} s / {sixty:.1f} s = {theirs / sixty:.0f}× |"
    )


if __name__ == "__main__":
    main()

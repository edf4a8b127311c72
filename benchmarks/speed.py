"""Speed and memory beside the peers, on VNTC-10: `python -m benchmarks.speed [WORD…] [--work FOLDER]`.

Each side of a row runs in a fresh process, in turn, several times. pyvi's times are scaled up from 500 articles.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.process import PEERS, PHANLOAI, run

HEADLINE = "Ngân hàng giảm lãi suất cho doanh nghiệp"


def rows(work):
    """(work, our side, the other side's name, that side). A side is a function that gives a Run."""
    scales = json.loads((work / "scales.json").read_text())

    def command(*arguments):
        return lambda: run(*PHANLOAI, *arguments)

    def classify(source, *options, model="default"):
        return command("classify", work / source, "--model", work / f"{model}.model", "--format", "jsonl", *options)

    def train(*options):
        return command("train", work / "train", "-o", work / "timed.model", *options)

    def script(peer, job, source):
        model = work / ("timed.peer" if job == "train" else f"{peer}.model")
        return lambda: run(sys.executable, PEERS / "folder.py", peer, job, source, model)

    def scaled(peer, job, name):
        def side():
            start, sample = (script(peer, job, work / f"{name}-{size}")() for size in ("tiny", "sample"))
            return sample._replace(seconds=start.seconds + (sample.seconds - start.seconds) * scales[name], megabytes=0)

        return side

    def call(name):
        def side():
            result = run(sys.executable, "-m", "benchmarks.calls", name, work)
            return result._replace(seconds=float(result.output), megabytes=0)

        return side

    pyvi, rust = "pyvi + scikit-learn script", "underthesea script"
    fit, label = script("underthesea", "train", work / "train"), script("underthesea", "classify", work / "test")
    batch, one_text = call("classify"), command("classify", "--model", work / "default.model", "--text", HEADLINE)
    evaluate = command("evaluate", work / "test", "--model", work / "default.model")
    return [
        ("`model.classify`", batch, "`predict_batch`", call("underthesea")),
        ("`classify` on the folder", classify("test"), rust, label),
        ("`classify` on the folder", classify("test"), pyvi, scaled("pyvi", "classify", "test")),
        ("`train`", train(), rust, fit),
        ("`train`", train(), pyvi, scaled("pyvi", "train", "train")),
        ("`train --classifier multinomial-nb`", train("--classifier", "multinomial-nb"), rust, fit),
        ("`phanloai.segment`", call("segment"), "pyvi", call("pyvi")),
        ("`phanloai.tag`", call("tag"), "pyvi", call("pyvi-tag")),
        (
            "`classify`, nouns model",
            classify("test", model="nouns"),
            pyvi,
            scaled("pyvi-nouns", "classify", "test"),
        ),
        ("one article a call", call("classify-one"), "`predict`", call("underthesea-one")),
        ("`classify --text`", one_text, pyvi, script("pyvi", "text", HEADLINE)),
        ("`--help`", command("--help"), "`import numpy`", lambda: run(sys.executable, "-c", "import numpy")),
        ("500,000 JSON lines", classify("500000.jsonl"), "50,000", classify("50000.jsonl")),
        ("headlines", call("classify-headlines"), "`predict_batch`", call("underthesea-headlines")),
        ("the bundled model", call("bundled"), "without its subjects", call("bundled-topics")),
        ("`classify` on JSON Lines", classify("50000.jsonl"), "the folder", classify("test")),
        ("NFD text", call("classify-nfd"), "NFC text", batch),
        ("text without diacritics", call("classify-unaccented"), "with them", batch),
        ("`explain=True`", call("explain"), "without", batch),
        ("`TopicClassifier.predict`", call("estimator"), "`model.classify`", batch),
        ("`VietnameseVectorizer.transform`", call("vectorizer"), "`model.classify`", batch),
        ("`classify --explain`", classify("test", "--explain"), "without", classify("test")),
        ("`classify` on CSV", classify("test.csv"), "the folder", classify("test")),
        ("`classify` on 5,038 HTML pages", classify("pages"), "the folder", classify("test")),
        ("`evaluate`", evaluate, "`classify`", classify("test")),
        ("`segment` on the folder", command("segment", work / "test"), "`classify`", classify("test")),
    ]


def prepare(work):
    """Write the inputs once. Train phanloai's models every time, which also compiles its kernels."""
    if not (work / "scales.json").exists():
        run(sys.executable, "-m", "benchmarks.inputs", work)
    for peer, source in (("underthesea", "train"), ("pyvi", "train-sample"), ("pyvi-nouns", "train-sample")):
        if not (work / f"{peer}.model").exists():
            run(sys.executable, PEERS / "folder.py", peer, "train", work / source, work / f"{peer}.model")
    for name, keep in (("default", "content"), ("nouns", "nouns")):
        run(*PHANLOAI, "train", work / "train", "--keep", keep, "-o", work / f"{name}.model")
    run(*PHANLOAI, "classify", work / "test", "--explain")  # and brings the folder into the disk cache


def describe(runs):
    seconds, megabytes = [one.seconds for one in runs], max(one.megabytes for one in runs)
    spread = (max(seconds) - min(seconds)) / 2 / median(seconds)
    return f"{median(seconds):.3g} s ±{spread:.0%}" + (f", {megabytes:.0f} MB" if megabytes else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the rows whose name holds one of these")
    parser.add_argument("--work", type=Path, help="keep the inputs (3 GB) in this folder, for the next run")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = options.work or Path(temporary)
        prepare(work)
        print("| Work | phanloai | Beside | Its time | Speed |\n|---|---|---|---|---|")
        for name, ours, beside, theirs in rows(work):
            if not options.words or any(word in name for word in options.words):
                mine, other = zip(*((ours(), theirs()) for _ in range(options.repeats)), strict=True)
                ratio = median(one.seconds for one in other) / median(one.seconds for one in mine)
                print(
                    f"| {name} | {describe(mine)} | {beside} | {describe(other)} | {ratio:.3g}× |",
                    flush=True,
                )


if __name__ == "__main__":
    main()

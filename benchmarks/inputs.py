"""Write the speed benchmark's inputs into a folder: `python -m benchmarks.inputs FOLDER`."""

import csv
import html
import sys
from pathlib import Path

import msgspec

from scripts import corpora

SAMPLE = 500


def write_folder(folder, rows):
    """As VNTC is published: a folder per topic of UTF-16 files."""
    for row in rows:
        (folder / row.id).parent.mkdir(parents=True, exist_ok=True)
        (folder / row.id).write_bytes(row.text.encode("utf-16"))


def write_lines(path, rows, count):
    """Every article brings five words that no other has."""
    letters = str.maketrans("0123456789", "bcdđghklmn")
    with path.open("wb") as file:
        for number in range(count):
            new = " ".join(f"{vowel}{number}".translate(letters) for vowel in "aêôưy")
            file.write(msgspec.json.encode({"id": number, "text": f"{rows[number % len(rows)].text} {new}"}) + b"\n")


def main(folder):
    scales = {}
    for name in ("train", "test"):
        rows = corpora.read(f"vntc10-{name}")
        sample = sorted(rows, key=lambda row: row.draw)[:SAMPLE]
        write_folder(folder / name, rows)
        write_folder(folder / f"{name}-sample", sample)
        write_folder(folder / f"{name}-tiny", {row.label: row for row in sample}.values())
        (folder / f"{name}.json").write_bytes(
            msgspec.json.encode([[row.text for row in rows], [row.label for row in rows]])
        )
        scales[name] = sum(len(row.text) for row in rows) / sum(len(row.text) for row in sample)
    write_lines(folder / "50000.jsonl", rows, 50_000)
    write_lines(folder / "500000.jsonl", rows, 500_000)
    with (folder / "test.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *((row.id, row.text) for row in rows)])
    (folder / "pages").mkdir(exist_ok=True)
    for number, row in enumerate(rows[::10]):
        title, *paragraphs = map(html.escape, row.text.strip().splitlines())
        body = f"<article><h1>{title}</h1>{''.join(f'<p>{paragraph}</p>' for paragraph in paragraphs)}</article>"
        (folder / "pages" / f"{number}.html").write_text(f"<!doctype html><title>{title}</title><body>{body}", "utf-8")
    (folder / "scales.json").write_bytes(msgspec.json.encode(scales))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

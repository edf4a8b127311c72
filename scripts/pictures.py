"""Remake the screenshots of the README and the guides: `python -m scripts.pictures`.

It needs Chromium and the extra `test`. All that they show comes from the practice outlets, and so is model-written.
"""

import io
import re
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.browser import CHROMIUM
from scripts.practice_outlets import ROOT, practice_outlets

COMMAND = [sys.executable, "-m", "phanloai"]
GUIDES = ROOT / "docs/guides"


def phanloai(line, *paths):
    subprocess.run([*COMMAND, *line.split(), *paths], check=True, stdout=subprocess.DEVNULL)


def follow_the_guides():
    with practice_outlets() as addresses:
        for address in addresses:
            phanloai(f"feeds add {address} --feeds practice.toml --delay 0")
        phanloai("run --feeds practice.toml --db practice.db --delay 0")
        phanloai(f"feeds add {addresses[0]} --feeds thesis.toml --delay 0")
        phanloai("crawl --since 90d --feeds thesis.toml --db thesis.db --delay 0")
    phanloai("subjects add --db practice.db", ROOT / "docs/examples/subjects.toml")
    phanloai("digest --db practice.db")
    phanloai("export --db thesis.db --outlet-labels --no-copies -o thesis.jsonl")
    phanloai("audit thesis.jsonl --clean cleaned.jsonl")
    phanloai("compare cleaned.jsonl --keep all,nouns --select chi2,ig --features 30,100,300 --language vi -o report")


@contextmanager
def reading_room():
    arguments = [*COMMAND, "serve", "--db", "practice.db", "--port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def photograph(page, path, width, height):
    page.set_viewport_size({"width": width, "height": height})
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)


def main():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        follow_the_guides()
        with reading_room() as address, sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
            page.goto(Path("practice-digest/index.html").resolve().as_uri())
            photograph(page, GUIDES / "briefing.png", 760, 975)
            page.goto(Path("report/report.html").resolve().as_uri())
            photograph(page, GUIDES / "report.png", 1000, 915)
            page.goto(address)
            photograph(page, ROOT / "docs/reading-room.png", 1280, 860)
            page.get_by_role("link", name="Thử", exact=True).click()
            page.locator("textarea").fill("Ngân hàng giảm lãi suất cho vay mua nhà")
            with page.expect_navigation():
                page.locator("form:has(textarea) button").first.click()
            photograph(page, GUIDES / "try.png", 860, 905)


if __name__ == "__main__":
    main()

"""How well and how fast pages' bodies are extracted, beside trafilatura: `python -m benchmarks.extraction`.

For the Vietnamese pages, the reference is the text of each outlet's own body element, less its boxes of other
headlines. The extractor was written with these pages at hand, so they are also scored "bare": without the class names,
ids and structured data that could give the body away.

Scrapinghub's article extraction benchmark has its own references and score. Its "held-out" half is that whose errors
are never looked at while the extractor is changed.
"""

import gzip
import hashlib
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import harmonic_mean, mean

import lxml.html

from phanloai.sources.html import read_page
from phanloai.strings import tidy

WEB = Path(__file__).parents[2] / "shared" / "web"
BODIES = {
    "baodautu": '//*[@id="content_detail_news"]',
    "dantri": '//*[contains(@class, "dt-leading-160")][p]',
    "vietnamnet": '//*[@id="maincontent" or @class="ArticleContent"]',
    "vnexpress": '//article[contains(@class, "fck_detail")]',
    "znews": '//*[@class="the-article-body"]',
}
VIDEOS = {"vnexpress-8", "vnexpress-9"}
_OTHER_NEWS = (
    './/script | .//style | .//h1 | .//p[@class="description"] | .//*[starts-with(@type, "Related")]'
    ' | .//*[contains(@class, "relate") or contains(@class, "inner-article") or contains(@class, "ck-cms-insert")]'
)


def reference(path):
    if path.stem in VIDEOS:
        return ""
    root = lxml.html.fromstring(path.read_text(encoding="utf-8"))
    body = root.xpath(BODIES.get(path.stem.partition("-")[0], '//*[contains(@class, "afcbc-body")]'))[0]
    for element in body.xpath(_OTHER_NEWS):
        element.drop_tree()
    return " ".join(body.itertext())


def bare(data):
    return re.sub(rb"""\s(?:class|id|itemprop|type|role|data-role)=(?:"[^"]*"|'[^']*')""", b"", data)


def f1(found, expected, beside=()):
    """Over syllables. The title and lead in `beside` may stand in `found` at no cost."""
    found, expected, free = (Counter(re.findall(r"\w+", tidy(text))) for text in (found, expected, " ".join(beside)))
    found -= (found - expected) & free
    return 2 * (found & expected).total() / (found.total() + expected.total()) if found or expected else 1.0


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3) if words else 0))


def shingle_f1(pairs):
    """Scrapinghub's score of (found, expected) texts: the F1 of the mean precision and recall of four-word shingles."""
    counts = [(shingles(found), shingles(expected)) for found, expected in pairs]
    precision = mean((found & expected).total() / found.total() for found, expected in counts if found)
    recall = mean((found & expected).total() / expected.total() for found, expected in counts if expected)
    return harmonic_mean([precision, recall])


def scrapinghub_pages():
    """The name, bytes and true body of each page."""
    truth = json.loads((WEB / "benchmark/ground-truth.json").read_bytes())
    for name, known in truth.items():
        yield name, gzip.decompress((WEB / f"benchmark/html/{name}.html.gz").read_bytes()), known["articleBody"]


def is_held_out(name):
    return hashlib.sha256(name.encode()).digest()[0] % 2 == 1


def score_vietnamese(extractors):
    print("| Pages | Extractor | Mean F1 | Without the two videos | Worst | CPU ms a page |\n|---|---|---|---|---|---|")
    for form, change in (("as saved", bytes), ("bare", bare)):
        for name, extract in extractors.items():
            scores, seconds = {}, 0.0
            for path in sorted(WEB.glob("pages/*.html")):
                page, data = read_page(path.read_bytes()), change(path.read_bytes())
                started = time.process_time()
                body = extract(data)
                seconds += time.process_time() - started
                scores[path.stem] = f1(body, reference(path), (page.title, page.lead))
            texts = [score for stem, score in scores.items() if stem not in VIDEOS]
            means = f"{sum(scores.values()) / len(scores):.3f} | {sum(texts) / len(texts):.3f} | {min(texts):.3f}"
            print(f"| {form} | {name} | {means} | {1000 * seconds / len(scores):.1f} |")


def score_scrapinghub(extractors):
    """The extractors take turns on each page, so that a busy machine slows them alike."""
    pairs, seconds = {name: {} for name in extractors}, Counter()
    for page, data, expected in scrapinghub_pages():
        for name, extract in extractors.items():
            started = time.process_time()
            pairs[name][page] = extract(data), expected
            seconds[name] += time.process_time() - started
    print("| Scrapinghub's pages | F1 | Held-out half | CPU ms a page |\n|---|---|---|---|")
    for name, found in pairs.items():
        held_out = shingle_f1(pair for page, pair in found.items() if is_held_out(page))
        print(
            f"| {name} | {shingle_f1(found.values()):.3f} | {held_out:.3f} | {1000 * seconds[name] / len(found):.1f} |"
        )


def main():
    import trafilatura

    extractors = {
        "phanloai": lambda data: read_page(data).body,
        "trafilatura": lambda data: trafilatura.extract(data, include_comments=False) or "",
        "trafilatura, precise": lambda data: (
            trafilatura.extract(data, include_comments=False, favor_precision=True) or ""
        ),
    }
    score_vietnamese(extractors)
    print()
    score_scrapinghub(extractors)


if __name__ == "__main__":
    main()

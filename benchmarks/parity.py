"""Do the kernels give pyvi's words and tags? `python -m benchmarks.parity` checks 400 articles of each corpus."""

from pyvi import ViPosTagger, ViTokenizer

import phanloai
from scripts import corpora

CORPORA = ("vntc10-train", "vntc10-test", "vntc27-train", "vntc27-test", "modern")


def main():
    texts = [row.text for name in CORPORA for row in sorted(corpora.read(name), key=lambda row: row.draw)[-400:]]
    same_words = same_tags = 0
    ours = phanloai.segment(texts, normalize=False), phanloai.tag(texts, normalize=False)
    for text, words, tagged in zip(texts, *ours, strict=True):
        expected = ViTokenizer.tokenize(text)
        same_words += " ".join(words) == expected
        same_tags += tagged == list(zip(*ViPosTagger.postagging(expected), strict=True))
    print(f"Of {len(texts):,} articles, {same_words:,} have pyvi's words and {same_tags:,} its tags.")


if __name__ == "__main__":
    main()

"""The script that people write instead: feedparser, requests, trafilatura, pyvi, scikit-learn and SQLite.

python nightly.py train CORPUS MODEL
python nightly.py run FEEDS.toml MODEL DATABASE THREADS
"""

import pickle
import sqlite3
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import feedparser
import requests
import trafilatura
from pyvi import ViTokenizer


def train(corpus, model):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    files = sorted(Path(corpus).glob("*/*.txt"))
    texts = [ViTokenizer.tokenize(file.read_text(encoding="utf-8")) for file in files]
    pipeline = make_pipeline(TfidfVectorizer(), MultinomialNB()).fit(texts, [file.parent.name for file in files])
    Path(model).write_bytes(pickle.dumps(pipeline))


def read_feed(url):
    with requests.Session() as session:
        entries = feedparser.parse(session.get(url, timeout=60).content).entries
        return [
            (entry.link, entry.title, trafilatura.extract(session.get(entry.link, timeout=60).content) or entry.summary)
            for entry in entries
        ]


def run(feeds, model, database, threads):
    pipeline = pickle.loads(Path(model).read_bytes())
    urls = [feed["url"] for feed in tomllib.loads(Path(feeds).read_text(encoding="utf-8"))["feed"]]
    archive = sqlite3.connect(database)
    archive.execute("CREATE TABLE articles (url PRIMARY KEY, title, text, topic)")
    with ThreadPoolExecutor(int(threads)) as pool:
        for articles in pool.map(read_feed, urls):
            topics = pipeline.predict([ViTokenizer.tokenize(f"{title}\n{text}") for _, title, text in articles])
            with archive:
                rows = ((*article, topic) for article, topic in zip(articles, topics, strict=True))
                archive.executemany("INSERT INTO articles VALUES (?, ?, ?, ?)", rows)


if __name__ == "__main__":
    {"train": train, "run": run}[sys.argv[1]](*sys.argv[2:])

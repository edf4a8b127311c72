from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from benchmarks.outlet import write_feed_list
from phanloai.cli import main
from phanloai.nightly.export import export
from phanloai.nightly.run import crawl, run
from tests.crawl.conftest import dns, outlet, serve  # noqa: F401


@pytest.fixture
def night(tmp_path, serve, monkeypatch):  # noqa: F811
    """One archive, and the ways to work on it."""
    db = tmp_path / "news.db"
    monkeypatch.setenv("PHANLOAI_DB", str(db))

    def feed_list(*feeds, **settings):
        return write_feed_list(tmp_path / "feeds.toml", feeds, **settings)

    return SimpleNamespace(
        db=db,
        digest=tmp_path / "news-digest",
        feed_list=feed_list,
        crawl=lambda *feeds, **settings: crawl(feed_list(*feeds, **settings), db),
        run=lambda *feeds, **settings: run(feed_list(*feeds, **settings), db),
        records=lambda: list(export(db)),
        cli=lambda *words: CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False),
    )

"""Articles that an earlier version stored get their stories when a page needs them."""

import pytest


@pytest.mark.parametrize("path", ["/?stories=1", "/articles/{}"])
def test_a_page_groups_the_days_that_it_shows(client, database, add, examples, path):
    pair = [add("Tin mới", examples[0][0], added="2026-12-01T01:00:00Z") for _ in range(2)]
    assert client.get(path.format(pair[0])).status_code == 200
    assert [row[0] for row in database.execute("SELECT story FROM articles WHERE id >= ?", pair[:1])] == [pair[0]] * 2
    assert database.execute("SELECT count(*) FROM articles WHERE story IS NULL").fetchone()[0]

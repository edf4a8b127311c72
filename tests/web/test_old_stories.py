"""Articles that an earlier version stored get their stories when a page needs them."""

import pytest

from phanloai.store.archive import transaction


@pytest.mark.parametrize("path", ["/?stories=1", "/articles/{}"])
def test_a_page_groups_the_days_that_it_shows(client, database, add, examples, path):
    pair = [add("Tin mới", examples[0][0], added="2026-12-01T01:00:00Z") for _ in range(2)]
    assert client.get(path.format(pair[0])).status_code == 200
    assert [row[0] for row in database.execute("SELECT story FROM articles WHERE id >= ?", pair[:1])] == [pair[0]] * 2
    assert database.execute("SELECT count(*) FROM articles WHERE story IS NULL").fetchone()[0]


def test_a_row_has_the_earlier_days_of_its_story(client, add, examples):
    """Otherwise the next page would hide the earlier article under a row that has been shown without it."""
    early, _ = (add("Tin mới", examples[0][0], added=f"2026-12-0{day}T01:00:00Z", outlet="a.example") for day in (1, 2))
    for number in range(30):
        add(f"Tin {number}", "khác", added="2026-12-02T00:00:00Z", outlet="a.example", story=1000 + number)
    assert f'"/articles/{early}"' in client.get("/?stories=1&outlet=a.example").text


@pytest.mark.parametrize("path", ["/?stories=1", "/articles/1"])
def test_a_page_is_shown_ungrouped_while_another_is_writing(client, database, path):
    with transaction(database):
        assert client.get(path).status_code == 200

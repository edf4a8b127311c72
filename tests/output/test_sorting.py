import os

import pytest

from phanloai.errors import OutputError
from phanloai.output.sorting import Sorter
from phanloai.sources.article import Article
from phanloai.topics import TopicRegistry


def saved(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return Article(str(path), path=str(path))


def contents(folder):
    return sorted(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_files_of_one_name_are_all_kept_and_a_rerun_adds_nothing(tmp_path):
    articles = [saved(tmp_path / str(number) / "index.txt", b"%d" % number) for number in range(3)]
    saved(tmp_path / "out/xe/index.txt", b"mine")
    for expected in [(3, 0), (0, 3)]:
        sorter = Sorter(tmp_path / "out", TopicRegistry(["xe"]))
        for article in articles:
            sorter.place(article, "xe")
        assert (sorter.copied, sorter.already_there) == expected
        articles.reverse()
    assert contents(tmp_path / "out") == [b"0", b"1", b"2", b"mine"]
    assert (tmp_path / "out/xe/index.txt").read_bytes() == b"mine"


def test_labels_and_ids_stay_inside_the_folder_and_apart(tmp_path):
    topics = ["../a", "a", "A", "_doubtful"]
    sorter = Sorter(tmp_path / "out", TopicRegistry(topics))
    for topic in topics:
        sorter.place(Article("../../x", "body", title="title"), topic)
    names = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.txt"))
    assert len({name.casefold() for name in names} - {"out/_doubtful/x.txt"}) == 4
    assert all(name.startswith("out/") and name.count("/") == 2 for name in names)
    assert contents(tmp_path) == [b"title\nbody"] * 4


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")
def test_a_copy_is_as_old_and_private_as_its_original_and_follows_no_link(tmp_path):
    article = saved(tmp_path / "a.txt", b"text")
    (tmp_path / "a.txt").chmod(0o600)
    os.utime(article.path, (1000, 1000))
    (tmp_path / "out/xe").mkdir(parents=True)
    (tmp_path / "out/xe/a.txt").symlink_to(tmp_path / "elsewhere")
    Sorter(tmp_path / "out", TopicRegistry(["xe"])).place(article, "xe")
    (copy,) = (tmp_path / "out/xe").glob("a-*.txt")
    assert (copy.stat().st_mode & 0o777, copy.stat().st_mtime) == (0o600, 1000)
    assert not (tmp_path / "elsewhere").exists()


def test_a_file_system_without_hard_links_works(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    Sorter(tmp_path, TopicRegistry(["xe"])).place(Article(1, "text"), "xe")
    assert contents(tmp_path) == [b"text"]


def test_an_interrupted_copy_leaves_nothing(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "link", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Sorter(tmp_path, TopicRegistry(["xe"])).place(Article(1, "text"), "xe")
    assert contents(tmp_path) == []


def test_a_file_is_no_place_to_sort_into(tmp_path):
    with pytest.raises(OutputError, match="it is a file"):
        Sorter(saved(tmp_path / "a.txt", b"").path, TopicRegistry(["xe"]))

import shutil

from phanloai import load


def test_update_adds_a_topic_and_matches_the_spelling_of_others(phanloai, sample, model_file, tmp_path):
    shutil.copytree(sample / "the-thao", tmp_path / "more" / "Thể thao")
    (tmp_path / "more" / "thoi-tiet").mkdir()
    (tmp_path / "more" / "thoi-tiet" / "1.txt").write_text("Không khí lạnh gây sương muối và băng giá.", "utf-8")
    path = shutil.copy(model_file, tmp_path / "news.model")
    result = phanloai("train", tmp_path / "more", "--update", path, "-o", path, "--classifier", "weighted-nb")
    assert result.exit_code == 0, result.stderr
    assert "added 7 articles" in result.stderr
    assert "New topics: thoi-tiet." in result.stderr
    assert load(path).articles == load(model_file).articles | {"the-thao": 12, "thoi-tiet": 1}


def test_the_bundled_model_can_be_updated(phanloai, sample, tmp_path):
    assert phanloai("train", sample, "--update", "bundled", "-o", tmp_path / "mine").exit_code == 0
    assert load(tmp_path / "mine").articles["xe"] == load().articles["xe"] + 6


def test_other_settings_a_missing_model_and_an_svm_are_refused(phanloai, sample, model_file, tmp_path):
    phanloai("train", sample, "--classifier", "linear-svm", "--no-calibrate", "-o", tmp_path / "svm")
    for words, message in (
        ((model_file, "--keep", "nouns"), "Leave out --keep"),
        ((tmp_path / "absent",), "There is no model at"),
        ((tmp_path / "svm",), "cannot be updated"),
    ):
        result = phanloai("train", sample, "-o", tmp_path / "new", "--update", *words)
        assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "new").exists()

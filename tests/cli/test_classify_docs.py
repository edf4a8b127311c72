import re
import shlex
import shutil

import pytest


@pytest.mark.parametrize("page", ["docs/classify.md", "corpus/README.md"])
def test_the_examples_run(phanloai, sample, tmp_path, monkeypatch, page):
    shutil.copytree(sample, tmp_path / "corpus/sample")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^phanloai (.*)", (sample.parents[1] / page).read_text("utf-8"), re.MULTILINE)
    assert examples
    for example in examples:
        result = phanloai(*shlex.split(example))
        assert result.exit_code == 0, (example, result.stderr)

import re
import shlex
import shutil

import pytest


@pytest.mark.parametrize("page", ["docs/classify.md", "docs/bat-dau.md", "corpus/README.md"])
def test_the_examples_run(phanloai, sample, tmp_path, monkeypatch, page):
    shutil.copytree(sample, tmp_path / "corpus/sample")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^phanloai (.*)", (sample.parents[1] / page).read_text("utf-8"), re.MULTILINE)
    assert examples
    for example in examples:
        result = phanloai(*shlex.split(example))
        assert result.exit_code == 0, (example, result.stderr)


@pytest.mark.parametrize("page", ["docs/python.md"])
def test_the_python_examples_run(sample, tmp_path, monkeypatch, page):
    shutil.copytree(sample, tmp_path / "corpus/sample")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"^```python\n(.*?)^```", (sample.parents[1] / page).read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    assert blocks
    exec("\n".join(blocks), {})

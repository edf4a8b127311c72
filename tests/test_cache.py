"""The first run's preparation, in real processes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phanloai
from phanloai.cache import STAMPED, is_writable, share_cache, store, stored
from phanloai.text.first_run import preparing_analysis

PACKAGE = Path(phanloai.__file__).parent
READ_ONLY = """
import os, sys
def refuse(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        raise PermissionError(13, "Read-only")
sys.addaudithook(refuse)
"""
"""Makes every write fail. A folder's permissions would not stop root."""


def start(cache, setup=""):
    command = [
        sys.executable,
        "-c",
        f"{setup}\nimport phanloai.cli; phanloai.cli.main()",
        "segment",
        "--text",
        "học sinh giỏi",
    ]
    environment = os.environ | {"PHANLOAI_CACHE": str(cache)}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")


def messages(process):
    output, errors = process.communicate()
    assert (process.returncode, output) == (0, "học_sinh giỏi\n"), errors
    return errors


def test_first_runs_together_and_without_a_writable_cache(tmp_path):
    cache, blocked = tmp_path / "bộ nhớ", tmp_path / "a file"
    blocked.touch()  # unlike a folder's permissions, this stops root too
    one, other, homeless = start(cache), start(cache), start(blocked / "cache")
    assert "phanloai prepare" in messages(one) + messages(other)
    assert "Set PHANLOAI_CACHE" in messages(homeless)
    assert messages(start(cache)) == ""

    damage = {"folded-Segmenter-by_syllable*": zeroed, "_gather*": flipped, "_number_keys*": cut}
    damaged = {next(cache.rglob(pattern)): change for pattern, change in damage.items()}
    for path, change in damaged.items():
        path.write_bytes(change(path.read_bytes(), 200))
    assert "Preparing" in messages(start(cache))
    assert messages(start(cache)) == ""

    assert messages(start(cache, READ_ONLY)) == ""
    table = next(cache.rglob("folded-Segmenter-by_syllable*"))
    table.write_bytes(zeroed(table.read_bytes(), 200))
    assert "Set PHANLOAI_CACHE" in messages(start(cache, READ_ONLY))


def zeroed(data, place):
    return data[:place].ljust(len(data), b"\0")


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


def cut(data, place):
    return data[:place]


@given(st.sampled_from([zeroed, flipped, cut]), st.integers(0, 1003))
def test_any_damage_to_a_file_is_noticed(tmp_path_factory, change, place):
    path = tmp_path_factory.mktemp("cache") / "table"
    with mock.patch("phanloai.cache.cache_folder", lambda: path.parent):
        store("table", b"0123456789" * 100)
        assert stored("table") == b"0123456789" * 100
        shutil.copy(path, path.with_name("another"))
        assert stored("another") is None
        path.write_bytes(change(path.read_bytes(), place))
        assert stored("table") is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no umask")
def test_a_prepared_cache_is_readable_by_all_whatever_the_umask(tmp_path, monkeypatch, request):
    monkeypatch.setattr("phanloai.cache.cache_folder", lambda: tmp_path / "opt/cache/stamp")
    monkeypatch.setattr("phanloai.cache.is_writable", is_writable.__wrapped__)
    tmp_path.chmod(0o700)
    umask = os.umask(0o077)
    request.addfinalizer(lambda: os.umask(umask))
    assert share_cache()
    store("table", b"0123")
    assert share_cache()
    assert [path.stat().st_mode & 0o777 for path in (tmp_path, *sorted(tmp_path.rglob("*")))] == [
        0o700,
        0o755,
        0o755,
        0o755,
        0o644,
    ]


def test_a_first_run_goes_on_if_no_second_process_can_start(tmp_path, monkeypatch):
    monkeypatch.setenv("PHANLOAI_THREADS", "2")
    monkeypatch.setattr("phanloai.text.first_run.cache_folder", lambda: tmp_path)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with preparing_analysis():
        assert phanloai.segment(["học sinh"]) == [["học_sinh"]]


def test_a_prediction_imports_nothing_heavy():
    script = "import sys, phanloai; phanloai.load().classify(['giá vàng']); print(*sys.modules)"
    for _ in range(2):  # the first may have to compile
        modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "pyvi", "scipy.sparse", "scipy.linalg"} & set(modules.split())


def test_a_change_to_the_settings_gets_a_new_cache(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "phanloai", ignore=shutil.ignore_patterns("*.phanloai", "__pycache__"))
    script = "from phanloai.cache import cache_folder; print(cache_folder())"
    environment = os.environ | {"PHANLOAI_CACHE": str(tmp_path / "cache")}
    before = subprocess.check_output([sys.executable, "-Bc", script], cwd=tmp_path, env=environment)
    settings = tmp_path / "phanloai/settings.py"
    settings.write_bytes(settings.read_bytes().replace(b'"presence", "counts"', b'"counts", "presence"'))
    assert subprocess.check_output([sys.executable, "-Bc", script], cwd=tmp_path, env=environment) != before


def test_the_stamp_covers_every_module_that_holds_a_kernel():
    with_kernels = {path for path in PACKAGE.rglob("*.py") if re.search(rb"(?m)^@\w*(kernel|step)$", path.read_bytes())}
    assert len(with_kernels) > 10
    assert with_kernels <= {path for pattern in STAMPED for path in PACKAGE.glob(pattern)}

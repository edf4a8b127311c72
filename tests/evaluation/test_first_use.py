import sys

import numba

from phanloai.evaluation.first_use import when_warm


def test_a_job_that_compiles_is_measured_again_and_a_warm_one_is_not():
    kernel, was_compiled = numba.njit(lambda number: number + 1), []

    def job():
        was_compiled.append(bool(kernel.signatures))
        kernel(1)
        return was_compiled[-1]

    assert when_warm(job)
    assert when_warm(job)
    assert was_compiled == [False, True, True]


def test_a_job_that_imports_is_measured_again(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").touch()
    monkeypatch.syspath_prepend(tmp_path)

    def job():
        was_imported = "slow_to_import" in sys.modules
        __import__("slow_to_import")
        return was_imported

    assert when_warm(job)

import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_own_feed_list(tmp_path_factory):
    """The list that `feeds add` made on this machine must not replace the default one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real articles, feeds and pages beside the checkout. They may not be redistributed."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        missing = pytest.fail if os.environ.get("PHANLOAI_REQUIRE_SHARED") else pytest.skip
        missing("needs the real articles in ../shared, which are not part of the repository")
    return folder


@pytest.fixture(scope="session")
def sample():
    """The model-written sample corpus, a folder per topic."""
    return ROOT / "corpus" / "sample"


@pytest.fixture(scope="session")
def examples(sample):
    """The sample as (text, topic) pairs."""
    return [(path.read_text("utf-8"), path.parent.name) for path in sorted(sample.glob("*/*.txt"))]

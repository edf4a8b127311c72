"""Where the stop words and the default feed list are."""

from pathlib import Path


def resource(relative: str) -> Path:
    """A file under `stopwords/` or `corpus/`: inside the package in a wheel, at the top of a checkout."""
    package = Path(__file__).parent
    packaged = package / relative
    return packaged if packaged.exists() else package.parents[1] / relative

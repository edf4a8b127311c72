import pytest

from phanloai.sources.corpus import read_corpus


@pytest.fixture(scope="session")
def sentences(sample):
    """Many hard examples, on which settings differ."""
    articles = read_corpus([str(sample)])
    return [(sentence, article.label) for article in articles for sentence in article.full_text.split(". ")]

"""Label Vietnamese news by topic.

>>> import phanloai
>>> phanloai.load().classify(["Ngân hàng giảm lãi suất cho doanh nghiệp"])[0].topic
'kinh-doanh'

Each name is imported when it is first used, so that a command loads only what it needs.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phanloai.errors import PhanloaiError as PhanloaiError
    from phanloai.evaluation.comparison import compare as compare
    from phanloai.features.vectorizer import VietnameseVectorizer as VietnameseVectorizer
    from phanloai.model.estimator import TopicClassifier as TopicClassifier
    from phanloai.model.model import Model as Model
    from phanloai.model.model import load as load
    from phanloai.model.prediction import Prediction as Prediction
    from phanloai.model.training import train as train
    from phanloai.model.updating import update as update
    from phanloai.settings import Settings as Settings
    from phanloai.text.words import segment as segment
    from phanloai.text.words import tag as tag

_HOMES = {
    "Model": "model.model",
    "PhanloaiError": "errors",
    "Prediction": "model.prediction",
    "Settings": "settings",
    "TopicClassifier": "model.estimator",
    "VietnameseVectorizer": "features.vectorizer",
    "compare": "evaluation.comparison",
    "load": "model.model",
    "segment": "text.words",
    "tag": "text.words",
    "train": "model.training",
    "update": "model.updating",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'phanloai' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"phanloai.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})

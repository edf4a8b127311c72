"""The file of a text model. docs/formats.md describes it."""

import functools
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from phanloai.features.vocabulary import Vocabulary
from phanloai.limits import MODEL_BYTES
from phanloai.model import container
from phanloai.model.container import require
from phanloai.model.model import Model
from phanloai.model.parameters import Counts, Parameters
from phanloai.model.scorer import KNOTS
from phanloai.settings import Settings
from phanloai.text.kernels import Array

BUNDLED = Path(__file__).with_name("news.phanloai")
_LARGEST = 1e15


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """The model in a file, or the bundled one, which knows 13 topics of today's news."""
    return _bundled() if path is None else _load(path)


def save(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a model, atomically."""
    parameters = model.parameters
    header = {
        "settings": asdict(model.settings),
        "topics": parameters.topics,
        "articles": parameters.sizes,
        "bias": parameters.bias,
        "log_sharpness": parameters.log_sharpness,
    }
    arrays = {"weights": _narrow(parameters.weights), "marks": parameters.marks}
    arrays |= _pack("features", parameters.features) | _pack("spare", parameters.spare)
    container.write(path, "text", header, arrays)


@functools.cache
def _bundled() -> Model:
    return _load(BUNDLED)


def _load(path: str | os.PathLike[str]) -> Model:
    with container.reading(path, "text") as (header, arrays):
        settings = Settings(**header["settings"] | {"stopwords": tuple(header["settings"]["stopwords"])}).resolved()
        topics, sizes = tuple(header["topics"]), np.array(header["articles"], np.int64)
        require(all(isinstance(topic, str) for topic in topics) and len(set(topics)) == len(topics) > 1)
        require(sizes.shape == (len(topics),) and 0 < sizes.min() <= sizes.max() < _LARGEST)
        features, spare = (_unpack(name, arrays, sizes) for name in ("features", "spare"))
        require(len(features.vocabulary))
        weights = _numbers(arrays["weights"], np.float32, features.sums.shape, _LARGEST)
        bias = _numbers(header["bias"], np.float64, sizes.shape, _LARGEST)
        log_sharpness = _numbers(header["log_sharpness"], np.float64, (KNOTS,), 50)
        marks = arrays["marks"]
        require(marks.dtype == np.int64 and marks.ndim == 1)
        return Model(settings, Parameters(topics, sizes, features, spare, weights, bias, log_sharpness, marks))


def _narrow(values: Array) -> Array:
    """Half precision, where that loses nothing."""
    halves = np.clip(values, -60_000, 60_000).astype(np.float16)
    return halves if np.array_equal(halves, values) else values


def _pack(name: str, counts: Counts) -> dict[str, Array]:
    held = counts.sums != 0
    return {
        f"{name}-terms": np.frombuffer(counts.vocabulary.lines.encode(), np.uint8),
        f"{name}-holders": counts.vocabulary.holders.astype(np.int32),
        f"{name}-held": np.packbits(held),
        f"{name}-sums": counts.sums[held],
    }


def _unpack(name: str, arrays: dict[str, Array], sizes: Array) -> Counts:
    lines, holders = arrays[f"{name}-terms"].tobytes().decode(), arrays[f"{name}-holders"].astype(np.int64)
    require(
        holders.shape == (lines.count("\n"),) and lines[-1:] in "\n" and 4 * len(holders) * len(sizes) < MODEL_BYTES
    )
    require(((holders > 0) & (holders <= sizes.sum())).all())
    sums = np.zeros((len(holders), len(sizes)), np.float32)
    places = np.flatnonzero(np.unpackbits(arrays[f"{name}-held"], count=sums.size).view(bool))
    values = _numbers(arrays[f"{name}-sums"], np.float32, places.shape, _LARGEST)
    require((values > 0).all())
    sums.ravel()[places] = values
    return Counts(Vocabulary(lines, holders, int(sizes.sum())), sums)


def _numbers(values: Any, kind: type, shape: tuple[int, ...], largest: float) -> Array:
    """Kernels trust their arrays, so each must have the shape that the others imply, and hold ordinary numbers."""
    array: Array = np.array(values, kind)
    require(array.shape == shape and -largest <= array.min(initial=0) and array.max(initial=0) <= largest)
    return array

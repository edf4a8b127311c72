"""The file of a text model, and its fingerprint. docs/formats.md describes the keys."""

import hashlib
import os
from dataclasses import asdict, astuple, replace
from typing import Any

import msgspec
import numpy as np

from phanloai.features.vocabulary import Vocabulary
from phanloai.limits import MODEL_BYTES, SUBJECTS
from phanloai.model import container
from phanloai.model.container import require
from phanloai.model.parameters import Constants, Counts, Parameters
from phanloai.model.subject import Subject
from phanloai.settings import Settings
from phanloai.text.jit import Array
from phanloai.text.keys import HASH_VERSION

FORMAT = 2
_LARGEST = 1e15
_FORMAT_1_CONSTANTS = Constants(
    lead_counts=(5, *[4] * 5, *[3] * 10, *[2] * 30, 1),
    stop_phrases=False,
    headline_tokens=24,
    prior_exponent=0.3,
    short_text_terms=128,
    short_text_scale=24.0,
    short_text_most=4.0,
    calibration_terms=(1, 4, 16, 64, 256, 1024),
    typed_words=False,
)


def write_model(path: str | os.PathLike[str], settings: Settings, parameters: Parameters) -> None:
    """Write a model, atomically."""
    header = {
        "settings": asdict(settings),
        "constants": asdict(parameters.constants),
        "topics": parameters.topics,
        "names": parameters.names,
        "subjects": msgspec.to_builtins(parameters.subjects),
        "articles": parameters.class_counts.tolist(),
        "bias": parameters.bias.tolist(),
        "log_sharpness": parameters.log_inverse_temperatures.tolist(),
        "hash_version": HASH_VERSION,
        "fingerprint_version": parameters.fingerprint_version,
    }
    arrays = {"weights": _narrow(parameters.weights), "marks": parameters.training_hashes}
    arrays |= _pack("features", parameters.features) | _pack("spare", parameters.rare_terms)
    container.write(path, "text", FORMAT, header, arrays)


def read_model(path: str | os.PathLike[str]) -> tuple[Settings, Parameters]:
    """The contents of a file of any format, or ModelError."""
    with container.reading(path, "text", FORMAT) as (header, arrays):
        settings = Settings(**header["settings"]).resolved()
        topics, class_counts = tuple(header["topics"]), np.array(header["articles"], np.int64)
        require(class_counts.shape == (len(topics),) and 0 < class_counts.min() <= class_counts.max() < _LARGEST)
        features, rare_terms = (_unpack(name, arrays, class_counts) for name in ("features", "spare"))
        if header["version"] == 1:
            header |= _format_1_keys(features.vocabulary)
        container.require_known(path, "hash version", header["hash_version"], HASH_VERSION)
        container.require_known(path, "fingerprint version", header["fingerprint_version"], 2)
        names, constants, hashes = header["names"], msgspec.convert(header["constants"], Constants), arrays["marks"]
        require(all(isinstance(text, str) for text in (*topics, *names.values())) and names.keys() <= set(topics))
        require(len(set(topics)) == len(topics) > 1 and len(features.vocabulary))
        require(hashes.dtype == np.int64 and hashes.ndim == 1 and header["constants"].keys() == vars(constants).keys())
        require(constants.lead_counts and constants.calibration_terms and all(np.diff(constants.calibration_terms) > 0))
        subjects = msgspec.convert(header["subjects"], tuple[Subject, ...])
        require(len({subject.label for subject in subjects}) == len(subjects) <= SUBJECTS)
        return settings, Parameters(
            topics,
            class_counts,
            features,
            rare_terms,
            _numbers(arrays["weights"], np.float32, features.sums.shape, _LARGEST),
            _numbers(header["bias"], np.float64, class_counts.shape, _LARGEST),
            _numbers(header["log_sharpness"], np.float64, (len(constants.calibration_terms),), 50),
            hashes,
            constants,
            names,
            subjects,
            header["fingerprint_version"],
        )


def fingerprint(settings: Settings, parameters: Parameters) -> str:
    """A digest of all that prediction reads. Version 1 left some of it out."""
    vocabulary = parameters.features.vocabulary
    rule = (settings.keep, settings.unit, bool(settings.lead), settings.weighting)
    described: tuple[object, ...] = ((parameters.topics, vocabulary.lines, settings.stopwords), rule)
    arrays = [parameters.weights, parameters.bias, parameters.log_inverse_temperatures]
    if parameters.fingerprint_version > 1:
        smoothing = float(settings.smoothing or 0)
        described += (settings.classifier, bool(settings.bigrams), smoothing, astuple(parameters.constants))
        arrays += [parameters.class_counts, vocabulary.document_frequency, parameters.features.sums]
        arrays += [vocabulary.hidden_keys]
    if settings.kind != "articles":
        described += (settings.kind,)
    if settings.dictionary:
        described += (settings.dictionary,)
    if parameters.subjects:
        described += ([(one.label, one.phrases, one.weights, one.bias) for one in parameters.subjects],)
    digest = hashlib.sha256(repr(described).encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()[:12]


def _format_1_keys(vocabulary: Vocabulary) -> dict[str, Any]:
    """The keys that format 1 lacks. Its model is unaccented if its commonest terms are nearly all ASCII."""
    commonest = vocabulary.lines[:5000]
    constants = replace(_FORMAT_1_CONSTANTS, unaccented=len(commonest.encode()) < 1.01 * len(commonest))
    return {"constants": asdict(constants), "names": {}, "subjects": [], "hash_version": 1, "fingerprint_version": 1}


def _narrow(values: Array) -> Array:
    """Half precision, where that loses nothing."""
    with np.errstate(over="ignore"):
        halves = values.astype(np.float16)
    return halves if np.array_equal(halves, values) else values


def _pack(name: str, counts: Counts) -> dict[str, Array]:
    held = counts.sums != 0
    return {
        f"{name}-terms": np.frombuffer(counts.vocabulary.lines.encode(), np.uint8),
        f"{name}-keys": counts.vocabulary.hidden_keys.view(np.int64),
        f"{name}-holders": counts.vocabulary.document_frequency.astype(np.int32),
        f"{name}-held": np.packbits(held),
        f"{name}-sums": counts.sums[held],
    }


def _unpack(name: str, arrays: dict[str, Array], class_counts: Array) -> Counts:
    lines, frequency = arrays[f"{name}-terms"].tobytes().decode(), arrays[f"{name}-holders"].astype(np.int64)
    require(
        frequency.shape == (lines.count("\n"),)
        and lines[-1:] in "\n"
        and 4 * len(frequency) * len(class_counts) < MODEL_BYTES
    )
    require(((frequency > 0) & (frequency <= class_counts.sum())).all())
    sums = np.zeros((len(frequency), len(class_counts)), np.float32)
    places = np.flatnonzero(np.unpackbits(arrays[f"{name}-held"], count=sums.size).view(bool))
    values = _numbers(arrays[f"{name}-sums"], np.float32, places.shape, _LARGEST)
    require((values > 0).all())
    sums.ravel()[places] = values
    keys = arrays.get(f"{name}-keys", np.zeros(0, np.int64))  # format 1 hid no term
    vocabulary = Vocabulary(lines, frequency, int(class_counts.sum()), keys.astype(np.uint64))
    require(keys.dtype == np.int64 and keys.shape == (vocabulary.is_hidden.sum(),))
    return Counts(vocabulary, sums)


def _numbers(values: Any, kind: type, shape: tuple[int, ...], largest: float) -> Array:
    """Kernels trust their arrays, so each must have the shape that the others imply, and hold ordinary numbers."""
    array: Array = np.array(values, kind)
    require(array.shape == shape and -largest <= array.min(initial=0) and array.max(initial=0) <= largest)
    return array

"""The range of a numeric column in training. Far outside it, answers are confident but meaningless."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.output.language import VIETNAMESE

FAR_DEVIATIONS = 4
FAR_SHARE = 0.2
"""A far number is this many standard deviations from the mean, and outside the range by this share of its width."""

_SHIFTED_ROWS = 5
_SHIFTED_DEVIATIONS = 2


class Range(NamedTuple):
    lowest: float
    highest: float
    mean: float
    deviation: float

    def __str__(self) -> str:
        return f"{self.lowest:.12g} to {self.highest:.12g}"

    @property
    def vietnamese(self) -> str:
        return f"từ {VIETNAMESE.number(self.lowest, '.12g')} đến {VIETNAMESE.number(self.highest, '.12g')}"

    def far_outside(self, values: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Which numbers are far outside. The limit is tighter if most are outside, as with marks on another scale."""
        far, known = np.zeros(len(values), bool), int((~np.isnan(values)).sum())
        if not self.deviation:  # such a column does not affect the answer
            return far
        for sign, edge in (-1, self.lowest), (1, self.highest):
            beyond, from_mean = sign * (values - edge), sign * (values - self.mean)
            far |= (beyond > FAR_SHARE * (self.highest - self.lowest)) & (from_mean > FAR_DEVIATIONS * self.deviation)
            unusual = from_mean > _SHIFTED_DEVIATIONS * self.deviation
            if known >= _SHIFTED_ROWS and ((beyond > 0) & unusual).sum() > known / 2:
                far |= unusual
        return far


def range_of(values: NDArray[np.float64]) -> Range:
    if not len(values) or values.min() == values.max():
        value = float(values[0]) if len(values) else 0.0
        return Range(value, value, value, 0.0)
    return Range(*_rounded(values.min(), values.max()), float(values.mean()), float(values.std()))


def range_of_curves(means: NDArray[Any], variances: NDArray[Any], rows: NDArray[Any]) -> Range:
    """For a model that stored no range. Each of n numbers is within √n standard deviations of their mean."""
    reach, mean = np.sqrt(variances * rows), float(np.average(means, weights=rows))
    deviation = float(np.sqrt(np.average(variances + (means - mean) ** 2, weights=rows)))
    lowest, highest = _rounded((means - reach).min(), (means + reach).max())
    return Range(lowest, highest, mean, 0.0 if are_one_curve(means, variances) else deviation)


def are_one_curve(means: NDArray[Any], variances: NDArray[Any]) -> bool:
    """Whether every label has the same normal distribution, so that the column cannot tell them apart."""
    return not (np.ptp(means) or np.ptp(variances))


def _rounded(lowest: float, highest: float) -> tuple[float, float]:
    """Rounded outwards to two digits of the range's width, so that a model holds nobody's exact figure."""
    step = Decimal(10) ** (Decimal(float(highest - lowest)).adjusted() - 1)
    low, high = (
        float((Decimal(str(edge)) / step).to_integral_value(way) * step)
        for edge, way in ((lowest, ROUND_FLOOR), (highest, ROUND_CEILING))
    )
    return low, high

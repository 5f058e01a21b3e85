"""A measured number with its uncertainty."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, measured: "Estimate | ArrayLike") -> "Estimate":
        """A single number is exact. Independent repeats (seeds) give a mean and Student's interval."""
        if isinstance(measured, Estimate):
            return measured
        repeats = np.asarray(measured, float)
        mean = float(repeats.mean())
        if repeats.ndim == 0:
            return cls(mean, mean, mean)
        n = repeats.size
        margin = float(stdtrit(n - 1, 0.975) * repeats.std(ddof=1) / np.sqrt(n)) if n > 1 else np.inf
        return cls(mean, mean - margin, mean + margin)

    @classmethod
    def resampled(cls, value: float, resamples: ArrayLike) -> "Estimate":
        """A value with the central 95% of its bootstrap resamples."""
        low, high = np.quantile(np.asarray(resamples, float), [0.025, 0.975])
        return cls(float(value), min(float(low), float(value)), max(float(high), float(value)))

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The difference of two independent estimates."""
        value = self.value - other.value
        down = float(np.hypot(self.value - self.low, other.high - other.value))
        up = float(np.hypot(self.high - self.value, other.value - other.low))
        return Estimate(value, value - down, value + up)

    def __str__(self) -> str:
        """All three numbers to the same decimal place, which gives the larger end three digits."""
        if not 0 < self.high - self.low < np.inf:
            return figure(self.value)
        places = max(0, 2 - int(np.floor(np.log10(max(-self.low, self.high)))))
        value, low, high = (
            f"{number + 0.0:,.{places}f}".replace("-", "−") if places <= 6 else figure(number)
            for number in (self.value, self.low, self.high)
        )
        return figure(self.value) if low == high else f"{value} [{low}, {high}]"


def figure(number: float) -> str:
    """A number as the book prints it: three significant digits, and thousands marked."""
    text = f"{number:,.0f}" if abs(number) >= 999.5 else f"{number + 0.0:.3g}"
    return "−" + text[1:] if text.startswith("-") else text

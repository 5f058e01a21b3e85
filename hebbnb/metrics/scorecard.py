"""Every score at once, with or without intervals over the words."""

from dataclasses import astuple, dataclass
from functools import partial

import numpy as np

from hebbnb.metrics.estimate import Estimate, jackknife, share
from hebbnb.metrics.neighbours import neighbour_lists, shared_neighbours
from hebbnb.metrics.similarity import alsd, cka, procrustes_gap, rsa
from hebbnb.metrics.translation import held_out_translation, narrow
from hebbnb.support.arrays import paired, unit_rows
from hebbnb.support.machine import thread_map


@dataclass(frozen=True)
class Kind:
    """How a score is shown, which way is `better`, and the values that it can take."""

    label: str
    better: str = "higher"
    limits: tuple[float, float] = (0.0, 1.0)


SCORES = {
    "p_at_1": Kind("Partner ranked first (P@1)"),
    "p_at_10": Kind("Partner in the top ten (P@10)"),
    "recall": Kind("Shared neighbours (10-recall)"),
    "rsa": Kind("Cosines correlate (RSA)", limits=(-1.0, 1.0)),
    "cka": Kind("Kernels align (CKA)"),
    "alsd": Kind("Cosines differ (ALSD)", "lower", (0.0, np.inf)),
    "procrustes": Kind("Gap after turning (Procrustes)", "lower", (0.0, 2.0)),
}


Lists = list[np.ndarray]


def lists_of(A: np.ndarray, B: np.ndarray) -> Lists:
    """Each word's ten nearest by cosine, on both sides."""
    return [neighbour_lists(narrow(unit_rows(side))) for side in paired(A, B)]


def _shares(A: np.ndarray, B: np.ndarray, seed: int, lists: Lists | None) -> dict[str, float]:
    """The scores that count words. Taking a word's recall as one trial, not ten, errs on the wide side."""
    found = held_out_translation(A, B, seed=seed)
    recall = float(shared_neighbours(*(lists or lists_of(A, B))).mean())
    return {"p_at_1": found.p_at_1, "p_at_10": found.p_at_10, "recall": recall}


def _of_space(key: str, n: int, X: np.ndarray, Y: np.ndarray) -> float:
    """A score of whole spaces, scaled so that a subset of the `n` words estimates the same number."""
    if key == "alsd":
        return alsd(narrow(X), narrow(Y)) * ((n - 1) / (len(X) - 1)) ** 0.5
    if key == "procrustes":
        return procrustes_gap(X, Y) / len(X) ** 0.5
    return rsa(X, Y) if key == "rsa" else cka(X, Y)


def measure(A: np.ndarray, B: np.ndarray, seed: int = 0, lists: Lists | None = None) -> dict[str, float]:
    """Each of SCORES, on unit rows. Procrustes is the root-mean-square gap a word after the best rotation.

    A caller that has `lists_of(A, B)` can pass them, and save their search.
    """
    shares = _shares(A, B, seed, lists)
    return {key: shares[key] if key in shares else _of_space(key, len(A), A, B) for key in SCORES}


def measure_with_intervals(A: np.ndarray, B: np.ndarray, lists: Lists | None = None) -> dict[str, Estimate]:
    """`measure`, with 95% intervals for another draw of as many words."""
    shares = _shares(A, B, 0, lists)

    def estimate(key: str) -> Estimate:
        found = (
            share(shares[key], len(A)) if key in shares else jackknife(partial(_of_space, key, len(A)), A, B)
        )
        return Estimate(*np.clip(astuple(found), *SCORES[key].limits).tolist())

    return dict(zip(SCORES, thread_map(estimate, SCORES), strict=True))

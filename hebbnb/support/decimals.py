"""Rows of short decimals, read and written several times as fast as by NumPy. A file of vectors is little else."""

import numpy as np
from numba import njit

LONGEST = len("-1.23456789e-05")  # a float32 with every digit
_POWERS = np.array([float(10**n) for n in range(23)])  # a float64 holds these exactly
_SPACE, _MINUS, _POINT, _ZERO, _NINE, _E, _END = b" -.09e\n"


@njit(cache=True, nogil=True, error_model="numpy")
def parse_rows(text: np.ndarray, out: np.ndarray) -> bool:
    """Fill `out` from the bytes of whole lines such as "word -0.25 1e-05". False if any has another form.

    A number's digits and its power of ten are both exact, so one division rounds it rightly.
    """
    at = 0
    for row in range(len(out)):
        while text[at] > _SPACE:  # the word
            at += 1
        for column in range(out.shape[1]):
            if text[at] != _SPACE:
                return False
            start, negative = at + 1, text[at + 1] == _MINUS
            at, digits, point = start + negative, 0, 0
            if not _ZERO <= text[at] <= _NINE:
                return False
            while True:
                letter = text[np.uint64(at)]  # unsigned, which spares a test for counting from the end
                if _ZERO <= letter <= _NINE:
                    digits = 10 * digits + letter - _ZERO
                elif letter == _POINT and not point:
                    point = at
                else:
                    break
                at += 1
            places = at - point - 1 if point else 0
            if letter == _E and text[at + 1] == _MINUS and text[at + 2] == _ZERO <= text[at + 3] <= _NINE:
                places, at = places + text[at + 3] - _ZERO, at + 4
            if at - start > LONGEST:
                return False
            out[row, column] = digits / _POWERS[places] * (1 - 2 * negative)
        at += text[at] == _SPACE  # word2vec and fastText leave one
        if text[at] != _END:
            return False
        at += 1
    return True


def as_text(row: np.ndarray) -> bytes:
    """Each number after a space, with every digit that is needed to read it back."""
    single, text = row.dtype == np.float32, np.empty((1 + LONGEST) * len(row), np.uint8)
    if single and (used := _format_row(row, text)):
        return text[:used].tobytes()
    return (b" %.9g" if single else b" %.17g") * len(row) % tuple(row.tolist())


@njit(cache=True, nogil=True, error_model="numpy")
def _format_row(row: np.ndarray, text: np.ndarray) -> int:
    """Write each float32 as " %.9g" would, and count the bytes. Zero if any is very large or very small."""
    at, ten = 0, np.uint64(10)  # unsigned numbers divide faster
    for number in row:
        size = abs(np.float64(number))
        if size != 0 and not 1e-9 < size < 1e9:
            return 0
        power = int(np.floor(np.log10(size))) if size else 0
        digits, places = np.uint64(np.rint(size * _POWERS[8 - power])), 8 if power < -4 else 8 - power
        while places and digits % ten == 0:
            digits, places = digits // ten, places - 1
        text[at], text[at + 1] = _SPACE, _MINUS
        start = at + 1 + np.signbit(number)
        at = start + (1 + max(power, 0)) + (1 + places if places else 0)
        for place in range(at - 1, start - 1, -1):
            if places and place == at - 1 - places:
                text[place] = _POINT
            else:
                text[place], digits = _ZERO + np.uint8(digits % ten), digits // ten
        if power < -4:
            text[at], text[at + 1], text[at + 2], text[at + 3] = _E, _MINUS, _ZERO, _ZERO - power
            at += 4
    return at

"""Words and their vectors, whoever trained them."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from xopen import xopen

from hebbnb.errors import InputError
from hebbnb.support.arrays import digest, unit_rows
from hebbnb.support.files import replacing


class Embedding:
    """`vectors[i]` is the vector of `words[i]`. Learners list the words from most to least frequent."""

    def __init__(self, words: Iterable[str], vectors: np.ndarray) -> None:
        self.words = list(words)
        self.vectors = np.asarray(vectors)
        if self.vectors.ndim != 2 or len(self.vectors) != len(self.words):
            raise InputError(f"{len(self.words)} words need one row each, not shape {self.vectors.shape}")
        self.index = {word: row for row, word in enumerate(self.words)}
        if len(self.index) < len(self.words):
            raise InputError(f"the word {Counter(self.words).most_common(1)[0][0]!r} has two vectors")

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors[self.index[word]]

    def __repr__(self) -> str:
        return f"<Embedding of {len(self):,} words in {self.dim} dimensions>"

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def digest(self) -> str:
        return digest(repr(self.words), self.vectors)

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """The vectors of `words`, in that order."""
        return self.vectors[[self.index[word] for word in words]]

    def subset(self, words: Iterable[str]) -> "Embedding":
        words = list(words)
        return Embedding(words, self.rows(words))

    def neighbours(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The `k` other words with the largest cosine, nearest first. A zero vector has no neighbours."""
        row = self.index[word]
        directions = unit_rows(self.vectors)
        alive = np.count_nonzero(directions, axis=1) > 0
        others = np.flatnonzero(alive & alive[row] & (np.arange(len(self)) != row))
        cosines = directions @ directions[row]
        nearest = others[np.argsort(-cosines[others], kind="stable")[:k]]
        return [(self.words[i], float(cosines[i])) for i in nearest]

    def save(self, path: str | Path) -> None:
        """Write word2vec's format: binary if the name ends in .bin, else text with every digit kept."""
        from hebbnb.support.decimals import as_text  # slow to load

        for word in self.words:
            if not word or any(gap in word for gap in " \n\r"):
                raise InputError(f"{path}: word2vec's format cannot hold {word!r}; join its parts with _")
        binary = ".bin" in Path(path).suffixes[-2:]
        with replacing(path) as scratch, xopen(scratch, "wb") as file:
            file.write(f"{len(self)} {self.dim}\n".encode())
            for word, row in zip(self.words, self.vectors, strict=True):
                numbers = b" " + row.astype("<f4").tobytes() if binary else as_text(row)
                file.write(word.encode() + numbers + b"\n")

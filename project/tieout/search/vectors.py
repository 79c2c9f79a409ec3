"""The embeddings of some passages, kept up with the store: in memory, or left to pgvector."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from tieout.search.embedder import DIMENSIONS, STORED_AS, Vector, unpacked
from tieout.store.passages import Passages

# The signs of the numbers alone pick this many texts, whose cosines are then worked out.
SHORTLIST = 800

Numbers = NDArray[np.intp]
Hashes = NDArray[np.int64]


def vectors_of(passages: Passages, model: str, hashes: Hashes) -> "Vectors":
    return (OnServer if passages.can_compare else InMemory)(passages, model, hashes)


class Vectors(ABC):
    """Texts go by their place in `hashes`, which is sorted and has no repeats."""

    def __init__(self, passages: Passages, model: str, hashes: Hashes) -> None:
        self.model = model
        self.embedded = np.zeros(len(hashes), bool)
        self._passages, self._hashes = passages, hashes
        self._last: int | None = None

    def refresh(self) -> None:
        if (last := self._passages.last_vector()) != self._last and len(self._hashes):
            self._load(self._last)
            self._last = last

    @abstractmethod
    def nearest(self, query: Vector, count: int) -> Numbers: ...

    @abstractmethod
    def cosines(self, query: Vector, texts: Numbers) -> Vector: ...

    @abstractmethod
    def _load(self, after: int | None) -> None:
        """Takes in what was stored after that number, or all."""


class InMemory(Vectors):
    def __init__(self, passages: Passages, model: str, hashes: Hashes) -> None:
        super().__init__(passages, model, hashes)
        self._vectors = np.zeros((len(hashes), DIMENSIONS), STORED_AS)
        self._signs = np.zeros((DIMENSIONS // 64, len(hashes)), np.uint64)

    def nearest(self, query: Vector, count: int) -> Numbers:
        near = np.flatnonzero(self.embedded)
        if len(near) > (size := max(SHORTLIST, 2 * count)):
            differences = np.where(self.embedded, np.int16(0), np.int16(DIMENSIONS))
            for signs, own in zip(self._signs, _signs(query[None])[:, 0], strict=True):
                differences += np.bitwise_count(signs ^ own)
            near = np.argpartition(differences, size)[:size]
            near = near[self.embedded[near]]
        return near[np.argsort(-self.cosines(query, near))[:count]]

    def cosines(self, query: Vector, texts: Numbers) -> Vector:
        cosines: Vector = self._vectors[texts].astype(np.float32) @ query
        return cosines

    def _load(self, after: int | None) -> None:
        if after is None:
            rows = list(self._passages.vectors(self.model, self._hashes.tolist()))
        else:
            rows = self._passages.vectors_after(self.model, after)
        hashes = np.array([text for text, _ in rows], np.int64)
        places = self._hashes.searchsorted(hashes).clip(max=len(self._hashes) - 1)
        is_ours = self._hashes[places] == hashes
        places, vectors = places[is_ours], unpacked([vector for _, vector in rows])[is_ours]
        self._vectors[places], self._signs[:, places] = vectors, _signs(vectors)
        self.embedded[places] = True


class OnServer(Vectors):
    """Only the vectors of the best few cross the network."""

    def nearest(self, query: Vector, count: int) -> Numbers:
        among = self._hashes[self.embedded].tolist()
        found = self._passages.nearest(self.model, among, query.astype(STORED_AS).tobytes(), count)
        return self._hashes.searchsorted(np.array(found, np.int64))

    def cosines(self, query: Vector, texts: Numbers) -> Vector:
        hashes, places = np.unique(self._hashes[texts], return_inverse=True)
        few = InMemory(self._passages, self.model, hashes)
        few.refresh()
        return few.cosines(query, places)

    def _load(self, after: int | None) -> None:
        lacking = self._hashes[~self.embedded].tolist()
        self.embedded |= np.isin(self._hashes, self._passages.embedded(self.model, lacking))


def _signs(vectors: NDArray[np.floating]) -> NDArray[np.uint64]:
    """A column for each vector."""
    return np.packbits(np.signbit(vectors), axis=1).view(np.uint64).T

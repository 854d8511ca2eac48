"""One model's embeddings, held in memory until the process ends. It is imported late, as NumPy loads slowly."""

import threading
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lore_engine.model.semantic import VECTOR_LENGTH, EmbeddingError
from lore_engine.store.write.vectors import Vectors

Rows = NDArray[np.intp]

_OTHER_MODEL = "the model is not the one that embedded this world, though it has its name"


class VectorCache:
    """A matrix of embeddings that all viewers share. Callers must use only the rows of visible texts."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._rows: dict[int, int] = {}
        self._last = 0
        self._matrix = np.zeros((0, 0), np.float32)
        self._filled = np.zeros(0, np.bool_)

    def rows_of(self, digests: Iterable[int]) -> Rows:
        """Returns each text's row. A new text gets one that stays empty until its vector is stored."""
        with self._lock:
            rows = np.array([self._rows.setdefault(digest, len(self._rows)) for digest in digests], np.intp)
            self._make_room(self._matrix.shape[1])
            return rows

    def refresh(self, vectors: Vectors) -> None:
        with self._lock:
            for number, digest, packed in vectors.after(self._last):
                vector = np.frombuffer(packed or b"", np.int16)
                row = self._rows.setdefault(digest, len(self._rows))
                self._make_room(len(vector))
                self._matrix[row], self._filled[row] = vector, True
                self._last = number

    def filled(self, rows: Rows) -> int:
        return int(np.count_nonzero(self._filled[rows]))

    def similarities(self, rows: Rows, packed: bytes) -> NDArray[np.float64]:
        """Returns the cosine of a query with each row; 0 for an empty row."""
        query = np.frombuffer(packed, np.int16).astype(np.float32)
        with self._lock:
            matrix = self._matrix[: len(self._rows)]
        if len(query) != matrix.shape[1]:
            raise EmbeddingError(_OTHER_MODEL)
        products = matrix[rows] @ query if 10 * len(rows) < len(matrix) else (matrix @ query)[rows]
        return products.astype(np.float64) / VECTOR_LENGTH**2

    def nearest(
        self,
        vectors: Vectors,
        rows: Rows,
        eligible: NDArray[np.bool_] | None,
        packed: bytes,
        most: int,
        exact: bool,
    ) -> NDArray[np.float64]:
        """Like `similarities`, from a store that compares vectors itself. All but the best few are 0."""
        if len(packed) != vectors.size():
            raise EmbeddingError(_OTHER_MODEL)
        with self._lock:
            digests = np.fromiter(self._rows, np.int64)
        products = np.zeros(len(digests))
        wanted = set(digests[rows if eligible is None else rows[eligible]].tolist())
        for digest, product in vectors.nearest(packed, wanted, most, exact).items():
            products[self._rows[digest]] = product
        return products[rows] / VECTOR_LENGTH**2

    def _make_room(self, width: int) -> None:
        height, old_width = self._matrix.shape
        if len(self._rows) > height or width != old_width:
            matrix = np.zeros((2 * len(self._rows), width), np.float32)
            filled = np.zeros(len(matrix), np.bool_)
            if width == old_width:
                matrix[:height], filled[:height] = self._matrix, self._filled
            self._matrix, self._filled = matrix, filled

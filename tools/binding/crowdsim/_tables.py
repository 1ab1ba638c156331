"""A table is a dict of NumPy columns of equal length, which `pandas.DataFrame` takes as it is."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Table: TypeAlias = dict[str, NDArray[Any]]


def labelled(indices: NDArray[np.float64], labels: Sequence[str]) -> NDArray[np.object_]:
    """Returns the label of each index, and None for NaN."""
    return np.array([*labels, None], dtype=object)[np.nan_to_num(indices, nan=-1).astype(np.int64)]


def table_from(columns: list[tuple[str, NDArray[np.float64], bool, list[str] | None]]) -> Table:
    """Gives each of the engine's columns its type."""
    return {
        name: labelled(values, labels) if labels is not None else values.astype(np.int64) if whole else values
        for name, values, whole, labels in columns
    }

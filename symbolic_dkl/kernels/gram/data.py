"""The user's points, as checked float64 arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic_dkl.core.errors import ClaimError

Matrix = NDArray[np.float64]


def points(data: ArrayLike, name: str) -> Matrix:
    try:
        given = np.asarray(data)
        if given.dtype.kind not in "biufO":
            raise TypeError(f"its entries are of type {given.dtype}")
        table = given.astype(np.float64, order="C", copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ClaimError(
            f"{name} must be a dense table of real numbers, in rows of one length: {error}"
        ) from None
    if table.ndim != 2 or not table.shape[1]:
        raise ClaimError(
            f"{name} has shape {table.shape}, but needs a row for each point and a column for each feature; "
            "use reshape(-1, 1) for a single feature, or reshape(1, -1) for a single point"
        )
    if isinstance(data, np.ma.MaskedArray):
        table = np.where(np.ma.getmaskarray(data), np.nan, table)
    if not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0]
        raise ClaimError(f"row {row} of {name} has {table[row, column]} in column {column}")
    return table


def row_labels(*tables: Matrix) -> list[NDArray[np.intp]]:
    """A number for each row of each table, the same exactly for identical rows."""
    labels: dict[bytes, int] = {}
    # Adding 0 turns -0.0 into 0.0.
    rows = ((table + 0.0).view(f"V{8 * table.shape[1]}").ravel().tolist() for table in tables)
    return [np.array([labels.setdefault(row, len(labels)) for row in each], dtype=np.intp) for each in rows]

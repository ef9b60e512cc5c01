"""Parquet, the format of most data sets on the Hugging Face hub, read by pyarrow."""

import io
from typing import Any

from ...errors import InputError
from ..files import MAX_BYTES, MAX_CELLS, MAX_ROWS, Upload, check_limit, limit_in_force
from .grids import CellGrid
from .objects import object_grid


def is_parquet(file: Upload) -> bool:
    """Return whether `file` starts as a Parquet file does."""
    return file.content.startswith(b"PAR1\x15")


def parquet_grid(file: Upload) -> CellGrid:
    """Return the rows of a Parquet file."""
    import pyarrow
    import pyarrow.parquet

    rows: list[dict[str, Any]] = []
    size = 0
    try:
        parquet = pyarrow.parquet.ParquetFile(io.BytesIO(file.content))
        batch_size = _safe_batch_size(file.name, parquet.metadata)
        for batch in parquet.iter_batches(batch_size, use_threads=False):
            size += batch.nbytes
            check_limit(file.name, size, MAX_BYTES, "bytes when unpacked")
            rows += batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{file.name} is a Parquet file that is damaged or cut short.") from error
    return object_grid(file.name, dict(enumerate(rows, start=1)), "row")


def _safe_batch_size(name: str, metadata: Any) -> int:
    """Check the sizes that the file declares, and return how many rows to unpack at a time.

    Parquet stores a repeated value once, so any one row may be as large as all that is stored.
    """
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    columns = [group.column(index) for group in groups for index in range(group.num_columns)]
    stored = sum(column.total_uncompressed_size for column in columns)
    check_limit(name, metadata.num_rows, MAX_ROWS, "rows")
    check_limit(name, sum(column.num_values for column in columns), MAX_CELLS, "cells")
    check_limit(name, stored, MAX_BYTES, "bytes when unpacked")
    rows_that_fit = limit_in_force(MAX_BYTES, "bytes when unpacked") // max(stored, 1)
    return int(min(rows_that_fit, 1024))

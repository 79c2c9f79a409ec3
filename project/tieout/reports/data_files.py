"""The exports that programs read: JSON, CSV, Parquet and the codebook."""

import csv
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import TextIO

from tieout.domain.panel import Panel
from tieout.domain.table import Value, panel_columns, panel_frames

# What makes a spreadsheet take a CSV field for a formula.
FORMULA_STARTS = ("=", "+", "-", "@")


def write_json(panel: Panel, path: Path) -> None:
    """Only the panel, also where it is part of a run's result."""
    alone = Panel(**{name: getattr(panel, name) for name in Panel.model_fields})
    with path.open("wb") as file:
        file.writelines(alone.json_pieces(b"\n"))


def write_parquet(panel: Panel, path: Path) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    parts = (pa.Table.from_pandas(one, preserve_index=False) for one in panel_frames(panel))
    first = next(parts)
    with ParquetWriter(path, first.schema, compression="zstd") as writer:
        for part in chain([first], parts):
            writer.write_table(part)


def write_csv(panel: Panel, path: Path) -> None:
    columns = panel_columns(panel)
    rows = ([column.of(cell) for column in columns] for cell in panel.outlines())
    write_rows(path, [column.name for column in columns], rows)


def write_codebook(panel: Panel, path: Path) -> None:
    rows = ((c.name, c.label, c.kind, c.meaning) for c in panel_columns(panel))
    write_rows(path, ["column", "label", "type", "meaning"], rows)


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the machine's legacy code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_rows_to(file, header, rows)


def write_rows_to(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_field, header))
    writer.writerows(map(_field, row) for row in rows)


def _field(value: Value) -> Value:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(FORMULA_STARTS) else value
    if isinstance(value, float | Decimal):
        return f"{Decimal(str(value)).normalize():f}"
    return value

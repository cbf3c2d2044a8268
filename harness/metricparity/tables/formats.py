"""Opens a file as a table, by its ending."""

import hashlib
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from metricparity.errors import InputError, choose
from metricparity.tables.delimited import delimited_table, opener
from metricparity.tables.grid import Grid
from metricparity.tables.memory import raw_column, table_of
from metricparity.tables.table import Cells, Raw, Table
from metricparity.tables.texts import LINES

MAX_BYTES = 4 * 2**30
_SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
_PACKED = (".gz", ".zip", ".bz2", ".xz", ".zst")
_PICKLES = (".pkl", ".pickle", ".pt", ".pth", ".joblib")


def open_table(path: Path, sheet: str | None, as_text: bool) -> Table:
    title, ending = str(path), path.suffix.lower()
    content = _content(path)
    if ending in (".npy", ".npz"):
        table = _numpy(title, content)
    elif ending in (".parquet", ".pq"):
        table = _parquet(title, path)
    elif ending in _SHEETS:
        table = _spreadsheet(title, content, sheet)
    elif ending in (".jsonl", ".ndjson", ".json"):
        table = _json(title, opener(content, title))
    elif as_text and ending not in (".csv", ".tsv"):
        lines = [line.removesuffix("\n") for line in opener(content, title)()]
        table = table_of({LINES: lines}, title)
    else:
        table = delimited_table(title, opener(content, title), as_text)
    table.sha256 = hashlib.sha256(content).hexdigest()
    return table


def _content(path: Path) -> bytes:
    if path.suffix.lower() in _PACKED:
        raise InputError(f"{path} is compressed. Unpack it first.")
    if path.suffix.lower() in _PICKLES:
        raise InputError(f"{path} is a pickle, which can run code. Save the arrays with np.savez.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES >> 30} GB. Give a part of it.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if not content:
        raise InputError(f"{path} is empty.")
    return content


@contextmanager
def _reading(title: str, form: str) -> Iterator[None]:
    """Parsers of binary formats raise errors of many types on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200].rstrip(".")
        if "pickle" in cause:
            cause = "it holds Python objects, which can run code. Save arrays of numbers or text"
        raise InputError(f"{title} cannot be read as {form}: {cause}.") from None


def _numpy(title: str, content: bytes) -> Table:
    with _reading(title, "NumPy arrays"):
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        fields = loaded.dtype.names
        return table_of({f: loaded[f] for f in fields} if fields else {"array": loaded}, title)
    if sum(member.file_size for member in loaded.zip.infolist()) > MAX_BYTES:
        raise InputError(f"{title} unpacks to more than {MAX_BYTES >> 30} GB. Give a part of it.")

    def fetch(positions: list[int]) -> list[Raw]:
        with _reading(title, "NumPy arrays"):
            return [raw_column(loaded[loaded.files[position]]) for position in positions]

    return Table(title=title, names=list(loaded.files), fetch=fetch)


def _parquet(title: str, path: Path) -> Table:
    import duckdb

    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    connection = duckdb.connect(config=dict(offline))
    with _reading(title, "Parquet"):
        # DuckDB takes a path as a pattern, and folders such as `label=1` as columns.
        exact = re.sub(r"[*?[]", r"[\g<0>]", str(path.absolute()))
        relation = connection.read_parquet(exact, hive_partitioning=False)

    def fetch(positions: list[int]) -> list[Raw]:
        with _reading(title, "Parquet"):
            columns = relation.project(", ".join(f"#{p + 1}" for p in positions)).fetchnumpy()
            return [raw_column(column) for column in columns.values()]

    return Table(title=title, names=list(relation.columns), fetch=fetch)


def _spreadsheet(title: str, content: bytes, sheet: str | None) -> Table:
    from python_calamine import CalamineWorkbook

    with _reading(title, "a spreadsheet"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [choose(sheet, book.sheet_names, "sheet")] if sheet else book.sheet_names
        sheets = {name: book.get_sheet_by_name(name) for name in names}
        tabular = [name for name in names if min(sheets[name].height, sheets[name].width) > 1]
        if len(tabular) > 1:
            raise InputError(f"{title} has several sheets. Give --sheet one of {tabular}.")
        name = tabular[0] if tabular else max(names, key=lambda name: sheets[name].height)
        cells = sheets[name].to_python(skip_empty_area=False)
    rows = [[str(cell).removesuffix(".0") for cell in row] for row in cells]
    grid = Grid.of(title, lambda: enumerate(rows, 1), "row")
    grid.refuse_summary(rows[-1])
    return grid.table()


def _json(title: str, opened: Callable[[], TextIO]) -> Table:
    """A record on each line, a list of records, or a mapping of columns."""
    numbers: list[int] = []
    try:
        records = json.load(opened())
    except (ValueError, RecursionError):
        records = []
        for number, line in enumerate(opened(), 1):
            if line.strip():
                records.append(_record(line, f"{title}, line {number}"))
                numbers.append(number)
    if isinstance(records, Mapping) and any(isinstance(v, list) for v in records.values()):
        table = table_of({k: v for k, v in records.items() if isinstance(v, list)}, title)
    elif isinstance(records, list) and not any(isinstance(row, Mapping) for row in records):
        table = table_of({"values": records}, title)
    else:
        table = _of_records(title, records if isinstance(records, list) else [records])
    if numbers:
        table.place = lambda row: f"line {numbers[row]}"
    table.typed = False
    return table


def _record(line: str, where: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too large or too deep")
        raise InputError(f"{where} is not JSON: {cause}. Write one record on each line.") from None


def _of_records(title: str, rows: list[Any]) -> Table:
    records = [row if isinstance(row, dict) else {} for row in rows]
    names = list(dict.fromkeys(name for record in records for name in record))

    def fetch(positions: list[int]) -> list[Raw]:
        return [Cells.of([record.get(names[p]) for record in records]) for p in positions]

    return Table(title=title, names=names, fetch=fetch)

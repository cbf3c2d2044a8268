"""Opens a file as a table, by its ending."""

import hashlib
import io
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from metricparity.errors import InputError, choose
from metricparity.tables.delimited import delimited_table
from metricparity.tables.grid import Grid
from metricparity.tables.memory import raw_column, table_of
from metricparity.tables.records import json_table
from metricparity.tables.table import Raw, Table
from metricparity.tables.texts import LINES

MAX_BYTES = 4 * 2**30
_SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
_PACKED = (".gz", ".zip", ".bz2", ".xz", ".zst")
_PICKLES = (".pkl", ".pickle", ".pt", ".pth", ".joblib")
_BINARY = (".feather", ".arrow", ".orc", ".h5", ".hdf5", ".mat", ".rds", ".rda", ".rdata", ".dta")
# Among all that Python knows, a short file is too often taken for an exotic one.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "gb18030", "cp932", "cp949", "cp950", "latin_1"),
]


def open_table(path: Path, sheet: str | None, header: bool | None, as_text: bool) -> Table:
    title, ending = str(path), path.suffix.lower()
    content = _content(path)
    if ending in (".npy", ".npz"):
        table = _numpy(title, content)
    elif ending in (".parquet", ".pq"):
        table = _parquet(title, path)
    elif ending in _SHEETS:
        table = _spreadsheet(title, content, sheet, header, as_text)
    elif ending in (".jsonl", ".ndjson", ".json"):
        table = json_table(title, _opener(content, title))
    elif as_text and ending not in (".csv", ".tsv"):
        lines = [line.removesuffix("\n") for line in _opener(content, title)()]
        table = table_of({LINES: lines}, title)
    else:
        table = delimited_table(title, _opener(content, title), header, as_text)
    table.sha256 = hashlib.sha256(content).hexdigest()
    return table


def _content(path: Path) -> bytes:
    if path.suffix.lower() in _PACKED:
        raise InputError(f"{path} is compressed. Unpack it first.")
    if path.suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"{path} is no table. For a case file, use `metricparity run`.")
    if path.suffix.lower() in _PICKLES:
        raise InputError(f"{path} is a pickle, which can run code. Save the arrays with np.savez.")
    if path.suffix.lower() in _BINARY:
        raise InputError(f"{path} is in a format that is not read. Save it as CSV or Parquet.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES >> 30} GB. Give a part of it.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if not content:
        raise InputError(f"{path} is empty.")
    return content


def _opener(content: bytes, title: str) -> Callable[[], TextIO]:
    from charset_normalizer import from_bytes

    # No text is too odd to be text: a column may hold a terminal's colour codes.
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Bytes that are valid UTF-8 are UTF-8, even if they would make likelier text as Shift JIS.
    # Only UTF-16 has zeros from the start.
    wide = b"\0" in content[:4]
    match = min(matches, key=lambda one: (one.encoding == "utf_8") == wide, default=None)
    if match is None:
        raise InputError(f"{title} is not text in a known encoding. Save it as UTF-8 CSV.")
    encoding = "utf-8-sig" if match.encoding == "utf_8" else match.encoding
    return lambda: io.TextIOWrapper(io.BytesIO(content), encoding)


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
    from metricparity.tables.database import connect, literal_path

    connection = connect()
    with _reading(title, "Parquet"):
        # DuckDB would take folders such as `label=1` for columns.
        relation = connection.read_parquet(literal_path(path), hive_partitioning=False)

    def fetch(positions: list[int]) -> list[Raw]:
        with _reading(title, "Parquet"):
            columns = relation.project(", ".join(f"#{p + 1}" for p in positions)).fetchnumpy()
            return [raw_column(column) for column in columns.values()]

    return Table(title=title, names=list(relation.columns), fetch=fetch)


def _spreadsheet(
    title: str, content: bytes, sheet: str | None, header: bool | None, as_text: bool
) -> Table:
    from python_calamine import CalamineWorkbook, CellError

    def written(cell: object) -> str:
        if isinstance(cell, CellError):
            return cell.value
        return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)

    with _reading(title, "a spreadsheet"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [choose(sheet, book.sheet_names, "sheet")] if sheet else book.sheet_names
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
        tall = [name for name in names if sheets[name].height > 1]
        likely = [name for name in tall if sheets[name].width > 1] or tall or names[:1]
        if len(likely) > 1:
            raise InputError(f"{title} has several sheets. Give --sheet one of {likely}.")
        cells = sheets[likely[0]].to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(written, row)) for row in cells]
    grid = Grid.of(title, lambda: enumerate(rows, 1), "row", header)
    if not as_text:
        grid.refuse_summary(rows[-1])
    table = grid.table()
    table.notes += [f"The sheet {likely[0]!r} was read."] * (len(names) > 1)
    return table

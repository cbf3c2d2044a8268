"""JSON and JSON Lines."""

import json
from collections.abc import Callable
from typing import Any, TextIO

from metricparity.errors import InputError
from metricparity.tables.memory import table_of
from metricparity.tables.naming import role_of
from metricparity.tables.table import Cells, Raw, Table


def json_table(title: str, opened: Callable[[], TextIO]) -> Table:
    try:
        table = _of_document(title, json.load(opened()))
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and error.msg != "Extra data":
            raise InputError(f"{title}, line {error.lineno} is not JSON: {error.msg}.") from None
        lines = {number: line for number, line in enumerate(opened(), 1) if line.strip()}
        records = [_record(line, f"{title}, line {number}") for number, line in lines.items()]
        table, numbers = _of_document(title, records), list(lines)
        table.place = lambda row: f"line {numbers[row]}"
    table.typed = False
    return table


def _of_document(title: str, document: Any) -> Table:
    if not isinstance(document, dict):
        rows = document if isinstance(document, list) else [document]
        has_records = any(isinstance(row, dict) for row in rows)
        return _of_records(title, rows) if has_records else table_of({"values": rows}, title)
    match document:  # pandas' orient="split"
        case {"columns": list(names), "data": [list(), *_] as rows}:
            if all(isinstance(row, list) and len(row) == len(names) for row in rows):
                return _of_records(
                    title, [dict(zip(map(str, names), r, strict=True)) for r in rows]
                )
    if lists := {name: value for name, value in document.items() if isinstance(value, list)}:
        first, *others = lists.values()
        wraps_records = not others and all(isinstance(row, dict) for row in first)
        return _of_records(title, first) if wraps_records else table_of(lists, title)
    if not all(isinstance(value, dict) for value in document.values()):
        return _of_records(title, [document])
    # pandas writes {column: {row: value}}, or on request {row: {column: value}}.
    inner = list(dict.fromkeys(key for value in document.values() for key in value))
    if any(role_of(key) not in (None, "key") for key in inner):
        return _of_records(title, list(document.values()))
    return table_of({name: list(map(cells.get, inner)) for name, cells in document.items()}, title)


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

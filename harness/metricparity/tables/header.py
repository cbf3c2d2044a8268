"""Tells whether the first line of a table is its header or a row, or asks."""

from collections.abc import Sequence

from metricparity.errors import InputError, quoted
from metricparity.tables.cells import is_number
from metricparity.tables.data import DataFlags
from metricparity.tables.naming import folded, role_of, words
from metricparity.tables.table import Doubt, Table

_FLAGS = {"true", "false"}


def names_both(row: list[str]) -> bool:
    roles = set(map(role_of, row))
    return bool(roles & {"true", "label"} and roles & {"pred", "score"})


def first_line(first: list[str], below: list[list[str]], single: bool) -> tuple[bool, Doubt | None]:
    """Whether it reads as a header, and what leaves that open. `single`: there is one column."""
    if names_both(first) or (len(first) > 1 and not first[0] and all(first[1:])):
        return True, None
    columns = [[row[n] for row in below if n < len(row)] for n in range(len(first))]
    cells = [(cell, column) for cell, column in zip(first, columns, strict=True) if cell]
    texts = [(cell, column) for cell, column in cells if not is_number(cell)]
    if not texts:
        return False, _doubt_of_numbers(first, columns)
    if any(_recurs(cell, column) for cell, column in texts):
        return False, None
    above_text = single and not all(is_number(cell) for cell in texts[0][1] if cell)
    roles = [(cell, column) for cell, column in texts if role_of(cell)]
    numbers = [(cell, column) for cell, column in cells if is_number(cell)]
    if any(_is_a_name(*one, above_text) for one in roles) or _are_numbered(numbers):
        return True, None
    return True, Doubt("unnamed", ",".join(first)) if roles or above_text or numbers else None


def _recurs(cell: str, column: list[str]) -> bool:
    return cell in column or (
        cell.lower() in _FLAGS and not _FLAGS.isdisjoint(map(str.lower, column))
    )


def _is_a_name(cell: str, column: list[str], alone_above_text: bool) -> bool:
    """`LABEL_7` above `LABEL_3` may be a label, as may `first class` and a short sentence."""
    if all(map(role_of, words(cell))):
        return True
    wordy = alone_above_text and (role_of(cell) == "label" or len(words(cell)) > 2)
    return not wordy and role_of(cell) not in map(role_of, column[:1])


def _are_numbered(numbers: list[tuple[str, list[str]]]) -> bool:
    """As the scores of `file,0,1,2` are."""
    counted = [cell for cell, _ in numbers] == [str(n) for n in range(max(len(numbers), 2))]
    return counted and not any(cell.isdecimal() for _, column in numbers for cell in column)


def _doubt_of_numbers(first: list[str], columns: list[list[str]]) -> Doubt | None:
    """pandas numbers the columns that have no names, and a column that is picked keeps its own."""
    if not all(map(str.isdecimal, first)) or len(set(first)) < len(first):
        return None
    counted = first == [str(number) for number in range(len(first))]
    foreign = all(map(_is_foreign, first, columns, strict=True))
    return Doubt("numbered" if counted or foreign else "numbers", ",".join(first))


def _is_foreign(cell: str, column: list[str]) -> bool:
    """Whether a whole number stands out: above fractions, or above labels that recur."""
    recurring = 2 * len(set(column)) <= len(column)
    return cell not in column and (recurring or not any(map(str.isdecimal, column)))


def refuse_doubts(table: Table, truths: Sequence[Table], flags: DataFlags) -> None:
    """`truths` are the files of truth, if there are any."""
    tables = [table, *truths]
    kinds = {one.doubt and one.doubt.kind for one in tables}
    # A file that is in no doubt tells how many rows the others have.
    if "numbered" in kinds and kinds <= {"numbered", "numbers"}:
        raise header_or_row(table, tables)
    given = {
        folded(name)
        for flag in (flags.true, flags.pred, flags.key)
        if flag
        for name in (flag, *flag.split(","))
    }
    doubtful = [
        one
        for one in tables
        if one.doubt
        and one.doubt.kind == "unnamed"
        and not any(folded(name) in given for name in one.names if not is_number(name))
    ]
    if doubtful:
        raise header_or_row(table, doubtful)


def header_or_row(predictions: Table, doubtful: Sequence[Table]) -> InputError:
    starts = [f"{one.title} starts with {quoted(one.doubt.line)}" for one in doubtful if one.doubt]
    unnamed = any(one.doubt and one.doubt.kind == "unnamed" for one in doubtful)
    header = "a header" if unnamed else "the header that pandas gives columns without names,"
    stem = "header" if predictions in doubtful else "true-header"
    both = predictions in doubtful and len(doubtful) > 1
    return InputError(
        f"{' and '.join(starts)}, which may be {header} or a row. Give --{stem} or --no-{stem}"
        f"{'; and --true-header or --no-true-header if the files differ in that' * both}."
    )

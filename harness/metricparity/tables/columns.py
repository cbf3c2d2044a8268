"""Tells which columns hold the truth and the predictions, or asks."""

from collections.abc import Sequence

from metricparity.errors import InputError, quoted
from metricparity.tables.cells import column
from metricparity.tables.data import DataFlags, listed
from metricparity.tables.naming import (
    are_siblings,
    is_unnamed,
    named,
    remainders,
    role_of,
    says_only_predicted,
    says_only_truth,
    with_role,
)
from metricparity.tables.scores import in_class_order
from metricparity.tables.table import Table


def ask(table: Table, what: str, flag: str, candidates: Sequence[str] = ()) -> InputError:
    if candidates:
        problem = f"the {what} of {table.title} may be {listed(candidates)}"
    else:
        shown = ", ".join(map(quoted, table.names[:20])) + ", ..." * (len(table.names) > 20)
        problem = f"no name in {table.title} says which column is the {what}. It has {shown}"
    more = {"--true": "its file with --true-file FILE", "--pred": "one for each class as 'p_*'"}
    return InputError(f"{problem}. Name the column with {flag} COL, or {more[flag]}.")


def beside_ids(table: Table) -> list[str]:
    return [name for name in table.names if role_of(name) != "key" and not is_unnamed(name)]


def truth_names(table: Table, flags: DataFlags, alone: bool, text: bool = False) -> list[str]:
    if flags.true:
        found = named(flags.true, table.names, "--true", table.title)
        return found if "," in flags.true else in_class_order(found)
    free = [name for name in table.names if name not in (flags.pred, flags.weight, flags.query)]
    found = with_role(free, "true") or with_role(free, "label")
    if alone and not found and len(beside_ids(table)) == 1:
        return beside_ids(table)
    if len(found) == 1 and not text and not says_only_truth(found[0]):
        found = list(dict.fromkeys(found + with_role(free, "label")))
    # `ref_1` and `ref_2` are two references, but `ref_text` and `ref_length` are not.
    numbered = len({name.rstrip("0123456789 _-") for name in found}) == 1
    if len(found) == 1 or (text and numbered):
        return found
    # `true_cat` and `true_dog` beside `prob_cat` and `prob_dog` are a matrix.
    for role in ("pred", "score"):
        others = with_role(free, role)
        paired = are_siblings(found) and are_siblings(others)
        if paired and set(remainders(found)) == set(remainders(others)):
            table.load([*found, *others])
            if all(column(table, name).dtype.kind != "U" for name in found):
                return in_class_order(found)
    raise ask(table, "truth", "--true", found)


def prediction_names(
    table: Table, flags: DataFlags, taken: list[str], alone: bool
) -> tuple[list[str], list[str]]:
    """The columns that are called predictions, and those that are called scores."""
    free = [name for name in table.names if name not in taken]
    if flags.pred:
        found = named(flags.pred, table.names, "--pred", table.title)
        if not (found := [name for name in found if name in free]):
            raise InputError("--pred names the column of the truth or of the weights.")
        return found, []
    labels, scored = with_role(free, "pred"), with_role(free, "score")
    plain = [name for name in labels if says_only_predicted(name)]
    by_class = [name for name in labels if name not in plain]
    if len(plain) == 1 and not scored and are_siblings(by_class):  # As tidymodels names them.
        labels, scored = plain, by_class
    if len(labels) == 1 and flags.prediction in ("probabilities", "logits") and scored:
        labels = []
    if labels or scored:
        return labels, scored
    rest = [name for name in beside_ids(table) if name in free]
    if len(rest) == 1 and (alone or (flags.true and role_of(rest[0]) is None)):
        return rest, []
    raise ask(table, "prediction", "--pred")

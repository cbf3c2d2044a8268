"""Keeps a user's rows out of a run record: values that go by row, and messages that quote data."""

import re
from typing import Any

from metricparity.cases.case import Case
from metricparity.model.values import Value
from metricparity.record import FindingRecord, Raised, Result, Step

_BY_ROW = "per_sample"
_DATA = re.compile(r"""[\[{(].*[\]})]|'.*'|".*"|(?<![A-Za-z\d])[-+]?\d[\d.e+-]*""")


def without_data(message: str) -> str:
    """A library's first clause, less its numbers and whatever it quotes or lists."""
    return re.split(r": |[\[{]", _DATA.sub("...", message))[0].strip()


class Withholding:
    def __init__(self, case: Case) -> None:
        inputs, settings = case.inputs, case.definition.settings
        swept = (len(setting) for setting in settings.values() if isinstance(setting, tuple))
        columns = inputs.columns if inputs.y_pred.ndim == 2 else 1
        self._rows = inputs.rows
        self._longest = max(2, len(inputs.classes), columns, *swept)
        self._by_row = _BY_ROW in settings.values()

    def value(self, value: Value, by_row: bool = False) -> Value:
        """A list stays only if it goes by class or column. A curve's points give scores away."""
        if isinstance(value, dict):
            curve = by_row or "thresholds" in value
            return {name: self.value(part, curve) for name, part in value.items()}
        if not isinstance(value, list):
            return value
        if by_row or self._by_row or len(value) > self._longest or len(value) == self._rows:
            return f"<{len(value)} values>"
        return [self.value(item) for item in value]

    def _values(self, record: Result | Step, by_row: bool) -> dict[str, Any]:
        bounds = record.bounds and [self.value(end, by_row) for end in record.bounds]
        return {"value": self.value(record.value, by_row), "bounds": bounds}

    def _steps(self, steps: list[Step], by_row: bool = False) -> list[Step]:
        changes = (change for step in steps for change in (step, *step.also))
        by_row = by_row or any(_BY_ROW in (change.old, change.new) for change in changes)
        return [step.model_copy(update=self._values(step, by_row)) for step in steps]

    def finding(self, finding: FindingRecord) -> FindingRecord:
        return finding.model_copy(update={"steps": self._steps(finding.steps)})

    def result(self, result: Result) -> Result:
        # Nothing tells what the lists of an undeclared call go by.
        by_row = _BY_ROW in (result.definition or _BY_ROW) or result.verdict == "unexplained"
        warnings = (warning.partition(": ") for warning in result.warnings)
        update = {
            **self._values(result, by_row),
            "predicted": self.value(result.predicted, by_row),
            "steps": self._steps(result.steps, by_row),
            "warnings": [f"{kind}: {without_data(text)}" for kind, _, text in warnings],
        }
        if error := result.error:
            update["error"] = Raised(type=error.type, message=without_data(error.message))
        if result.verdict == "crashed":
            update["reason"] = re.split(r"[:.] ", result.reason or "")[0]
        return result.model_copy(update=update)

"""What a comparison is asked: the metrics, and from which library to which."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from metricparity.apis.adapter import Adapter
from metricparity.cases.calls import checked_call
from metricparity.cases.case import StatedCall
from metricparity.cases.naming import metric_named
from metricparity.environments.spec import LibrarySpec
from metricparity.errors import InputError, quoted
from metricparity.model.definition import InputKind, Metric
from metricparity.reference.metrics import METRICS
from metricparity.running.settings import Settings
from metricparity.tables.data import takes_text


@dataclass(frozen=True)
class Question:
    metrics: tuple[Metric, ...]
    assigned: Mapping[str, object]
    source: LibrarySpec | None
    """None for the reference."""
    targets: tuple[LibrarySpec, ...]
    calls: tuple[StatedCall, ...]
    """The source's exact calls."""
    migration: bool

    @classmethod
    def of(
        cls,
        settings: Settings,
        metrics: Sequence[str],
        assigned: Mapping[str, object],
        source: str | None,
        targets: Sequence[str],
        calls: Sequence[str],
    ) -> Question:
        names = [name.strip() for text in metrics for name in text.split(",")]
        known = tuple(dict.fromkeys(metric_named(name) for name in names))

        def specs(texts: Sequence[str]) -> list[LibrarySpec]:
            return settings.model_copy(update={"lib": texts}).libraries(names, assigned)

        origin = next(iter(specs([source])), None) if source else None
        wanted = specs(targets or settings.lib)
        others = [s for s in wanted if not origin or (s.id, s.python) != (origin.id, origin.python)]
        if (source or targets) and not others:
            raise InputError(
                "there is nothing to compare: --to must name a library, and another than --from. "
                "For the reference alone, give --lib reference."
            )
        if calls and (origin is None or origin.adapter.own_function):
            raise InputError("--call is a call in the library that --from names. Name one.")
        stated = tuple(_read_call(text, origin.adapter) for text in calls if origin)
        return cls(known, assigned, origin, tuple(others), stated, bool(source or targets))

    @property
    def kind(self) -> InputKind | None:
        """The hint for reading a file: only text needs one."""
        metrics = [*self.metrics, *(METRICS[call.api.metrics[0]] for call in self.calls)]
        return next((metric.takes for metric in metrics if takes_text(metric.takes)), None)


def _passes_inputs(call: ast.Call) -> bool:
    """As `f1_score(y_true, y_pred)` does. In `Precision(cutoff)`, the name stands for a setting."""
    makes_object = getattr(call.func, "id", getattr(call.func, "attr", ""))[:1].isupper()
    named = all(isinstance(argument, ast.Name) for argument in call.args)
    return named and len(call.args) == 2 and not makes_object


def _read_call(text: str, adapter: Adapter) -> StatedCall:
    """Reads `Precision(thresholds=0.6)` or `Precision().eval(average=True)`. Nothing is run."""
    advice = "Write the API with literal keyword arguments, such as 'Precision(thresholds=0.6)'."
    args: dict[str, object] = {}
    try:
        node = ast.parse(
            re.sub(r"\b(np|numpy|math)\.nan\b", "'nan'", text.strip()), mode="eval"
        ).body
        while isinstance(node, ast.Call):
            args |= {str(k.arg): ast.literal_eval(k.value) for k in node.keywords}
            if node.args and not _passes_inputs(node):
                raise ValueError
            node = node.func
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Call):
                node = node.value
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        raise InputError(f"--call {quoted(text)} cannot be read. {advice}") from None
    if not isinstance(node, ast.Name | ast.Attribute):
        raise InputError(f"--call {quoted(text)} names no API. {advice}")
    listed = {name: list(v) if isinstance(v, tuple) else v for name, v in args.items()}
    return checked_call(adapter, node.id if isinstance(node, ast.Name) else node.attr, listed)

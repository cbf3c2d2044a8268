"""Fingerprints a function: first on ordinary inputs, then on the edges that part conventions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from metricparity.adapters.own_function import Claim
from metricparity.cases.case import Case
from metricparity.errors import InputError
from metricparity.generating.chance import SeededChance
from metricparity.generating.forms import Form, draw_in_form
from metricparity.hunting.domain import answers, claimed_case, is_within, ordinary_cases
from metricparity.hunting.shrinking import Example, Shrinker, size
from metricparity.identifying.calls import Libraries
from metricparity.identifying.fitting import Fitter, Probe
from metricparity.identifying.report import Counterexample, FunctionReport
from metricparity.model.conventions import Settings
from metricparity.model.definition import Metric
from metricparity.model.inputs import Inputs
from metricparity.record import Result
from metricparity.reference.metrics import METRICS
from metricparity.running.library import Library
from metricparity.running.results import case_record
from metricparity.running.session import Session

_ORDINARY, _EDGES, _ON_THRESHOLD = 10, 250, 40
_FORMS_SEARCHED_WIDELY = 3


@dataclass(frozen=True)
class _Guess:
    form: Form
    metric: Metric
    stated: Settings
    swapped: bool = False


class Fingerprinter:
    def __init__(self, session: Session, library: Library, claim: Claim) -> None:
        self._session, self._library, self._claim = session, library, claim
        self._ordinary: dict[Form, dict[Case, Result]] = {}

    def identify(self, forms: Sequence[Form]) -> FunctionReport:
        self._survey(forms)
        guesses = list(self._guesses())
        guess = _likeliest(guesses) if guesses else self._other_metric() or self._nearest()
        asked = {**self._ordinary[guess.form], **self._ask(self._edges(guess))}
        fitter = Fitter(guess.metric, _probes(asked, guess.swapped), "float32")
        stated = fitter.best(guess.stated, pairs=True) if self._fits(guess) else guess.stated
        if fitter.fits(stated):
            # If it computes in float64, an epsilon shows too.
            finer = Fitter(guess.metric, fitter.probes, "float64")
            if finer.fits(closer := finer.best(stated, pairs=False)):
                fitter, stated = finer, closer
        others = {str(other.form): dict(other.stated) for other in guesses if other is not guess}
        return self._report(replace(guess, stated=stated), fitter, asked, others)

    def _ask(self, cases: Sequence[Case]) -> dict[Case, Result]:
        results = answers(self._session, self._library, cases)
        if crash := next((result for result in results if result.verdict == "crashed"), None):
            raise InputError(f"{self._library.id} cannot be probed: {crash.reason}.")
        return dict(zip(cases, results, strict=True))

    def _survey(self, forms: Sequence[Form]) -> None:
        """Keeps the forms on which it returns numbers that depend on its inputs."""
        answered: dict[Form, dict[Case, Result]] = {}
        errors = []
        for form in forms:
            cases = ordinary_cases(self._claim, form, _ORDINARY, confident=False)
            asked = {**self._ask(cases[:1]), **self._ask(cases[1:])}
            errors += [result.error for result in asked.values() if result.error]
            if 2 * sum(result.value is not None for result in asked.values()) > len(asked):
                answered[form] = asked
        if not answered:
            raised = f" It raises {errors[0].type}: {errors[0].message[:200]}" if errors else ""
            raise InputError(f"{self._library.id} returns no number on any plain input.{raised}")
        varied = {f: a for f, a in answered.items() if len({str(r.value) for r in a.values()}) > 1}
        self._ordinary = varied or answered

    def _fitter(self, form: Form, metric: Metric, swapped: bool = False) -> Fitter:
        return Fitter(metric, _probes(self._ordinary[form], swapped), "float32")

    def _fits(self, guess: _Guess) -> bool:
        return self._fitter(guess.form, guess.metric, guess.swapped).fits(guess.stated)

    def _guesses(self) -> Iterator[_Guess]:
        metric, task = self._claim.metric, None
        for number, form in enumerate(self._ordinary):
            fitter = self._fitter(form, metric)
            widely = number < _FORMS_SEARCHED_WIDELY and task in (None, form.task)
            stated = fitter.best(self._claim.stated, pairs=widely)
            if fitter.fits(stated):
                task = task or form.task
                yield _Guess(form, metric, stated)

    def _other_metric(self) -> _Guess | None:
        """The same metric with its arguments exchanged, or another metric."""
        own = self._claim.metric
        kin = [m for m in METRICS.values() if m is not own and m.takes.tasks[0] in own.takes.tasks]
        for metric, swapped in [(own, True), *((metric, False) for metric in kin)]:
            for form in self._ordinary:
                scores = form.prediction in ("probabilities", "logits")
                if swapped and (scores or form.true_dimensions != form.pred_dimensions):
                    continue
                fitter = self._fitter(form, metric, swapped)
                with suppress(InputError):
                    for stated in ({}, *fitter.moves({}, customary=True)):
                        if fitter.fits(stated):
                            return _Guess(form, metric, stated, swapped)
        return None

    def _nearest(self) -> _Guess:
        """The nearest of the definitions that people usually mean, on the simplest form."""
        form, metric, own = next(iter(self._ordinary)), self._claim.metric, self._claim.stated
        fitter = self._fitter(form, metric)
        usual = [own, *({**move, **own} for move in fitter.moves(own, customary=True))]
        return _Guess(form, metric, min(usual, key=fitter.gap))

    def _edges(self, guess: _Guess) -> list[Case]:
        chance, kind = SeededChance(0), self._claim.metric.takes
        drawn = [draw_in_form(chance, kind, [guess.form]) for _ in range(_EDGES)]
        if isinstance(threshold := guess.stated.get("threshold"), float):
            for number, given in enumerate(drawn[:_ON_THRESHOLD]):
                moved = np.random.default_rng(number).random(given.y_pred.shape) < 0.4
                on_it = np.where(moved, threshold, given.y_pred).astype(given.y_pred.dtype)
                drawn.append(replace(given, y_pred=on_it))
        cases = (claimed_case("probe", self._claim, given, [guess.form]) for given in drawn)
        return list(filter(None, cases))

    def _report(
        self, guess: _Guess, fitter: Fitter, asked: dict[Case, Result], others: dict[str, Settings]
    ) -> FunctionReport:
        def is_missed(case: Case, result: Result) -> bool:
            return any(
                not fitter.hits(guess.stated, p) for p in _probes({case: result}, guess.swapped)
            )

        missed = [case for case, result in asked.items() if is_missed(case, result)]
        raised = [case for case, result in asked.items() if result.error]
        typical = _defined(guess, next(iter(asked)))
        return FunctionReport(
            function=self._library.id,
            asked=self._claim.metric.name,
            form=str(guess.form),
            fits=not missed,
            swapped=guess.swapped,
            metric=guess.metric.name,
            signature=typical.definition.signature(typical.inputs),
            conventions=typical.definition.effective(typical.inputs, simplified=False),
            changes=dict(guess.stated),
            calls=[] if missed else Libraries(self._session).aligned_to(typical),
            probes=len(asked),
            misses=len(missed),
            raised=len(raised),
            undetermined={} if missed else fitter.undetermined(guess.stated),
            counterexample=self._smallest(guess, missed, is_missed),
            raises_on=self._smallest(guess, raised, lambda case, result: bool(result.error)),
            other_forms={form: dict(stated) for form, stated in others.items()},
        )

    def _smallest(
        self, guess: _Guess, cases: Sequence[Case], shows: Callable[[Case, Result], bool]
    ) -> Counterexample | None:
        def still(example: Example) -> bool:
            return is_within(example[0], [guess.form]) and shows(*self._ask(example).popitem())

        if not cases:
            return None
        shrinker = Shrinker(min(((case,) for case in cases), key=size), still, trials=200)
        shrinker.drop_rows()
        case, result = self._ask(shrinker.smallest).popitem()
        error = f"{result.error.type}: {result.error.message[:200]}" if result.error else None
        try:
            record = case_record(_defined(guess, case))
        except InputError:
            record = case_record(case)
        return Counterexample(case=record, value=result.value, error=error)


def _defined(guess: _Guess, case: Case) -> Case:
    inputs = _swap(case.inputs) if guess.swapped else case.inputs
    return Case(case.id, inputs, guess.metric.define(inputs, guess.stated), guess.stated)


def _swap(inputs: Inputs) -> Inputs:
    return replace(inputs, y_true=inputs.y_pred, y_pred=inputs.y_true)


def _probes(asked: dict[Case, Result], swapped: bool) -> list[Probe]:
    return [
        Probe(_swap(case.inputs) if swapped else case.inputs, result.value)
        for case, result in asked.items()
        if result.value is not None
    ]


def _likeliest(guesses: Sequence[_Guess]) -> _Guess:
    """The task that needs the fewest changes; in it scores, which tell more than labels."""
    task = min(guesses, key=lambda guess: len(guess.stated)).form.task
    of_task = [guess for guess in guesses if guess.form.task == task]
    return min(of_task, key=lambda guess: (guess.form.prediction == "labels", len(guess.stated)))

"""Fingerprints a function: first on ordinary inputs, then on the edges that part conventions."""

import math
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
from metricparity.model.values import distance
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


@dataclass(frozen=True)
class _Trial:
    guess: _Guess
    fitter: Fitter
    asked: dict[Case, Result]
    misses: int


class Fingerprinter:
    def __init__(self, session: Session, library: Library, claim: Claim) -> None:
        self._session, self._library, self._claim = session, library, claim
        self._ordinary: dict[Form, dict[Case, Result]] = {}

    def identify(self, forms: Sequence[Form]) -> FunctionReport:
        self._survey(forms)
        guesses = list(self._guesses())
        trials = [self._on_edges(_likeliest(guesses))] if guesses else []
        # Two changes can imitate another metric, which is then the better answer.
        plain = trials and not trials[0].misses and len(trials[0].guess.stated) < 2
        forms = [trials[0].guess.form] if trials and not trials[0].misses else list(self._ordinary)
        if not plain and (other := self._other_metric(forms)):
            trials.insert(0, self._on_edges(other))
        trials = trials or [self._on_edges(self._nearest(), refined=False)]
        return self._report(min(trials, key=lambda trial: trial.misses))

    def _on_edges(self, guess: _Guess, refined: bool = True) -> _Trial:
        asked = self._with_edges(guess)
        fitter = Fitter(guess.metric, _probes(asked, guess), "float32")
        stated = fitter.best(guess.stated, pairs=True) if refined else guess.stated
        if not (misses := len(fitter.misses(stated))):
            # If it computes in float64, an epsilon shows too.
            finer = Fitter(guess.metric, fitter.probes, "float64")
            if finer.fits(closer := finer.best(stated, pairs=False)):
                fitter, stated = finer, closer
        return _Trial(replace(guess, stated=stated), fitter, asked, misses)

    def _with_edges(self, guess: _Guess) -> dict[Case, Result]:
        return {**self._ordinary[guess.form], **self._ask(self._edges(guess))}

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

    def _fitter(self, guess: _Guess) -> Fitter:
        return Fitter(guess.metric, _probes(self._ordinary[guess.form], guess), "float32")

    def _guesses(self) -> Iterator[_Guess]:
        metric, task = self._claim.metric, None
        for number, form in enumerate(self._ordinary):
            fitter = self._fitter(_Guess(form, metric, {}))
            widely = number < _FORMS_SEARCHED_WIDELY and task in (None, form.task)
            stated = fitter.best(self._claim.stated, pairs=widely)
            if fitter.fits(stated):
                task = task or form.task
                yield _Guess(form, metric, stated)

    def _other_metric(self, forms: Sequence[Form]) -> _Guess | None:
        """The same metric with its arguments exchanged, or another metric."""
        own = self._claim.metric
        kin = [m for m in METRICS.values() if m is not own and m.takes.tasks[0] in own.takes.tasks]
        # Its own family first: who wrote F1 for recall should hear of f1, not of the equal dice.
        kin.sort(key=lambda metric: metric.function.__module__ != own.function.__module__)
        for metric, swapped in [(own, True), *((metric, False) for metric in kin)]:
            for form in forms:
                guess = _Guess(form, metric, {}, swapped)
                with suppress(InputError):
                    fitter = self._fitter(guess)
                    for stated in ({}, *fitter.moves({}, customary=True)):
                        if fitter.fits(stated):
                            return replace(guess, stated=stated)
        return None

    def _nearest(self) -> _Guess:
        """The nearest of the definitions that people usually mean, on the simplest form."""
        form, metric = next(iter(self._ordinary)), self._claim.metric
        implied = self._claim.implied(max(form.true_dimensions, form.pred_dimensions))
        own = {**{k: v for k, v in implied.items() if k in metric.by_name}, **self._claim.stated}
        bare = _Guess(form, metric, {})
        fitter = Fitter(metric, _probes(self._with_edges(bare), bare), "float32")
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

    def _report(self, trial: _Trial) -> FunctionReport:
        guess, fitter, asked = trial.guess, trial.fitter, trial.asked

        def is_missed(case: Case, result: Result) -> bool:
            return not all(
                fitter.hits(guess.stated, p) for p in _probes({case: result}, guess, False)
            )

        def is_telling(case: Case, result: Result) -> bool:
            gap = distance(result.value, case.value)
            return gap is not None and math.isfinite(gap) and is_missed(case, result)

        missed = [case for case, result in asked.items() if is_missed(case, result)]
        raised = [case for case, result in asked.items() if result.error]
        # A number beside another number says more than one beside NaN.
        telling = [case for case in missed if is_telling(case, asked[case])]
        # On some inputs a convention is idle, as the gain is without grades.
        typical = max((_defined(guess, case) for case in asked), key=_departures)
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
            counterexample=self._smallest(
                guess, telling or missed, is_telling if telling else is_missed
            ),
            raises_on=self._smallest(guess, raised, lambda case, result: bool(result.error)),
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


def _departures(case: Case) -> int:
    usual = case.definition.metric.define(case.inputs, {})
    return len(usual.differences(case.definition, case.inputs))


def _defined(guess: _Guess, case: Case) -> Case:
    inputs = _read(guess, case)
    return Case(case.id, inputs, guess.metric.define(inputs, guess.stated), guess.stated)


def _read(guess: _Guess, case: Case) -> Inputs:
    """The inputs as the guessed metric takes them. Raises `InputError` if it does not."""
    if guess.metric is case.definition.metric and not guess.swapped:
        return case.inputs
    given = case.given
    if guess.swapped:
        given = replace(given, y_true=given.y_pred, y_pred=given.y_true)
    return guess.metric.takes.read(given)


def _probes(asked: dict[Case, Result], guess: _Guess, required: bool = True) -> list[Probe]:
    probes = []
    for case, result in asked.items():
        with suppress(InputError):
            if result.value is not None:
                probes.append(Probe(_read(guess, case), result.value))
    if required and not probes:
        raise InputError(f"{guess.metric.name} does not take these inputs.")
    return probes


def _likeliest(guesses: Sequence[_Guess]) -> _Guess:
    """The task that needs the fewest changes; in it scores, which tell more than labels."""
    task = min(guesses, key=lambda guess: len(guess.stated)).form.task
    of_task = [guess for guess in guesses if guess.form.task == task]
    return min(of_task, key=lambda guess: (guess.form.prediction == "labels", len(guess.stated)))

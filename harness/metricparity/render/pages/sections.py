"""The sections that a metric's page and a pair's page both have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from metricparity.render.markdown import code_block, code_span, escaped, table
from metricparity.render.pages.facts import (
    Difference,
    Example,
    Facts,
    Kind,
    MetricFacts,
    Reading,
    Study,
)
from metricparity.render.pages.pieces import Pieces, digits_of, in_order
from metricparity.render.pages.words import Words


class Sections(Pieces):
    def __init__(
        self,
        facts: Facts,
        words: Words,
        metric: MetricFacts,
        study: Study,
        libraries: Sequence[str],
    ) -> None:
        super().__init__(facts, words)
        self.metric, self.study, self.libraries = metric, study, libraries
        self.apis = [api for name in libraries for api in metric.apis if api.library == name]
        self.having = list(dict.fromkeys(api.library for api in self.apis))

    def is_lead(self, example: Example) -> bool:
        return self.study.lead is not None and example.case.id == self.study.lead.case.id

    def doubt(self) -> Iterator[str]:
        calls = (
            f"{self.title(ran.library)} {escaped(ran.version)} {code_span(ran.label or '')}".strip()
            for ran in self.study.surprises
        )
        if listed := self.listed(dict.fromkeys(calls)):
            yield self.say(
                "**Do not rely on this page.** It rests on what each API is declared to do, and "
                "these calls did otherwise when they ran: {calls}.",
                calls=listed,
            )

    def outputs(self, example: Example) -> Iterator[str]:
        """The inputs, and what each library's call gave."""
        calls = in_order(example, self.libraries)
        digits = digits_of(calls)
        rows = (
            [self.title(c.library), code_span(c.label or ""), self.outcome(c, digits)]
            for c in calls
        )
        yield self.inputs(example.case)
        yield table([self.say("Library"), *self.call_and_output()], rows)

    def formula(self) -> str:
        return self.labelled(f"**{self.say('Formula')}**", self.tell(self.metric.formula))

    def signatures(self) -> Iterator[str]:
        yield f"## {self.say('Signatures')}"
        blocks = []
        for library in self.having:
            own = [api.signatures for api in self.apis if api.library == library]
            lines = [line for each in own for line in each]
            # Sibling classes share their methods, which are then shown once, at the end.
            distinct = reversed(dict.fromkeys(reversed(lines)))
            blocks.append("\n".join([f"# {self.facts.titles.get(library, library)}", *distinct]))
        yield code_block("\n\n".join(blocks), "text")

    def summary_of(self, convention: str) -> str:
        if convention == "metric":
            return self.say("The calls compute different formulas.")
        return self.tell(self.metric.summaries.get(convention, ""))

    def difference(self, difference: Difference, example: Example) -> Iterator[str]:
        name = difference.convention
        yield f"### {self.convention(name)}"
        yield self.words.sentences(
            self.summary_of(name),
            self.say("It shows only when both calls are given arguments.")
            if difference.reach == "arguments"
            else "",
        )
        yield (
            self.say("In the first example:")
            if self.is_lead(example)
            else self.inputs(example.case)
        )
        calls = in_order(example, self.libraries)
        digits, rows, told = digits_of(calls), [], set()
        for call in calls:
            if choice := difference.choices.get(call.library):
                meaning = self.tell(choice.meaning) if choice.setting not in told else ""
                told.add(choice.setting)
                setting = self.labelled(code_span(choice.setting), meaning)
                bugs = [self.say("defect {link}", link=self.defect(name)) for name in call.defects]
                setting, label = "<br>".join([setting, *bugs]), code_span(call.label or "")
                rows.append([self.title(call.library), setting, label, self.outcome(call, digits)])
        yield table([self.say("Library"), self.say("Choice"), *self.call_and_output()], rows)
        if difference.also:
            also = self.listed(map(self.convention, difference.also))
            yield self.say("These outputs also differ in {conventions}.", conventions=also)

    def call_and_output(self) -> list[str]:
        return [self.say("Call"), self.say("Output")]

    def kinds(self) -> Iterator[str]:
        groups: dict[tuple[str, ...], list[Kind]] = defaultdict(list)
        for kind in self.study.kinds:
            readings = [kind.readings[name] for name in self.having if name in kind.readings]
            if any(reading.outcome == "computes" for reading in readings):
                groups[tuple(self._reading(kind, name) for name in self.having)].append(kind)
        if not groups or len(self.having) < 2:
            return
        yield f"## {self.say('By kind of input')}"
        yield self.say(
            "What the default calls do, special cases aside. Shapes are those of `y_true` and "
            "`y_pred`."
        )
        rows = ([self._kinds(kinds), *cells] for cells, kinds in groups.items())
        yield table([self.say("Input"), *map(self.title, self.having)], rows)

    def _kinds(self, kinds: Sequence[Kind]) -> str:
        """Shapes are named only where they decide the row."""
        predictions: dict[tuple[str, str], list[str]] = defaultdict(list)
        for task, prediction in dict.fromkeys((k.task, k.prediction) for k in kinds):
            here, anywhere = (
                [k.shapes for k in among if (k.task, k.prediction) == (task, prediction)]
                for among in (kinds, self.study.kinds)
            )
            shapes = self.say(" or ").join(code_span(" ".join(pair)) for pair in here)
            predictions[task, shapes if here != anywhere else ""].append(self.tell(prediction))
        return "<br>".join(
            self.say("{task} {forms}", task=self.tell(task), forms=self.listed(forms))
            + f" {shapes}".rstrip()
            for (task, shapes), forms in predictions.items()
        )

    def _reading(self, kind: Kind, library: str) -> str:
        reading = kind.readings.get(library, Reading(outcome="no-call"))
        if reading.outcome == "no-call":
            return self.say("no such call")
        several = sum(api.library == library for api in self.apis) > 1
        parts = [code_span(reading.api or "")] * several
        if reading.outcome == "raises" and len(self.having) > 2:
            parts = [self.say("raises")]
        elif reading.outcome == "raises":
            parts.append(self.say("raises: {reason}", reason=self.tell(reading.reason or "")))
        elif reading.outcome == "undeclared":
            parts.append(self.say("no definition describes the result"))
        else:
            parts += [code_span(f"{name}={value}") for name, value in reading.settings.items()]
            parts += [self.say("defect {link}", link=self.defect(d)) for d in reading.defects]
            if not (reading.settings or reading.defects):
                computing = [r for r in kind.readings.values() if r.outcome == "computes"]
                alike = len(computing) > 1 and not any(r.settings or r.defects for r in computing)
                parts.append(self.say("alike") if alike else self.say("computes it"))
        return "<br>".join(parts)

    def defects(self) -> Iterator[str]:
        names = {(api.library, api.name) for api in self.apis}
        shown = self.study.defects
        listed = [
            defect
            for defect in self.facts.defects
            if defect.library in self.libraries
            if defect.id in shown
            or defect.metrics[0] == self.metric.name
            or (
                self.metric.name in defect.metrics
                and names & {(defect.library, a) for a in defect.apis}
            )
        ]
        if listed:
            yield f"## {self.say('Defects')}"
        for defect in listed:
            if example := shown.get(defect.id):
                yield self.defect_line(defect)
                yield from self.outputs(example)
        if rest := [defect for defect in listed if defect.id not in shown]:
            yield "\n".join(f"- {self.defect_line(defect)}" for defect in rest)

    def changes(self) -> Iterator[str]:
        releases = [e for e in self.facts.other_releases if e.library in self.having]
        if not releases:
            return
        yield f"## {self.say('Changes between versions')}"
        rows = []
        for change in self.metric.changes:
            before, after = change.before, change.after
            if after.library not in self.libraries:
                continue
            digits = digits_of([before, after])
            cured = [name for name in before.defects if name not in after.defects]
            came = [name for name in after.defects if name not in before.defects]
            labels = dict.fromkeys(code_span(ran.label) for ran in (before, after) if ran.label)
            refusals = [ran for ran in (before, after) if ran.verdict == "rejects"]
            why = [
                *(self.say("fixes {link}", link=self.defect(name)) for name in cured),
                *(self.say("brings {link}", link=self.defect(name)) for name in came),
                *([] if cured or came else [self.choices(change.changes, self.metric.summaries)]),
                *(
                    self.say("the error's cause: {reason}", reason=self.tell(r.reason or ""))
                    for r in refusals
                ),
            ]
            rows.append(
                [
                    f"{self.title(after.library)} {escaped(f'{before.version} → {after.version}')}",
                    f"{' → '.join(labels)}<br>{escaped(change.case.id)}",
                    self.outcome(before, digits),
                    self.outcome(after, digits),
                    "<br>".join(filter(None, why)),
                ]
            )
        if not rows:
            yield self.say("No case of this metric shows a change between the releases that ran.")
            return
        head = [self.say("Releases"), self.say("Call and case"), self.say("Before")]
        yield table([*head, self.say("After"), self.say("Why")], rows)
        yield self.say("`metricparity run --case CASE --lib NAME==VERSION` repeats a row.")

    def closing(self) -> Iterator[str]:
        yield from self.defects()
        yield from self.changes()
        recipes = self.study.lead.recipes if self.study.lead else []
        yield from self.releases([*self.having, *(each.library for each in recipes if each.label)])

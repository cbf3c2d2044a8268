"""The pages that list things: conventions, defects, and the other pages."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from metricparity.model.conventions import Convention, spelled
from metricparity.model.values import Value
from metricparity.reference.metrics import METRICS
from metricparity.render import values
from metricparity.render.markdown import code_span, escaped, table
from metricparity.render.pages.facts import DefectFacts, MetricFacts
from metricparity.render.pages.pieces import Pieces


class Lists(Pieces):
    def home(
        self, metrics: Sequence[MetricFacts], pairs: Sequence[tuple[str, str]]
    ) -> Iterator[str]:
        yield f"# {self.say('How metric APIs differ')}"
        yield self.say(
            "These pages are generated from real runs. Each script runs as pasted, under the "
            "release that its first line names, and each output is what that release gave."
        )
        lines = [
            f"[{self.say('From {source} to {target}', source=self.title(a), target=self.title(b))}]"
            f"({a}-to-{b}/README.md)"
            for a, b in pairs
        ]
        lines.append(
            self.say("[Conventions](conventions.md): the choices that a formula leaves open")
        )
        lines.append(
            self.say("[Defects](defects.md): library bugs, each with a script that shows it")
        )
        yield "\n".join(f"- {line}" for line in lines)
        if metrics:
            yield f"## {self.say('Metrics')}"
            head = [
                self.say("Metric"),
                self.say("Libraries"),
                self.say("Differs on ordinary input in"),
            ]
            yield table(head, map(self._metric, sorted(metrics, key=lambda metric: metric.name)))
        yield from self.releases([environment.library for environment in self.facts.environments])

    def _metric(self, metric: MetricFacts) -> list[str]:
        differences = metric.overview.differences if metric.overview else []
        return [
            f"[{self.metric_title(metric.name)}](metrics/{metric.name}.md)",
            self.listed(map(self.title, dict.fromkeys(api.library for api in metric.apis))),
            self.listed(
                self.convention(d.convention) for d in differences if d.reach == "ordinary"
            ),
        ]

    def conventions(self) -> Iterator[str]:
        yield f"# {self.say('Conventions')}"
        yield self.say(
            "A convention is one choice that a metric's formula leaves open. Libraries make these "
            "choices differently, and rarely say so. The defaults here are the reference's."
        )
        users: dict[str, dict[Convention, list[str]]] = defaultdict(lambda: defaultdict(list))
        for metric in self.facts.metrics:
            for convention in METRICS[metric.name].conventions if metric.name in METRICS else ():
                users[convention.name][convention].append(metric.name)
        for name in sorted(users):
            yield f"## {name}"
            for summary in dict.fromkeys(convention.summary for convention in users[name]):
                yield from self._convention(
                    {c: m for c, m in users[name].items() if c.summary == summary}
                )

    def _convention(self, variants: dict[Convention, list[str]]) -> Iterator[str]:
        """Variants differ in their default, or in the values that their metrics take."""
        yield f"**{self.tell(next(iter(variants)).summary)}**"
        meanings: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        defaults: dict[str, list[str]] = defaultdict(list)
        for convention, metrics in variants.items():
            for value, sentence in convention.values.items():
                bug = self.say("*Only a defect does this.*") if value in convention.bugs else ""
                meanings[spelled(value)][self.words.sentences(self.tell(sentence), bug)] += metrics
            rule = convention.default_rule
            defaults[self.tell(rule) if rule else code_span(spelled(convention.default))] += metrics
        rows = [[code_span(value), self._by_metric(each)] for value, each in meanings.items()]
        if rows:
            yield table([self.say("Value"), self.say("Meaning")], rows)
        others = dict.fromkeys(
            self.tell(c.open_values.description) for c in variants if c.open_values
        )
        scopes = dict.fromkeys(self.tell(c.applies_to) for c in variants if c.applies_to)
        lines = [
            self.labelled(self.say("Also takes") if rows else self.say("Takes"), o) for o in others
        ]
        if all(convention.applies_to for convention in variants):
            lines.append(self.labelled(self.say("Applies to"), self.say("; ").join(scopes)))
        lines += [
            self.labelled(
                self.say("Default in {metrics}", metrics=self.listed(map(escaped, m))), default
            )
            for default, m in defaults.items()
        ]
        yield "\n".join(f"- {line}" for line in lines)

    def _by_metric(self, meanings: Mapping[str, Sequence[str]]) -> str:
        """The most common meaning, then each other one with its metrics."""
        usual, *others = sorted(meanings, key=lambda meaning: -len(meanings[meaning]))
        rare = (self.labelled(self.listed(map(escaped, meanings[m])), m) for m in others)
        return "<br>".join([usual, *rare])

    def defects(self) -> Iterator[str]:
        yield f"# {self.say('Defects')}"
        defects = self.facts.defects
        if not defects:
            yield self.say("None is known in these metrics and releases.")
            return
        yield self.say(
            "Each entry holds what a report to the library's maintainers needs. Look in their "
            "tracker before you file one: it may be known there, or fixed in a later release."
        )
        rows = ([self.defect(d.id), self.versions_of(d), self.tell(d.title)] for d in defects)
        yield table([self.say("Defect"), self.say("Releases"), self.say("What goes wrong")], rows)
        for defect in defects:
            yield from self._defect(defect)

    def _defect(self, defect: DefectFacts) -> Iterator[str]:
        yield f"## {defect.id}"
        yield self.say("**{title}.**", title=self.tell(defect.title))
        if not defect.seen_in:
            yield self.say(
                "No release that ran has this defect, so the output below is the right one. "
                "To see the defect, run the script with {versions}.",
                versions=code_span(defect.versions),
            )
        yield from self.script(defect.call)
        if defect.expected_error:
            expected = self.say("an error, since {reason}", reason=self.tell(defect.expected_error))
        elif defect.bounds:
            low, high = (code_span(values.shown(end, 6)) for end in defect.bounds)
            between = self.say("from {low} to {high}, by rounding", low=low, high=high)
            expected = low if low == high else between
        else:
            expected = code_span(values.shown(defect.expected, 6))
        actual = self.outcome(defect.call, 6)
        if "..." in expected and (cells := list(_cells(defect.expected, defect.call.value))[:4]):
            expected, actual = (
                self.listed(
                    code_span(f"result{at} = {values.shown(pair[side], 6)}") for at, pair in cells
                )
                for side in (0, 1)
            )
        everywhere = (*self.facts.environments, *self.facts.other_releases)
        packages = (
            f"{name} {version}"
            for each in everywhere
            if each.id == defect.call.environment
            for name, version in {**each.packages, "Python": each.python_version}.items()
        )
        facts = {
            self.say("Expected"): expected,
            self.say("Actual"): actual if defect.seen_in else "",
            self.say("APIs"): self.listed(map(code_span, defect.apis)),
            self.say("Environment"): self.listed(map(escaped, packages)),
            self.say("Seen in"): self.listed(map(escaped, defect.seen_in)),
            self.say("Not seen in"): self.listed(map(escaped, defect.absent_from)),
        }
        yield "\n".join(f"- {self.labelled(name, text)}" for name, text in facts.items() if text)


def _cells(one: Value, other: Value, at: str = "") -> Iterator[tuple[str, tuple[Value, Value]]]:
    """Where two values that are too large to show differ."""
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from _cells(*pair, f"{at}[{index}]")
    elif at and one != other:
        yield at, (one, other)

"""The page on one metric in every library."""

from collections.abc import Iterator

from metricparity.render import values
from metricparity.render.markdown import code_span, table
from metricparity.render.pages.facts import REACHES, Example
from metricparity.render.pages.pieces import in_order
from metricparity.render.pages.sections import Sections


class MetricPage(Sections):
    def blocks(self) -> Iterator[str]:
        yield f"# {self.metric_title(self.metric.name)}"
        yield from self.doubt()
        yield self.formula()
        differences = self.study.differences
        if differences:
            yield self.say("Where the libraries differ:")
            yield "\n".join(
                f"- {self.labelled(self.reach(reach), self.listed(names))}"
                for reach in REACHES
                if (
                    names := [
                        self.convention(d.convention) for d in differences if d.reach == reach
                    ]
                )
            )
        if lead := self.study.lead:
            yield from self._example(lead)
        if any(difference.example for difference in differences):
            yield f"## {self.say('What differs')}"
        for difference in differences:
            if difference.example:
                yield from self.difference(difference, difference.example)
        yield from self.kinds()
        yield from self.signatures()
        yield from self.closing()

    def _example(self, lead: Example) -> Iterator[str]:
        yield f"## {self.say('Example')}"
        yield self.inputs(lead.case)
        yield self.say(
            "The reference gives {value}, as {definition}.",
            value=code_span(values.shown(lead.case.value)),
            definition=code_span(lead.case.definition),
        )
        rows = []
        scripts: list[str] = []
        for call in in_order(lead, self.libraries):
            recipe = lead.recipe_in(call.library)
            if call.label is None and not (recipe and recipe.label):
                continue
            why = self.walk(lead.walks.get(call.library, []))
            if call.verdict == "rejects":
                why = self.tell(call.reason or "")
            needed = recipe and not (call.verdict == "agrees" and recipe.label == call.label)
            cure = self.recipe(recipe) if recipe and needed else self.say("The same call.")
            label = code_span(call.label or "")
            rows.append([self.title(call.library), label, self.outcome(call), why, cure])
            scripts += self.script(recipe)
        head = [self.say("Why"), self.say("To get the reference's number")]
        yield table([self.say("Library"), *self.call_and_output(), *head], rows)
        yield from self.folded(self.say("Scripts that give the reference's number"), scripts)
        if lacking := [name for name in self.libraries if name not in self.having]:
            libraries = self.listed(map(self.title, lacking))
            yield self.say("No API of its own for this metric: {libraries}.", libraries=libraries)

"""The page for someone who ports one metric from a source library to a target."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from metricparity.recipes.source import literal
from metricparity.render.markdown import code_span, table
from metricparity.render.pages.facts import (
    REACHES,
    ApiFacts,
    Argument,
    Example,
    Standing,
    Status,
    widest,
)
from metricparity.render.pages.pieces import digits_of, in_order
from metricparity.render.pages.sections import Sections
from metricparity.render.pages.standings import status_of

_MOST_REFUSALS = 3


class PairPage(Sections):
    @cached_property
    def _excuses(self) -> set[str | None]:
        """The reasons for having no recipe that the page has given so far."""
        return set()

    @property
    def source(self) -> str:
        return self.libraries[0]

    @property
    def target(self) -> str:
        return self.libraries[1]

    @property
    def names(self) -> dict[str, str]:
        return {"source": self.title(self.source), "target": self.title(self.target)}

    def blocks(self) -> Iterator[str]:
        name = self.metric_title(self.metric.name)
        yield "# " + self.say("{metric}: from {source} to {target}", metric=name, **self.names)
        yield from self.doubt()
        yield from self._verdict()
        yield self.formula()
        yield from self.signatures()
        if lead := self.study.lead:
            yield from self._example(lead)
            yield from self._recipes(lead)
        yield from self._differences()
        yield from self.kinds()
        yield from self._refusals()
        yield from self._arguments()
        yield from self.closing()

    def _gist(self, status: Status, standings: Sequence[Standing]) -> str:
        lead = self.study.lead
        if status == "no equivalent":
            port = lead and lead.recipe_in(self.target)
            return self.words.sentences(
                self.say("{target} has no API of its own for this metric.", **self.names),
                self.say("A recipe gets it from another.") if port and port.label else "",
            )
        if self.study.surprises:
            return ""
        if status == "same":
            return self.say("The default calls have one definition on every input that both take.")
        if lead and len(calls := in_order(lead, self.libraries)) == 2 and self._apart(lead):
            if any(call.value is None for call in calls):
                return self.say("On the example below, only one of the two returns a number.")
            one, other = (self.outcome(call, digits_of(calls)) for call in calls)
            return self.say(
                "On the example below, {source} gives {one} and {target} gives {other}.",
                one=one,
                other=other,
                **self.names,
            )
        if self._agree_on_ordinary_input(standings):
            return self.say("The numbers agree on the ordinary inputs that both take.")
        return ""

    def _agree_on_ordinary_input(self, standings: Sequence[Standing]) -> bool:
        """That needs some input on which both compute, and none whose result is undescribed."""
        outcomes = [{each.outcome for each in kind.readings.values()} for kind in self.study.kinds]
        reaches = [*(d.reach for d in self.study.differences), *(s.defects for s in standings)]
        return (
            {"computes"} in outcomes
            and {"computes", "undeclared"} not in outcomes
            and "ordinary" not in reaches
        )

    def _verdict(self) -> Iterator[str]:
        usual = [api.name for api in self.apis if api.library == self.source]
        standings = [s for s in self.metric.standings_of(*self.libraries) if s.api in usual]
        statuses = {standing.status for standing in standings}
        status = statuses.pop() if len(statuses) == 1 else "differs by default"
        heading = status_of(self.words, status)
        yield self.words.sentences(
            self.say("**{status}.**", status=heading[:1].upper() + heading[1:]),
            self._gist(status, standings),
        )
        lines = []
        for reach in REACHES:
            parts = [
                self.convention(d.convention) for d in self.study.differences if d.reach == reach
            ]
            if reach == widest(standing.defects for standing in standings):
                parts.append(self.say("a defect"))
            if reach == widest(standing.refused for standing in standings):
                parts.append(self.say("input that {target} does not take", **self.names))
            if parts:
                lines.append(f"- {self.labelled(self.reach(reach), self.listed(parts))}")
        if lines:
            yield "\n".join(lines)

    def _apart(self, example: Example) -> bool:
        return any(example.walks.values()) or any(call.value is None for call in example.calls)

    def _example(self, lead: Example) -> Iterator[str]:
        yield f"## {self.say('Example')}"
        for call in in_order(lead, self.libraries):
            yield from self.script(call)
        yield from self._steps(lead)

    def _steps(self, example: Example) -> Iterator[str]:
        steps, start = example.walks.get(self.source, []), example.call_in(self.source)
        if start and len(steps) > 1:
            yield self.say("One choice at a time, from {value}:", value=self.outcome(start))
            yield "\n".join(f"{n}. {self.walk([step])}" for n, step in enumerate(steps, 1))

    def _recipes(self, lead: Example) -> Iterator[str]:
        if not self._apart(lead):
            return
        for giver, taker in ((self.source, self.target), (self.target, self.source)):
            if (recipe := lead.recipe_in(taker)) and recipe.has_api:
                names = {"source": self.title(giver), "target": self.title(taker)}
                yield "### " + self.say("To get {source}'s number from {target}", **names)
                self._excuses.add(recipe.reason)
                yield self.recipe(recipe)
                yield from self.script(recipe)

    def _port(self, example: Example) -> Iterator[str]:
        recipes = [each for name in self.libraries[::-1] if (each := example.recipe_in(name))]
        port = example.recipe_in(self.target)
        if port and (port.label or port.reason not in self._excuses):
            self._excuses.add(port.reason)
            label = self.say("To get {source}'s number from {target}", **self.names)
            yield self.labelled(f"*{label}*", self.recipe(port))
        scripts: list[str] = []
        for recipe in recipes:
            other = self.facts.titles.get(recipe.target or "", "")
            scripts += self.script(recipe, self.say("{library}'s number", library=other))
        yield from self.folded(self.say("Recipes, as scripts"), scripts)

    def _differences(self) -> Iterator[str]:
        differences, lead = self.study.differences, self.study.lead
        if differences:
            yield f"## {self.say('What differs')}"
        scripted = {lead.case.id} if lead else set()
        for difference in differences:
            if example := difference.example:
                yield from self.difference(difference, example)
                if example.case.id not in scripted:
                    yield from self._steps(example)
                    yield from self._port(example)
                scripted.add(example.case.id)
        if unseen := [difference for difference in differences if not difference.example]:
            yield f"### {self.say('In the definitions only')}"
            yield self.say(
                "These differ too, though no small input that was tried shows it in the number."
            )
            rows = (
                [
                    self.labelled(self.convention(d.convention), self.summary_of(d.convention)),
                    *(code_span(d.choices[n].setting) for n in self.libraries if n in d.choices),
                ]
                for d in unseen
            )
            yield table([self.say("Convention"), *self.names.values()], rows)

    def _refusals(self) -> Iterator[str]:
        refusals = [each for each in self.study.refusals if each.library == self.target]
        if not refusals:
            return
        yield "## " + self.say("Input that {target} does not take", **self.names)
        full = [each for each in refusals if each.ordinary][:_MOST_REFUSALS]
        for refusal in full:
            yield f"### {self.labelled(self.title(self.target), self.tell(refusal.reason))}"
            yield from self.outputs(refusal.example)
            yield from self._port(refusal.example)
        if rest := [each for each in refusals if each not in full]:
            yield from [f"### {self.say('Rarer input')}"] * bool(full)
            rows = (
                [
                    self.tell(refusal.reason),
                    "<br>".join(
                        code_span(f"{name} = {literal(getattr(refusal.example.case, name))}")
                        for name in ("y_true", "y_pred")
                    ),
                    *map(self.outcome, in_order(refusal.example, self.libraries)),
                ]
                for refusal in rest
            )
            yield table([self.say("Why"), self.say("Input"), *self.names.values()], rows)

    def _arguments(self) -> Iterator[str]:
        sides = [[api for api in self.apis if api.library == name] for name in self.having]
        arguments = [argument for apis in sides for api in apis for argument in api.arguments]
        if not arguments:
            return
        yield f"## {self.say('Arguments')}"
        rows = [
            [*(self._setters(apis, name) for apis in sides), self._sets(name)]
            for name in dict.fromkeys(a.convention for a in arguments if a.convention)
        ]
        if rows:
            yield table([*map(self.title, self.having), self.say("What it sets")], rows)
        for library, apis in zip(self.having, sides, strict=True):
            if rest := dict.fromkeys(
                a.name for api in apis for a in api.arguments if not a.convention
            ):
                yield self.say(
                    "Arguments of {library} that stand for no single convention: {arguments}.",
                    library=self.title(library),
                    arguments=self.listed(map(code_span, rest)),
                )
        if effects := [
            e for name in self.having for e in self.study.effects if e.call.library == name
        ]:
            yield self.say("On the inputs of the first example, arguments have these effects:")
            head = [self.say("Library"), *self.call_and_output(), self.say("What changes")]
            rows = [
                [
                    self.title(effect.call.library),
                    code_span(effect.call.label or ""),
                    self.outcome(effect.call),
                    self.choices(effect.changes, self.metric.summaries),
                ]
                for effect in effects
            ]
            yield table(head, rows)

    def _sets(self, convention: str) -> str:
        if convention == "metric":
            return self.say("which metric is computed")
        return self.labelled(self.convention(convention), self.summary_of(convention))

    def _setters(self, apis: Sequence[ApiFacts], convention: str) -> str:
        if found := [(api, a) for api in apis for a in api.arguments if a.convention == convention]:
            return self._spelled(found, apis)
        fixed = dict.fromkeys(value for api in apis for value in api.fixed.get(convention, ()))
        if not fixed:
            return self.say("no argument")
        values = self.say(" or ").join(map(code_span, fixed))
        return self.say("no argument; it is {values}", values=values)

    def _spelled(self, found: Sequence[tuple[ApiFacts, Argument]], apis: Sequence[ApiFacts]) -> str:
        owners: dict[str, list[str]] = {}
        for api, argument in found:
            text = (
                argument.name if argument.default is None else f"{argument.name}={argument.default}"
            )
            owners.setdefault(text, []).append(api.name)
        return "<br>".join(
            code_span(text)
            if len(names) == len(apis)
            else self.say("{term} ({name})", term=code_span(text), name=self.listed(names))
            for text, names in owners.items()
        )

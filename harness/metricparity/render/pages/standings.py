"""The index of a pair of libraries: how each API of the source stands in the target."""

from collections import Counter
from collections.abc import Iterator

from metricparity.render.markdown import code_span, table
from metricparity.render.pages.facts import MetricFacts, Reach, Standing, Status
from metricparity.render.pages.pieces import Pieces
from metricparity.render.pages.words import Words


def status_of(words: Words, status: Status) -> str:
    return {
        "same": words.say("same"),
        "differs by default": words.say("differs by default"),
        "no equivalent": words.say("no equivalent"),
    }[status]


class PairIndex(Pieces):
    def blocks(self, source: str, target: str) -> Iterator[str]:
        names = {"source": self.title(source), "target": self.title(target)}
        found = [(m, s) for m in self.facts.metrics for s in m.standings_of(source, target)]
        counts = Counter(standing.status for _, standing in found)
        yield "# " + self.say("From {source} to {target}", **names)
        yield self.say(
            "Each metric API of {source}, beside the call that someone porting it to {target} "
            "would write. *Same* means one definition on every kind of input that both take, "
            "not one number on an example, and that {target} takes the same ordinary input.",
            **names,
        )
        yield self.say(
            "Same: {same}. Differs by default: {differs}. No equivalent: {none}.",
            same=counts["same"],
            differs=counts["differs by default"],
            none=counts["no equivalent"],
        )
        head = [self.say("Metric"), *names.values(), self.say("Verdict")]
        head += [self.reach("ordinary"), self.reach("special")]
        yield table(head, (self._row(*pair) for pair in sorted(found, key=self._urgency)))
        yield from self.releases([source, target])

    @staticmethod
    def _urgency(pair: tuple[MetricFacts, Standing]) -> tuple[object, ...]:
        metric, standing = pair
        silent = "ordinary" in (*standing.conventions.values(), standing.defects)
        order = ("differs by default", "same", "no equivalent")
        return (order.index(standing.status), not silent, metric.name)

    def _row(self, metric: MetricFacts, standing: Standing) -> list[str]:
        verdict = status_of(self.words, standing.status)
        study = metric.study_of(standing.library, standing.target)
        if study and study.surprises:
            verdict = self.doubted(verdict)
        recipe = study and study.lead and study.lead.recipe_in(standing.target)
        counterparts = self.listed(map(code_span, standing.counterparts))
        if not counterparts and recipe and recipe.api:
            counterparts = self.say("a recipe, through {api}", api=code_span(recipe.api))
        special = self.listed(self._causes(standing, "special"))
        if told := self.listed(self._causes(standing, "arguments")):
            special += "<br>" * bool(special) + self.labelled(self.reach("arguments"), told)
        ordinary = list(self._causes(standing, "ordinary"))
        return [
            f"[{self.metric_title(metric.name)}]({metric.name}.md)",
            code_span(standing.api),
            counterparts,
            verdict,
            self.listed(ordinary),
            special,
        ]

    def _causes(self, standing: Standing, reach: Reach) -> Iterator[str]:
        for name, own in standing.conventions.items():
            if own == reach:
                yield self.convention(name) if name == "metric" else code_span(name)
        if standing.defects == reach:
            yield self.say("a defect")
        if standing.refused == reach:
            yield self.say("input not taken")

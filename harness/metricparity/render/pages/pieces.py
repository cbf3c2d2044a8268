"""The parts that several kinds of page share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from metricparity.model.values import distance
from metricparity.recipes.source import literal
from metricparity.record import FAILURES, CaseRecord, Environment, Step
from metricparity.render import values
from metricparity.render.markdown import code_block, code_span, escaped, table
from metricparity.render.pages.facts import Choice, DefectFacts, Example, Facts, Ran, Reach
from metricparity.render.pages.words import Words

_LONGEST_MESSAGE = 240


class Pieces:
    """`top` is the way from the page to the top folder."""

    def __init__(self, facts: Facts, words: Words, top: str = "../") -> None:
        self.facts, self.words, self.top = facts, words, top
        self.say, self.tell, self.listed = words.say, words.tell, words.listed

    def title(self, library: str) -> str:
        return escaped(self.facts.titles.get(library, library))

    def metric_title(self, name: str) -> str:
        own = self.words.plain(f"metric {name}").removeprefix("metric ")
        if own == name:
            return escaped(name)
        return self.say("{term} ({name})", term=escaped(own), name=escaped(name))

    def convention(self, name: str) -> str:
        if name == "metric":
            return self.say("the formula")
        return f"[{code_span(name)}]({self.top}conventions.md#{name})"

    def defect(self, name: str) -> str:
        known = any(defect.id == name for defect in self.facts.defects)
        return f"[{escaped(name)}]({self.top}defects.md#{name})" if known else escaped(name)

    def reach(self, reach: Reach) -> str:
        if reach == "ordinary":
            return self.say("On ordinary input")
        return self.say("In special cases") if reach == "special" else self.say("With arguments")

    def choices(self, choices: Iterable[Choice], summaries: Mapping[str, str]) -> str:
        return "<br>".join(
            self.labelled(
                code_span(f"{c.convention}={c.setting}"),
                self.tell(c.meaning or summaries.get(c.convention, "")),
            )
            for c in choices
        )

    def labelled(self, label: str, text: str) -> str:
        return self.say("{label}: {text}", label=label, text=text) if text else label

    def outcome(self, ran: Ran, digits: int = 4) -> str:
        if ran.error:
            text = self.say("raises {error}", error=code_span(ran.error.type))
        elif ran.value is None:
            text = self.say("no result") if ran.verdict in FAILURES else self.say("no such call")
        else:
            text = code_span(values.shown(ran.value, digits))
        return self.doubted(text) if ran.verdict in FAILURES else text

    def doubted(self, text: str) -> str:
        return self.say("{outcome} (**not as declared**)", outcome=text)

    def inputs(self, case: CaseRecord) -> str:
        lines = [
            f"{name} = {literal(array)}{self._dtype(case, name)}"
            for name, array in values.arrays_of(case).items()
        ]
        batches = [f"batch_size = {case.batch_size}"] * bool(case.batch_size)
        return code_block("\n".join([*lines, *batches]), "text")

    @staticmethod
    def _dtype(case: CaseRecord, name: str) -> str:
        dtype = case.dtypes.get(name, "int64")
        scores = name == "y_pred" and case.prediction in ("probabilities", "logits")
        return (
            "" if dtype in ("int64", "float64", "str", "object") and not scores else f"  # {dtype}"
        )

    def script(self, ran: Ran | None, purpose: str = "") -> Iterator[str]:
        """A program that runs as pasted, under the release that it names, and what it prints."""
        if ran is None or ran.script is None:
            return
        heading = self.labelled(f"{ran.library} {ran.version}", purpose)
        yield code_block(f"# {' '.join(heading.split())}\n{ran.script}")
        if ran.error:
            message = ran.error.message
            cut = message[:_LONGEST_MESSAGE] + "..." * (len(message) > _LONGEST_MESSAGE)
            yield code_block(f"{ran.error.type}: {cut}", "text")
        else:
            yield code_block(ran.printed or "", "text")

    def folded(self, summary: str, blocks: Iterable[str]) -> Iterator[str]:
        """Only code goes in here, since MkDocs leaves other Markdown inside HTML as it is."""
        if inner := list(blocks):
            yield f"<details><summary>{summary}</summary>"
            yield from inner
            yield "</details>"

    def recipe(self, ran: Ran) -> str:
        """An aligned call in a sentence, or why there is none."""
        if ran.label is None:
            return self.say("No recipe was found: {reason}.", reason=self.tell(ran.reason or ""))
        steps = self.say("; ").join(map(self.tell, ran.recipe))
        call = code_span(ran.label)
        return self.words.sentences(
            self.say("Call {call}, with these steps: {steps}.", call=call, steps=steps)
            if steps
            else self.say("Call {call}.", call=call),
            self.say(
                "It still differs in {conventions}, which matters only at the extremes.",
                conventions=self.listed(map(self.convention, ran.latent)),
            )
            if ran.latent
            else "",
            "" if ran.verdict == "agrees" else self.say("**It missed that number when it ran.**"),
        )

    def walk(self, steps: Sequence[Step]) -> str:
        return "<br>".join(
            f"{code_span(values.changes(step))} → {code_span(values.outcome(step))}"
            for step in steps
        )

    def defect_line(self, defect: DefectFacts) -> str:
        return self.say(
            "{link} ({versions}): {title}.",
            link=self.defect(defect.id),
            versions=self.versions_of(defect),
            title=self.tell(defect.title),
        )

    def versions_of(self, defect: DefectFacts) -> str:
        if any(sign in defect.versions for sign in "<>="):
            return code_span(defect.versions)
        return self.say("every checked release")

    def releases(self, libraries: Sequence[str]) -> Iterator[str]:
        yield f"## {self.say('Versions used')}"
        used = [e for e in self.facts.environments if e.library in libraries]
        head = [self.say("Library"), self.say("With"), self.say("Other releases run")]
        yield table(head, map(self._release, used))
        if unchecked := [escaped(e.title) for e in used if not e.checked]:
            yield self.say(
                "The declarations were not checked on {releases}. The outputs are real, but a "
                "difference that is new in that release may be missing here.",
                releases=self.listed(unchecked),
            )
        if any(environment.scripts for environment in used):
            yield self.say(
                "Where a script reads `METRICPARITY_EVALUATE_DIR`, set that variable to a checkout "
                "of huggingface/evaluate."
            )

    def _release(self, environment: Environment) -> list[str]:
        packages = {"Python": environment.python_version, **environment.packages}
        others = (e for e in self.facts.other_releases if e.library == environment.library)
        return [
            f"{self.title(environment.library)} {escaped(environment.version)}",
            self.listed(
                escaped(f"{k} {v}") for k, v in packages.items() if k != environment.library
            ),
            self.listed(escaped(other.version) for other in others),
        ]


def digits_of(calls: Iterable[Ran]) -> int:
    """Four places, or as many as it takes to show the largest difference."""
    gaps = (distance(one.value, other.value) for one, other in combinations(calls, 2))
    return values.digits_for([max(filter(None, gaps), default=None)])


def in_order(example: Example, libraries: Sequence[str]) -> list[Ran]:
    return [call for library in libraries if (call := example.call_in(library))]

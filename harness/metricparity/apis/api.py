"""The record of one library API, and a call of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from metricparity.apis.declarations import (
    Computes,
    ComputesSeveral,
    Declaration,
    Defect,
    Rejects,
    Undeclared,
    reject_if,
    undeclared_if,
)
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import OMITTED, REQUIRED, Argument, Arguments, Parameter, Wish
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import SEGMENTATION, Inputs
from metricparity.recipes.goal import Layout
from metricparity.recipes.source import Names, keywords
from metricparity.reference.metrics import METRICS

type Declare = Callable[[Call], Settings | ComputesSeveral]


@dataclass(frozen=True)
class Script:
    """Code that a library must load from elsewhere before an API can run."""

    name: str
    loader: str
    """Python that loads it, and sets `result` to its SHA-256."""
    checked_hashes: tuple[str, ...]
    """The first digits of the hashes that the declarations were checked on."""
    advice: str
    """Why loading may have failed, and the cure."""
    downloads: bool = False
    """Whether it fetches from another host too. Then its failure says nothing of other scripts."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Api:
    name: str
    metrics: tuple[str, ...]
    """What it can compute. The first is what it does compute, unless its declaration says else."""
    parameters: tuple[Parameter, ...] = ()
    conventions: Settings = field(default_factory=dict)
    """What it does whatever the arguments and the inputs."""
    declare: Declare
    """What depends on them: further settings, or it raises `Rejects` or `Undeclared`.

    The keys `metric` and `arithmetic` override those of this record.
    """
    render: Callable[[Call, Names], list[str]]
    """Lines that set `result`."""
    imports: Callable[[Call], tuple[str, ...]]
    layouts: tuple[Layout, ...] = ()
    """The ways to prepare inputs for it, the most natural first."""
    scripts: Callable[[Call], tuple[Script, ...]] = lambda call: ()
    downloads: bool = False
    """Whether its script fetches further code. Then it runs only where a user names it."""
    takes_weights: bool = True
    declares_soft_truth: bool = False
    """Whether `declare` covers a y_true that has fractions in place of labels."""
    declares_masks: bool = False
    """Whether `declare` covers stacks of images."""
    slow: bool = False
    """Whether a call takes many times as long as most, so that it is seldom generated."""
    arithmetic: str = "float64"
    versions: str = ""
    """The releases that have it, as a requirement."""

    @cached_property
    def by_name(self) -> Mapping[str, Parameter]:
        return {parameter.name: parameter for parameter in self.parameters}

    def arguments_for(self, wish: Wish, installed: Installed) -> dict[str, Argument]:
        offered = (p for p in self.parameters if installed.has(p.versions))
        found = {parameter.name: parameter.argument_for(wish) for parameter in offered}
        return {name: argument for name, argument in found.items() if argument is not OMITTED}


@dataclass(frozen=True, eq=False)
class Call:
    api: Api
    args: Arguments
    inputs: Inputs
    installed: Installed
    cured: frozenset[Defect] = frozenset()
    """Defects to declare this call without."""
    _suffered: list[Defect] = field(default_factory=list, init=False)

    def __getitem__(self, name: str) -> Argument:
        return self.args.get(name, self.api.by_name[name].default)

    def suffers(self, defect: Defect) -> bool:
        """Whether this release has the defect. Ask only once its condition is known to hold."""
        present = defect not in self.cured and self.installed.has(defect.versions)
        if present and defect not in self._suffered:
            self._suffered.append(defect)
        return present

    def without(self, *defects: Defect) -> Call:
        return replace(self, cured=self.cured.union(defects))

    @property
    def weighted(self) -> bool:
        return self.inputs.weighted and self.api.takes_weights

    @cached_property
    def settings(self) -> Settings:
        """What the record and the arguments say, before `declare` has looked at the inputs."""
        settings: dict[str, Setting] = {
            "weights": "used" if self.api.takes_weights else "ignored",
            **self.api.conventions,
        }
        for parameter in self.api.parameters:
            if self.installed.has(parameter.versions) and self[parameter.name] is not REQUIRED:
                settings |= parameter.settings_for(self[parameter.name], self.inputs)
        return settings

    @cached_property
    def declaration(self) -> Declaration:
        try:
            declared = self._declared()
            return declared if isinstance(declared, ComputesSeveral) else self.computes(declared)
        except (Rejects, Undeclared) as outcome:
            return outcome.with_traceback(None)

    def _declared(self) -> Settings | ComputesSeveral:
        for name in self.args:
            present = self.installed.has(self.api.by_name[name].versions)
            reject_if(not present, "TypeError", f"this release has no argument `{name}`")
        undeclared_if(self.inputs.soft and not self.api.declares_soft_truth, "y_true has fractions")
        masks = self.inputs.task == SEGMENTATION
        undeclared_if(masks and not self.api.declares_masks, "it is not meant for masks")
        return self.api.declare(self)

    def through(self, api: Api, args: Arguments, inputs: Inputs | None = None) -> Settings:
        """Declares a call that hands its work to another API of the library."""
        inner = replace(self, api=api, args=args, inputs=inputs or self.inputs)
        try:
            declared = inner._declared()
        finally:
            for defect in inner._suffered:
                self.suffers(defect)
        assert not isinstance(declared, ComputesSeveral)
        own = {"metric": api.metrics[0], "arithmetic": api.arithmetic}
        return {**own, **inner.settings, **declared}

    def computes(self, declared: Settings) -> Computes:
        settings = {**self.settings, **declared}
        metric = METRICS[settings.get("metric", self.api.metrics[0])]
        arithmetic = settings.get("arithmetic", self.api.arithmetic)
        return Computes(metric.define(self.inputs, settings), arithmetic)

    @property
    def defects(self) -> tuple[Defect, ...]:
        """The defects that shaped the declaration."""
        _ = self.declaration
        return tuple(self._suffered)

    def passed_to(self, method: str = "") -> dict[str, Argument]:
        """The arguments that one method takes, in the order of its signature."""
        taken = (p for p in self.api.parameters if p.method == method and p.name in self.args)
        return {p.name: p.written(self.args[p.name]) for p in taken}

    @property
    def label(self) -> str:
        """The call in a few words, such as `Precision().eval(average=True)`."""
        methods = dict.fromkeys(p.method for p in self.api.parameters if p.name in self.args)
        chain = {self.api.name: "", **{method: method for method in methods if method}}
        return ".".join(f"{n}({', '.join(keywords(self.passed_to(m)))})" for n, m in chain.items())

"""What `--lib` names."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from packaging.version import InvalidVersion, Version

from metricparity.adapters import ADAPTERS, adapter_named
from metricparity.adapters.own_function import Claim, function_adapter
from metricparity.apis.adapter import Adapter
from metricparity.errors import InputError, quoted


@dataclass(frozen=True, eq=False)
class LibrarySpec:
    adapter: Adapter = field(repr=False)
    version: str = ""
    """The release to install. Empty for a user's own interpreter."""
    python: str = ""
    named: bool = True
    companion: str = ""
    """`NAME==VERSION` of a package under the library, in place of its pin. Never in the store."""

    @property
    def companion_name(self) -> str:
        return self.companion.partition("==")[0]

    @property
    def id(self) -> str:
        if self.adapter.own_function:
            return self.adapter.name
        return f"{self.adapter.name}-{self.version or 'own'}"

    @property
    def text(self) -> str:
        """As `--lib` takes it."""
        name = self.adapter.name
        if self.adapter.own_function and self.python == sys.executable:
            return name
        return f"{name}@{self.python}" if self.python else f"{name}=={self.version}"

    @property
    def title(self) -> str:
        under = f" with {self.companion.replace('==', ' ')}" * bool(self.companion)
        return f"{self.adapter.name} {self.version}{under}".strip()


def is_function(text: str) -> bool:
    return ":" in text.partition("@")[0]


def parse_library(text: str, claim: Claim | None = None) -> LibrarySpec:
    """Reads `NAME`, `NAME==VERSION`, `NAME@PYTHON` or `module:function[@PYTHON]`."""
    name, at, python = (part.strip() for part in text.partition("@"))
    if is_function(text):
        if claim is None:
            raise InputError(f"{name} needs exactly one --metric, to say what it computes.")
        return LibrarySpec(function_adapter(name, claim), python=python or sys.executable)
    # An environment's id, as `envs` and reports show it, names that release.
    name = re.sub(r"^([\w-]+?)-(?=\d+\.)", r"\1==", name)
    name, equals, version = (part.strip() for part in name.partition("=="))
    if (at and (equals or not python)) or any(sign in name for sign in "<>=~!"):
        raise InputError(f"--lib takes NAME, NAME==VERSION or NAME@PYTHON, not {quoted(text)}.")
    adapter = adapter_named(name)
    if at:
        return LibrarySpec(adapter, python=python)
    if not equals:
        return LibrarySpec(adapter, adapter.default_version)
    try:
        wanted = Version(version)
    except InvalidVersion:
        raise InputError(
            f"{quoted(version)} is no version. Write one such as {name}=={adapter.default_version}."
        ) from None
    checked = (r.version for r in adapter.releases if Version(r.version) == wanted)
    return LibrarySpec(adapter, next(checked, str(wanted)))


def parse_libraries(texts: Iterable[str], claim: Claim | None = None) -> list[LibrarySpec]:
    """The named libraries, once each; or the default ones if none is named."""
    texts = list(texts)
    if not texts:
        usual = (adapter for adapter in ADAPTERS.values() if adapter.runs_by_default)
        return [LibrarySpec(adapter, adapter.default_version, named=False) for adapter in usual]
    specs = (parse_library(text, claim) for text in texts if text.strip().lower() != "reference")
    return list({(spec.id, spec.python): spec for spec in specs}.values())

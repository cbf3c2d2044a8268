"""What is known of an environment before a call runs in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from packaging.requirements import Requirement
from packaging.version import Version


@dataclass(frozen=True)
class Installed:
    packages: Mapping[str, str]
    """The version of each package that computes."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """The environment variables that the worker gets."""

    def has(self, requirement: str) -> bool:
        """Whether a requirement such as `keras>=3` holds. An empty one always does."""
        if not requirement:
            return True
        version = self.packages.get(_requirement(requirement).name)
        return version is not None and _satisfies(version, requirement)


@cache
def _requirement(text: str) -> Requirement:
    return Requirement(text)


@cache
def _satisfies(version: str, requirement: str) -> bool:
    # A nightly or local build behaves like the release that it leads to.
    return Version(version).base_version in _requirement(requirement).specifier

"""The baseline: a section of pinned results for each environment, and its form as a file.

The file is one JSON document with a result on each line. A section that is `like` another lists
only what differs, so ten releases take little more room than one.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from packaging.version import InvalidVersion, Version
from pydantic import Field, ValidationError

from metricparity.errors import quoted
from metricparity.gate.pinned import Key, Pinned
from metricparity.record import Environment, Record

FORMAT = 1
_END = "end"
"""The last entry, so that a line added after another does not change that one by a comma."""


class Header(Record):
    environment: str
    library: str
    version: str
    packages: dict[str, str] = Field(default_factory=dict)
    """The other packages that compute."""
    scripts: dict[str, str] = Field(default_factory=dict)
    metricparity: str
    like: str | None = None

    @classmethod
    def of(cls, environment: Environment, metricparity: str) -> Self:
        # NumPy's version, and a build's label such as +cpu, vary with the machine.
        others = environment.packages.keys() - {"numpy", environment.library}
        return cls(
            environment=environment.id,
            library=environment.library,
            version=environment.version.partition("+")[0],
            packages={k: environment.packages[k].partition("+")[0] for k in sorted(others)},
            scripts={name: digest[:12] for name, digest in sorted(environment.scripts.items())},
            metricparity=metricparity,
        )

    @property
    def release(self) -> Version:
        try:
            return Version(self.version)
        except InvalidVersion:
            return Version("0")

    def runs_as(self, other: Header) -> bool:
        """Whether the same releases compute in both. A user's own function has none."""
        shared = self.scripts.keys() & other.scripts.keys()
        return (
            bool(self.version)
            and (self.version, self.packages) == (other.version, other.packages)
            and all(self.scripts[name] == other.scripts[name] for name in shared)
        )


@dataclass(frozen=True)
class Section:
    header: Header
    results: Mapping[Key, Pinned]


@dataclass(frozen=True)
class Baseline:
    sections: Mapping[str, Section] = field(default_factory=dict)

    def section_for(self, header: Header) -> Section | None:
        """The environment's own, or else that of the nearest earlier release, or the next one."""
        if header.environment in self.sections:
            return self.sections[header.environment]
        own = [s for s in in_order(self.sections.values()) if s.header.library == header.library]
        earlier = [section for section in own if section.header.release <= header.release]
        return earlier[-1] if earlier else next(iter(own), None)

    def to_json(self) -> str:
        entries = [
            e for section in in_order(self.sections.values()) for e in self._entries(section)
        ]
        lines = (json.dumps(e, separators=(",", ":"), allow_nan=False) for e in (*entries, _END))
        return f'{{"format":{FORMAT},"baseline":[\n' + ",\n".join(lines) + "\n]}\n"

    def _entries(self, section: Section) -> Iterator[object]:
        model = self.sections.get(section.header.like or "")
        inherited = model.results if model else {}
        yield _plain(section.header.model_copy(update={} if model else {"like": None}))
        for key in sorted(section.results.keys() | inherited.keys()):
            own, theirs = (_plain(each.get(key)) for each in (section.results, inherited))
            if own != theirs:
                yield [*key, own]

    @classmethod
    def from_entries(cls, entries: object) -> Self:
        """Raises `ValueError`, naming what is amiss."""
        if not isinstance(entries, list) or entries[-1:] != [_END]:
            raise ValueError("its last entry is missing")
        listed: dict[str, tuple[Header, dict[Key, Pinned | None]]] = {}
        for number, entry in enumerate(entries[:-1], 1):
            try:
                _read_entry(entry, listed)
            except ValidationError as invalid:
                error = invalid.errors()[0]
                where = "".join(f"{quoted(name)}: " for name in error["loc"][:1])
                raise ValueError(f"entry {number}: {where}{error['msg'].lower()}") from None
            except ValueError as error:
                raise ValueError(f"entry {number}: {error}") from None
        sections: dict[str, Section] = {}
        while len(sections) < len(listed):
            waiting = (pair for name, pair in listed.items() if name not in sections)
            ready = [pair for pair in waiting if pair[0].like in (None, *sections)]
            if not ready:
                raise ValueError("a section is `like` one that is missing")
            for header, own in ready:
                both = {**(sections[header.like].results if header.like else {}), **own}
                sections[header.environment] = Section(header, {k: v for k, v in both.items() if v})
        return cls(sections)


def in_order(sections: Iterable[Section]) -> list[Section]:
    return sorted(
        sections, key=lambda s: (s.header.library, s.header.release, s.header.environment)
    )


def _plain(record: Record | None) -> Any:
    return record and record.model_dump(mode="json", exclude_defaults=True)


def _read_entry(entry: object, listed: dict[str, tuple[Header, dict[Key, Pinned | None]]]) -> None:
    match entry:
        case dict():
            header = Header.model_validate(entry)
            if header.environment in listed:
                raise ValueError(f"{quoted(header.environment)} has a section already")
            listed[header.environment] = (header, {})
        case [str(case), str(call), pinned] if listed:
            _, results = next(reversed(listed.values()))
            if (case, call) in results:
                raise ValueError(f"{quoted(case)} has this result already")
            results[case, call] = None if pinned is None else Pinned.model_validate(pinned)
        case _:
            raise ValueError("it is neither a section's header nor a result below one")

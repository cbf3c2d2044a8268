"""What an audit is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from metricparity.adapters import ADAPTERS
from metricparity.environments.spec import LibrarySpec, is_function, parse_library
from metricparity.errors import InputError
from metricparity.model.texts import TEXTS
from metricparity.tables import Data, DataFlags, data_from, spelled_out


@dataclass(frozen=True)
class Request:
    sources: Mapping[str, LibrarySpec]
    """The release of each library whose calls are audited."""
    target: LibrarySpec
    flags: DataFlags
    data: Data | None = None
    text: Data | None = None
    """The same file as metrics of text read it, if it holds text."""

    @classmethod
    def of(cls, sources: Sequence[str], target: str, flags: DataFlags) -> Request:
        if any(map(is_function, (*sources, target))):
            raise InputError("an audit is between libraries. For a function, use compare.")
        named = [parse_library(text) for text in sources]
        if len({spec.adapter.name for spec in named}) < len(named):
            raise InputError("--from names a library twice. Give one release of each.")
        specs = named or [LibrarySpec(a, a.default_version) for a in ADAPTERS.values()]
        return cls(
            {spec.adapter.name: spec for spec in specs}, parse_library(target), spelled_out(flags)
        )

    def on(self, file: Path) -> Request:
        """Which metrics will read the file is not known yet, and text is read in another way."""
        try:
            data = data_from(file, None, None, self.flags)
        except InputError as error:
            try:
                text = data_from(file, None, None, self.flags, TEXTS)
            except InputError:
                raise error from None
            if not any(" " in str(row).strip() for row in text.given.y_pred[:100]):
                raise
            return replace(self, text=text)
        if data.given.y_pred.dtype.kind != "U":
            return replace(self, data=data)
        return replace(self, data=data, text=data_from(file, None, None, self.flags, TEXTS))

    def stays(self, library: str) -> bool:
        """Whether its calls are in the target's very release already."""
        source = self.sources[library]
        return (source.id, source.python) == (self.target.id, self.target.python)

"""Reads YAML 1.2 into plain data that remembers its lines.

The data is built from parser events, so that limits apply before anything is expanded, and
nesting cannot overflow a stack.
"""

import math
from dataclasses import dataclass
from typing import Any

import yaml
from yamlcore import CCoreLoader

from metricparity.errors import quoted
from metricparity.model.values import Written

MAX_BYTES = 32 * 2**20
MAX_VALUES = 5_000_000
"""Per file, with each alias counted as all that it stands for."""
MAX_DEPTH = 20

_CORE_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null")}
_NO_KEY = object()


class YamlError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Lined(dict[Any, Any]):
    """A mapping, with the line of each key."""

    def __init__(self, line: int) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[object, int] = {}
        self.anchoring: set[object] = set()
        """The keys whose values define an anchor."""


@dataclass
class _Node:
    value: Any
    line: int
    anchor: str | None = None
    size: int = 1
    depth: int = 0
    anchoring: bool = False
    key: Any = _NO_KEY
    """In an open mapping, the key that awaits its value."""
    merged: tuple[Lined, ...] = ()


def documents(data: bytes) -> list[Any]:
    if len(data) > MAX_BYTES:
        raise YamlError(1, f"the file is larger than {MAX_BYTES // 2**20} MB. Split it.")
    # Parsing that many would take seconds, and a count of what parts them takes none.
    if data.count(b",") + data.count(b"- ") > MAX_VALUES:
        raise YamlError(1, f"the file holds more than {MAX_VALUES:,} values. Split it.")
    try:
        return _Builder(data).build()
    except yaml.reader.ReaderError as error:
        raise YamlError(
            data.count(b"\n", 0, error.position) + 1,
            f"this is not UTF-8 or UTF-16 text ({error.reason}). Save the file as UTF-8.",
        ) from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, data) from None


def _syntax_error(error: yaml.MarkedYAMLError, data: bytes) -> YamlError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "nesting depth" in str(error.problem):
        return _too_deep(line)
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line + 1 != line:
        message += f", {error.context} that starts on line {error.context_mark.line + 1}"
    text = b"".join(data.splitlines()[line - 1 : line])
    if text.lstrip(b" ").startswith(b"\t"):
        return YamlError(line, f"{message}. Indent with spaces, not tabs.")
    if text.lstrip().startswith(b"```"):
        return YamlError(line, f"{message}. Remove the Markdown fence.")
    if (pasted := data.find("\N{NO-BREAK SPACE}".encode())) >= 0:
        line_of_space = data.count(b"\n", 0, pasted) + 1
        message += f". Line {line_of_space} has a no-break space, which YAML takes for a letter"
    if "mapping values are not allowed" in message:
        return YamlError(line, f"{message}. Quote text that holds ': ', and check the indentation.")
    return YamlError(line, f"{message}.")


class _Builder:
    def __init__(self, data: bytes) -> None:
        self._loader = CCoreLoader(data)
        self._open = [_Node([], 1)]
        self._anchors: dict[str, _Node] = {}
        self._scalars: dict[str, Any] = {}
        self._values = 0

    def build(self) -> list[Any]:
        while event := self._loader.get_event():
            line = event.start_mark.line + 1
            if isinstance(event, yaml.ScalarEvent):
                self._add(_Node(self._scalar(event, line), line, event.anchor), 1)
            elif isinstance(event, yaml.CollectionStartEvent):
                self._begin(event, line)
            elif isinstance(event, yaml.CollectionEndEvent):
                self._add(self._end(), 1)
            elif isinstance(event, yaml.AliasEvent):
                known = self._anchored(str(event.anchor), line)
                self._add(_Node(known.value, line, size=known.size, depth=known.depth), known.size)
        return list(self._open[0].value)

    def _scalar(self, event: yaml.ScalarEvent, line: int) -> Any:
        if event.tag is not None:
            if event.tag not in _CORE_TAGS:
                raise _tag_error(event.tag, line)
            return self._construct(event.tag, event.value, line)
        if not event.implicit[0]:
            return event.value
        if event.value not in self._scalars:
            tag = self._loader.resolve(yaml.ScalarNode, event.value, event.implicit)
            self._scalars[event.value] = self._construct(tag, event.value, line)
        return self._scalars[event.value]

    def _construct(self, tag: str, text: str, line: int) -> Any:
        try:
            value = self._loader.yaml_constructors[tag](self._loader, yaml.ScalarNode(tag, text))
            return Written(text) if isinstance(value, float) and math.isfinite(value) else value
        except ValueError, KeyError, IndexError:
            raise YamlError(line, f"{quoted(text)} is no {tag.rpartition(':')[2]}.") from None

    def _begin(self, event: yaml.CollectionStartEvent, line: int) -> None:
        if event.tag not in (None, "tag:yaml.org,2002:map", "tag:yaml.org,2002:seq"):
            raise _tag_error(event.tag, line)
        if len(self._open) > MAX_DEPTH:
            raise _too_deep(line)
        value = Lined(line) if isinstance(event, yaml.MappingStartEvent) else []
        self._open.append(_Node(value, line, event.anchor))

    def _end(self) -> _Node:
        node = self._open.pop()
        for source in node.merged:
            for key, value in source.items():
                node.value.setdefault(key, value)
                node.value.lines.setdefault(key, source.lines[key])
        return node

    def _anchored(self, name: str, line: int) -> _Node:
        if any(node.anchor == name for node in self._open):
            raise YamlError(line, f"the alias *{name} stands inside its own anchor.")
        if name not in self._anchors:
            raise YamlError(line, f"the alias *{name} has no anchor &{name} before it.")
        return self._anchors[name]

    def _add(self, node: _Node, values: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise YamlError(
                node.line,
                f"with its aliases expanded, the file holds more than {MAX_VALUES:,} values.",
            )
        if node.depth + len(self._open) > MAX_DEPTH + 1:
            raise YamlError(node.line, f"aliases nest values more than {MAX_DEPTH} deep.")
        if node.anchor:
            self._anchors[node.anchor] = node
            node.anchoring = True
        parent = self._open[-1]
        parent.size += node.size
        parent.depth = max(parent.depth, node.depth + 1)
        parent.anchoring |= node.anchoring
        if isinstance(parent.value, list):
            parent.value.append(node.value)
        elif parent.key is _NO_KEY:
            _set_key(parent, node)
        else:
            _set_value(parent, node)


def _set_key(parent: _Node, key: _Node) -> None:
    if isinstance(key.value, list | dict):
        raise YamlError(key.line, "a key must be a name, not a list or a mapping.")
    if key.value in parent.value:
        first = parent.value.lines[key.value]
        raise YamlError(key.line, f"the key {quoted(key.value)} is already on line {first}.")
    parent.key = key.value
    parent.value.lines[key.value] = key.line


def _set_value(parent: _Node, node: _Node) -> None:
    key, parent.key = parent.key, _NO_KEY
    if key != "<<":
        parent.value[key] = node.value
        if node.anchoring:
            parent.value.anchoring.add(key)
        return
    sources = node.value if isinstance(node.value, list) else [node.value]
    if not all(isinstance(source, Lined) for source in sources):
        raise YamlError(node.line, "`<<` merges mappings only.")
    parent.merged += tuple(sources)


def _too_deep(line: int) -> YamlError:
    return YamlError(line, f"values are nested more than {MAX_DEPTH} deep.")


def _tag_error(tag: object, line: int) -> YamlError:
    return YamlError(line, f"the tag {quoted(tag)} is not allowed: a case file is plain data.")

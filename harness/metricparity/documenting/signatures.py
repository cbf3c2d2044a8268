"""Asks the installed library for the signatures of what a call's code calls."""

import ast

from metricparity.apis.alignment import Recipe
from metricparity.apis.api import Call
from metricparity.documenting.bench import Missing
from metricparity.recipes.source import INDENT, WIDTH
from metricparity.render.values import filled
from metricparity.running.library import Library
from metricparity.worker.protocol import Job, Returned

# Annotations are left out: they are most of a signature's length, and differ between Pythons.
_INSPECTING = """
import inspect, re

def parameters(function):
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    texts, marked = [], False
    for p in bare:
        if p.kind == p.KEYWORD_ONLY and not marked:
            texts.append("*")
        marked = marked or p.kind in (p.KEYWORD_ONLY, p.VAR_POSITIONAL)
        texts.append(re.sub(" at 0x[0-9a-fA-F]+", "", str(p)))
    return texts

result = {{name: parameters(eval(source)) for name, source in {subjects!r}.items()}}
"""


def signatures(library: Library, call: Call) -> list[str]:
    """The API's, then those of the methods that are called on it. Empty if it will not say."""
    scripts = call.api.scripts(call)
    library.load(scripts)
    if reason := library.lacks(scripts):
        raise Missing(library, reason)
    tree = ast.parse(Recipe(call).code)
    setup = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    made = [n for n, node in enumerate(tree.body) if ast.unparse(node).startswith("metric = ")]
    code = ast.unparse(ast.Module(tree.body[: made[0] + 1] if made else [*setup], []))
    subjects = library.adapter.signed(call) or _subjects(tree, call.api.name)
    (outcome,) = library.run([Job(code + _INSPECTING.format(subjects=subjects), call.inputs)])
    found = outcome.value if isinstance(outcome, Returned) else {}
    return [_wrapped(name, parameters) for name, parameters in found.items()]


def _subjects(tree: ast.Module, api: str) -> dict[str, str]:
    """For each name to show, the expression that holds the function."""
    homes = {
        alias.name: f"{node.module}."
        for node in tree.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    called = [ast.unparse(c.func) for c in sorted(calls, key=lambda c: (c.lineno, c.col_offset))]
    own = {homes.get(name, "") + name: name for name in called if name.split(".")[-1] == api}
    methods = [name for name in called if name.startswith("metric.") and "(" not in name]
    imported = {homes[name] + name: name for name in called if name in homes}
    return {**imported, **own, **{name: name for name in methods}}


def _wrapped(name: str, parameters: list[str]) -> str:
    if len(whole := f"{name}({', '.join(parameters)})") <= WIDTH + 2 * len(INDENT):
        return whole
    return f"{name}(\n{filled(parameters, WIDTH)}\n)"

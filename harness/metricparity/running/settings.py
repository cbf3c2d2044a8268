"""Settings: arguments first, then environment variables, then `[tool.metricparity]`."""

import os
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from metricparity.adapters.evaluate.scripts import FOLDER_VARIABLE
from metricparity.adapters.own_function import Claim
from metricparity.cases.assignments import stated_for
from metricparity.cases.naming import metric_named
from metricparity.environments.spec import LibrarySpec, is_function, parse_libraries
from metricparity.errors import InputError, choose
from metricparity.record import VERDICTS
from metricparity.running.session import Options, report_to_stderr
from metricparity.worker.process import Limits


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | os.PathLike) else value


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    paths: Annotated[Sequence[Path], BeforeValidator(_listed)] = ()
    lib: Annotated[Sequence[str], BeforeValidator(_listed)] = ()
    fail_on: Annotated[Sequence[str], BeforeValidator(_listed)] = ()
    evaluate_dir: Path | None = None
    timeout: float = Field(Limits.seconds, gt=0)
    memory: float = Field(Limits.gigabytes, gt=0)

    @classmethod
    def load(cls, **given: Any) -> Self:
        """Arguments that are None or empty count as not given."""
        variables = {"evaluate_dir": os.environ.get(FOLDER_VARIABLE)}
        stated = {
            k: v for k, v in (*variables.items(), *given.items()) if v not in (None, "", (), [])
        }
        settings = cls._validated({**_from_project(), **stated}, "")
        verdicts = [choose(verdict, VERDICTS, "verdict") for verdict in settings.fail_on]
        return settings.model_copy(update={"fail_on": verdicts})

    @classmethod
    def _validated(cls, values: dict[str, Any], where: str) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            name = str(error["loc"][0]).replace("_", "-")
            raise InputError(f"{where}{name}: {error['msg'].lower()}.") from None

    def libraries(
        self, metrics: Sequence[str] = (), assigned: Mapping[str, object] = {}
    ) -> list[LibrarySpec]:
        """A `module:function` among them computes the one metric, with the assigned conventions."""
        claim = None
        if len(metrics) == 1 and any(map(is_function, self.lib)):
            metric = metric_named(metrics[0])
            claim = Claim(metric, stated_for([metric], assigned)[metric])
        return parse_libraries(self.lib, claim)

    def options(self, report: Callable[[str, str], None] = report_to_stderr) -> Options:
        folder = self.evaluate_dir
        variables = {FOLDER_VARIABLE: str(folder.expanduser().absolute())} if folder else {}
        return Options(Limits(self.timeout, self.memory), variables, report)


def _from_project() -> dict[str, Any]:
    """The table of the nearest pyproject.toml. Its paths are relative to that file."""
    folders = (Path.cwd(), *Path.cwd().parents)
    file = next((f / "pyproject.toml" for f in folders if (f / "pyproject.toml").is_file()), None)
    if file is None:
        return {}
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))["tool"]["metricparity"]
    except KeyError:
        return {}
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{file} cannot be read: {error}") from None
    known = [name.replace("_", "-") for name in Settings.model_fields]
    if not isinstance(table, dict):
        raise InputError(f"{file}: tool.metricparity must be a table.")
    values = {
        choose(key.replace("_", "-"), known, f"setting in {file}:").replace("-", "_"): value
        for key, value in table.items()
    }
    settings = Settings._validated(values, f"{file}: ")
    values["paths"] = [file.parent / path for path in settings.paths]
    if settings.evaluate_dir:
        values["evaluate_dir"] = file.parent / settings.evaluate_dir.expanduser()
    return values

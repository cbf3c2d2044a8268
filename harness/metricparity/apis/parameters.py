"""An API's parameters, each read in two directions: argument to convention, and back."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, cached_property
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import Field, TypeAdapter, ValidationError

from metricparity.errors import suggestion
from metricparity.model.conventions import Settings
from metricparity.model.definition import Definition
from metricparity.model.inputs import Inputs
from metricparity.recipes.source import Expression

Finite = Annotated[float, Field(ge=-1e30, le=1e30)]
"""A float argument, or an int. The bounds keep it within float32."""

type Argument = Any
type Arguments = Mapping[str, Argument]


class Missing(Enum):
    REQUIRED = "a parameter without a default"
    OMITTED = "an argument that is not passed"


REQUIRED, OMITTED = Missing.REQUIRED, Missing.OMITTED


@dataclass(frozen=True)
class Wish:
    """What a call is asked to compute."""

    definition: Definition
    settings: Settings
    """The settings to pass on: the stated ones for a direct call, all for an aligned one."""
    inputs: Inputs
    aligned: bool = False


@dataclass(frozen=True)
class Parameter:
    name: str
    accepts: Any
    """The type of the arguments that the declaration covers."""
    default: Argument = REQUIRED
    convention: str = ""
    """The convention that it sets."""
    spelling: Mapping[Argument, object] = field(default_factory=dict)
    """Arguments that differ from the settings that they stand for."""
    read: Callable[[Argument, Inputs], Settings] | None = None
    """Argument to settings, where `convention` and `spelling` do not say it all."""
    write: Callable[[Wish], Argument] | None = None
    """Wish to argument or OMITTED, likewise."""
    method: str = ""
    """The method that takes it, if the API itself does not."""
    versions: str = ""
    """The releases that have it, as a requirement."""
    samples: tuple[Argument, ...] = ()
    """Arguments worth generating, beyond its words, the classes and a few small numbers."""
    offers: Callable[[Arguments], list[str]] | None = None
    """If it picks from a result: the words that the other arguments leave, where not all do."""
    names_function: bool = False
    """Whether its words stand for functions, such as `str.split`, and so are written bare."""

    @cached_property
    def words(self) -> list[str]:
        """The text arguments that it takes."""
        kinds = (self.accepts, *get_args(self.accepts))
        literals = (kind for kind in kinds if get_origin(kind) is Literal)
        return [word for kind in literals for word in get_args(kind) if isinstance(word, str)]

    def written(self, argument: Argument) -> Argument:
        return Expression(argument) if self.names_function and argument in self.words else argument

    def takes(self, argument: object) -> bool:
        return _validator(self.accepts).validator.isinstance_python(argument, strict=True)

    def advice(self, argument: object) -> str:
        """What to pass instead of an argument that it does not take."""
        if self.words and isinstance(argument, str):
            return suggestion(argument, self.words)
        wishes = (text.removeprefix("Input should be ") for text in self._complaints(argument))
        return f"It takes {' or '.join(dict.fromkeys(wishes))}."

    def _complaints(self, argument: object) -> list[str]:
        try:
            _validator(self.accepts).validate_python(argument, strict=True)
        except ValidationError as invalid:
            return [error["msg"].removeprefix("Value error, ") for error in invalid.errors()]
        return []

    def settings_for(self, argument: Argument, inputs: Inputs) -> Settings:
        if self.read:
            return self.read(argument, inputs)
        if not self.convention:
            return {}
        if isinstance(argument, list):
            return {self.convention: tuple(argument)}
        if argument in self.spelling:
            return {self.convention: self.spelling[argument]}
        if isinstance(argument, float) and math.isnan(argument):
            return {self.convention: "nan"}
        return {} if argument is None else {self.convention: argument}

    def argument_for(self, wish: Wish) -> Argument:
        if self.write:
            argument = self.write(wish)
        else:
            settings = wish.definition.settings if self.default is REQUIRED else wish.settings
            argument = self._spell(settings.get(self.convention, OMITTED))
        if argument is OMITTED or argument == self.default or not self.takes(argument):
            return OMITTED
        return argument

    def _spell(self, setting: object) -> Argument:
        for argument, meaning in self.spelling.items():
            if meaning == setting:
                return argument
        if isinstance(setting, tuple):
            return list(setting)
        return math.nan if setting == "nan" else setting


def distinct_items(items: list[Any]) -> list[Any]:
    """A validator for a list that must be neither empty nor repeat itself."""
    if not items or len(set(items)) < len(items):
        raise ValueError("a list of one or more distinct items")
    return items


@cache
def _validator(accepts: Any) -> TypeAdapter[Any]:
    return TypeAdapter(accepts)

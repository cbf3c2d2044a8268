"""Checks the conventions that a user states against the inputs that they are for."""

from metricparity.errors import InputError, quoted, suggestion
from metricparity.model.conventions import Settings
from metricparity.model.definition import Definition
from metricparity.model.inputs import Inputs


def objections(definition: Definition, inputs: Inputs, stated: Settings) -> list[InputError]:
    """An error for each stated convention that has no effect, or that names no class."""
    effective = definition.effective(inputs, simplified=False) if stated else {}
    errors = []
    for name, setting in stated.items():
        if name not in effective:
            applies_to = definition.metric.by_name[name].applies_to
            errors.append(
                InputError(
                    f"the convention {name} does not apply here; it is for {applies_to}. "
                    f"These inputs are {inputs.task} {inputs.prediction}.",
                    name,
                )
            )
        elif name == "positive_label" and _is_stranger(setting, inputs):
            hint = suggestion(setting, map(str, inputs.classes))
            errors.append(InputError(f"{quoted(setting)} is not among the classes. {hint}", name))
    return errors


def _is_stranger(label: object, inputs: Inputs) -> bool:
    # Where only one label occurs, the positive class may well be the other.
    return label not in inputs.classes and len(inputs.classes) > 1

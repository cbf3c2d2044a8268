"""Rankings that lean on what separates libraries.

Scores come from a few values, so ties are the rule. Many queries have no relevant item, or only
relevant ones, and are shorter than k.
"""

from metricparity.generating.chance import Chance
from metricparity.generating.inputs.classification import LOGITS, PROBABILITIES
from metricparity.generating.rows import Side, draw_given
from metricparity.model.arrays import Given
from metricparity.model.rankings import RANKINGS

_GRADES = (*[(0, 1)] * 4, (0, 0, 0, 1), (0, 1, 2, 3), (0, 0, 2), (0.0, 1.0), (0.0, 1.0, 0.5, 0.3))
_SPREAD = tuple(step / 64 for step in range(1, 64))
_CONFIDENT = (20.0, 30.0, 0.8, 16.0, 17.0, -200.0, -120.0, 0.5, 0.5 + 1e-9, 40.0)
_WHOLE = (1, 2, 3, 0, 5)
_SCORES = (PROBABILITIES, PROBABILITIES, _SPREAD, LOGITS, _CONFIDENT, _WHOLE)


def rankings(chance: Chance) -> Given:
    items = chance.pick((2, 3, 3, 4, 4, 5, 7, 20, 1))
    grades, values = chance.pick(_GRADES), chance.pick(_SCORES)
    padding = chance.pick((-1, -100)) if chance.sometimes(0.2) else None
    dtype = chance.pick(("float32", "float32", "float64", None))
    dtype = "uint8" if values is _WHOLE and chance.sometimes(0.3) else dtype

    def relevances() -> list[float]:
        listed = items - (chance.pick(range(items)) if padding else 0)
        return [chance.pick(grades) for _ in range(listed)] + [padding or 0] * (items - listed)

    scores = Side(lambda: [chance.pick(values) for _ in range(items)], dtype)
    return draw_given(chance, Side(relevances), scores)


GENERATORS = {RANKINGS: rankings}

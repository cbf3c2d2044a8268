"""A call is judged with the arguments that it really gets, or not at all. No library runs."""

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.auditing.binding import Binder, Unresolved
from metricparity.auditing.scanning import scan


@pytest.fixture
def bound(write):
    def bound(code):
        path = write(f"import keras\nfrom sklearn.metrics import *\n{code}", "code.py")
        (sighting,) = scan([path]).sightings
        adapter = ADAPTERS[sighting.library]
        (call,) = Binder(adapter, adapter.as_default, {}).bind(sighting)
        return call

    return bound


@pytest.mark.parametrize(
    "change", ["o.setdefault('pos_label', 0)", "o.pop('average')", "del o['average']", "o.clear()"]
)
def test_options_that_are_changed_later_are_not_taken_as_written(bound, change):
    assert bound("o = {'average': 'macro'}; f1_score(y, p, **o)").args == {"average": "macro"}
    with pytest.raises(Unresolved, match=r"\*\*o"):
        bound(f"o = {{'average': 'macro'}}; {change}; f1_score(y, p, **o)")


def test_a_list_that_loses_a_label_is_not_taken_as_written(bound):
    with pytest.raises(Unresolved, match="labels=kept"):
        bound("kept = [0, 1, 2]; kept.remove(0); f1_score(y, p, labels=kept, average='macro')")


def test_none_is_not_taken_for_a_default_that_is_something_else(bound):
    assert bound("f1_score(y, p, pos_label=None, average='macro')").args == {"average": "macro"}
    with pytest.raises(Unresolved, match="squared=None"):
        bound("mean_squared_error(y, p, squared=None)")


@pytest.mark.parametrize(
    ("updates", "weighted"),
    [
        ("m(y, p, sample_weight=None)", False),
        ("m(y, p, sample_weight=w); m(y, p, sample_weight=None)", True),
        ("m(y, p); m.update_state(*batch)", None),
    ],
)
def test_any_update_can_bring_weights(bound, updates, weighted):
    assert bound(f"m = keras.metrics.Accuracy(); {updates}").weighted is weighted


@pytest.mark.parametrize("labels", ["range(1, 4)", "list(range(1, n))", "numpy.arange(1, n)"])
def test_a_range_of_known_ends_is_a_list(bound, labels):
    call = bound(f"import numpy; n = 4; confusion_matrix(y, p, labels={labels})")
    assert call.args == {"labels": [1, 2, 3]}


@pytest.mark.parametrize(
    "labels", ["range(n)", "range(10**9)", "range(0, 6, 2)", "numpy.arange(3) + 1", "range(2.5)"]
)
def test_any_other_range_is_left_open(bound, labels):
    with pytest.raises(Unresolved, match="labels="):
        bound(f"import numpy; confusion_matrix(y, p, labels={labels})")

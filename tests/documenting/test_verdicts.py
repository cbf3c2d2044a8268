"""Same, differs by default, or no equivalent."""

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.apis.api import Call
from metricparity.apis.likeness import computed
from metricparity.apis.parameters import Wish
from metricparity.documenting import Request, document
from metricparity.documenting.selection import Selection
from metricparity.environments.spec import parse_libraries
from metricparity.generating.cases import seeded_cases
from metricparity.reference.evaluation import value_of
from metricparity.reference.metrics import METRICS
from metricparity.render.pages.facts import Facts
from metricparity.render.pages.words import Words
from metricparity.running.session import Options


def standing(documented, library, api, target, metric):
    (facts,) = (each for each in documented.pages.metrics if each.name == metric)
    (found,) = (
        s for s in facts.standings if (s.library, s.api, s.target) == (library, api, target)
    )
    return found


@pytest.mark.parametrize(
    ("library", "api", "target", "metric", "convention", "reach"),
    [
        ("tensorflow", "Precision", "mindspore", "precision", "average", "ordinary"),
        ("tensorflow", "MeanAbsoluteError", "mindspore", "mae", "multioutput", "ordinary"),
        ("tensorflow", "AUC", "scikit-learn", "roc_auc", "thresholds", "ordinary"),
        ("tensorflow", "MeanAbsolutePercentageError", "scikit-learn", "mape", "scale", "ordinary"),
        # Equal on every unweighted example.
        ("tensorflow", "CategoricalAccuracy", "mindspore", "accuracy", "weights", "special"),
        # Equal on the label vectors for which it is the usual call.
        ("tensorflow", "Accuracy", "scikit-learn", "accuracy", "unit", "special"),
    ],
)
def test_known_differences(documented, library, api, target, metric, convention, reach):
    found = standing(documented, library, api, target, metric)
    assert (found.status, found.conventions[convention]) == ("differs by default", reach)


def test_a_wrapper_is_the_same_and_a_missing_metric_has_no_equivalent(documented):
    assert standing(documented, "scikit-learn", "f1_score", "evaluate", "f1").status == "same"
    assert (
        standing(documented, "tensorflow", "Hinge", "mindspore", "hinge").status == "no equivalent"
    )


def test_apis_that_share_no_input_are_not_the_same(documented):
    names = ("mindspore", "Top5CategoricalAccuracy", "scikit-learn", "top_k_accuracy")
    assert standing(documented, *names).status == "differs by default"


def test_generated_inputs_part_no_apis_that_are_called_the_same(documented):
    for facts in documented.pages.metrics:
        metric = METRICS[facts.name]
        same = [each for each in facts.standings if each.status == "same"]
        cases = seeded_cases(0, 150, [metric], []) if same else []
        for each in same:
            source, target = ADAPTERS[each.library], ADAPTERS[each.target]
            api, compared = source.apis[each.api], 0
            for case in cases:
                inputs = case.inputs
                wish = Wish(metric.define(inputs, {}), {}, inputs)
                ours = Call(
                    api, api.arguments_for(wish, source.as_default), inputs, source.as_default
                )
                both = [
                    computed(c, metric) for c in (ours, target.direct_call(wish, target.as_default))
                ]
                if None not in both:
                    one, other = (value_of(declared.definition, inputs) for declared in both)
                    assert one == other or case.tolerance().matches(one, other), (each, inputs)
                    compared += 1
            assert compared, each


def test_a_value_within_tight_bounds_is_a_value_and_every_difference_is_listed():
    """Keras's area is known only within rounding."""
    request = Request(parse_libraries(["tf", "sklearn"]), [METRICS["pr_auc"]], history=False)
    run = document(request, Options())
    found = standing(run, "tensorflow", "AUC", "scikit-learn", "pr_auc")
    assert found.conventions["interpolation"] == found.conventions["thresholds"] == "ordinary"
    (facts,) = run.pages.metrics
    listed = [
        {d.convention: d.reach for d in s.differences} for s in (facts.overview, *facts.pairs)
    ]
    assert listed[0] == listed[1]
    assert "alike" not in Selection().pages(run.pages, Words())["metrics/pr_auc.md"]


def test_a_call_that_ran_otherwise_than_declared_takes_back_the_verdict(documented):
    chosen = Selection.of("sklearn", "evaluate", ["f1"])
    data = chosen.narrowed(documented.pages).model_dump(by_alias=True)
    for study in data["metrics"][0]["pairs"]:
        study["lead"]["calls"][-1] |= {"verdict": "unexplained", "value": 0.123}
    pages = chosen.pages(Facts.model_validate(data), Words())
    page = pages["scikit-learn-to-evaluate/f1.md"]
    assert page.split("\n\n")[1].startswith("**Do not rely on this page.**")
    assert "one definition on every input" not in page
    assert "| same (**not as declared**) |" in pages["scikit-learn-to-evaluate/README.md"]


@pytest.mark.parametrize(
    ("source", "target", "metric", "agree"),
    [
        ("tensorflow", "mindspore", "top_k_accuracy", False),  # No ordinary input suits both.
        ("tensorflow", "torchmetrics", "kl_divergence", False),  # Logits are undescribed.
        ("tensorflow", "scikit-learn", "mae", True),
    ],
)
def test_agreement_is_claimed_only_where_it_was_seen(documented, source, target, metric, agree):
    pages = Selection.of(source, target, [metric]).pages(documented.pages, Words())
    assert ("The numbers agree" in pages[f"{source}-to-{target}/{metric}.md"]) == agree

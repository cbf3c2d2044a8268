"""Scores that the source never names: `model.score`, and a search without `scoring`."""

import json
import subprocess

import pytest

from metricparity.auditing.scanning import scan
from tests.support import SUPPORTED, python_of

IMPORTS = """
from sklearn import base, cluster, linear_model as lm, model_selection as ms, pipeline as pl
from sklearn.svm import SVC
"""
ACCURACY, R2 = "accuracy_score", "r2_score"
UNKNOWN = "is not seen to be scikit-learn's"


@pytest.fixture
def found(write):
    return lambda code: scan([write(IMPORTS + code, "code.py")]).sightings


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("SVC().fit(X, y).score(X, y)", [ACCURACY]),
        ("m = lm.Ridge(); m.fit(X, y); print(f'{m.score(X=X, y=y)}')", [R2]),
        ("for m in (SVC(), lm.Perceptron(), lm.Lasso()): m.score(X, y)", [ACCURACY, R2]),
        ("def f(model): return model.score(X, y)\nf(SVC())", [ACCURACY]),
        ("pl.Pipeline([('a', lm.Ridge()), ('b', SVC())]).score(X, y)", [ACCURACY]),
        ("base.clone(pl.make_pipeline(SVC(), lm.Ridge())).score(X, y)", [R2]),
        ("ms.cross_val_score(estimator=SVC(), X=X, y=y, scoring=None)", [ACCURACY]),
        ("ms.cross_val_score(SVC(), X, y, scoring='f1')", ["f1"]),
        ("s = ms.GridSearchCV(lm.Ridge(), grid); s.score(X, y)", [R2, R2]),
        ("s = ms.GridSearchCV(SVC(), grid, scoring='f1'); s.score(X, y)", ["f1"]),
        (
            "s = ms.GridSearchCV(SVC(), grid, scoring='f1'); s.best_estimator_.score(X, y)",
            ["f1", ACCURACY],
        ),
        ("class M(SVC): pass\nclass N(M): pass\nN().score(X, y)", [ACCURACY]),
        ("class M(base.BaseEstimator, base.RegressorMixin): pass\nM().score(X, y)", [R2]),
        ("class M(base.ClassifierMixin, Other): pass\nms.cross_validate(M(), X, y)", [ACCURACY]),
        ("ms.LearningCurveDisplay.from_estimator(SVC(), X, y)", [ACCURACY]),
        ("from sklearn.model_selection import *; cross_val_score(m, scoring='f1')", ["f1"]),
        ("from sklearn import *; model_selection.GridSearchCV(SVC(), grid)", [ACCURACY]),
        ("import bert_score; bert_score.score(a, b)", []),
        ("from rouge_score import rouge_scorer as r; r.RougeScorer().score(a, b)", []),
        ("class Game:\n def f(self): self.score(a, b)\nGame().score(a, b); game.score()", []),
    ],
)
def test_the_models_class_tells_the_metric(found, code, names):
    sightings = found(code)
    assert [one.name for one in sightings] == names
    assert not any(one.unresolved for one in sightings)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("def f(model): return model.score(X, y)", UNKNOWN),
        ("cluster.KMeans().score(X)", "KMeans has a score of its own"),
        ("lm.PoissonRegressor().score(X, y)", "PoissonRegressor has a score of its own"),
        ("from mine import TreeClassifier as T; ms.cross_validate(T(), X, y)", UNKNOWN),
        ("import joblib; joblib.load(path).score(X, y)", UNKNOWN),
        ("import xgboost; xgboost.XGBClassifier().score(X, y)", UNKNOWN),
        ("pl.make_pipeline(lm.Ridge(), SVC())[0].score(X, y)", UNKNOWN),
        ("class M(Other, SVC): pass\nM().score(X, y)", UNKNOWN),
        ("class M(lm.PoissonRegressor): pass\nM().score(X, y)", "PoissonRegressor has a score"),
        (
            "class M(SVC):\n def score(self, X, y): pass\nclass N(M): pass\nN().score(X, y)",
            "class M has a score of its own",
        ),
        ("ms.cross_val_score(SVC(), X, y, **options)", "**options"),
        ("pl.make_pipeline(SVC(), *others).score(X, y)", UNKNOWN),
        ("s = [('a', SVC())]; s.append(more); pl.Pipeline(s).score(X, y)", UNKNOWN),
        ("p = pl.make_pipeline(lm.Ridge(), SVC()); p.steps[0][1].score(X, y)", UNKNOWN),
    ],
)
def test_any_other_model_is_listed(found, code, reason):
    (sighting,) = found(code)
    assert reason in sighting.unresolved


def test_models_that_hold_each_other_are_followed_once(found):
    copies = "    if a: m = base.clone(m)\n" * 30
    assert found(f"m = SVC()\nwhile a:\n{copies}m.score(X, y)")[0].name == ACCURACY


@pytest.mark.parametrize(
    ("passed", "weighted", "fed"),
    [("X, y, w", True, True), ("X, y, sample_weight=None", False, True), ("*all", False, False)],
)
def test_weights_reach_the_metric(found, passed, weighted, fed):
    (sighting,) = found(f"SVC().score({passed})")
    assert (sighting.weighted, sighting.fed) == (weighted, fed)


@pytest.mark.parametrize("scoring", [None, "f1"])
def test_weights_reach_the_metric_of_a_function(found, scoring):
    call = f"permutation_importance(SVC(), X, y, scoring={scoring!r}, sample_weight=w)"
    (sighting,) = found(f"from sklearn.inspection import permutation_importance; {call}")
    assert sighting.weighted


@pytest.mark.parametrize(
    ("code", "doubted"),
    [
        ("s.fit(X, y, **params)", True),
        ("pl.Pipeline([('s', s)]).fit(X, y, s__sample_weight=w)", True),
        ("pl.make_pipeline(s).fit(X, y, **{'gridsearchcv__sample_weight': w})", True),
        ("pl.make_pipeline(pl.make_pipeline(s)).fit(X, y, p__s__sample_weight=w)", True),
        ("s.fit(X, y, **{'groups': g})", False),
        ("pl.make_pipeline(s).fit(X, y)", False),
    ],
)
def test_weights_may_reach_a_search_under_another_name(found, code, doubted):
    (sighting,) = found(f"s = ms.GridSearchCV(SVC(), grid, scoring='f1'); {code}")
    assert bool(sighting.doubts) == doubted


@pytest.mark.parametrize(
    "code",
    [
        "s.set_params(scoring='f1')",
        "s.scoring = 'f1'",
        "setattr(s, 'scoring', 'f1')",
        "pl.make_pipeline(s).set_params(s__scoring='f1')",
    ],
)
@pytest.mark.parametrize("scoring", [None, "recall"])
def test_a_search_whose_metric_is_set_later_is_unresolved(found, scoring, code):
    search = f"s = ms.GridSearchCV(SVC(), grid, scoring={scoring!r})"
    assert "another metric" in found(f"{search}; {code}")[0].unresolved
    assert not found(f"{search}; s.set_params(cv=3)")[0].unresolved


# Each class's own `score`, on fixed predictions: the metrics whose value it returns.
SURVEY = """
import json, numpy as np
from sklearn import metrics
from sklearn.utils import all_estimators

y, predicted, weights = np.array([0, 1, 2, 2, 1]), np.array([0, 2, 2, 2, 0]), np.arange(1, 6)
found = {}
for name, kind in all_estimators():
    model = object.__new__(type(name, (kind,), {"predict": lambda self, X: predicted}))
    try:
        score = model.score(np.zeros((5, 1)), y, weights)
    except Exception:
        score = None
    found[name] = [
        api for api in ("accuracy_score", "r2_score")
        if score == getattr(metrics, api)(y, predicted, sample_weight=weights)
    ]
print(json.dumps(found))
"""


@pytest.mark.parametrize("library", [one for one in SUPPORTED if one.startswith("scikit-learn")])
def test_each_class_gets_the_metric_that_it_really_returns(found, library):
    command = [python_of(library), "-c", SURVEY]
    real = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    del real["EllipticEnvelope"]  # An accuracy, but of the labels -1 and 1 for outliers.
    sightings = found("".join(f"lm.{name}().score(X, y)\n" for name in real))
    claimed = [[] if one.unresolved else [one.name] for one in sightings]
    assert dict(zip(real, claimed, strict=True)) == real
    assert sum(map(len, claimed)) > 80

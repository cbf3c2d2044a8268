"""How scikit-learn's metrics appear in source code."""

import re

from metricparity.adapters.scikit_learn import ADAPTER
from metricparity.apis.parameters import Arguments
from metricparity.apis.usage import Estimators, Home, Listing, Named, Usage, Wrapper

_NO_METRICS = (
    r"(?!(make_scorer|get_scorer\w*|check_scoring|plot_\w*|pairwise\w*|\w*_distances|cluster)$)"
    r"[a-z]\w*"
)
_SCORER = re.compile(
    r"(?:neg_)?(?P<name>.*?)(?:_(?P<multi_class>ov[ro]))?"
    r"(?:_(?P<average>micro|macro|weighted|samples))?",
    re.DOTALL,
)
_LAYOUT = ("target_names", "digits", "output_dict", "warn_for")


def _scorer(parameter: str, string: str) -> Named:
    """A scorer's name is that of its function, less an ending, and then its averaging."""
    match = _SCORER.fullmatch(string)
    assert match
    args = {key: value for key, value in match.groupdict().items() if value}
    name = args.pop("name", "")
    functions = (name + ending for ending in ("", "_score", "_loss"))
    return next((function for function in functions if function in ADAPTER.apis), string), args


def _stands_for(name: str, keywords: Arguments) -> list[Named] | None:
    """A report's averages follow from its values for each class."""
    if name not in ("classification_report", "precision_recall_fscore_support"):
        return None
    args = {"average": None, **{k: v for k, v in keywords.items() if k not in _LAYOUT}}
    rates = {key: value for key, value in args.items() if key != "beta"}
    parts: list[Named] = [("precision_score", rates), ("recall_score", rates)]
    parts.append(("fbeta_score" if "beta" in args else "f1_score", args))
    return [*parts, ("accuracy_score", {})] if name == "classification_report" else parts


_SEARCHES = r"(Halving)?(Grid|Random(ized)?)SearchCV"
_SCORERS = (
    rf"{_SEARCHES}|cross_val_score|cross_validate|RFECV|(learning|validation)_curve"
    r"|permutation_(test_score|importance)|SequentialFeatureSelector"
)
_ESTIMATORS = Estimators(
    method="score",
    metrics={
        "accuracy_score": r"(?!MultiOutput|SelfTraining)\w*Classifier(CV|Chain|Mixin)?"
        r"|\w*(NB|SVC)|LogisticRegression|Perceptron|\w+DiscriminantAnalysis|NearestCentroid"
        r"|Label(Propagation|Spreading)",
        "r2_score": r"(?!Gamma|Poisson|Tweedie|RANSAC)\w*Regressor(Chain|Mixin)?|\w*SVR"
        r"|(ARD|Isotonic|Linear|PLS)Regression|CCA|PLSCanonical|(Bayesian|Kernel)Ridge"
        r"|(Ridge|(MultiTask)?(ElasticNet|Lasso)|(Lasso)?Lars|OrthogonalMatchingPursuit)(CV|IC)?",
    },
    scorers=rf"sklearn\.[\w.]+\.({_SCORERS}|(Learning|Validation)CurveDisplay\.from_estimator)",
    parameter="estimator",
    override="scoring",
    searches=_SEARCHES,
    best="best_estimator_",
    pipelines="Pipeline",
    chains="make_pipeline",
    copies="clone",
    neutral="BaseEstimator|(Transformer|MetaEstimator|MultiOutput)Mixin",
    kindred=r"[a-z_]\w*|\w*(Classifier|Regressor|Pipeline|CV)",
    setter="set_params",
    fit="fit",
    fit_weights="a search passes the sample weights of fit to its score since scikit-learn 1.7, "
    "and did not before",
)

USAGE = Usage(
    packages=("sklearn",),
    trigger="metrics|scor|CV|cross_validate|[_a-z][cC]urve|_importance|FeatureSelector",
    homes=(
        Home(
            r"sklearn\.metrics(\.(_?(classification|regression|ranking)|cluster))?",
            _NO_METRICS,
            r"[a-z_\d]+_(score|error|curve|fscore_support)|classification_report",
        ),
    ),
    starred=f"metrics|model_selection|{_SCORERS}",
    listings=(
        Listing(r"sklearn\.[\w.]+", ("scoring",), string=_scorer, negated="neg_.*"),
        Listing(r"sklearn\.metrics\.get_scorer", ("scoring",), (0,), _scorer, negated="neg_.*"),
        Listing(r"sklearn\.metrics\.check_scoring", ("scoring",), (1,), _scorer, negated="neg_.*"),
    ),
    wrappers=(
        Wrapper(
            r"sklearn\.metrics(\._?scorer)?\.make_scorer",
            ("score_func", "greater_is_better"),
            keeps_sign="greater_is_better",
        ),
    ),
    estimators=_ESTIMATORS,
    inputs=(
        *("y_true", "y_pred", "y_score", "y_prob", "y_proba", "probas_pred", "pred_decision"),
        *("y1", "y2", "labels_true", "labels_pred"),
    ),
    truth_first=True,
    weights=("sample_weight",),
    # Other releases hand these of make_scorer on to the metric, and a search then scores NaN.
    idle={
        "needs_proba": "scikit-learn<1.6",
        "needs_threshold": "scikit-learn<1.6",
        "response_method": "scikit-learn>=1.4",
    },
    stands_for=_stands_for,
    joins={
        ("auc", "roc_curve", 0, 1): {"x": "fpr"},
        ("auc", "precision_recall_curve", 1, 0): {"x": "recall"},
    },
    locate=lambda api: f"from sklearn.metrics import {api.name} as found",
)

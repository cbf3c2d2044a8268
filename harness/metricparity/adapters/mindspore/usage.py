"""How MindSpore's metrics appear in source code."""

from metricparity.apis.usage import Home, Listing, Usage

_MODULES = r"mindspore\.(nn|train)(\.metrics(\.\w+)?)?"
# Layers share `mindspore.nn` with the metrics, so these are listed.
_NAMES = (
    r"Accuracy|Precision|Recall|F1|Fbeta|Top[K15]CategoricalAccuracy|MAE|MSE|Loss|Dice|ROC|auc"
    r"|BleuScore|CosineSimilarity|OcclusionSensitivity|Perplexity|ConfusionMatrix(Metric)?"
    r"|HausdorffDistance|MeanSurfaceDistance|RootMeanSquareDistance|get_metric_fn"
)

USAGE = Usage(
    packages=("mindspore",),
    trigger=f"{_NAMES}|Metric|EvaluationBase|Model",
    homes=(Home(_MODULES, _NAMES, _NAMES),),
    bases=rf"{_MODULES}\.(Metric|EvaluationBase)",
    listings=(
        Listing(
            r"mindspore(\.train(\.model)?)?\.Model",
            ("metrics",),
            positions=(3,),
            string=lambda parameter, string: ("Model", {parameter: [string]}),
        ),
    ),
    inputs=("y_pred", "y"),
    truth_first=False,
    feeds=("update", "__call__"),
    finishes=("eval",),
    counts=("num_classes", "class_num"),
    joins={("auc", "ROC", 0, 1): {}},
    locate=lambda api: f"from mindspore.train import {api.name} as found",
)

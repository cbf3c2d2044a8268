"""Metrics that `Model` is given as strings, on a network that hands y_pred through."""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator, Field

from metricparity.adapters.mindspore import ADAPTER
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.apis.parameters import REQUIRED, Parameter
from metricparity.apis.strings import declared_as, one_of
from metricparity.model.conventions import Settings
from metricparity.recipes.source import Expression, Names, calling, literal

_FACTORY = {
    "accuracy": "Accuracy",
    "acc": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "F1": "F1",
    "topk": "TopKCategoricalAccuracy",
    "top_1_accuracy": "Top1CategoricalAccuracy",
    "top_5_accuracy": "Top5CategoricalAccuracy",
    "mae": "MAE",
    "mse": "MSE",
    "dice": "Dice",
    "roc": "ROC",
    "perplexity": "Perplexity",
    "confusion_matrix": "ConfusionMatrix",
    "confusion_matrix_metric": "ConfusionMatrixMetric",
    "bleu_score": "BleuScore",
    "cosine_similarity": "CosineSimilarity",
    "hausdorff_distance": "HausdorffDistance",
    "mean_surface_distance": "MeanSurfaceDistance",
    "root_mean_square_distance": "RootMeanSquareDistance",
}


def strings() -> list[str]:
    """`Model` hands a metric the outputs and the labels alone, which does not suit every class."""
    plain = ADAPTER.apis["Accuracy"].render
    apis = {string: ADAPTER.apis.get(name) for string, name in _FACTORY.items()}
    return [string for string, api in apis.items() if api and api.render is plain]


def _declare(call: Call) -> Settings:
    api = ADAPTER.apis[_FACTORY[call["metrics"][0]]]
    undeclared_if(call.inputs.text, "a network neither takes nor gives text labels")
    needed = [parameter.name for parameter in api.parameters if parameter.default is REQUIRED]
    reject_if(needed, "TypeError", f"a string cannot give {api.name} its {' or '.join(needed)}")
    return declared_as(call, api, call.inputs)


def _render(call: Call, names: Names) -> list[str]:
    string = literal(call["metrics"][0])
    network = {"eval_network": Expression("Given()"), "metrics": Expression(f"{{{string}}}")}
    return [
        "class Given(nn.Cell):",
        "    def construct(self, outputs, labels):",
        "        return outputs, labels",
        "",
        f"rows = NumpySlicesDataset(({names.pred}, {names.true}), shuffle=False)",
        f"batches = rows.batch({call.inputs.batch_size or f'len({names.true})'})",
        calling("model = Model", "Given()", named=network),
        f"result = model.eval(batches, dataset_sink_mode=False)[{string}]",
    ]


_STRING = Annotated[
    list[str], Field(min_length=1, max_length=1), AfterValidator(partial(one_of, strings))
]

MODEL = Api(
    name="Model",
    # Only accuracy is listed, since the other strings merely name a class.
    metrics=("accuracy",),
    parameters=(Parameter("metrics", _STRING, samples=(["acc"], ["accuracy"])),),
    declare=_declare,
    declares_soft_truth=True,
    declares_masks=True,
    takes_weights=False,
    render=_render,
    imports=lambda call: (
        "from mindspore import nn",
        "from mindspore.dataset import NumpySlicesDataset",
        "from mindspore.train import Model",
    ),
)

APIS = (MODEL,)

"""How MindSpore's metrics are called."""

from functools import partial

from metricparity.apis.api import Api, Call
from metricparity.recipes.source import Names, calling, in_batches, under


def render(call: Call, names: Names) -> list[str]:
    head, batch = in_batches(call.inputs, names)
    return [
        calling(f"metric = {call.api.name}", named=call.passed_to()),
        *under(head, f"metric.update({batch.pred}, {batch.true})"),
        calling("result = metric.eval", named=call.passed_to("eval")),
    ]


mindspore_metric = partial(
    Api,
    render=render,
    imports=lambda call: (f"from mindspore.train import {call.api.name}",),
    takes_weights=False,
)

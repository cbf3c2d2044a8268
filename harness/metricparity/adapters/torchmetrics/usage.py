"""How torchmetrics appears in source code."""

from typing import cast

from metricparity.adapters.torchmetrics import ADAPTER
from metricparity.apis.api import Api, Call
from metricparity.apis.usage import Home, Listing, Usage
from metricparity.model.inputs import Inputs

_PLUMBING = (
    *("validate_args", "compute_on_cpu", "compute_with_cache", "dist_sync_on_step"),
    *("dist_sync_fn", "distributed_available_fn", "process_group", "sync_on_compute"),
)
_SUBMODULES = r"(\.(?!utilities|wrappers)[a-z]\w*){0,2}"
_HOLDERS = r"Metric|MetricCollection|MetricTracker|ClasswiseWrapper"


def _locate(api: Api) -> str:
    """A record's imports depend on its name alone."""
    imports = api.imports(Call(api, {}, cast(Inputs, None), ADAPTER.as_default))
    return "\n".join([*imports, f"found = {api.name}"])


USAGE = Usage(
    packages=("torchmetrics",),
    homes=(
        Home(rf"torchmetrics\.functional{_SUBMODULES}", r"[a-z]\w*"),
        Home(rf"torchmetrics{_SUBMODULES}", rf"(?!({_HOLDERS})$)[A-Z]\w*"),
        Home(r"torchmetrics\.wrappers(\.\w+)?", rf"(?!({_HOLDERS})$)[A-Z]\w*"),
    ),
    bases=r"torchmetrics(\.metric)?\.Metric",
    listings=(
        Listing(
            r"torchmetrics(\.collections)?\.MetricCollection", ("metrics",), (0,), gathers=True
        ),
    ),
    inputs=("preds", "target", "indexes", "p", "q"),
    truth_first=False,
    feeds=("update", "forward", "__call__"),
    finishes=("compute",),
    picks=("get",),
    idle=dict.fromkeys(_PLUMBING, ""),
    counts=("num_classes", "num_labels", "num_outputs"),
    locate=_locate,
)

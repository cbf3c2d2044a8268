"""torchmetrics: classes, task wrappers and functions."""

from metricparity.apis.adapter import Adapter, Release

_PROBE = """\
import torch
import torchmetrics

result = {"torchmetrics": torchmetrics.__version__, "torch": torch.__version__}
"""

ADAPTER = Adapter(
    name="torchmetrics",
    package=__name__,
    order=5,
    runs_by_default=False,
    default_version="1.9.0",
    releases=(Release("1.9.0", companions={"torch": "2.13.0"}),),
    requirements=lambda version: (f"torchmetrics=={version}",),
    probe=_PROBE,
    modules=("torchmetrics", "torch"),
)

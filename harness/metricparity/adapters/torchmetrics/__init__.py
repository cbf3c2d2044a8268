"""torchmetrics: classes, task wrappers and functions."""

from metricparity.apis.adapter import Adapter, Release, probe_of_optional

# Stemming and one tokeniser need packages that torchmetrics does not install.
_OPTIONAL = {"nltk": "3.10.4", "regex": "2027.1.8"}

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
    releases=(Release("1.9.0", companions={"torch": "2.16.0", **_OPTIONAL}),),
    requirements=lambda version: (f"torchmetrics=={version}",),
    probe=_PROBE + probe_of_optional(_OPTIONAL),
    modules=("torchmetrics", "torch"),
)

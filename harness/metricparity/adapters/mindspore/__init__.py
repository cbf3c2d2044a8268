"""MindSpore's metrics, from `mindspore.train`. They compute in NumPy."""

from metricparity.apis.adapter import Adapter, Release

_PROBE = """\
import mindspore
import mindspore.train

result = {"mindspore": mindspore.__version__}
"""

ADAPTER = Adapter(
    name="mindspore",
    title="MindSpore",
    package=__name__,
    order=2,
    default_version="2.10.0",
    releases=(Release("2.0.0", python="3.7"), Release("2.10.0", python="3.12")),
    # Whatever its metadata says, `Tensor + 1` raises SystemError under NumPy 2.
    requirements=lambda version: (f"mindspore=={version}", "numpy<2"),
    probe=_PROBE,
    modules=("mindspore",),
    variables=lambda folder: {"GLOG_v": "3"},
)

"""scikit-learn's metrics: plain functions of the truth and the predictions."""

from metricparity.apis.adapter import Adapter, Release

_PROBE = """\
import sklearn.metrics
import scipy

result = {"scikit-learn": sklearn.__version__, "scipy": scipy.__version__}
"""

_ON_PYTHON_311 = (
    "1.2.2",
    "1.3.0",
    "1.3.2",
    "1.4.0",
    "1.4.2",
    "1.5.2",
    "1.6.1",
    "1.7.2",
    "1.8.0",
    "1.9.1",
)

ADAPTER = Adapter(
    name="scikit-learn",
    aliases=("sklearn",),
    package=__name__,
    order=3,
    default_version="1.10.0",
    releases=(*(Release(version, python="3.11") for version in _ON_PYTHON_311), Release("1.10.0")),
    requirements=lambda version: (f"scikit-learn=={version}",),
    probe=_PROBE,
    modules=("sklearn",),
)

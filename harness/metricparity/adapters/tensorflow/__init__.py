"""TensorFlow's metrics. Keras computes them, so version ranges name it."""

from packaging.version import Version

from metricparity.apis.adapter import Adapter, Release

_PROBE = """\
import sys
import tensorflow as tf

home = tf.keras.metrics.Metric.__module__.split(".")[0]
keras = tf.keras.__version__ if home == "tensorflow" else sys.modules[home].__version__
result = {"tensorflow": tf.__version__, "keras": keras.replace("-tf", "")}
"""

# tensorflow-cpu is a third of the size, but is built only for x86-64 Linux and Windows.
_HAS_CPU_BUILD = "platform_machine in 'x86_64 AMD64' and sys_platform != 'darwin'"
_LACKS_CPU_BUILD = "platform_machine not in 'x86_64 AMD64' or sys_platform == 'darwin'"


def _requirements(version: str) -> tuple[str, ...]:
    if Version(version) < Version("2.1"):
        return (f"tensorflow=={version}", "protobuf<3.21")
    return (
        f"tensorflow-cpu=={version}; {_HAS_CPU_BUILD}",
        f"tensorflow=={version}; {_LACKS_CPU_BUILD}",
        # Whatever its metadata says, the import raises AttributeError under NumPy 2.6.
        *["numpy<2.6"] * (Version(version) <= Version("2.22.1")),
    )


ADAPTER = Adapter(
    name="tensorflow",
    title="TensorFlow",
    aliases=("tf", "keras"),
    package=__name__,
    order=1,
    default_version="2.22.1",
    releases=(
        Release("1.15.5", python="3.7", companions={"keras": "2.2.4"}),
        Release("2.15.1", python="3.11", companions={"keras": "2.15.0"}),
        Release("2.22.1", companions={"keras": "3.16.0"}),
    ),
    requirements=_requirements,
    probe=_PROBE,
    modules=("tensorflow", "tensorflow_core", "keras", "tf_keras"),
    variables=lambda folder: {
        # A user's keras.json sets the epsilon and the float type, and so changes results.
        "KERAS_HOME": str(folder / "keras"),
        "KERAS_BACKEND": "tensorflow",
        "TF_USE_LEGACY_KERAS": None,
        "TF_CPP_MIN_LOG_LEVEL": "3",
    },
    out_of_memory=("ResourceExhaustedError",),
)

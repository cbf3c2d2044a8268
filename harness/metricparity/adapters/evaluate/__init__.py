"""Hugging Face's evaluate. Its metrics are scripts, most of which call scikit-learn."""

from metricparity.apis.adapter import Adapter, Release, probe_of_optional

_FOR_TEXT = {"sacrebleu": "2.6.0", "rouge-score": "0.1.2", "nltk": "3.10.4", "jiwer": "4.0.0"}
_FOR_SCRIPTS = ("scikit-learn", "scipy", "pillow", *_FOR_TEXT)

# A script is looked up once: every call gets the one that was hashed, offline, in half the time.
# The rows pass through a Dataset, whose fingerprint neither evaluate nor a script reads. Hashing
# the Dataset for it takes a quarter of a call, so it is drawn at random.
_PROBE = """\
import functools, uuid
import evaluate
import datasets.arrow_dataset
import sklearn

datasets.arrow_dataset.generate_fingerprint = lambda dataset: uuid.uuid4().hex
loading = evaluate.loading
loading.evaluation_module_factory = functools.lru_cache(None)(loading.evaluation_module_factory)
result = {"evaluate": evaluate.__version__, "scikit-learn": sklearn.__version__}
"""

ADAPTER = Adapter(
    name="evaluate",
    package=__name__,
    order=4,
    default_version="0.4.6",
    releases=(Release("0.4.6", companions={"scikit-learn": "1.10.0", **_FOR_TEXT}),),
    requirements=lambda version: (f"evaluate=={version}", *_FOR_SCRIPTS),
    # `compute` takes any keyword, and hands it on to the script's `_compute`.
    signed=lambda call: {f'evaluate.load("{call.api.name}").compute': "metric._compute"},
    probe=_PROBE + probe_of_optional(_FOR_TEXT),
    modules=("evaluate", "evaluate_modules"),
    variables=lambda folder: {
        # When a download fails, the loader takes any cached script. These caches start empty.
        "HF_MODULES_CACHE": str(folder / "hf-modules"),
        "HF_EVALUATE_CACHE": str(folder / "hf-downloads"),
        "HF_METRICS_CACHE": str(folder / "hf-metrics"),
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        # In a user's own environment, it would import any framework that it finds.
        "USE_TF": "0",
        "USE_TORCH": "0",
        "USE_JAX": "0",
    },
)

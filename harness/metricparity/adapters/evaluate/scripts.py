"""Where evaluate's metric scripts come from: the Hub, or a folder."""

from functools import cache
from pathlib import Path

from metricparity.apis.api import Script
from metricparity.apis.installed import Installed

FOLDER_VARIABLE = "METRICPARITY_EVALUATE_DIR"

# The package's version does not pin its scripts. These are the scripts of the tag v0.4.6.
_CHECKED_HASHES = {
    "accuracy": "13c80a4b9777ae25",
    "bleu": "41aebd59ddb03061",
    "brier_score": "6cf92c48aa7f9562",
    "cer": "337a252e88053b27",
    "chrf": "3f356950ed274c38",
    "confusion_matrix": "30d60b0809eaba3f",
    "exact_match": "fd585beeb12df6ea",
    "f1": "dbe4c6e47b60910b",
    "google_bleu": "0b3e47ef3a7053fc",
    "mae": "6637013a24ce28b1",
    "mape": "cbf6e3adecfb9241",
    "matthews_correlation": "4d066d1a695034fc",
    "mean_iou": "4b5753b14b13f87c",
    "mse": "e44d736f2662ac03",
    "pearsonr": "29395866079866b0",
    "precision": "2937eca901b5798f",
    "r_squared": "08bc13b0ceaf341a",
    "recall": "e6dc65e223b22737",
    "roc_auc": "27e8c3af5e2944f5",
    "rouge": "bcbe912c97c80e13",
    "sacrebleu": "70b1443ce903a7bc",
    "smape": "bb560bb5321fcb5f",
    "spearmanr": "725c010302141111",
    "squad": "2e06ae36665d7c3c",
    "wer": "bfc9a949a3554b8b",
}

_LOADER = """\
import hashlib, inspect, os, pathlib, shutil
import evaluate

{finding}
path = pathlib.Path(inspect.getfile(type(evaluate.load({location}))))
result = hashlib.sha256(path.read_bytes()).hexdigest()
"""

# The loader looks in the working folder first, so later calls get this very script, offline.
_KEEP = 'shutil.copytree(path.parent, "{name}", dirs_exist_ok=True)\n'

_OFFLINE = "import evaluate\nevaluate.config.HF_EVALUATE_OFFLINE = True\n"

_DOWNLOAD_ADVICE = (
    "it fetches more code from GitHub as it loads, and nothing is fetched while a folder of "
    "scripts is named. Name no folder, or use sacrebleu."
)
_HUB_ADVICE = (
    "evaluate could not get it from the Hugging Face Hub. Check the network and HF_ENDPOINT, "
    f"or clone huggingface/evaluate and name that folder in --evaluate-dir or {FOLDER_VARIABLE}."
)
_FOLDER_ADVICE = (
    "evaluate could not load it from the folder of scripts. --evaluate-dir or "
    f"{FOLDER_VARIABLE} must name a checkout of huggingface/evaluate, or its metrics folder."
)


def uses_folder(installed: Installed) -> bool:
    return bool(installed.variables.get(FOLDER_VARIABLE))


def finding(installed: Installed) -> list[str]:
    """The line that finds the folder of scripts, if one is used. It holds no local path."""
    if not uses_folder(installed):
        return []
    inner = ' + "/metrics"' if _is_checkout(installed.variables[FOLDER_VARIABLE]) else ""
    return [f'scripts = os.environ["{FOLDER_VARIABLE}"]{inner}']


def location(name: str, installed: Installed) -> str:
    """The expression that tells `evaluate.load` where a script is."""
    return f'f"{{scripts}}/{name}"' if uses_folder(installed) else f'"{name}"'


@cache
def _is_checkout(folder: str) -> bool:
    return Path(folder, "metrics").is_dir()


def script(name: str, installed: Installed, downloads: bool = False) -> Script:
    loader = _LOADER.format(finding="".join(finding(installed)), location=location(name, installed))
    if uses_folder(installed):
        advice = _DOWNLOAD_ADVICE if downloads else _FOLDER_ADVICE
        return Script(name, _OFFLINE + loader, (_CHECKED_HASHES[name],), advice)
    advice = _HUB_ADVICE + " This script also needs to reach GitHub." * downloads
    kept = loader + _KEEP.format(name=name)
    return Script(name, kept, (_CHECKED_HASHES[name],), advice, downloads)

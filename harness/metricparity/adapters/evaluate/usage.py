"""How evaluate's metrics appear in source code."""

from metricparity.apis.usage import Home, Listing, Loader, Usage

_PLUMBING = (
    *("module_type", "process_id", "num_process", "cache_dir", "experiment_id", "keep_in_memory"),
    *("download_config", "download_mode", "trust_remote_code"),
)

USAGE = Usage(
    packages=("evaluate", "datasets"),
    trigger=r"load_metric|Metric|(import|from)\b[\w, ]{0,200}\bevaluate\b",
    homes=(Home("evaluate", "evaluator", caveat="an evaluator loads and feeds its own metric"),),
    bases=r"evaluate(\.module)?\.(Metric|EvaluationModule)|datasets\.Metric",
    loaders=(
        Loader(r"evaluate(\.loading)?\.load", ("path", "config_name"), "evaluate-metric/"),
        Loader(
            r"datasets(\.load)?\.load_metric",
            ("path", "config_name"),
            forerunner="load_metric ran older copies of evaluate's scripts, which were not checked",
        ),
    ),
    listings=(
        Listing(
            r"evaluate(\.module)?\.combine",
            ("evaluations",),
            positions=(0,),
            string=lambda parameter, string: (string.removeprefix("evaluate-metric/"), {}),
            gathers=True,
        ),
    ),
    inputs=("predictions", "references", "prediction_scores", "prediction", "reference"),
    truth_first=None,
    weights=("sample_weight",),
    feeds=("add", "add_batch"),
    finishes=("compute",),
    picks=("get",),
    idle=dict.fromkeys(_PLUMBING, ""),
    counts=("num_labels",),
)

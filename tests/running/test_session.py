"""The libraries share the cores in whatever order, and the record does not show it."""

import json


def test_the_number_of_cores_changes_nothing_in_a_record(cli):
    options = [
        "--lib=scikit-learn",
        "--lib=mindspore",
        "--metric=f1",
        "--metric=iou",
        "--metric=recall",
    ]
    one, many = (cli("run", *options, "--format=json", PYTHON_CPU_COUNT=n) for n in ("1", "8"))
    assert (one.returncode, one.stdout) == (0, many.stdout)
    record = json.loads(one.stdout)
    assert len(record["cases"]) > 80, "A worker should get several batches."
    for environment in ("reference", *(each["id"] for each in record["environments"])):
        ran = (
            result["case"] for result in record["results"] if result["environment"] == environment
        )
        assert list(dict.fromkeys(ran)) == [case["id"] for case in record["cases"]]

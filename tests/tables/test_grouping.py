"""A table with a row for each item becomes rankings."""

import pytest

from metricparity import compare
from metricparity.errors import InputError
from metricparity.tables import DataFlags, read_data

RUN = "qid,relevance,score,w\nb,0,7.5,2\na,1,3,1\nb,2,4,2\nb,0,1,2\n"


def written(folder, text):
    path = folder / "run.csv"
    path.write_text(text)
    return path


def test_queries_keep_their_order_and_short_ones_are_padded(tmp_path):
    given = read_data(written(tmp_path, RUN), DataFlags(query="qid", weight="w")).given
    assert given.y_true.tolist() == [[0, 2, 0], [1, -1, -1]]
    assert given.y_pred.tolist() == [[7.5, 4, 1], [3, 1, 1]]
    assert given.sample_weight.tolist() == [2, 1]


def test_long_ids_stay_apart(tmp_path):
    run = RUN.replace("\na,", f"\n{2**60},").replace("\nb,", f"\n{2**60 + 1},")
    assert read_data(written(tmp_path, run), DataFlags(query="qid")).given.y_true.shape == (2, 3)


def test_compare_takes_the_usual_metrics_of_rankings(tmp_path):
    run = compare(written(tmp_path, RUN), query="qid", lib="reference")
    values = {case.id: case.value for case in run.cases}
    assert values["reciprocal_rank"] == (1 / 2 + 1) / 2
    assert set(values) == {"ndcg", "mean_average_precision", "reciprocal_rank", "recall_at_k"}


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (RUN, {"query": "topic"}, "has no column 'topic'"),
        (RUN + "a,-1,2,1\n", {}, "a relevance is negative"),
        (RUN + "a,high,2,1\n", {}, "relevance"),
        (RUN + "a,0,2,5\n", {"weight": "w"}, "differ in weight"),
        (RUN + ",0,2,5\n", {}, "qid"),
    ],
)
def test_a_table_that_holds_no_rankings_is_refused(tmp_path, text, flags, message):
    with pytest.raises(InputError, match=message):
        read_data(written(tmp_path, text), DataFlags(**{"query": "qid", **flags}))

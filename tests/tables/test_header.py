import re

import pytest

from metricparity.errors import InputError

BY_NUMBER = {"true": "2", "pred": "3"}
FILES = "a.jpg,3,2\nb.jpg,1,1\n"


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("0\n1\n0\n", {"truth": "0\n1\n1\n"}, "Give --header or --no-header; and --true-header"),
        ("0\n1\n0\n", {"truth": "1\n1\n0\n"}, "truth.txt starts with '1', which may be"),
        ("14\n2.5\n3.5\n", {"truth": "13\n2.0\n3.0\n"}, "p.csv starts with '14'"),
        ("0,1\n1,1\n0,0\n", {"true": "1", "pred": "2"}, "starts with '0,1', which may be"),
        ("pred\n1\n0\n", {"truth": "0\n1\n0\n"}, "Give --true-header or --no-true-header."),
        ("LABEL_7\nLABEL_2\n", {"truth": "label\nLABEL_2\n"}, "starts with 'LABEL_7'"),
        ("first class\neconomy\n", {"truth": "y\neconomy\n"}, "starts with 'first class'"),
        ("0\n1\n0\n1\n", {"truth": "1\n0\n1\n", "header": True}, "--[no-]true-header"),
        (FILES, BY_NUMBER, "starts with 'a.jpg,3,2', which may be a header or a row"),
        ("id_0,LABEL_7\nid_1,LABEL_2\n", {"truth": "id,y\nid_1,LABEL_2\n"}, "'id_0,LABEL_7'"),
    ],
)
def test_a_first_line_in_doubt_is_asked_about(read, content, flags, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content, **flags)


@pytest.mark.parametrize(
    ("content", "truth", "flags", "expected"),
    [
        ("0\n1\n0\n", "0\n1\n1\n", {"header": True}, ([1, 1], [1, 0])),
        ("0\n1\n0\n", "0\n1\n1\n", {"header": False}, ([0, 1, 1], [0, 1, 0])),
        ("0\n1\n0\n", "0\n1\n", {"header": True, "true_header": False}, ([0, 1], [1, 0])),
        ("0\n2.5\n3.5\n", "13\n2.0\n3.0\n", {"header": True}, ([2, 3], [2.5, 3.5])),
        ("0\n0.9\n0.2\n", "label\n1\n0\n", {"header": True}, ([1, 0], [0.9, 0.2])),
        ("0\n1\n0\n", "label\n0\n1\n1\n", {"header": False}, ([0, 1, 1], [0, 1, 0])),
        ("0\n1\n0\n", "label\n0\n1\n1\n", {}, ([0, 1, 1], [0, 1, 0])),
        ("1\n1\n0\n", "1\n0\n1\n", {}, ([1, 0, 1], [1, 1, 0])),
        ("0.5\n1.5\n", "0\n1\n", {}, ([0, 1], [0.5, 1.5])),
        ("fox\ncat\n", "owl\ncat\n", {"header": False}, (["owl", "cat"], ["fox", "cat"])),
        ("fox\ncat\n", "owl\ncat\n", {"header": True}, (["cat"], ["cat"])),
        ("fox\ncat\n", "owl\ncat\n", {"true": "owl", "pred": "fox"}, (["cat"], ["cat"])),
        ("pred\nclass_1\n", "class\nclass_2\n", {}, (["class_2"], ["class_1"])),
        ("True\nFalse\n", "y\n1\n0\n", {}, ([1, 0], [1, 0])),
        ("file,0,1\na,0.9,0.1\n", "y\n1\n", {"pred": "0,1"}, ([1], [[0.9, 0.1]])),
        (FILES, None, {"header": False, **BY_NUMBER}, ([3, 1], [2, 1])),
        ("1,2\n0.9,0.1\n", "y\n2\n", {"header": True, "pred": "1,2"}, ([2], [[0.9, 0.1]])),
    ],
)
def test_the_user_or_the_other_file_settles_it(read, content, truth, flags, expected):
    given = read(content, truth=truth, **flags).given
    assert (given.y_true.tolist(), given.y_pred.tolist()) == expected

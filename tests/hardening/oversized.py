"""A file just past each stated limit, and the command that must refuse it."""

import gzip
import io
import resource
import subprocess
import sys
import zipfile

import numpy as np

CASE = "cases:\n- {{id: a, metric: {}, y_true: {}, y_pred: {}{}}}\n"
RUN = ("run", "--lib", "reference")
COMPARE = ("compare", "--lib", "reference", "--metric", "f1")


def text(content):
    return lambda path: path.write_text(content() if callable(content) else content)


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.truncate(size)

    return write


def many_values():
    column = f"[{'1,' * 2_600_000}]"
    return CASE.format("f1", column, column, "")


def aliases():
    levels = (f"l{n + 1}: &l{n + 1} [{f'*l{n},' * 9}]\n" for n in range(10))
    return "l0: &l0 [1]\n" + "".join(levels) + CASE.format("f1", "*l10", "*l10", "")


def vast_array(path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**11,)}
    )
    with zipfile.ZipFile(path, "w") as archive:
        for name in ("y_true.npy", "y_pred.npy"):
            archive.writestr(name, header.getvalue())


def packed_zeros(path):
    path.write_bytes(gzip.compress(bytes(2**24)) * 100)


# The file's name: how to write it, the command, and words of the refusal.
OVERSIZED = {
    "large.yaml": (sparse(2**31), RUN, "32 MB"),
    "values.yaml": (text(many_values), RUN, "5,000,000"),
    "aliases.yaml": (text(aliases), RUN, "5,000,000"),
    "deep.yaml": (text(CASE.format("f1", "[" * 10**6 + "]" * 10**6, [1], "")), RUN, "20"),
    "classes.yaml": (text(CASE.format("f1", [1], [1], ", classes: 1000001")), RUN, "1,000,000"),
    "matrix.yaml": (
        text(CASE.format("confusion_matrix", [1], [1], ", classes: 5001")),
        RUN,
        "5,000",
    ),
    "large.csv": (sparse(2**32 + 1), COMPARE, "4 GB"),
    "deep.json": (text("[" * 10**6 + "]" * 10**6), COMPARE, "too deep"),
    "vast.npz": (vast_array, COMPARE, "cannot be read"),
    "large-run.json": (sparse(2**31), ("report",), "256 MB"),
    "packed-run.json.gz": (packed_zeros, ("report",), "256 MB"),
    "deep-run.json": (text('{"results":' + "[" * 10**6 + "]" * 10**6 + "}"), ("report",), "32"),
}


def under_a_gigabyte(arguments, path):
    return subprocess.run(
        [sys.executable, "-m", "metricparity", *arguments, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
        capture_output=True,
        text=True,
        check=False,
    )

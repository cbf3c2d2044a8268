"""A worker runs in this interpreter here; the jobs misbehave for real."""

import os
import sys

import numpy as np
import pytest

from metricparity.children import Children
from metricparity.model.inputs import Inputs
from metricparity.running.library import without_paths
from metricparity.worker.process import Launch, Limits, Worker
from metricparity.worker.protocol import Died, Job, Returned, Shipping

FINE = Job("result = 1")


@pytest.fixture
def worker(tmp_path):
    launch = Launch([sys.executable], dict(os.environ), tmp_path, "result = 0")
    with Children() as children:
        running = Worker(launch, Limits(seconds=2, gigabytes=0.3), children, Shipping(tmp_path))
        yield running
        running.stop()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import os; os.abort()", "died of Abort"),
        ("import os; os.write(2, b'last words'); os._exit(7)", "exit code 7: last words"),
        ("while True: pass", "no answer in 2 s"),
        ("import re; re.match('(a+)+b', 'a' * 99)", "no answer in 2 s"),
        ("import time; hog = b'x' * 2**29; time.sleep(9)", "more than 0.3 GB"),
    ],
)
def test_a_call_that_crashes_hangs_or_hogs_costs_that_one_result(worker, code, cause):
    before, lost, after = worker.run([FINE, Job(code), FINE])
    assert before == after == Returned(1)
    assert isinstance(lost, Died)
    assert cause in lost.reason


def test_memory_left_behind_is_not_blamed_on_the_next_call(worker):
    leak = Job("import sys; sys.kept = getattr(sys, 'kept', []) + [b'x' * 2**27]; result = 1")
    slow = Job("import time; time.sleep(0.2); result = 1")
    assert worker.run([leak, leak, leak, slow]) == [Returned(1)] * 4


def test_a_worker_that_leaks_is_renewed_and_one_that_does_not_is_kept(worker):
    def pids(code):
        return {outcome.value for _ in range(4) for outcome in worker.run([Job(code)] * 1_000)}

    assert len(pids("import os; result = os.getpid()")) == 1
    leak = "import os; result = os.getpid(); vars(os).setdefault('kept', []).append(b'x' * 2**17)"
    assert len(pids(leak)) > 1


def test_noise_cannot_reach_the_protocol_or_the_terminal(worker, capfd):
    noisy = "import os, sys; print('{}'); os.write(1, b'x\\n'); result = sys.stdin.read()"
    assert worker.run([Job(noisy), FINE]) == [Returned(""), Returned(1)]
    assert capfd.readouterr() == ("", "")


def test_exit_is_an_error_and_not_a_death(worker):
    assert worker.run([Job("raise SystemExit(3)")])[0].types[0] == "SystemExit"


def test_many_large_requests_do_not_block(worker):
    jobs = [Job(f"result = {[n] * 200}") for n in range(3000)]
    assert [outcome.value[0] for outcome in worker.run(jobs)] == list(range(3000))


@pytest.mark.parametrize("rows", [3, 50_000])
def test_each_call_gets_the_arrays_as_they_were(worker, rows):
    inputs = Inputs(
        np.full(rows, "猫"), np.full((rows, 1), 0.6, "float32"), "binary", "probabilities"
    )
    code = "result = [y_true[0], y_pred[0].copy(), str(y_pred.dtype), len(y_pred)]; y_pred[:] = 0"
    expected = Returned(["猫", [float(np.float32(0.6))], "float32", rows])
    assert worker.run([Job(code, inputs)] * 2) == [expected] * 2


def test_messages_lose_their_folders_and_nothing_else():
    assert without_paths('File "/home/me/env/a.py", C:\\me\\b.py') == 'File "a.py", b.py'
    kept = "3/7 and/or https://example.org/a/b.html"
    assert without_paths(kept) == kept


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("in /home/Ann Lee/my env/a.py, line 3", "in a.py, line 3"),
        (r"'C:\\Users\\Ann Lee\\a.py'", "'a.py'"),
        (r"C:\Program Files (x86)\ann\a.py", "a.py"),
        (r"\\server\ann\a.py", "a.py"),
        ("'/home/o'hara/copy(1)/a.py'", "'a.py'"),
        ("file:///home/ann/a.py", "a.py"),
        ("PATH=/home/ann/bin:/home/ann/env", "PATH=bin:env"),
        ("~/ann/a.py and ../ann/b.py", "a.py and b.py"),
        ("/home/ann/.cache/数据", "数据"),
        ("/home/ann/a.py and/or 3/7", "a.py and/or 3/7"),
    ],
)
def test_no_form_of_a_local_path_gets_through(text, left):
    assert without_paths(text) == left


def test_a_label_that_looks_like_a_path_stays():
    labels = ("/m/09x0r", "/Arts & Crafts/Music", "/home/ann", "cat/dog", 3)
    kept = "got ['/m/09x0r' '/Arts & Crafts/Music' 'cat/dog'], not /home/ann."
    assert without_paths(kept, labels) == kept
    assert without_paths("/home/ann/env/a.py, /data/m/09x0r", labels) == "a.py, 09x0r"

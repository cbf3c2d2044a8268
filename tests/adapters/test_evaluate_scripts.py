"""The real evaluate package, loading from a local stand-in for the Hub and from folders."""

import hashlib
import os
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import metricparity
from metricparity.adapters.evaluate.scripts import FOLDER_VARIABLE
from metricparity.running import library
from tests.support import needs_scripts

MODULE = """\
import datasets
import evaluate


class ShareOfMatches(evaluate.Metric):
    def _info(self):
        columns = {name: datasets.Value("int32") for name in ("predictions", "references")}
        return evaluate.MetricInfo(description="", citation="", features=datasets.Features(columns))

    def _compute(self, predictions, references):
        return {"accuracy": sum(p == r for p, r in zip(predictions, references)) / len(references)}
"""
CASES = ["accuracy/spam", "accuracy/customer-mail", "recall/spam"]


def run(**options):
    record = metricparity.run(lib="evaluate", case=CASES, **options)
    return record, {r.case: r for r in record.results if r.library == "evaluate" and not r.target}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves one module, and lists the paths that were asked for."""
    script = tmp_path / "spaces/evaluate-metric/accuracy/resolve/main/accuracy.py"
    script.parent.mkdir(parents=True)
    script.write_text(MODULE)
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *arguments):
            asked.append((self.command, self.path))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
        yield asked
        server.shutdown()


def test_scripts_come_from_the_hub_once_and_their_hash_is_recorded(hub):
    record, results = run()
    spam = results["accuracy/spam"]
    assert (spam.verdict, spam.value) == ("agrees", 0.75)
    assert 'evaluate.load("accuracy"' in spam.code
    assert record.environments[0].scripts == {
        "accuracy": hashlib.sha256(MODULE.encode()).hexdigest()
    }
    assert not spam.checked
    assert sum(path.endswith("main/accuracy.py") for _, path in hub) == 2  # One HEAD, one GET.
    assert results["recall/spam"].verdict == "unavailable"
    assert "--evaluate-dir" in results["recall/spam"].reason


def test_a_hub_that_never_answers_is_given_up_on_once(monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    assert library.SCRIPT_SECONDS < 15
    monkeypatch.setattr(library, "SCRIPT_SECONDS", 2.0)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        record, results = run()
    assert {r.verdict for r in results.values()} == {"unavailable"}
    assert "no answer in 2 s" in results["accuracy/spam"].reason
    assert "used up the time" in results["recall/spam"].reason
    assert record.exit_code() == 3


@pytest.mark.parametrize("inner", ["", "metrics"])
def test_a_folder_may_be_a_checkout_or_its_metrics(tmp_path, inner):
    (tmp_path / "metrics/accuracy").mkdir(parents=True)
    (tmp_path / "metrics/accuracy/accuracy.py").write_text(MODULE)
    record, results = run(evaluate_dir=tmp_path / inner)
    assert results["accuracy/spam"].verdict == "agrees"
    assert results["recall/spam"].verdict == "unavailable"
    assert tmp_path.name not in record.to_json()


@needs_scripts
def test_combine_and_the_hashes_of_the_upstream_scripts(corpus_run):
    combined = [r for r in corpus_run.results if r.api == "combine"]
    assert {r.verdict for r in combined} == {"agrees", "rejects"}
    (spam,) = (r for r in combined if r.case == "f1/spam-combined" and r.mode == "direct")
    assert spam.value == pytest.approx(
        {"accuracy": 3 / 4, "precision": 1 / 4, "recall": 1 / 3, "f1": 2 / 7}
    )
    (environment,) = (e for e in corpus_run.environments if e.library == "evaluate")
    (script,) = Path(os.environ[FOLDER_VARIABLE]).rglob("f1/f1.py")
    assert environment.scripts["f1"] == hashlib.sha256(script.read_bytes()).hexdigest()

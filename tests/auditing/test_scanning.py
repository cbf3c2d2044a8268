"""The scanner, on each form in which real code calls a metric. No library runs."""

import json
import sys
import textwrap

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.auditing import scanning
from metricparity.auditing.scanning import scan
from metricparity.auditing.scanning.imports import module_of
from metricparity.auditing.scanning.sighting import Opaque
from metricparity.errors import InputError


@pytest.fixture
def found(write):
    def found(code):
        scanned = scan([write(code, "code.py")])
        assert not scanned.unread
        return scanned.sightings

    return found


def arguments(sighting):
    return {name: value for passed in sighting.passed for name, value in passed.keywords.items()}


def notebook(*cells):
    listed = [{"cell_type": "markdown", "source": "f1_score(y, p)"}]
    listed += ({"cell_type": "code", "source": cell.splitlines(True)} for cell in cells)
    return json.dumps({"cells": listed, "nbformat": 4})


FORMS = {
    "import tensorflow as tf; tf.keras.metrics.AUC()": ["AUC"],
    "import tensorflow.keras.metrics as km; km.Recall()": ["Recall"],
    "from keras.metrics import Precision as P; P()": ["Precision"],
    "import tensorflow as tf; M = tf.metrics; M.Recall(); tf.math.confusion_matrix(a, b)": [
        "Recall",
        "confusion_matrix",
    ],
    "def f():\n from mindspore import nn\n return nn.Top5CategoricalAccuracy(), nn.Dense(3)": [
        "Top5CategoricalAccuracy"
    ],
    "from sklearn.metrics import *; f1_score(a, b); rand_score(a, b); print(a); fit(a)": [
        "f1_score",
        "rand_score",
    ],
    "model.compile('adam', metrics=['acc', 'mae'])": ["acc", "mae"],
    "import keras; model.compile('adam', 'mse', ['mae'])": ["mae"],
    "m.compile(metrics={'a': ['mae'], 'b': 'acc'}, weighted_metrics=['mse'])": [
        "mae",
        "acc",
        "mse",
    ],
    "M = ['acc']\nif x: M.append('mae')\nM += ['mse']\nm.compile(metrics=M)": ["acc", "mae", "mse"],
    "M = ['acc']\nM = ['mae']\nm.compile(metrics=M + ['mse'])": ["mae", "mse"],
    "def f(ms=('acc',)): m.compile(metrics=list(ms))\nf(ms=['mae'])": ["acc", "mae"],
    "def ms(): return ['acc']\nkw = dict(metrics=ms())\nm.compile(**kw)": ["acc"],
    "class A:\n def f(self): self.ms = ['acc']\n def g(self): m.compile(metrics=self.ms)": ["acc"],
    "import keras; m.compile(metrics=[keras.metrics.binary_accuracy])": ["binary_accuracy"],
    "import sklearn.metrics as m; m.check_scoring(model, 'f1')": ["f1"],
    "M = {'mae': 1, 'mse': 2}; m.compile(metrics=list(M))": ["mae", "mse"],
    "from mindspore import Model, nn; Model(n, metrics=dict(zip('a', [nn.F1()])))": ["F1"],
    "from mindspore import Model, nn; Model(n, metrics=dict([('a', nn.F1())]))": ["F1"],
    "from mindspore import Model, nn; M = {'a': nn.F1()}; M['a'].clear(); Model(metrics=M)": ["F1"],
    "from mindspore import Model\nclass M(Model): pass\nM(n, metrics={'acc'})": ["acc"],
    "from sklearn import metrics as m; getattr(m, 'f1_score')(a, b)": ["f1_score"],
    "from sklearn import metrics as m; {'a': m.f1_score}.get(name)(a, b)": ["f1_score"],
    "from sklearn import metrics as m; best[m.r2_score(a, b)] = k": ["r2_score"],
    "import sklearn.svm as s\nfor i, (n, m) in enumerate(zip(N, [s.SVR()])): m.score(a, b)": [
        "r2_score"
    ],
    "import mindspore as ms; ms.Model(n, l, o, {'acc'}); ms.Model(n)": ["acc"],
    "from mindspore import Model, nn; Model(n, metrics={'acc': nn.MAE()})": ["MAE"],
    "import evaluate; evaluate.combine(['f1', evaluate.load('recall')])": ["f1", "recall"],
    "import evaluate; [evaluate.load(n) for n in ('bleu', 'wer')]": ["bleu", "wer"],
    "from datasets import load_metric; load_metric('accuracy')": ["accuracy"],
    "from sklearn.model_selection import cross_validate as cv; cv(m, scoring=['r2', 'f1'])": [
        "r2",
        "f1",
    ],
    "import sklearn.metrics as m; m.make_scorer(m.fbeta_score, beta=2)": ["fbeta_score"],
    "from sklearn import metrics as m\nfor f in (m.f1_score, m.r2_score): f(a, b)": [
        "f1_score",
        "r2_score",
    ],
    "import torchmetrics as t; t.MetricCollection([t.R2Score(), t.text.WordErrorRate()])": [
        "R2Score",
        "WordErrorRate",
    ],
    "import torchmetrics.functional as F; lambda: F.auroc(p, t, task='binary')": ["auroc"],
    "from sklearn.metrics import pairwise; pairwise.cosine_similarity(a)": ["cosine_similarity"],
    "from sklearn.metrics.pairwise import *; cosine_similarity(a, b)": ["cosine_similarity"],
    "import sklearn as s; s.pipeline.Pipeline([('a', s.svm.SVC())]).score(a, b)": [
        "accuracy_score"
    ],
    "import sklearn as s; s.model_selection.GridSearchCV(s.base.clone(s.svm.SVR()))": ["r2_score"],
    "from keras.src.metrics import AUC; from keras._tf_keras.keras import metrics; metrics.Recall()"
    "; AUC()": ["Recall", "AUC"],
    "import functools, keras; functools.partial(m.compile, metrics=['mae'])": ["mae"],
    "import joblib, sklearn as s; joblib.delayed(s.metrics.f1_score)(a, b)": ["f1_score"],
    "import functools as f, sklearn as s\nc = f.partial(s.model_selection.cross_validate, cv=3)\n"
    "c(m, scoring='f1'); c(s.svm.SVR())": ["f1", "r2_score"],
    "import functools as f, sklearn as s\n"
    "c = f.partial(s.model_selection.cross_validate, scoring='f1')\n"
    "c(s.svm.SVR()); c(m, scoring='recall')": ["f1", "recall"],
    "import keras; print(f'{keras.metrics.AUC()(a, b)}')": ["AUC"],
}


@pytest.mark.parametrize("code", FORMS)
def test_each_form_is_found(found, code):
    sightings = found(code)
    assert [one.name for one in sightings] == FORMS[code]
    assert not any(one.unresolved for one in sightings)


@pytest.mark.parametrize("library", ADAPTERS)
def test_every_record_is_found_under_the_import_that_it_writes(found, library):
    modules = {name: module_of(library, name) for name in ADAPTERS[library].apis}
    # A Model is found by its list of metrics.
    names = [name for name, module in modules.items() if module and name != "Model"]
    code = "".join(f"from {modules[name]} import {name}; {name}(a, b)\n" for name in names)
    assert [one.name for one in found(code)] == names


@pytest.mark.parametrize(
    "code",
    [
        "from src.metrics import Accuracy, F1; import mindspore; Accuracy(); F1()",
        "from .sklearn.metrics import f1_score; f1_score(a, b)",
        "from seqeval.metrics import f1_score; import sklearn; f1_score(a, b)",
        "from mindspore.nn import Accuracy\nclass Accuracy: pass\nAccuracy()",
        "from mindspore.nn import *\ndef f(): return F1()\nclass F1: pass",
        "from sklearn.metrics import f1_score\ndef f(f1_score): return f1_score(a, b)",
        "from sklearn.metrics import auc\nauc = make()\nauc(a, b)",
        "import re, torch, keras; re.compile('metrics', 0, 'acc'); torch.compile(m, metrics=['a'])",
        "import torch; model.compile('adam', metrics=['auc'])",
        "import keras\nclass P:\n def compile(self, metrics): pass\nP().compile(metrics=['acc'])",
        "from mine import Model; import mindspore; Model(n, metrics={'acc'})",
        "import keras; isinstance(m, keras.metrics.AUC); keras.losses.MeanSquaredError()",
        "import keras; m.compile(metrics=None); m.compile(metrics=[]); 'keras.metrics.AUC()'",
        "from sklearn.metrics import ConfusionMatrixDisplay as D, pairwise_distances as d; D(d(x))",
        "import keras\nclass M(keras.Model):\n def compile(self, **k): super().compile(**k)",
        "from mindspore import nn; getattr(nn, name)(); getattr(config, 'Accuracy')()",
        "from mindspore import nn; nn.MAELoss(); nn.DiceLoss()",
    ],
)
def test_false_friends_are_left_alone(found, code):
    assert found(code) == []


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import keras\nclass F(keras.metrics.Metric): pass\nm.compile(metrics=[F()])", "subclass"),
        ("from mindspore import nn\nclass Accuracy(nn.Accuracy): pass\nAccuracy()", "subclass"),
        ("def dice(a, b): pass\nm.compile(metrics=[dice])", "the project's own"),
        ("m.compile(metrics=config.metrics)", "config.metrics"),
        ("import evaluate; evaluate.load(args.metric)", "which metric it loads"),
        ("import sklearn.metrics as m; m.f1_score(a, b, **options)", "**options"),
        ("import sklearn.metrics as m; m.auc(x, y)", "which curve"),
        ("from sklearn.metrics import f1_score; train(score=f1_score)", "handed to train"),
        ("import keras; keras.metrics.get(name)", "looks a metric up"),
        ("import sklearn.metrics as m; getattr(m, name)(a, b)", "which metric it looks up"),
        ("import sklearn.metrics as m; METRICS = {'f1': m.f1_score}", "kept for a call"),
        ("import sklearn.metrics as m\ndef metric(): return m.f1_score", "kept for a call"),
        ("import keras; model.compile('adam', **config)", "**config"),
        ("import evaluate; evaluate.evaluator('text-classification')", "an evaluator"),
        ("import evaluate; it.metric.compute(predictions=p, references=r)", "into it.metric"),
        ("import keras, functools; functools.partial(keras.metrics.AUC, 10)", "by keyword"),
        ("import tensorflow.compat.v1 as tf; tf.metrics.auc(a, b)", "TensorFlow 1"),
    ],
)
def test_what_cannot_be_judged_is_listed_once(found, code, reason):
    (sighting,) = found(code)
    assert reason in sighting.unresolved


def test_each_compute_of_a_module_has_its_own_arguments(found):
    first, second = found("""
        import evaluate
        metric = evaluate.load("f1", "multilabel")
        def one(p, r):
            return metric.compute(predictions=p, references=r, average="macro")
        metric.compute(predictions=p, references=r, average=None)
    """)
    assert (first.line, arguments(first)) == (4, {"config_name": "multilabel", "average": "macro"})
    assert (second.line, arguments(second)) == (5, {"config_name": "multilabel", "average": None})


def test_arguments_reach_metrics_in_collections_and_parameters(found):
    sightings = found("""
        import evaluate
        from mindspore.train import Recall
        def ask(metric):
            return metric.eval(average=True)
        ask(Recall())
        loaded = {"p": evaluate.load("precision")}
        for name, metric in loaded.items():
            metric.compute(average="micro")
        evaluate.combine(["f1"]).compute(pos_label=0)
    """)
    assert list(map(arguments, sightings)) == [
        {"average": True},
        {"average": "micro"},
        {"pos_label": 0},
    ]


def test_each_value_of_an_argument_counts_and_an_open_one_leaves_doubt(found):
    micro, macro, default, unknown = found("""
        from sklearn.metrics import f1_score
        for average in ("micro", "macro"):
            f1_score(a, b, average=average)
        def score(average="weighted"):
            return f1_score(a, b, average=average)
        f1_score(a, b, average=args.average)
    """)
    assert [arguments(one)["average"] for one in (micro, macro, default, unknown)] == [
        *("micro", "macro", "weighted"),
        Opaque("args.average"),
    ]
    assert not micro.doubts
    assert default.doubts


@pytest.mark.parametrize(
    "code",
    [
        "def f():\n global v\n v = 'micro'\nv = 'macro'\nf()\nF(a, b, average=v)",
        "def f():\n v = 'macro'\n def g():\n  nonlocal v\n  v = 'micro'\n F(a, b, average=v)",
        "class A:\n v = 'macro'\n def f(self): F(a, b, average=self.v)\nclass B(A): v = 'micro'",
        "class A: v = 'macro'\nclass B(A):\n def f(self): F(a, b, average=self.v or 'micro')",
        "f = partial(F, average='macro'); f(a, b); f(a, b, average='micro')",
        "f = partial(F, a, b)\nfor v in {'macro': 1, 'micro': 2}: f(average=v)",
    ],
)
def test_no_value_of_an_argument_hides_another(found, code):
    imports = "from functools import partial; from sklearn.metrics import f1_score as F\n"
    assert [arguments(one)["average"] for one in found(imports + code)] == ["macro", "micro"]


@pytest.mark.parametrize(
    "code",
    [
        "@dataclass\nclass A:\n v: str = 'macro'\n def f(self): F(a, b, average=self.v)",
        "class A:\n v = 'macro'\n def f(self): F(a, b, average=self.v)\nit = A(); it.v = other",
        "o = {'f': {'v': 'macro'}}; o['f']['v'] = other; F(a, b, average=o['f']['v'])",
        "o = {'v': 'macro'}; p = o; p['v'] = other; F(a, b, average=o['v'])",
        "F(a, b, average={'v': 'macro'}.get(task))",
        "v = 'macro'\nfrom local_settings import *\nF(a, b, average=v)",
        "class A:\n v = 'macro'\n def f(self): setattr(self, k, x); F(a, b, average=self.v)",
        "class A:\n v = 'macro'\n def f(self): self.__dict__.update(o); F(a, b, average=self.v)",
        "class A:\n v = 'macro'\n def f(self): F(a, b, average=self.v)\nvars(it).update(o)",
        "o = {'f': {'v': 'macro'}}; p = o['f']; p['v'] = other; F(a, b, average=o['f']['v'])",
        "o = {'f': {'v': 'macro'}}; p = o.get('f'); p['v'] = x; F(a, b, average=o.get('f')['v'])",
        "class A:\n v = 'macro'\n def f(self): self.__dict__ = o; F(a, b, average=self.v)",
        "class A:\n v = 'macro'\n def f(self): self.__dict__ |= o; F(a, b, average=self.v)",
        "class A:\n v = 'macro'\n def f(self): F(a, b, average=self.v)\nA.__setattr__(i, k, x)",
        "o = [{'v': 'macro'}]\nfor p in o: p['v'] = other\nF(a, b, average=o[0]['v'])",
        "def f(p): p['v'] = x\no = {'f': {'v': 'macro'}}; f(o['f']); F(a, b, average=o['f']['v'])",
        "def f(p): p['v'] = other\no = {'v': 'macro'}; f(o); F(a, b, average=o['v'])",
        "def g(q): q |= x\ndef f(p): g(q=p)\no = {'v': 'macro'}; f(o); F(a, b, average=o['v'])",
    ],
)
def test_a_value_that_other_code_may_replace_leaves_doubt(found, code):
    (sighting,) = found(f"from sklearn.metrics import f1_score as F\n{code}")
    assert arguments(sighting) == {"average": "macro"}
    assert sighting.doubts


@pytest.mark.parametrize(
    "code",
    [
        "v = 'macro'\nfrom numpy import *\nF(a, b, average=v)\nfrom settings import *",
        "from settings import *\nv = 'macro'\nF(a, b, average=v)",
        "class A:\n v = 'macro'\n def f(self): setattr(self, 'w', x); F(a, b, average=self.v)",
        "o = {'f': {'v': 'macro'}, 'g': {}}; p = o['g']; p['v'] = x; F(a, b, average=o['f']['v'])",
    ],
)
def test_a_change_that_cannot_reach_the_value_leaves_none(found, code):
    (sighting,) = found(f"from sklearn.metrics import f1_score as F\n{code}")
    assert (arguments(sighting), sighting.doubts) == ({"average": "macro"}, ())


@pytest.mark.parametrize(
    ("code", "doubted"),
    [
        ("keras.Model(i, [a, b]).compile('sgd', 'mse', metrics=['mae'])", True),
        ("m.compile(loss={'a': 'mse', 'b': 'mse'}, metrics=['mae'])", True),
        ("m.compile(loss=['mse', 'mse'], metrics=[['mae'], []])", False),
        ("m.compile(loss=['mse', 'mse'], metrics={'a': 'mae'})", False),
        ("m.compile('sgd', ['mse', 'mse'], [1.0, 0.5], {'a': 'mae'})", False),
        ("keras.Model(i, [a]).compile(loss=['mse'], metrics=['mae'])", False),
    ],
)
def test_one_flat_list_for_several_outputs_leaves_doubt(found, code, doubted):
    (sighting,) = found(f"import keras; {code}")
    assert bool(sighting.doubts) == doubted


def test_options_that_a_function_changes_are_not_taken_as_written(found):
    code = "import sklearn.metrics as m\no = {'average': 'macro'}\nf(o)\nm.f1_score(a, b, **o)\n"
    assert "**o" in found(code + "def f(p): p['average'] = 'micro'")[0].unresolved
    assert arguments(found(code + "def f(p): print(p['average'])")[0]) == {"average": "macro"}


LENDER = """
import json, random, numpy as np, matplotlib.pyplot as plt
from sklearn.metrics import f1_score as F
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
from .setup import tune, Trainer
o, labels, nested, empty = {'average': 'macro'}, [0, 1], {'f1': {'average': 'macro'}}, {}
"""


@pytest.mark.parametrize(
    ("code", "doubt"),
    [
        ("tune(o); F(a, b, **o)", "tune() may change o"),
        ("tune(options=o); F(a, b, average=o['average'])", "tune() may change o['average']"),
        ("tune(empty); F(a, b, **empty)", "tune() may change empty"),
        ("tune(empty); cross_val_score(SVC(), x, y, **empty)", "tune() may change empty"),
        ("p = o; tune(p); F(a, b, **o)", "tune() may change o"),
        ("tune(o); F(a, b, **{**o, 'pos_label': 1})", "tune() may change {**o, 'pos_label': 1}"),
        ("tune((1, o)); F(a, b, **o)", "tune() may change o"),
        ("tune(**nested); F(a, b, **nested['f1'])", "tune() may change nested['f1']"),
        ("def f(p): tune(p)\nf(o); F(a, b, **o)", "tune() may change o"),
        ("Trainer().fit(o); F(a, b, **o)", "Trainer().fit() may change o"),
        ("def f(job): job.set(labels); F(a, b, labels=labels)", "job.set() may change labels"),
        ("random.shuffle(labels); F(a, b, labels=labels)", "random.shuffle() may change labels"),
        ("tune(**o); tune(*labels); F(a, b, labels=labels, **o)", None),
        ("tune(o['average']); F(a, b, **o)", None),
        ("tune(o); F(a, b, average='macro')", None),
        ("fixed = (0, 1); tune(fixed); F(a, b, labels=fixed)", None),
        ("print(o, json.dumps(o), '{}'.format(o), len(o)); F(a, b, **o)", None),
        ("np.array(labels); plt.gca().set_xticks(labels); F(a, b, labels=labels)", None),
        ("def f(p): print(p)\nf(o); F(a, b, **o)", None),
    ],
)
def test_options_that_are_lent_to_code_elsewhere_leave_doubt(found, code, doubt):
    (sighting,) = found(LENDER + code)
    assert not sighting.unresolved
    assert sighting.doubts == ((doubt,) if doubt else ())


def test_an_attribute_that_is_set_on_a_metric_leaves_doubt(found):
    code = "import keras; m = keras.metrics.Precision(); m.name = 'p'; other.top_k = 2\n"
    assert not found(code)[0].doubts
    assert found(code + "m.top_k = 2")[0].doubts == ("m.top_k is set after it is made",)


def test_weights_for_an_object_that_is_not_traced_may_be_for_any_metric(found):
    code = "import keras; m = keras.metrics.Accuracy(); m(y, p)\nfor it in model.metrics: "
    assert found(code + "it.update_state(y, p)")[0].fed
    assert not found(code + "it.update_state(y, p, sample_weight=w)")[0].fed


def test_an_import_in_a_later_cell_does_not_hide_the_earlier_one(write):
    cells = (
        "from sklearn.metrics import f1_score\ndef f(): return f1_score(a, b)\nf()",
        "from seqeval.metrics import f1_score",
    )
    assert len(scan([write(notebook(*cells), "book.ipynb")]).sightings) == 1


def test_generics_and_template_strings_are_read(found):
    (sighting,) = found("""
        from sklearn.metrics import f1_score
        type Scores[T] = list[T]
        def shown[T](y: T, p): return t"{f1_score(y, p, average='macro')!r:>{3}}"
    """)
    assert arguments(sighting) == {"average": "macro"}


def test_the_syntax_of_python_3_15_is_read_or_listed_as_unread(write):
    code = """
        lazy from sklearn.metrics import f1_score
        m.compile(metrics=[*group for group in [['mae'], ['mse']]])
        m.compile(metrics={**group for group in [{'a': 'acc'}]})
        f1_score(y, p, **frozendict(average='micro'))
    """
    scanned = scan([write(code, "code.py")])
    if sys.version_info < (3, 15):
        assert "not valid Python 3.14" in scanned.unread[0].reason
    else:
        assert [one.name for one in scanned.sightings] == ["mae", "mse", "acc", "f1_score"]
        assert arguments(scanned.sightings[-1]) == {"average": "micro"}


def test_auc_knows_its_curve(found):
    _, roc, _, pr = found("""
        from sklearn.metrics import auc, precision_recall_curve, roc_curve
        fpr, tpr, _ = roc_curve(y, s, pos_label=2)
        auc(fpr, tpr)
        curve = precision_recall_curve(y, s)
        auc(curve[1], curve[0])
    """)
    assert (arguments(roc), arguments(pr)) == ({"pos_label": 2, "x": "fpr"}, {"x": "recall"})


def test_the_loss_tells_what_a_models_metrics_are_fed(found):
    string, made = found("""
        import keras
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile("adam", loss, metrics=["acc"], weighted_metrics=[keras.metrics.AUC()])
    """)
    assert arguments(string) == {"metrics": ["acc"], "loss": "sparse_categorical_crossentropy"}
    assert made.contexts == ("sparse_categorical_crossentropy",)
    assert (string.weighted, made.weighted) == (False, True)


def test_a_class_in_compile_is_not_the_string_of_its_name(found):
    function, kind = found("""
        from keras import metrics
        model.compile(metrics=[metrics.categorical_accuracy, metrics.Accuracy])
    """)
    assert (function.api, kind.api) == ("compile", "Accuracy")


def test_a_notebook_is_read_around_its_magics_and_broken_cells(write):
    cells = (
        "!pip install x \\\n  y\n%matplotlib inline\nfrom sklearn import metrics\nmetrics?",
        "%%bash\nmetrics.f1_score(a, b)",
        "%%time\nif x:\n    files = !ls\n    %time metrics.r2_score(a, b)",
        "metrics.f1_score(a,",
        "rest = (7\n%n)\nmetrics.log_loss(a, b)",
        "%%run_and_save it.py\nmetrics.f1_score(a, b)",
        "%%R -i x\nlibrary(a) %>% b",
    )
    scanned = scan([write(notebook(*cells), "book.ipynb")])
    places = [(one.name, one.cell, one.line) for one in scanned.sightings]
    assert places == [("r2_score", 4, 4), ("log_loss", 6, 3), ("f1_score", 7, 2)]
    assert [(one.cell, one.line) for one in scanned.unread] == [(5, 1)]


CALL = "from sklearn.metrics import r2_score\n# café\nr2_score(a, b)\n"


@pytest.mark.parametrize(
    "content",
    [
        CALL.replace("\n", "\r\n").encode("utf-8-sig"),
        CALL.replace("\n", "\r").encode(),
        "# coding: latin-1\nimport sklearn.metrics as m  # café\nm.r2_score(a, b)".encode(
            "latin-1"
        ),
    ],
    ids=["bom and crlf", "cr", "coding line"],
)
def test_files_as_editors_save_them(tmp_path, content):
    (tmp_path / "CODE.PY").write_bytes(content)
    assert [one.line for one in scan([tmp_path]).sightings] == [3]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.py", b"print 'x'", "Python 2"),
        ("a.py", b"def f(:", "not valid Python 3"),
        ("a.py", CALL.encode("utf-16"), "UTF-8"),
        ("a.py", CALL.encode("latin-1"), "UTF-8"),
        ("a.py", b"x\0", "cannot decode"),
        ("a.py", b"x\ny\nz\0", "null bytes"),
        ("a.py", b"#" * 500_001, "larger than"),
        ("a.py", b"metrics = " + b"[" * 5_000, "nested"),
        ("a.py", b"metrics = " + b"-" * 100_000 + b"1", "nested"),
        ("a.ipynb", b'{"cells": [', "not valid JSON"),
        ("a.ipynb", b"", "not valid JSON"),
        ("a.ipynb", b'{"cells": [3]}', "no Jupyter notebook"),
        ("a.ipynb", b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_reported(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "good.py").write_text(CALL, encoding="utf-8")
    scanned = scan([tmp_path])
    (unread,) = scanned.unread
    assert reason in unread.reason
    assert len(scanned.sightings) == 1


def test_folders_of_others_are_passed_over_and_nothing_is_run(tmp_path):
    for folder in ("src", ".git", "env/lib", "src/site-packages"):
        (tmp_path / folder).mkdir(parents=True)
        code = f"open({str(tmp_path / 'ran')!r}, 'w')\n{CALL}"
        (tmp_path / folder / "a.py").write_text(code, encoding="utf-8")
    (tmp_path / "env" / "pyvenv.cfg").touch()
    scanned = scan([tmp_path, tmp_path / "src" / "a.py"])
    assert (scanned.files, len(scanned.sightings)) == (1, 1)
    assert not (tmp_path / "ran").exists()


def test_a_large_code_base_gives_the_same_calls(tmp_path, monkeypatch):
    for number, code in enumerate(FORMS):
        (tmp_path / f"{number}.py").write_text(textwrap.dedent(code))
    alone = scan([tmp_path])
    monkeypatch.setattr(scanning, "THOROUGH_FILES", 0)
    assert scan([tmp_path]) == alone


def test_paths_without_source_are_refused(tmp_path, write):
    for path in (tmp_path / "missing.py", tmp_path, write("a,b", "scores.csv")):
        with pytest.raises(InputError):
            scan([path])

import numpy as np
import pytest

from metricparity.errors import InputError
from metricparity.tables import DataFlags, data_from


def _features(name, feature, truth, predicted):
    columns = {name: feature, "outcome": truth, **predicted}
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in (columns, *rows))


def _models():
    random = np.random.default_rng(3)
    flags, levels = random.integers(2, size=(2, 500)), random.integers(3, size=(2, 500))
    sizes, noise = random.gamma(4, size=(2, 500)), random.random(500)
    animals = np.array(["cat", "dog", "owl"])
    scores = 0.1 + 0.7 * np.eye(3)[levels[1]]
    yield *flags, {"pred": np.where(noise < 0.8, flags[1], 1 - flags[1])}
    yield flags[0], np.array(["no", "yes"])[flags[1]], {"pred": flags[1]}
    yield sizes[0], sizes[1], {"pred": sizes[1] + 5}
    yield levels[0] + 1, flags[1], {"pred": flags[1]}
    yield *flags, {"prob": 0.3 * flags[1] + 0.7 * noise}
    yield np.where(noise < 0.7, 1 - flags[1], flags[1]), flags[1], {"prob": 0.1 + 0.8 * flags[1]}
    yield *flags, {"logit": 2 * flags[1] - 4 * noise}
    yield *animals[levels], {"pred": animals[levels[1]]}
    yield *animals[levels], {f"p_{animals[n]}": scores[:, n] for n in (2, 0, 1)}
    yield *(levels + 1), {f"p{n + 1}": scores[:, n] for n in range(3)}
    yield sizes[1] / 100, sizes[1], {"y_pred": sizes[1] + noise}


@pytest.mark.parametrize("name", ["class", "y", "ticket_class", "target_region"])
@pytest.mark.parametrize(("feature", "truth", "predicted"), list(_models()))
def test_a_feature_with_a_name_of_the_truth_is_not_taken_for_it(
    read, name, feature, truth, predicted
):
    with pytest.raises(InputError, match="by its name, or 'outcome'"):
        read(_features(name, feature, truth, predicted))
    assert read(None, true=name).given.y_true.tolist() == feature.tolist()
    unrelated = np.random.default_rng(0).permutation(feature)
    assert read(_features(name, truth, unrelated, predicted)).columns["y_true"] == (name,)


@pytest.mark.parametrize(
    ("header", "row", "rival"),
    [
        ("id,class,final_score,predicted", "{n},{third},{size},{size}.5", "final_score"),
        ("id,y,weight,pred", "{n},{third},{size},{size}.5", "weight"),
        ("age,Survived,Label,Score", "{size},{truth},{high},0.{digit}5", "Survived"),
    ],
)
def test_the_truth_may_stand_under_a_name_of_another_role(read, header, row, rival):
    rows = (
        row.format(
            n=n,
            third=n % 3,
            size=50 + n * 7 % 31,
            digit=n % 10,
            high=int(n % 10 > 4),
            truth=int(n % 10 > 3),
        )
        for n in range(60)
    )
    with pytest.raises(InputError, match=f"by its name, or '{rival}'"):
        read("\n".join([header, *rows]))


@pytest.mark.parametrize(
    "content",
    [
        "class,diagnosis,prob\n" + "1,ill,0.9\n0,well,0.2\n1,ill,0.4\n0,well,0.6\n",
        "ds,y,yhat\n" + "".join(f"2020-01-{day:02},{day},{day + 40}.5\n" for day in range(1, 29)),
        "age,y,pred\n" + "0.9,1,1\n0.1,0,0\n-0.2,1,0\n0.2,0,0\n",
        "y,note,pred\n1,,1\n0,see above,0\n1,3,0\n",
    ],
)
def test_a_column_that_cannot_be_another_truth_is_no_rival(read, content):
    assert read(content).columns["y_true"] in (("class",), ("y",))


def test_a_rival_may_have_gaps_or_be_a_column_of_an_array(read):
    rows = "".join(f"{n % 3},{n % 2 if n else ''},{n % 2}\n" for n in range(40))
    with pytest.raises(InputError, match="or 'survived'"):
        read("class,survived,pred\n" + rows)
    numbers = np.arange(40)[:, None]
    arrays = {"class": numbers % 3, "survived": numbers % 2, "pred": numbers % 2}
    with pytest.raises(InputError, match="or 'survived'"):
        data_from(arrays, None, None, DataFlags())


def test_neither_other_predictions_nor_documents_nor_noise_are_rivals(read):
    random = np.random.default_rng(0)
    truth, features = np.arange(20) % 2, random.integers(2, size=(20, 10))
    rows = (
        f"{y},{y},{0.2 + 0.6 * y},{'word ' * 40_000 * y},{','.join(map(str, noise))}\n"
        for y, noise in zip(truth, features, strict=True)
    )
    content = "y,pred,prob,text," + ",".join("abcdefghij") + "\n" + "".join(rows)
    assert read(content, pred="prob").columns["y_true"] == ("y",)


def test_among_very_many_cells_the_user_is_asked():
    flags = np.arange(2_600_000) % 2
    frame = {"y": flags, "pred": flags, "a": 0 * flags, "b": 0 * flags}
    with pytest.raises(InputError, match="by its name, or 'a', 'b'"):
        data_from(frame, None, None, DataFlags())

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import mdlframe
from mdlframe.demo import supermarket
from mdlframe.estimator import ComponentClustering, CompressionClassifier


@pytest.fixture
def table(animals):
    frame = pd.read_csv(animals)
    return frame.drop(columns=["animal_id", "kind"]), frame["kind"]


@pytest.mark.parametrize(("backend", "kind"), [(None, pd.DataFrame), ("polars", pl.DataFrame)])
def test_frames_are_tidy(kinds, animals, backend, kind):
    components, patterns = kinds.components_frame(backend), kinds.patterns_frame(backend)
    assert isinstance(components, kind)
    assert list(components["name"]) == ["mammal", "bird", "fish"]
    assert list(kinds.rows_frame(backend)["component"]) == kinds.labels.tolist()
    sizes = np.array(components["size"])[np.array(patterns["component"])]
    assert np.array(patterns["share_inside"]) * sizes == pytest.approx(list(patterns["support"]))
    assert len(kinds.assign(animals).frame(backend)) == 180
    assert len(mdlframe.mine(animals, 90).frame(backend)) == len(mdlframe.mine(animals, 90))
    curve = mdlframe.sweep(animals, minsup=20)
    assert list(curve.frame(backend)["bits"])[-1] == pytest.approx(curve.table.bits)
    assert len(curve.table.patterns_frame(backend)) == len(curve.table.patterns)


def test_clustering_matches_columns_by_name_and_survives_pickling(table):
    X, y = table
    model = clone(ComponentClustering(jobs=1))
    with pytest.raises(NotFittedError):
        model.predict(X)
    labels = model.fit_predict(X)
    assert labels.tolist() == y.map({"mammal": 0, "bird": 1, "fish": 2}).tolist()
    copy = pickle.loads(pickle.dumps(model))
    assert copy.predict(X[X.columns[::-1]]).tolist() == labels.tolist()
    assert not hasattr(copy, "result_")
    assert model.result_.k == 3
    assert copy.transform(X).argmin(axis=1).tolist() == labels.tolist()
    assert copy.predict_proba(X).sum(axis=1) == pytest.approx(1)


def test_clustering_feeds_a_pipeline(table):
    pipeline = make_pipeline(ComponentClustering(k=3, jobs=1), LogisticRegression())
    assert cross_val_score(pipeline.set_output(transform="pandas"), *table, cv=2).min() > 0.95


@pytest.mark.parametrize("form", ["lists", "sparse", "dense"])
def test_the_classifier_takes_baskets_in_any_form(form):
    X, y = supermarket(600)
    X[5] = []
    if form != "lists":
        products = sorted({product for basket in X for product in basket})
        X = np.array([[product in basket for product in products] for basket in X], int)
        X = sparse.csr_array(X) if form == "sparse" else X
    assert cross_val_score(CompressionClassifier(jobs=1), X, y, cv=3).mean() > 0.85


def test_a_matrix_of_another_width_is_refused():
    model = CompressionClassifier(jobs=1).fit(np.tile(np.eye(4), (5, 1)), [0, 0, 1, 1] * 5)
    with pytest.raises(ValueError, match="expecting 4"):
        model.predict(np.eye(3))


def test_the_classifier_keeps_the_type_and_order_of_classes(table):
    X, y = table
    y = y.map({"mammal": 10, "bird": 2, "fish": 7})
    model = CompressionClassifier(jobs=1).fit(X, y)
    assert model.classes_.tolist() == [2, 7, 10]
    assert model.predict(X).tolist() == y.tolist()
    assert model.classes_[model.predict_proba(X).argmax(axis=1)].tolist() == y.tolist()
    assert model.predict(X[3:4]).tolist() == [7]


@pytest.mark.parametrize(
    ("name", "label", "least"), [("mushrooms", "type", 0.99), ("house-votes-84", "party", 0.92)]
)
def test_ten_fold_accuracy(data_dir, name, label, least):
    X = pd.read_csv(data_dir / "files" / f"{name}.csv")
    y, folds = X.pop(label), StratifiedKFold(10, shuffle=True, random_state=0)
    assert cross_val_score(CompressionClassifier(jobs=1), X, y, cv=folds).mean() >= least

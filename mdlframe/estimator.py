"""mdlframe as scikit-learn estimators. `X` is anything that `mdlframe.read` takes."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

import mdlframe
from mdlframe.api.components import method_named
from mdlframe.arrays import Floats, Ints
from mdlframe.data import Reading
from mdlframe.errors import InputError
from mdlframe.registry import installed
from mdlframe.results.result import Result

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, TransformerMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d
except ImportError as error:
    raise ImportError("mdlframe.estimator needs scikit-learn: pip install scikit-learn") from error


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """After `fit`, `result_` is the full result, and `mixture_` the models without the rows."""

    read_options: Mapping[str, Any] | None
    jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        accepted = tags.input_tags
        accepted.sparse = accepted.categorical = accepted.string = accepted.allow_nan = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out `result_`, which holds the training rows."""
        return {key: value for key, value in super().__getstate__().items() if key != "result_"}

    def _read(self, X: Any, compressor: str) -> Reading:
        kind = installed().compressors[compressor].takes
        return _one_row_each(X, mdlframe.read(X, kind=kind, **(self.read_options or {})))

    def _read_new(self, X: Any) -> Reading:
        check_is_fitted(self)
        is_matrix = getattr(X, "ndim", 0) == 2 and not hasattr(X, "columns")
        if is_matrix and X.shape[1] != (fitted := getattr(self, "n_features_in_", X.shape[1])):
            raise InputError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting {fitted} "
                "features as input; only a frame's columns can be matched by name"
            )
        return _one_row_each(X, self.mixture_.read(X))

    def _keep(self, X: Any, result: Result) -> None:
        if result.solution.stopped == "interrupt":
            raise KeyboardInterrupt  # or a grid search would go on with its next fit
        self.result_, self.mixture_ = result, result.mixture
        for stale in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(stale, None)
        if len(getattr(X, "shape", ())) == 2:
            self.n_features_in_ = X.shape[1]
        if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(X.columns, object)

    def _place(self, X: Any) -> Any:
        reading = self._read_new(X)
        return self.mixture_.assign(reading, jobs=self.jobs)

    def _probabilities(self, X: Any) -> Floats:
        reading = self._read_new(X)
        return self.mixture_.probabilities(reading)


def _one_row_each(X: Any, reading: Reading) -> Reading:
    rows = X.shape[0] if hasattr(X, "shape") else len(X) if isinstance(X, list) else len(reading)
    if rows != len(reading):
        raise InputError(
            f"the {rows:,} rows of X were read as {len(reading):,} ({reading.layout}), but "
            "scikit-learn needs one for each; pass read_options={'layout': 'table'}, or baskets"
        )
    return reading


class ComponentClustering(ClusterMixin, TransformerMixin, _Estimator):  # type: ignore[misc]
    """Clustering by `mdlframe.find_components`, whose arguments these are.

    `options` go to the compressor, and `read_options` to `mdlframe.read`.
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        method: str = "auto",
        compressor: str | None = None,
        max_k: int | None = None,
        restarts: int | None = None,
        membership: bool | None = None,
        seed: int = 0,
        jobs: int | None = None,
        options: Mapping[str, Any] | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.k = k
        self.method = method
        self.compressor = compressor
        self.max_k = max_k
        self.restarts = restarts
        self.membership = membership
        self.seed = seed
        self.jobs = jobs
        self.options = options
        self.read_options = read_options

    def fit(self, X: Any, y: Any = None) -> Self:
        reading = self._read(X, self.compressor or method_named(self.method).compressor)
        arguments = self.get_params(deep=False)
        del arguments["read_options"]
        self._keep(X, mdlframe.find_components(reading, **arguments))
        self.labels_, self.k_ = self.result_.labels, self.result_.k
        return self

    def predict(self, X: Any) -> Ints:
        labels: Ints = self._place(X).labels
        return labels

    def predict_proba(self, X: Any) -> Floats:
        return self._probabilities(X)

    def transform(self, X: Any) -> Floats:
        """Each row's bits under each component."""
        reading = self._read_new(X)
        return self.mixture_.row_bits(reading)

    def score_samples(self, X: Any) -> Floats:
        """Minus each row's bits under the whole mixture: outliers score lowest."""
        scores: Floats = -self._place(X).outlier_scores
        return scores

    def score(self, X: Any, y: Any = None) -> float:
        return float(self.score_samples(X).mean())

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([f"component{number}" for number in range(self.k_)], object)


class CompressionClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Gives a row the class whose model sends it in the fewest bits, by `mdlframe.compare`."""

    def __init__(
        self,
        compressor: str = "tight",
        *,
        membership: bool = True,
        jobs: int | None = None,
        options: Mapping[str, Any] | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.compressor = compressor
        self.membership = membership
        self.jobs = jobs
        self.options = options
        self.read_options = read_options

    def fit(self, X: Any, y: Any) -> Self:
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        names = [str(name) for name in self.classes_]
        arguments = self.get_params(deep=False)
        del arguments["read_options"]
        labels = [names[number] for number in numbers.tolist()]
        self._keep(X, mdlframe.compare(self._read(X, self.compressor), labels, **arguments))
        self._class_of = np.array([names.index(name) for name in self.mixture_.names])
        return self

    def predict(self, X: Any) -> np.ndarray:
        labels = self._place(X).labels
        classes: np.ndarray = self.classes_[self._class_of[labels]]
        return classes

    def predict_proba(self, X: Any) -> Floats:
        return self._probabilities(X)[:, np.argsort(self._class_of)]

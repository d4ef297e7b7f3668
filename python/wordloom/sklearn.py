"""Estimators for scikit-learn, which only this module needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._sources import Corpus, Path
from ._vectors import Array
from .model import Model, load, train


class _WithOptions(BaseEstimator):  # type: ignore[misc]
    """An estimator whose parameters include any keyword of train."""

    _options: dict[str, Any]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), **self._options}

    def set_params(self, **params: Any) -> Any:
        named = super().get_params(deep=False)
        self._options = {**self._options, **{name: value for name, value in params.items() if name not in named}}
        return super().set_params(**{name: value for name, value in params.items() if name in named})

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        given = (f"{name}={value!r}" for name, value in self.get_params().items() if value is not None)
        return f"{type(self).__name__}({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class Vectorizer(TransformerMixin, _WithOptions):  # type: ignore[misc]
    """Turns texts or token lists into vectors, as Model.embed does.

    fit trains a model on them with the keywords of train, unless pretrained is a model or its path.
    """

    def __init__(self, pretrained: Model | Path | None = None, **options: Any) -> None:
        self.pretrained = pretrained
        self._options = options

    def fit(self, X: Corpus, y: object = None) -> Vectorizer:
        if self.pretrained is None:
            training = {name: value for name, value in self._options.items() if name != "pooling"}
            self.model_ = train(_texts(X), **{"progress": False, **training})
        elif self._options.keys() - {"column", "pooling"}:
            raise ValueError(
                f"{', '.join(self._options)} can have no effect on a pretrained model; to go on from it, use from_"
            )
        else:
            self.model_ = self.pretrained if isinstance(self.pretrained, Model) else load(self.pretrained)
        return self

    def transform(self, X: Corpus) -> Array:
        check_is_fitted(self)
        return self.model_.embed(_texts(X), column=self._options.get("column"), pooling=self._options.get("pooling"))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([f"v{k + 1}" for k in range(self.model_.dim)], object)


def _texts(X: Corpus) -> Corpus:
    if isinstance(X, str):
        raise TypeError("X must be an iterable of texts, not one string")
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] == 1:  # one column, not lists of one token
        return X[:, 0]
    return X

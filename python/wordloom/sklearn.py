"""Estimators for scikit-learn, which only this module needs."""

import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from ._sources import Corpus, Path, labelled_source, text_of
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
    pooling is "mean", which suits a classifier best; "weighted" is better for comparing texts.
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
        pooling = self._options.get("pooling") or "mean"
        return self.model_.embed(_texts(X), column=self._options.get("column"), pooling=pooling)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([f"v{k + 1}" for k in range(self.model_.dim)], object)


class Classifier(ClassifierMixin, _WithOptions):  # type: ignore[misc]
    """Labels texts, by train(kind="classifier") with any of its keywords. It chooses its own settings.

    y has a label for each text, or for several labels a text a column of 0 and 1 for each.
    After fit, model_ is the Model, to save for the command line and the server.
    """

    def __init__(self, **options: Any) -> None:
        self._options = options

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def fit(self, X: Corpus, y: Any) -> Classifier:
        check_classification_targets(y)
        self.multilabel_ = type_of_target(y) == "multilabel-indicator"
        if self.multilabel_:
            marks = csr_array(y).tolil()
            self.classes_, rows = np.arange(marks.shape[1]), marks.rows
        else:
            self.classes_, codes = np.unique(column_or_1d(y, warn=True), return_inverse=True)
            rows = codes[:, None].tolist()
        texts = self._strings(X)
        check_consistent_length(texts, rows)
        names = _names(self.classes_)
        table = labelled_source(texts, ([names[code] for code in row] for row in rows))
        options = {"progress": False, **self._options, "column": "text", "label": "label"}
        self.model_ = train(table, "classifier", **options)
        codes_of = {name: code for code, name in enumerate(names)}
        self._columns = [codes_of[name] for name in self.model_.classes]
        return self

    def predict_proba(self, X: Corpus) -> Array:
        check_is_fitted(self)
        found = self.model_.predict_proba(self._strings(X))
        probabilities = np.zeros((len(found), len(self.classes_)), np.float32)
        probabilities[:, self._columns] = found
        return probabilities

    def predict(self, X: Corpus) -> NDArray[Any]:
        """Returns each text's likeliest label; of several, it marks that and all others that are likelier than not."""
        probabilities = self.predict_proba(X)
        best = probabilities.argmax(axis=1)
        if not self.multilabel_:
            return np.asarray(self.classes_[best])
        marks = probabilities > 0.5
        marks[np.arange(len(best)), best] = True
        return marks.astype(int)

    def _strings(self, X: Any) -> list[str]:
        if (column := self._options.get("column")) is not None:
            X = X[column]
        if hasattr(X, "columns") or getattr(X, "ndim", 1) == 2:
            X = np.asarray(X, object)
            if X.shape[1] != 1:
                raise ValueError(f"X has {X.shape[1]} columns; give one of texts, or name it with column")
        texts: Any = _texts(X)
        return [" ".join(map(text_of, x)) if isinstance(x, list | tuple) else text_of(x) for x in texts]


def _names(classes: NDArray[Any]) -> list[str]:
    """Spells labels for the engine, which learns from their words too, but trims them."""
    names = [unicodedata.normalize("NFC", " ".join(str(label).split())) for label in classes]
    if len(set(names) - {""}) == len(names):
        return names
    return [f"#{code}" for code in range(len(names))]


def _texts(X: Corpus) -> Corpus:
    if isinstance(X, str):
        raise TypeError("X must be an iterable of texts, not one string")
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] == 1:  # one column, not lists of one token
        return X[:, 0]
    return X

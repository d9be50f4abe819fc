"""A negative binomial ridge regression on words, word pairs and character n-grams, with a validated penalty."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

SHAPE = 2
PENALTIES = (2, 6, 20, 60)


def predict_rates(texts: list[str], impressions: np.ndarray, clicks: np.ndarray, is_train: np.ndarray) -> np.ndarray:
    """Return the rate of each text that is not `is_train`."""
    words = CountVectorizer(ngram_range=(1, 2), min_df=2, binary=True, token_pattern=r"\S+").fit_transform(texts) * 1.0
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=3).fit_transform(texts) * 2
    features = sparse.hstack([words, characters]).tocsr()

    def fit_and_predict(train: np.ndarray, test: np.ndarray, penalty: float) -> np.ndarray:
        overall, matrix, counts = clicks[train].sum() / impressions[train].sum(), features[train], clicks[train]

        def compute_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            linear = np.clip(np.log(overall * impressions[train]) + weights[0] + matrix @ weights[1:], -30, 30)
            mean = np.exp(linear)
            loss = ((counts + SHAPE) * np.log(mean + SHAPE) - counts * linear).sum()
            residual = (counts + SHAPE) * mean / (mean + SHAPE) - counts
            gradient = np.r_[residual.sum(), matrix.T @ residual + penalty * weights[1:]]
            return loss + penalty / 2 * weights[1:] @ weights[1:], gradient

        start = np.zeros(features.shape[1] + 1)
        weights = minimize(compute_loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
        return overall * np.exp(weights[0] + features[test] @ weights[1:])

    train = np.flatnonzero(is_train)
    fitting, validation = train[train % 4 > 0], train[train % 4 == 0]

    def compute_validation_loss(penalty: float) -> float:
        mean = fit_and_predict(fitting, validation, penalty) * impressions[validation]
        return ((clicks[validation] + SHAPE) * np.log(mean + SHAPE) - clicks[validation] * np.log(mean)).sum()

    return fit_and_predict(train, np.flatnonzero(~is_train), min(PENALTIES, key=compute_validation_loss))

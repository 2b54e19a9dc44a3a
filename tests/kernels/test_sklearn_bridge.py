import pickle
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from symbolic_dkl import kernel

X, NEW = np.random.default_rng(0).normal(size=(2, 40, 2))
TARGET = np.sign(X[:, 0] * X[:, 1])
OURS = kernel("gaussian(1/2)").to_sklearn()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SVC(kernel=OURS), SVC(gamma=0.5)),
        (KernelRidge(kernel=OURS), KernelRidge(kernel="rbf", gamma=0.5)),
        (GaussianProcessRegressor(OURS, alpha=0.1), GaussianProcessRegressor(RBF(1, "fixed"), alpha=0.1)),
    ],
)
def test_a_cloned_and_pickled_estimator_agrees_with_the_built_in_kernel(ours, theirs):
    fitted = pickle.loads(pickle.dumps(clone(ours).fit(X, TARGET)))
    np.testing.assert_allclose(fitted.predict(NEW), theirs.fit(X, TARGET).predict(NEW), atol=1e-9)


def test_a_gaussian_process_tunes_its_noise_and_gives_deviations():
    ours, theirs = (
        GaussianProcessRegressor(k + WhiteKernel()).fit(X, TARGET).predict(NEW, return_std=True)
        for k in (OURS, RBF(1, "fixed"))
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize("estimator", [SVC, KernelRidge])
def test_a_grid_search_varies_the_spec(estimator):
    grid = {"kernel__spec": ["linear()", "normalize() >> polynomial(2)"]}
    search = GridSearchCV(estimator(kernel=OURS), grid, cv=3, error_score="raise").fit(X, TARGET)
    assert search.best_params_ == {"kernel__spec": "normalize() >> polynomial(2)"}


def test_without_scikit_learn_the_error_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "symbolic_dkl.kernels.sklearn_kernel")
    monkeypatch.setitem(sys.modules, "sklearn.gaussian_process.kernels", None)
    with pytest.raises(ImportError, match="the extra 'sklearn'"):
        kernel("linear()").to_sklearn()

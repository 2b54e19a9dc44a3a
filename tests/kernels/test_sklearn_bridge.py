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

from symbolic_dkl import ClaimError, kernel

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


ROWS = np.vstack([NEW[:4], NEW[0], 3 * NEW[1], -NEW[2], NEW[3] + 1e-7])


@pytest.mark.parametrize(
    "spec",
    [
        "p*laplacian(q) >> matern(5/2, p)",
        "gaussian(p) >> arccos(0) >> q*arccos(2)",
        "p*linear() >> arccos(0) + q",
        "ard([p, p*q]) >> arccos(1)*rational_quadratic(p, q)",
        "(ard([p, 1]) >> matern(3/2, 1)) + (ard([2, q]) >> erf())",
        "ntk(repeat(skip() + p*gelu() + q, 2))",
        "polynomial(2, p) >> normalize() >> exponential(q)*from_input(gaussian(p))",
        "custom(1/sqrt(p + q*(a + b - 2*s)))",
        "p*linear() >> dual(tanh(q*u))",
    ],
)
def test_a_gradient_agrees_with_differences_of_the_matrix(spec):
    tuned = kernel(spec).to_sklearn(q=0.6, p=1.3)
    assert np.exp(tuned.theta) == pytest.approx([0.6, 1.3])
    matrix, gradient = tuned(ROWS, eval_gradient=True)
    np.testing.assert_allclose(matrix, tuned(ROWS), rtol=1e-8)
    for i, step in enumerate(np.eye(2) * 1e-4):
        high, low = (tuned.clone_with_theta(tuned.theta + side * step)(ROWS) for side in (1, -1))
        np.testing.assert_allclose(gradient[:, :, i], (high - low) / 2e-4, rtol=1e-6, atol=1e-6)


def test_a_gaussian_process_learns_the_length_scales_that_rbf_does():
    tuned = kernel("ard([p, q]) >> gaussian(1/2)").to_sklearn(p=1, q=2)
    ours, theirs = (
        GaussianProcessRegressor(k, alpha=0.1).fit(X, np.sin(2 * X[:, 0]) + X[:, 1])
        for k in (tuned, RBF([1, 2]))
    )
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(ours)).kernel_.theta, theirs.kernel_.theta, atol=1e-4
    )


def test_a_depth_and_a_fixed_symbol_are_not_tuned():
    tuned = kernel("repeat(w*gaussian(g), L)").to_sklearn(
        w=2, g="1/2", L=3, bounds={"w": "fixed", "g": (0.1, 9)}
    )
    assert np.exp(clone(tuned).bounds).ravel() == pytest.approx([0.1, 9])
    assert tuned(X, eval_gradient=True)[1].shape == (40, 40, 1)


@pytest.mark.parametrize(
    ("spec", "starts", "message"),
    [
        ("w*gaussian(g)", {"w": 1}, "needs a start for g"),
        ("gaussian(g)", {"g": 1, "h": 1}, "h is not a parameter"),
        ("gaussian(g)", {"g": 0}, "g must be a positive number"),
        ("gaussian(g)", {"g": [1, 2]}, "g must be a positive number"),
        ("gaussian(g)", {"g": 1, "bounds": (2, 1)}, "the bounds of g"),
        ("ard([p, 1, 1])", {"p": 1}, "3 length-scale.*2 coordinate"),
        ("ard([1, 0])", {}, "length-scale 2 of ard must be positive"),
        ("erf() >> ard([1, 1])", {}, "must be the first layer"),
    ],
)
def test_bad_input_is_named(spec, starts, message):
    with pytest.raises(ClaimError, match=message):
        kernel(spec).to_sklearn(**starts)(X)

"""Sparse solvers, beside SciPy."""

import numpy as np
from program import ProgramTest, noise
from scipy import io, sparse
from scipy.sparse import linalg


def laplacian(side):
    line = sparse.diags([-1, 2, -1], [-1, 0, 1], (side, side))
    return sparse.kronsum(line, line).tocsr()


class Solvers(ProgramTest):
    def saved(self, matrix):
        io.mmwrite(self.folder / "a.mtx", matrix)
        return "a.mtx"

    def test_complex_systems(self):
        plain = laplacian(20)
        turn = 0.4j * sparse.diags([1, -1], [1, -1], plain.shape)
        hermitian = plain + turn + sparse.identity(400)
        damped = 1j * (plain - (0.5 + 0.5j) * sparse.identity(400))
        b = noise((400, 2), np.float64) + 1j * noise((400, 2), np.float64, 2)
        np.save(self.folder / "b.npy", b)
        general = [f"{name}:precondition={how}" for name in ("bicgstab", "gmres") for how in ("none", "jacobi", "ilu0")]
        for matrix, steps in (
            (hermitian, ["cg:precondition=ic0", "cg:tol=1e-9"]),
            (damped, [*general, "solve:variant=cpu"]),
        ):
            expected = linalg.spsolve(matrix.tocsc(), b)
            for step in steps:
                got = self.result(self.saved(matrix), f"{step},with=b.npy")
                np.testing.assert_allclose(got, expected, atol=1e-6, err_msg=step)
                np.testing.assert_allclose(self.result("a.mtx", "reorder:method=amd", step), 1, atol=1e-6, err_msg=step)
        self.assertIn("not Hermitian", self.refusal("run", "a.mtx", "--op", "cg"))

    def test_the_history_ends_at_the_residual(self):
        (step,) = self.json("run", self.saved(laplacian(30)), "--op", "cg")["steps"]
        history = step["history"]["residual"]
        self.assertEqual(len(history), step["figures"]["iterations"])
        self.assertAlmostEqual(history[-1] / step["figures"]["residual"], 1, 3)

    def test_extreme_eigenvalues_with_their_multiplicity(self):
        rng = np.random.default_rng(1)
        edges = sparse.random(300, 300, 0.004, random_state=1)
        graded = sparse.diags(np.logspace(0, 5, 300)) + edges + edges.T
        for matrix in (
            laplacian(24),
            sparse.csgraph.laplacian(edges + edges.T),
            graded,
            sparse.diags(rng.normal(size=5)),
        ):
            every = np.linalg.eigvalsh(matrix.toarray())
            for which, expected in (("largest", every[::-1][:6]), ("smallest", every[:6])):
                values = self.result(self.saved(matrix), f"eigs:which={which}").ravel()
                np.testing.assert_allclose(values, expected, 1e-8, 1e-10, err_msg=which)
                vectors = self.result("a.mtx", "reorder", f"eigs:which={which},take=vectors")
                np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-7 * max(np.abs(values).max(), 1))
        self.assertIn("not symmetric", self.refusal("run", self.saved(edges), "--op", "eigs"))

    def test_minimum_degree_thins_the_factor_by_what_it_says(self):
        edges = sparse.random(400, 400, 0.001, random_state=2)
        matrix = laplacian(20) - edges - edges.T + 9 * sparse.identity(400)

        def entries(order):
            pattern = matrix.toarray()[np.ix_(order, order)] != 0
            for k in range(len(order)):
                pattern[k + 1 :, k + 1 :] |= np.outer(pattern[k + 1 :, k], pattern[k, k + 1 :])
            return np.count_nonzero(np.tril(pattern))

        after = {}
        for method in ("rcm", "amd"):
            order = self.result(self.saved(matrix), f"reorder:method={method},take=order").ravel()
            figures = self.report["steps"][0]["figures"]
            self.assertEqual(figures["factor entries before"], entries(np.arange(400)))
            self.assertEqual(figures["factor entries after"], entries(order))
            after[method] = figures["factor entries after"]
        self.assertLess(after["amd"], 0.6 * after["rcm"])

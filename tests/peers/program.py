"""Runs the built program on arrays and files, for tests that set it beside other libraries."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from scipy import ndimage

PROGRAM = os.environ["WARPLIGHT_PROGRAM"]


def noise(shape, dtype=np.uint16, seed=1):
    numbers = np.random.default_rng(seed).random(shape)
    if np.issubdtype(dtype, np.floating):
        return numbers.astype(dtype)
    limits = np.iinfo(dtype)
    low, high = max(limits.min, -30000), min(limits.max, 60000)
    return (low + numbers * (high - low)).astype(dtype)


def blobs(shape, seed=2):
    """Smooth bright objects on a dark ground, from 0 to 1."""
    smooth = ndimage.gaussian_filter(noise(shape, np.float32, seed), 2)
    return np.clip((smooth - smooth.mean()) / smooth.std() / 2, 0, 1)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *arguments, limits=None):
        return subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | (limits or {}),
            capture_output=True,
            text=True,
            check=False,
        )

    def json(self, *arguments, limits=None):
        done = self.call(*arguments, "--json", limits=limits)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def refusal(self, *arguments):
        done = self.call(*arguments)
        self.assertIn(done.returncode, (1, 2), done.stdout + done.stderr)
        return done.stderr

    def convert(self, source, target, *steps, flags=(), limits=None):
        options = [word for step in steps for word in ("--op", step)]
        if isinstance(source, np.ndarray):
            np.save(self.folder / "given.npy", source)
            source = "given.npy"
        self.report = self.json("run", source, *options, *flags, "-o", target, limits=limits)
        return self.folder / target

    def result(self, source, *steps, **options):
        return np.load(self.convert(source, "result.npy", *steps, **options))

    def table(self, source, *steps, **options):
        path = self.convert(source, "result.csv", *steps, **options)
        return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))

"""Runs the commands of docs/jobs.md as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.io
import test_live
import warplight as wl
from support import PROGRAM, ROOT, FolderTest


def code_of(heading):
    section = (ROOT / "docs/jobs.md").read_text().split(f"## {heading}\n")[1]
    return re.search(r"```\w+\n(.*?)```", section, re.S)[1]


class WorkedJobs(FolderTest):
    def do(self, heading):
        variables = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        done = subprocess.run(["bash", "-ec", code_of(heading)], cwd=self.folder, env=variables, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_cells(self):
        self.do("Count cells in 3-D")
        volumes = pd.read_csv(self.folder / "cells.csv")["volume_um3"]
        self.assertGreater(len(volumes), 20)
        self.assertLess(volumes.max(), 4 * volumes.median())

    def test_photographs(self):
        self.do("A folder of photographs")
        for name in ("cat.jpg", "coffee.jpg"):
            self.assertEqual(np.asarray(wl.read(self.folder / "web" / name)).shape[1], 400)

    def test_watching(self):
        self.do("Watch a program")
        self.assertIn("sample:cat", (self.folder / "report.html").read_text())

    def test_solving(self):
        self.do("A sparse solve")
        x, b, residual = (np.load(self.folder / f"{name}.npy") for name in ("x", "b", "residual"))
        self.assertLess(np.linalg.norm(scipy.io.mmread(self.folder / "a.mtx") @ x - b), 2e-10 * np.linalg.norm(b))
        self.assertLess(residual.item(), 2e-8)


class LiveJob(test_live.LiveTest):
    def test_tensor(self):
        script = [sys.executable, "-c", code_of("A live tensor")]
        self.assertEqual(subprocess.run(script, env=self.environment, timeout=200).returncode, 0)
        self.assertTrue(self.window())

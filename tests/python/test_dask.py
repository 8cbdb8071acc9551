"""Pipeline.map equals the whole, and a batch on a cluster equals one here."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import warplight as wl
from numpy.testing import assert_allclose, assert_array_equal
from support import PROGRAM, FolderTest, blobs, need, noise

da = need("dask.array")
distributed = need("distributed")

COUNT = ("gaussian:sigma=1", "threshold:method=otsu", "label")
VOLUME = blobs((20, 70, 90))


class MapTest(FolderTest):
    def assert_equals_the_whole(self, array, chunks, *steps, **said):
        pipeline = wl.Pipeline(*steps)
        whole = wl.Pipeline(*(step.replace("regions", "regions:measures=basic") for step in steps))(array, **said)
        lazy = pipeline.map(da.from_array(array, chunks), **said)
        if not isinstance(whole, wl.Value):
            self.assertEqual((lazy.shape, lazy.dtype), (whole.shape, whole.dtype))
            return assert_array_equal(lazy.compute(), whole, strict=True)
        ours, theirs = lazy.compute().to_dict(), whole.to_dict()
        self.assertEqual(list(ours), list(theirs))
        for name, cells in theirs.items():
            assert_allclose(ours[name], cells, rtol=1e-12, atol=1e-12, err_msg=name)


class Map(MapTest):
    def test_steps_with_a_reach(self):
        for steps in (("median:radius=2", "erode:radius=3", "invert"), ("gaussian:sigma=3", "sobel"), ()):
            with self.subTest(steps):
                self.assert_equals_the_whole(VOLUME, (7, 32, 41), *steps, spacing=(2, 1, 1))
                self.assert_equals_the_whole(noise((3, 70, 90), np.uint8), (1, 16, 4), *steps, axes="CYX")

    def test_earlier_steps_as_inputs(self):
        self.assert_equals_the_whole(VOLUME, 16, "median:as=soft", "dilate:in=@input", "subtract:with=@soft")

    def test_otsu(self):
        floats = VOLUME / np.float32(7)
        floats[3, 4, 5] = np.nan
        for array in (VOLUME, floats, noise((70, 90, 3), np.uint8), np.full((40, 40), 7, np.uint8)):
            self.assert_equals_the_whole(array, 16, "threshold:method=otsu")
        self.assert_equals_the_whole(VOLUME[:4], (3, 32, 32), "threshold:method=otsu,invert=true", axes="TYX")

    def test_labels_have_the_numbers_of_the_whole(self):
        for settings in ("", "connectivity=6", "min_area=30,clear_border=true", "planes=true"):
            with self.subTest(settings):
                self.assert_equals_the_whole(VOLUME[:9], (4, 33, 45), "threshold:value=0.55", "label:" + settings)
        self.assert_equals_the_whole(noise((50, 60)) > 0.55, (7, 1), "label")
        self.assert_equals_the_whole((noise((50, 60)) * 3).round(), 25, "label:connectivity=4")
        self.assert_equals_the_whole(np.zeros((9, 9), np.uint8), 4, "label")

    def test_a_source_that_was_sliced_and_rechunked(self):
        lazy = da.from_array(VOLUME, 9)[3:12].rechunk((4, 30, 50))
        assert_array_equal(wl.Pipeline(*COUNT).map(lazy).compute(), wl.run(VOLUME[3:12], *COUNT))

    def test_tables(self):
        self.assert_equals_the_whole(VOLUME, (7, 32, 41), *COUNT, "regions", spacing=(2, 0.5, 0.5), unit="um")
        self.assert_equals_the_whole(VOLUME[:3], 40, *COUNT[:2], "regions", "filter:where=area > 9", axes="TYX")
        self.assert_equals_the_whole(VOLUME[:3], 40, *COUNT[:2], "count:planes=true")
        self.assert_equals_the_whole(np.moveaxis(VOLUME[:3], 0, 2), 40, *COUNT, "regions")
        for image in ((VOLUME[0] // 20000).astype(np.uint8), (VOLUME[0] > 30000).astype(np.uint8)):
            self.assert_equals_the_whole(image, 40, "regions")

    def test_shapes_are_refused(self):
        with self.assertRaisesRegex(wl.Error, "cannot be put together"):
            wl.Pipeline(*COUNT, "regions:measures=all").map(da.from_array(VOLUME, 40))

    def test_steps_that_need_the_whole_get_it_or_are_refused(self):
        self.assert_equals_the_whole(VOLUME, (3, -1, -1), "clahe", "resize:scale=0.5", axes="TYX")
        for step in ("clahe", "distance", "gaussian:border=wrap", "noise", "fft", "histogram"):
            with self.subTest(step), self.assertRaisesRegex(wl.Error, step.partition(":")[0] + ": it needs the whole"):
                wl.Pipeline(step).map(da.from_array(VOLUME, 16))
        with self.assertRaisesRegex(wl.Error, "same pixels"):
            wl.Pipeline("flip", "threshold", "regions").map(da.from_array(VOLUME, (1, -1, -1)), axes="TYX")

    def test_it_is_lazy_and_reads_only_what_is_asked_for(self):
        read = []
        array = da.from_array(VOLUME[0], 16).map_blocks(lambda block: read.append(1) or block, meta=VOLUME[0, :0])
        wl.Pipeline(*COUNT, "regions").map(array)
        soft = wl.Pipeline("median").map(array)
        self.assertEqual(read, [])
        soft[:5, :5].compute()
        self.assertEqual(len(read), 4)

    def test_blocks_are_not_kept_between_the_passes_of_otsu(self):
        need("zarr")
        image = blobs((128 * 60, 32))
        da.from_array(image, (128, 32)).to_zarr(self.folder / "a.zarr")
        held = []

        def count(key, _result, _graph, state, _worker):
            if str(key).startswith("len-"):  # The gate between two passes.
                held.append(sum(one.size for one in state["cache"].values() if getattr(one, "ndim", 0) > 1))

        with need("dask.callbacks").Callback(posttask=count):
            wl.Pipeline(*COUNT[:2]).map(da.from_zarr(self.folder / "a.zarr")).sum().compute(scheduler="sync")
        self.assertEqual(set(held), {0})

    def test_a_zarr_store(self):
        zarr = need("zarr")
        da.from_array(VOLUME, (8, 32, 32)).to_zarr(self.folder / "a.zarr")
        wl.Pipeline(*COUNT).map(zarr.open(self.folder / "a.zarr")).rechunk(32).to_zarr(self.folder / "b.zarr")
        assert_array_equal(zarr.open(self.folder / "b.zarr")[...], wl.run(VOLUME, *COUNT))


class Cluster(MapTest):
    def setUp(self):
        super().setUp()
        options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "silence_logs": 50}
        self.cluster = self.enterContext(distributed.LocalCluster(host="127.0.0.1", **options))
        self.client = self.enterContext(distributed.Client(self.cluster))
        self.workers = list(self.client.run(os.getpid).values())

    def test_a_map_survives_the_loss_of_a_worker(self):
        pipeline = wl.Pipeline(*COUNT, "regions")
        future = self.client.compute(pipeline.map(da.from_array(VOLUME, (7, 20, 20))))
        while not any(self.client.run(lambda dask_worker: dask_worker.state.executed_count > 30).values()):
            self.assertFalse(future.done())
        os.kill(self.workers[0], signal.SIGKILL)
        assert_array_equal(future.result(timeout=300).to_dict()["area"], pipeline(VOLUME).to_dict()["area"])

    def start_batch(self, *arguments):
        command = [PROGRAM, "batch", *arguments, "--scheduler", self.cluster.scheduler_address]
        environment = os.environ | {"WARPLIGHT_PYTHON": sys.executable}
        return subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )

    def write_images(self, count):
        (self.folder / "in").mkdir()
        for number in range(count):
            wl.write(self.folder / f"in/{number}.png", blobs((400, 400), number))

    def test_a_batch_loses_and_doubles_nothing_when_a_worker_is_killed(self):
        self.write_images(30)
        (self.folder / "in/bad.png").write_text("no picture")
        steps = [word for step in ("nlmeans", *COUNT, "regions") for word in ("--op", step)]
        self.program("batch", "in", *steps, "--table", "here.csv", "--out-dir", "here", status=1)
        batch = self.start_batch("in", *steps, "--table", "there.csv", "--out-dir", "there", "--json")
        for _ in range(6):
            batch.stderr.readline()
        os.kill(self.workers[0], signal.SIGKILL)
        report = json.loads(batch.communicate(timeout=300)[0])
        self.assertEqual((batch.returncode, report["done"], report["failed"]), (1, 30, 1))
        self.assertGreater(len({file["worker"] for file in report["files"]}), 1)
        self.assertEqual((self.folder / "there.csv").read_text(), (self.folder / "here.csv").read_text())
        here, there = ({f.name: f.read_bytes() for f in (self.folder / name).iterdir()} for name in ("here", "there"))
        self.assertEqual(there, here)

    def test_an_interrupted_batch_leaves_only_whole_files(self):
        self.write_images(30)
        for number in (signal.SIGINT, signal.SIGKILL):
            batch = self.start_batch("in", "--op", "nlmeans", "--out-dir", f"out{number}")
            batch.stderr.readline()
            batch.send_signal(number)
            batch.communicate(timeout=60)
            self.assertNotEqual(batch.returncode, 0)
            shapes = {wl.read(file).shape for file in (self.folder / f"out{number}").iterdir()}
            self.assertEqual(shapes, {(400, 400)})

    def test_without_the_module_the_message_says_so(self):
        self.write_images(1)
        bare = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | {"WARPLIGHT_PYTHON": "false"}
        done = self.program("batch", "in", "--op", "flip", "--out-dir", "out", "--scheduler", "x", status=1, env=bare)
        self.assertIn(b"Python module", done.stderr)

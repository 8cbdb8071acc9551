"""Steps over time, beside NumPy and SciPy: in memory, in tiles and on a video."""

import numpy as np
from clips import ClipTest
from numpy.testing import assert_allclose, assert_array_equal
from program import noise
from scipy import ndimage

SERIES = ["--axes", "TYX"]
STEPS = ("frame_difference:lag=2", "running_mean:frames=4", "temporal_median", "background:every=3,samples=3", "flow")


def texture(shape):
    smooth = sum(ndimage.gaussian_filter(noise(shape, np.float32), s) * s for s in (1.5, 4, 10))
    return (0.5 + 0.15 * (smooth - smooth.mean()) / smooth.std()).astype(np.float32)


class Time(ClipTest):
    def test_known_answers(self):
        series = noise((12, 9, 21), np.float32)
        assert_array_equal(self.result(series, "frame_difference", flags=SERIES)[1:], np.abs(np.diff(series, axis=0)))
        mean = ndimage.uniform_filter1d(series, 5, axis=0)
        assert_allclose(self.result(series, "running_mean:frames=5", flags=SERIES)[4:], mean[2:-2], atol=1e-6)
        median = ndimage.median_filter(series, (5, 1, 1))
        assert_array_equal(self.result(series, "temporal_median", flags=SERIES)[4:], median[2:-2])

    def test_the_background_has_no_ghost_of_what_passed(self):
        scene = noise((20, 100), np.uint8) // 2
        series = np.repeat(scene[None], 90, 0)
        for time in range(90):
            series[time, 5:9, time : time + 6] = 255
        assert_array_equal(self.result(series, "background:show=background", flags=SERIES)[-1], scene)
        assert_array_equal(self.result(series, "background", flags=SERIES)[-1], series[-1] - scene)

    def test_a_gap_reaches_only_its_window(self):
        series = noise((12, 4, 4), np.float32)
        series[3, 1, 2] = np.nan
        for step, times in (("frame_difference", [3, 4]), ("running_mean:frames=3", [3, 4, 5])):
            self.assertEqual(
                np.argwhere(np.isnan(self.result(series, step, flags=SERIES))).tolist(), [[t, 1, 2] for t in times]
            )
        self.assertEqual(np.isnan(self.result(series, "temporal_median", flags=SERIES)).sum(), 5)

    def test_flow_finds_shifts_and_turns(self):
        before = texture((240, 320))
        y, x = np.mgrid[:240, :320]
        for dx, dy in ((0.3 + 0 * x, 0 * x - 0.6), (0 * x - 11.5, 0 * x + 7), ((120 - y) * 0.03, (x - 160) * 0.03)):
            after = ndimage.map_coordinates(before, [y - dy, x - dx], order=3, mode="mirror")
            found = self.result(np.stack([before, after]), "flow:show=vectors", flags=SERIES)
            assert_array_equal(found[0], 0)
            error = np.hypot(found[1, ..., 0] - dx, found[1, ..., 1] - dy)[20:-20, 20:-20]
            self.assertLess(error.mean(), 0.1)

    def test_the_picture_of_flow_is_red_for_a_move_to_the_right(self):
        before = texture((96, 96))
        picture = self.result(np.stack([before, np.roll(before, 2, 1)]), "flow", flags=SERIES)
        assert_allclose(picture[1, 48, 48], [128, 0, 0], atol=6)

    def test_a_video_and_tiles_give_what_memory_does(self):
        frames = np.stack([np.roll(texture((64, 96)), time, 1) for time in range(30)])
        frames = (np.stack([frames, frames**2, 1 - frames], -1).clip(0, 1) * 255).astype(np.uint8)
        self.encode("a.mkv", frames, "-c:v", "ffv1", "-pix_fmt", "bgr0")
        np.save(self.folder / "volumes.npy", noise((9, 24, 256, 256, 1)))
        small = {"WARPLIGHT_HOST_MEMORY_MB": "32", "WARPLIGHT_GPU_MEMORY_MB": "32"}
        for step in STEPS:
            with self.subTest(step):
                whole = self.result(frames, "box", step, flags=["--axes", "TYXC"])
                assert_array_equal(self.result("a.mkv", "box", step), whole)
                assert_array_equal(self.result("a.mkv", "box", step, "pick:t=25"), whole[25])
                assert_array_equal(self.result("volumes.npy", step, limits=small), self.result("volumes.npy", step))

    def test_a_still_picture_is_refused(self):
        self.assertIn("no T axis", self.refusal("run", "sample:cat", "--op", "running_mean"))

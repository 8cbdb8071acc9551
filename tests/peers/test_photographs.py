"""Grading, fitting and limiting steps, beside NumPy and SciPy."""

import numpy as np
from program import ProgramTest, noise
from scipy.interpolate import PchipInterpolator

LUMA = np.array([0.2126, 0.7152, 0.0722])


def decoded(colour):
    return np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)


class Grading(ProgramTest):
    image = noise((30, 40, 3), np.uint16)

    def graded(self, *steps):
        return self.result(self.image, *steps) / 65535

    def test_the_picked_colour_becomes_a_grey_of_its_brightness(self):
        colour = self.image[3, 4] / 65535
        got = self.graded("white_balance:neutral={} {} {}".format(*colour))
        np.testing.assert_allclose(decoded(got[3, 4]), decoded(colour) @ LUMA, 1e-3)
        gains = decoded(self.graded("white_balance:temperature=-1")[3, 4]) / decoded(colour)
        self.assertAlmostEqual(gains[2] / gains[0], 2, 2)

    def test_a_curve_is_pchip_between_its_inner_points(self):
        x, y = [0, 0.1, 0.4, 0.6, 0.9, 1], [0, 0.05, 0.7, 0.7, 0.2, 1]
        points = ";".join(f"{a} {b}" for a, b in zip(x, y, strict=True))
        given = self.image / 65535
        inner = (given > 0.1) & (given < 0.9)
        np.testing.assert_allclose(
            self.graded(f"curves:points={points}")[inner], PchipInterpolator(x, y)(given[inner]), atol=2e-5
        )
        green = self.graded("curves:points=0 1;1 0,channel=green")
        np.testing.assert_allclose(green, np.where([False, True, False], 1 - given, given), atol=2e-5)

    def test_saturation_keeps_the_luma(self):
        given = self.image / 65535
        grey = (given @ LUMA)[..., None]
        np.testing.assert_allclose(
            self.graded("saturation:amount=1.5"), (grey + 1.5 * (given - grey)).clip(0, 1), atol=2e-5
        )

    def test_shadows_and_highlights_keep_black_white_and_the_order_of_tones(self):
        ramp = np.arange(0, 65536, 257, dtype=np.uint16)[None].repeat(3, 0)
        for shadows, highlights in ((1, -1), (-1, 1), (1, 1), (-1, -1)):
            got = self.result(ramp, f"shadows:shadows={shadows},highlights={highlights}")[0].astype(int)
            self.assertEqual((got[0], got[-1], np.diff(got).min() >= 0), (0, 65535, True))
            self.assertEqual(np.sign(got[[30, 225]] - ramp[0, [30, 225]]).tolist(), [shadows, highlights])

    def test_they_fuse_and_give_the_same_bits(self):
        steps = ("white_balance:temperature=0.4", "shadows", "curves", "curves:channel=red", "saturation")
        fused = self.result(self.image, *steps)
        self.assertEqual([step.get("fused", False) for step in self.report["steps"]], [True] * 4 + [False])
        np.testing.assert_array_equal(
            self.result(self.image, *(f"{step}{',' if ':' in step else ':'}variant=cpu" for step in steps)), fused
        )

    def test_fitting_a_box_and_an_aspect(self):
        for step, size in (
            ("resize:width=20,height=20,fit=inside", (15, 20)),
            ("resize:width=400,height=60,fit=inside", (60, 80)),
            ("resize:width=400,height=60,fit=shrink", (30, 40)),
            ("crop:margin=0,aspect=1", (30, 30)),
            ("crop:margin=0,aspect=2", (20, 40)),
        ):
            self.assertEqual(self.result(self.image, step).shape[:2], size, step)


class Limiting(ProgramTest):
    image = noise((30, 40, 3), np.uint8)
    box = "marks=polygon 1 10 5 30 5 30 20 10 20"
    inside = np.pad(np.ones((15, 20), bool), ((5, 10), (10, 10)))

    def test_a_step_acts_only_inside(self):
        np.save(self.folder / "mask.npy", self.inside)
        darker = self.result(self.image, "exposure:stops=-1")
        for step in ("gaussian", "invert", "grayscale", "flip"):
            whole = np.atleast_3d(self.result(self.image, "exposure:stops=-1", step))
            for area in (self.box, "with=mask.npy"):
                if step == "flip" and area != self.box:
                    continue  # A mask of the input's size is taken pixel for pixel.
                got = self.result(self.image, "exposure:stops=-1", step, f"within:{area}")
                np.testing.assert_array_equal(got, np.where(self.inside[..., None], whole, darker), f"{step} {area}")

    def test_masks_and_measurements_are_zero_outside(self):
        for step in ("threshold", "sobel"):
            whole = np.atleast_3d(self.result(self.image, step))
            got = np.atleast_3d(self.result(self.image, step, f"within:{self.box}"))
            np.testing.assert_array_equal(got, whole * self.inside[..., None], step)

    def test_a_feather_blends_the_edge(self):
        row = self.result(self.image * 0, "invert", f"within:{self.box},feather=1.5")[12, :, 0].astype(int)
        self.assertEqual((row[0], row[20], row[9] + row[10]), (0, 255, 255))
        self.assertTrue(60 < row[9] < 127)

    def test_a_measurement_sees_only_the_inside(self):
        grey = self.image[..., 0]
        got = self.result(grey, f"within:{self.box},outside=nan")
        np.testing.assert_allclose(got, np.where(self.inside, grey / 255, np.nan), 1e-6)

    def test_a_step_that_changes_the_size_is_refused(self):
        np.save(self.folder / "given.npy", self.image)
        self.assertIn(
            "changes the size", self.refusal("run", "given.npy", "--op", "resize", "--op", f"within:{self.box}")
        )
        self.assertIn("entry 2 of marks", self.refusal("run", "given.npy", "--op", "paint:marks=plane 0;brush 1 2 3"))

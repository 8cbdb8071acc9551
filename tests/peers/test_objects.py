"""Measuring, correcting and scoring objects, beside scikit-image."""

import unittest

import nuclei
import numpy as np
import skimage
from program import ProgramTest, blobs, noise
from scipy import ndimage
from scipy.spatial import ConvexHull
from skimage import measure, segmentation

needs_new_properties = unittest.skipIf(skimage.__version__.startswith("0.18."), "this scikit-image is too old")


def discs(*centres, radius=12, shape=(60, 100)):
    rows, columns = np.indices(shape)
    return 255 * np.any([np.hypot(rows - y, columns - x) < radius for x, y in centres], axis=0).astype(np.uint8)


def hull_area(mask):
    """scikit-image's own count leaves some centres on the hull's edge out, in some of its versions."""
    sides = (np.argwhere(mask)[:, None] + [(0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)]).reshape(-1, 2)
    edges = ConvexHull(sides).equations
    return np.count_nonzero((np.argwhere(np.ones_like(mask)) @ edges[:, :2].T + edges[:, 2] < 1e-9).all(1))


class Regions(ProgramTest):
    def measured(self, labels, image, *flags, **options):
        np.save(self.folder / "image.npy", image)
        return self.table(labels.astype(np.int32), "regions:with=image.npy", flags=flags, **options)

    @needs_new_properties
    def test_shapes_and_intensities(self):
        ragged = measure.label(noise((90, 120), np.float32) > 0.62)
        for labels in (nuclei.nuclei("stained", 160)[1], measure.label(blobs((150, 170)) > 0.1), ragged):
            image = noise((*labels.shape, 2))
            table = self.measured(labels, image)
            for row, one in zip(table, measure.regionprops(labels, image), strict=True):
                top, left, bottom, right = one.bbox
                pixels = image[labels == one.label].astype(float)
                expected = {
                    "bbox_x": left,
                    "bbox_y": top,
                    "bbox_width": right - left,
                    "bbox_height": bottom - top,
                    "perimeter": one.perimeter,
                    "axis_major_length": one.axis_major_length,
                    "axis_minor_length": one.axis_minor_length,
                    "eccentricity": one.eccentricity,
                    "circularity": 4 * np.pi * one.area / one.perimeter**2 if one.perimeter else np.nan,
                    "solidity": one.area / hull_area(one.image),
                    "min_intensity_channel_1": pixels[:, 1].min(),
                    "max_intensity_channel_0": pixels[:, 0].max(),
                    "sum_intensity_channel_1": pixels[:, 1].sum(),
                    "std_intensity_channel_0": pixels[:, 0].std(),
                }
                for name, number in expected.items():
                    np.testing.assert_allclose(row[name], number, 1e-9, 1e-6, err_msg=f"{name} of {one.label}")
                if one.area > 100:
                    self.assertAlmostEqual(row["solidity"], one.solidity, delta=0.03)
                if abs(one.inertia_tensor[0, 0] - one.inertia_tensor[1, 1]) > 1e-9:
                    self.assertAlmostEqual(np.sin(row["orientation"] - one.orientation), 0)

    @needs_new_properties
    def test_axes_of_a_volume_in_real_units(self):
        z, y, x = np.ogrid[-20:21, -30:31, -40:41]
        ellipsoid = 7 * ((2 * z / 30) ** 2 + (y / 12) ** 2 + (x / 20) ** 2 < 1)
        (row,) = self.measured(
            ellipsoid, noise(ellipsoid.shape), "--spacing", "1,0.5,0.5", "--unit", "um", "--role", "labels"
        )
        (one,) = measure.regionprops(ellipsoid)
        np.testing.assert_allclose(
            [row["axis_major_length"], row["axis_minor_length"]], [one.axis_major_length, one.axis_minor_length]
        )
        np.testing.assert_allclose([row["axis_major_um"], row["axis_minor_um"]], [30, 12], 0.01)
        self.assertEqual((row["bbox_z"], row["bbox_depth"]), (6, 29))

    def test_outlines_cross_the_seams_of_tiles(self):
        mask = 255 * (blobs((3000, 1500)) > 0.1).astype(np.uint8)
        for given in (mask, measure.label(mask).astype(np.int32)):
            whole = self.table(given, "regions")
            tiled = self.table(
                given, "regions", limits={"WARPLIGHT_HOST_MEMORY_MB": "32", "WARPLIGHT_GPU_MEMORY_MB": "32"}
            )
            for name in whole.dtype.names:
                np.testing.assert_array_equal(tiled[name], whole[name], name)

    def test_a_table_filters_and_paints_its_objects(self):
        labels = measure.label(blobs((150, 170)) > 0.1).astype(np.int32)
        areas = np.bincount(labels.ravel())[labels]
        steps = ("regions", "filter:where=area > 50,as=large")
        np.testing.assert_array_equal(
            self.result(labels, *steps, "relabel:in=@input,with=@large"), labels * (areas > 50)
        )
        painted = self.result(labels, *steps, "relabel:in=@input,with=@large,column=area")
        np.testing.assert_array_equal(painted, np.where((areas > 50) & (labels > 0), areas, np.nan))

    def test_scores(self):
        truth = np.zeros((20, 60), np.uint16)
        truth[:10, :10], truth[:10, 20:30], truth[:10, 40:50] = 5, 9, 2
        found = np.zeros(truth.shape, np.int32)
        found[:8, :10], found[:3, 20:30] = 1, 2
        for stack in (lambda plane: plane, lambda plane: np.stack([plane] * 5)):
            np.save(self.folder / "truth.npy", stack(truth))
            (row,) = self.table(stack(found), "compare:with=truth.npy", flags=["--role", "labels"])
            got = [row[name] for name in ("f1", "precision", "recall", "mean_iou", "iou", "found", "true", "matched")]
            np.testing.assert_allclose(got, [0.4, 0.5, 1 / 3, 0.8, 110 / 300, 2, 3, 1])


class Correcting(ProgramTest):
    def test_each_kind_of_mark(self):
        mask = discs((20, 20), (40, 20), (80, 20), (80, 48))
        before = measure.label(mask)

        def after(marks):
            return self.result(mask, f"correct:marks={marks}")

        split = after("split 30.5 0 30.5 40")
        np.testing.assert_array_equal(split > 0, mask > 0)
        self.assertEqual([split[20, 28], split[20, 32], split[20, 80]], [1, 4, 2])
        np.testing.assert_array_equal(after("merge 80 20 80 48"), np.where(before == 3, 2, before))
        np.testing.assert_array_equal(after("delete 80 20"), np.where(before == 2, 0, before))
        self.assertEqual(after("grow 2 80 20 60 20;grow 3 10 50")[[20, 50], [61, 10]].tolist(), [2, 4])
        self.assertEqual(after("brush 0 3 80 20")[20, [80, 85]].tolist(), [0, 2])
        np.testing.assert_array_equal(after("split 30 0 30 16"), before)
        self.assertIn("changed nothing", self.report["steps"][0]["notes"][0])

    def test_marks_stay_with_their_file_and_follow_its_geometry(self):
        mask = discs((20, 20), (80, 20))
        np.save(self.folder / "other.npy", mask)
        step = "correct:marks=file given.npy;delete 80 20"
        for geometry in ("flip", "rotate:degrees=90", "crop:x=5,y=3", "resize:scale=2,filter=nearest"):
            kept = self.result(discs((20, 20)), geometry) > 0
            np.testing.assert_array_equal(self.result(mask, geometry, step) > 0, kept, geometry)
        self.assertEqual(self.result("other.npy", step).max(), 2)
        self.assertIn("other files", self.report["steps"][0]["notes"][0])
        self.assertIn("has bent", self.refusal("run", "given.npy", "--op", "swirl", "--op", step))

    def test_seeds_replace_the_peaks_of_their_object_alone(self):
        mask = discs((20, 20), (38, 20), (56, 20), (20, 47), (38, 47))
        self.assertEqual(self.result(mask, "watershed").max(), 5)
        seeded = self.result(mask, "watershed:marks=brush 1 1 20 20 38 20;brush 2 2 56 20")
        self.assertEqual(seeded[[20, 20, 20, 47, 47], [20, 38, 56, 20, 38]].tolist(), [1, 1, 2, 3, 4])

    def test_a_height_is_flooded_as_by_scikit_image(self):
        height = ndimage.gaussian_filter(noise((80, 90), np.float32), 4)
        lowest = ndimage.minimum_filter(height, 15) == height
        seeds = measure.label(lowest).astype(np.int32)
        np.save(self.folder / "height.npy", height - height.mean())
        np.save(self.folder / "seeds.npy", seeds)
        expected = segmentation.watershed(height, seeds, connectivity=2)
        for step in ("watershed:with=seeds.npy,with.height=height.npy", "watershed:with.height=height.npy"):
            got = self.result(np.full(height.shape, 255, np.uint8), step)
            self.assertEqual(nuclei.f1_of(got, expected), 1, step)

    def test_a_border_parts_objects_and_is_shared_out(self):
        classes = np.full((20, 40), 2, np.uint8)
        classes[4:16, 4:32] = 3
        classes[6:14, 6:16] = classes[6:14, 20:30] = classes[18, 36:38] = 1
        got = self.result(classes, "objects:class=1,border=3")
        expected = np.zeros_like(got)
        expected[4:16, 4:18], expected[4:16, 18:32] = 1, 2
        np.testing.assert_array_equal(got, expected)

    def test_a_gap_in_the_border_does_not_join_objects_and_no_pixel_is_lost(self):
        classes = np.full((30, 240), 2, np.uint8)
        classes[6:14, 6:16] = classes[6:14, 20:30] = classes[9:11, 16:20] = 1
        classes[10, 30:230] = 1  # A tail far longer than the reach.
        classes[20:22, 6:40] = 1  # An object that has no core at all.
        expected = np.zeros(classes.shape, np.int32)
        expected[:18, :18], expected[:18, 18:], expected[18:] = 1, 2, 3
        expected[classes != 1] = 0
        np.testing.assert_array_equal(self.result(classes, "objects:border=3"), expected)
        self.assertEqual(self.result(classes, "objects:border=3,neck=0").max(), 2)

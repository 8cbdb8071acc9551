"""Operations on volumes give the answers of SciPy and scikit-image."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from program import ProgramTest, blobs, noise
from scipy import ndimage
from skimage import filters, measure

VOLUME = noise((13, 22, 27), np.float32)
MASK = blobs((20, 41, 45)) > 0.4
DEEP = ["--spacing", "1,0.5,0.5", "--unit", "um"]
ALL_NEIGHBOURS = np.ones((3, 3, 3))


class Operations(ProgramTest):
    def test_gaussian_is_as_wide_along_z_in_the_specimen(self):
        for step, flags, sigma in (
            ("gaussian:sigma=2", [], 2),
            ("gaussian:sigma=2", DEEP, (1, 2, 2)),
            ("gaussian:sigma=2,planes=true", DEEP, (0, 2, 2)),
        ):
            expected = ndimage.gaussian_filter(VOLUME, sigma, mode="nearest", truncate=3)
            assert_allclose(self.result(VOLUME, step, flags=flags), expected, atol=2e-6)

    def test_windows(self):
        for name, peer in {
            "box": ndimage.uniform_filter,
            "median": ndimage.median_filter,
            "erode": ndimage.minimum_filter,
            "dilate": ndimage.maximum_filter,
            "open": ndimage.grey_opening,
            "close": ndimage.grey_closing,
        }.items():
            for radius, flags, size in ((1, [], 3), (2, [], 5), (2, DEEP, (3, 5, 5))):
                with self.subTest(name=name, size=size):
                    found = self.result(VOLUME, f"{name}:radius={radius}", flags=flags)
                    assert_allclose(found, peer(VOLUME, size, mode="nearest"), atol=1e-6)

    def test_each_time_and_each_channel_is_alone(self):
        data = noise((2, 7, 9, 11, 5), np.float32)
        expected = ndimage.gaussian_filter(data, (0, 1, 1, 1, 0), mode="nearest", truncate=3)
        assert_allclose(self.result(data, "gaussian:sigma=1"), expected, atol=2e-6)

    def test_otsu_takes_one_level_for_the_whole_volume(self):
        data = (blobs((20, 41, 45)) * np.linspace(80, 255, 20)[:, None, None]).astype(np.uint8)
        found = self.result(data, "threshold:method=otsu", flags=["--role", "picture"])
        assert_array_equal(found > 0, data > filters.threshold_otsu(data))

    def test_label(self):
        speckle = noise((9, 30, 37), np.float32) > 0.85
        for mask in (MASK, speckle):
            assert_array_equal(self.result(mask, "label"), ndimage.label(mask, ALL_NEIGHBOURS)[0])
            assert_array_equal(self.result(mask, "label:connectivity=6"), ndimage.label(mask)[0])

    def test_distance_is_in_the_unit(self):
        found = self.result(MASK, "distance", flags=["--spacing", "2,0.7,0.5", "--unit", "mm"])
        assert_allclose(found, ndimage.distance_transform_edt(MASK, (2, 0.7, 0.5)), rtol=1e-6)

    def test_fill_holes(self):
        assert_array_equal(self.result(~MASK, "fill_holes") > 0, ndimage.binary_fill_holes(~MASK))

    def test_watershed_parts_two_balls(self):
        z, y, x = np.indices((30, 24, 24))
        balls = [(z - centre) ** 2 + (y - 12) ** 2 + (x - 12) ** 2 <= 49 for centre in (9, 20)]
        labels = self.result(balls[0] | balls[1], "watershed")
        assert_array_equal(labels, (balls[0] | balls[1]) * (1 + (z > 14)))

    def test_regions_has_real_sizes_and_every_channel_at_each_time(self):
        labels = np.stack([ndimage.label(mask, ALL_NEIGHBOURS)[0] for mask in (MASK, MASK[::-1])])
        light = noise((*labels.shape, 2), np.float32)
        np.save(self.folder / "light.npy", light)
        table = self.table(
            labels[..., None], "regions:with=light.npy", flags=[*DEEP, "--role", "labels"]
        )
        for time in range(2):
            rows = table[table["t"] == time]
            known = measure.regionprops(labels[time], light[time])
            assert_array_equal(rows["area"], [one.area for one in known])
            assert_allclose(rows["volume_um3"], rows["area"] * 0.25)
            centres = np.stack([rows["z"], rows["centroid_y"], rows["centroid_x"]], 1)
            assert_allclose(centres, [one.centroid for one in known], atol=1e-6)
            means = np.stack([rows[f"mean_intensity_channel_{c}"] for c in range(2)], 1)
            assert_allclose(means, [one.mean_intensity for one in known], rtol=1e-5)

    def test_fourier(self):
        assert_allclose(self.result(VOLUME, "fft"), np.fft.fftn(VOLUME), atol=2e-3)
        assert_allclose(self.result(VOLUME, "fft", "ifft").real, VOLUME, atol=1e-5)

    def test_deconvolve_sharpens_along_z(self):
        sharp = np.full((25, 25, 25), 0.01, np.float32)
        sharp[12, 12, 12] = 50
        blurred = ndimage.gaussian_filter(sharp, 1.5)
        found = self.result(blurred, "deconvolve:sigma=1.5")
        self.assertLess(
            found[14, 12, 12] / found[12, 12, 12], blurred[14, 12, 12] / blurred[12, 12, 12] / 2
        )

    def test_resampling(self):
        for axis, planes in (("z", (1, 2)), ("y", (0, 2)), ("x", (0, 1))):
            found = self.result(
                VOLUME, f"rotate:degrees=30,axis={axis},filter=bilinear,border=clamp"
            )
            expected = ndimage.rotate(VOLUME, 30, planes, reshape=False, order=1, mode="nearest")
            with self.subTest(axis):
                assert_allclose(found, expected, atol=2e-5)
        expected = ndimage.zoom(VOLUME, 2, order=1, mode="nearest", grid_mode=True)
        assert_allclose(
            self.result(VOLUME, "resize:scale=2,filter=bilinear", flags=DEEP), expected, atol=2e-5
        )
        self.assertEqual(self.report["result"]["spacing"], {"z": 0.5, "y": 0.25, "x": 0.25})

    def test_pick_project_and_stack(self):
        data = noise((3, 5, 6, 7, 2))
        assert_array_equal(self.result(data, "pick:t=1,z=1-3,c=1"), data[1, 1:4, :, :, 1])
        assert_array_equal(self.result(data, "project:axis=z,what=max"), data.max(1))
        assert_array_equal(self.result(data, "project:axis=t,what=sum"), data.sum(0))
        assert_allclose(self.result(data, "project:axis=z,what=mean"), data.mean(1), rtol=1e-6)
        stacked = self.result(data, "stack:axis=z,with=@input")
        assert_array_equal(stacked, np.concatenate([data, data], 1))

    def test_rays_along_z_are_a_projection(self):
        data = np.zeros((12, 24, 36), np.uint8)
        data[3:6, 4:12, 20:30] = 200
        step = "raycast:yaw=0,pitch=0,box=false,width=90,height=90,channels=0 0 255 255 255 255"
        picture = self.result(data, step, flags=["--role", "picture"])[..., 0]
        size = self.report["steps"][0]["figures"]["pixel_size"]
        self.assertEqual(picture.max(), 200)
        assert_allclose(picture.sum() / 200 * size**2, 80, rtol=0.03)
        centre = (np.array(ndimage.center_of_mass(picture)) - 44.5) * size
        assert_allclose(centre, (8 - 12, 25 - 18), atol=0.1)

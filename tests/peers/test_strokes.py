"""Learning from strokes, beside SciPy, scikit-image and scikit-learn."""

import subprocess

import nuclei
import numpy as np
import tifffile
from program import ProgramTest, blobs, noise
from scipy import ndimage

LEARN = ("learn:with=strokes.npy,as=model", "classify:in=@input,with=@model")


def two_textures(shape, seed=1):
    """Equally bright halves, of which the right one is rougher. Also each pixel's class."""
    right = np.arange(shape[-1]) >= shape[-1] // 2
    image = 30000 + np.random.default_rng(seed).normal(size=shape) * np.where(right, 6000, 1000)
    return image.astype(np.uint16), np.broadcast_to(1 + right, shape).astype(np.uint8)


def lines_of(classes):
    strokes = np.zeros_like(classes)
    strokes[..., 5::16, :] = classes[..., 5::16, :]
    return strokes


def scipy_features(image, sigma, thin=1.0):
    steps = np.array([thin, 1, 1][-image.ndim :])

    def blur(field, width):
        for axis, step in enumerate(steps):
            own = width * step
            field = ndimage.gaussian_filter1d(field, own, axis, mode="nearest", truncate=np.ceil(3 * own) / own)
        return field

    def taps(field, axis, weights):
        return ndimage.correlate1d(field, weights, axis, mode="nearest")

    def slope(field, axis):
        return taps(field, axis, [-0.5, 0, 0.5]) * steps[axis]

    def eigenvalues(entry):
        matrix = np.moveaxis([[entry(i, j) for j in axes] for i in axes], (0, 1), (-2, -1))
        return list(np.moveaxis(np.linalg.eigvalsh(matrix)[..., ::-1], -1, 0))

    axes, smooth = range(image.ndim), blur(image.astype(float), sigma)
    slopes = [slope(smooth, axis) for axis in axes]
    bends = [taps(smooth, axis, [1, -2, 1]) * steps[axis] ** 2 for axis in axes]
    hessian = eigenvalues(lambda i, j: bends[i] if i == j else slope(slopes[i], j))
    structure = eigenvalues(lambda i, j: blur(slopes[i] * slopes[j], max(sigma / 2, 1)))
    return [smooth, np.linalg.norm(slopes, axis=0), sum(bends), *hessian, *structure]


class Features(ProgramTest):
    def assert_features(self, got, image, thin=1.0):
        expected = [one for sigma in (0.5, 1, 2) for one in scipy_features(image, sigma, thin)]
        self.assertEqual(got.shape[-1], len(expected))
        for index, one in enumerate(expected):
            # In f32, an eigenvalue is as exact as the largest of its tensor.
            place = index % (3 + 2 * image.ndim) - 3
            first = index - place % image.ndim
            size = np.abs(expected[first : first + image.ndim] if place >= 0 else one).max()
            np.testing.assert_allclose(got[..., index], one, atol=5e-4 * size, err_msg=str(index))

    def test_of_each_channel(self):
        image = noise((40, 50, 2), np.float32)
        got = self.result(image, "features:largest=2")
        self.assert_features(got[..., :21], image[..., 0])
        self.assert_features(got[..., 21:], image[..., 1])

    def test_of_a_volume_follow_its_spacing(self):
        volume = blobs((12, 30, 34))
        self.assert_features(self.result(volume, "features:largest=2", flags=["--spacing", "2,1,1"]), volume, 0.5)


class Learning(ProgramTest):
    def paint(self, strokes):
        np.save(self.folder / "strokes.npy", strokes)

    def train(self, shape=(64, 96), settings="", flags=()):
        image, classes = two_textures(shape)
        self.paint(lines_of(classes))
        self.convert(image, "m.wlmodel", f"learn:with=strokes.npy{settings}", flags=flags)
        return image, classes

    def test_nuclei_are_found_as_well_as_by_the_peers(self):
        for kind in nuclei.KINDS:
            ours, theirs = [], []
            for seed in (1, 2, 3):
                image, truth = nuclei.nuclei(kind, 384, seed)
                self.paint(strokes := nuclei.strokes_for(truth, seed=seed))
                np.save(self.folder / "truth.npy", truth)
                found = self.result(image, *LEARN, "objects:border=3")
                ours.append(self.table("result.npy", "compare:with=truth.npy,iou=0.500001")["f1"][0])
                self.assertAlmostEqual(ours[-1], nuclei.f1_of(found, truth))
                theirs.append(nuclei.f1_of(nuclei.peer_objects(next(nuclei.peer_classes(image, strokes))), truth))
            self.assertGreater(np.mean(ours), np.mean(theirs), kind)

    def test_a_saved_model_gives_the_same_and_applies_to_new_images(self):
        for model in ("forest", "mlp"):
            image, classes = self.train(settings=f",model={model}")
            direct = self.result(image, f"{LEARN[0]},model={model}", f"{LEARN[1]},take=probability")
            np.testing.assert_array_equal(self.result(image, "classify:with=m.wlmodel,take=probability"), direct)
            np.testing.assert_allclose(direct.sum(-1), 1, atol=1e-5)
            np.testing.assert_array_equal(self.result(image, "classify:with=m.wlmodel"), 1 + direct.argmax(-1))
            doubt = self.result(image, "classify:with=m.wlmodel,take=uncertainty")
            np.testing.assert_allclose(doubt, 1 - np.abs(direct[..., 0] - direct[..., 1]), atol=1e-5)
            other, wanted = two_textures((70, 120), 5)
            self.assertGreater(np.mean(self.result(other, "classify:with=m.wlmodel") == wanted), 0.95, model)

    def test_a_volume_is_learnt_in_3d_or_by_planes(self):
        volume, classes = self.train((8, 40, 64))
        self.assertGreater(np.mean(self.result(volume, "classify:with=m.wlmodel") == classes), 0.95)
        np.save(self.folder / "plane.npy", volume[0])
        self.assertIn("learnt from volumes", self.refusal("run", "plane.npy", "--op", "classify:with=m.wlmodel"))
        self.train((8, 40, 64), ",planes=true")
        by_planes = self.result(volume, "classify:with=m.wlmodel")
        np.testing.assert_array_equal(by_planes[3], self.result(volume[3], "classify:with=m.wlmodel"))

    def test_tiles_give_what_the_whole_does(self):
        self.train(settings=",largest=2,trees=8")
        image, _ = two_textures((2400, 1500), 2)
        for take in ("classes", "probability"):
            whole = self.result(image, f"classify:with=m.wlmodel,take={take}")
            limits = {"WARPLIGHT_HOST_MEMORY_MB": "64", "WARPLIGHT_GPU_MEMORY_MB": "64"}
            np.testing.assert_array_equal(
                self.result(image, f"classify:with=m.wlmodel,take={take}", limits=limits), whole
            )

    def test_strokes_on_several_files_train_one_model(self):
        # Each file has strokes of one class only, and a step before the learner turns both.
        for name, seed in (("a", 1), ("b", 2), ("c", 3)):
            tifffile.imwrite(self.folder / f"{name}.tif", two_textures((64, 96), seed)[0])
        marks = "file a.tif;brush 1 6 10 10 30 50;file b.tif;brush 2 6 66 10 86 50"
        steps = ("rotate:degrees=180,as=turned", f"learn:largest=2,as=m,marks={marks}", "classify:in=@turned,with=@m")
        for name in ("a.tif", "c.tif"):
            wanted = two_textures((64, 96))[1][:, ::-1]
            self.assertGreater(np.mean(self.result(name, *steps) == wanted), 0.9, name)
        options = [word for step in steps for word in ("--op", step)]
        self.json("batch", "a.tif", "b.tif", "c.tif", *options, "--out-dir", "out")
        np.testing.assert_array_equal(tifffile.imread(self.folder / "out/c.tif"), self.result("c.tif", *steps))

    def test_a_video_is_learnt_from_one_frame_and_classified_in_all(self):
        frames = np.stack([two_textures((48, 64), seed)[0] >> 8 for seed in range(6)]).astype(np.uint8)
        command = "ffmpeg -v error -f rawvideo -pix_fmt gray -s 64x48 -i - -c:v ffv1 clip.mkv"
        subprocess.run(command.split(), input=frames.tobytes(), cwd=self.folder, check=True)
        marks = "file clip.mkv;time 4;brush 1 5 8 8 20 40;brush 2 5 44 8 56 40"
        got = self.result("clip.mkv", f"learn:largest=2,as=m,marks={marks}", "classify:in=@input,with=@m")
        self.assertEqual(got.shape[0], 6)
        self.assertGreater(np.mean(got.reshape(frames.shape) == two_textures((48, 64))[1]), 0.9)

    def test_a_pixel_without_data_has_no_class(self):
        image, classes = two_textures((64, 96))
        image = image.astype(np.float32)
        image[30, 20] = np.nan
        self.paint(lines_of(classes))
        for model in ("forest", "mlp"):
            got = self.result(image, f"{LEARN[0]},model={model},largest=1", LEARN[1])
            self.assertEqual(np.argwhere(got == 0).tolist(), [[30, 20]])

    def test_a_mismatched_model_is_refused(self):
        image, _ = self.train(flags=["--spacing", "0.5,0.5", "--unit", "um"])
        for given, flags, cause in (
            (np.dstack([image] * 3), [], "1 channel, but this has 3"),
            (image.astype(np.float32), [], "u16 images, but this is f32"),
            (image, ["--spacing", "1,1", "--unit", "um"], "resize:scale=2"),
        ):
            np.save(self.folder / "other.npy", given)
            self.assertIn(cause, self.refusal("run", "other.npy", *flags, "--op", "classify:with=m.wlmodel"))
        self.assertIn("must be a model", self.refusal("run", "given.npy", "--op", "classify:with=@input"))
        self.convert("sample:spirals", "rows.wlmodel", "svm:target=arm,take=model")
        self.assertIn("predict", self.refusal("run", "given.npy", "--op", "classify:with=rows.wlmodel"))

    def test_a_damaged_model_is_refused(self):
        self.train()
        whole = (self.folder / "m.wlmodel").read_bytes()
        flipped = whole[:900] + bytes([whole[900] ^ 1]) + whole[901:]
        for content, cause in ((whole[:-7], "cut short"), (flipped, "damaged"), (b"\x80\x04pickle", "does not begin")):
            (self.folder / "bad.wlmodel").write_bytes(content)
            self.assertIn(cause, self.refusal("run", "given.npy", "--op", "classify:with=bad.wlmodel"))

    def test_useless_strokes_are_refused(self):
        _, classes = self.train()
        for strokes, cause in (
            (classes * 0, "none on the image"),
            (classes * 0 + 4, "all are of class 4"),
            (classes[1:], "96×63"),
            (classes / 4, "whole numbers"),
            (noise(classes.shape, np.uint8), "limit is 32"),
        ):
            self.paint(strokes)
            self.assertIn(cause, self.refusal("run", "given.npy", "--op", "learn:with=strokes.npy"))


class Tables(ProgramTest):
    def test_each_learner_applies_as_it_predicted(self):
        self.convert("sample:spirals", "rows.csv")
        lines = [line.split(",") for line in (self.folder / "rows.csv").read_text().splitlines()]
        # Other orders of the columns, and of the words that the rows bring up.
        turned = [lines[0][::-1], *(line[::-1] for line in lines[:0:-1])]
        (self.folder / "turned.csv").write_text("\n".join(map(",".join, turned)))
        for learner, column in (
            ("forest:target=arm,trees=5", "prediction"),
            ("boost:target=arm,trees=5", "prediction"),
            ("boost:target=east,features=north;arm,trees=5", "prediction"),
            ("svm:target=arm", "prediction"),
            ("mlp:target=arm,steps=50", "prediction"),
            ("linreg:target=east,features=north;arm", "prediction"),
            ("kmeans:k=4", "cluster"),
            ("pca:components=2", "PC2"),
        ):

            def answers(source, step, column=column):
                path = self.convert(source, "out.csv", step)
                return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")[column]

            own = answers("rows.csv", learner)
            self.convert("rows.csv", "m.wlmodel", f"{learner},take=model")
            applied = answers("turned.csv", "predict:with=m.wlmodel")[::-1]
            if own.dtype.kind == "f":
                np.testing.assert_allclose(applied, own, atol=1e-5, err_msg=learner)
            else:
                np.testing.assert_array_equal(applied, own, learner)
        (self.folder / "short.csv").write_text("east,noise\n1,2\n")
        self.assertIn(
            '"north", which the table lacks', self.refusal("run", "short.csv", "--op", "predict:with=m.wlmodel")
        )

    def test_the_network_untangles_spirals_with_a_true_gradient(self):
        (step,) = self.json("run", "sample:spirals", "--op", "mlp:target=arm,check_gradient=true")["steps"]
        self.assertLess(step["figures"]["gradient error"], 1e-5)
        self.assertGreater(step["figures"]["hold-out accuracy"], 0.95)
        loss = step["history"]["training loss"]
        self.assertLess(loss[-1], loss[0] / 5)

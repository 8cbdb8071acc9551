"""DICOM series that pydicom writes."""

from pathlib import Path

import nibabel
import numpy as np
import pydicom
from numpy.testing import assert_allclose, assert_array_equal
from program import ProgramTest, noise
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset

STORED = noise((20, 6, 8), np.int16)
PLANES = range(len(STORED))


def image(pixels, syntax=uid.ExplicitVRLittleEndian, series=1, **attributes):
    data = Dataset()
    data.file_meta = FileMetaDataset()
    data.file_meta.TransferSyntaxUID = syntax
    data.is_little_endian, data.is_implicit_VR = True, syntax.is_implicit_VR
    data.SOPClassUID, data.SOPInstanceUID = "1.2.840.10008.5.1.4.1.1.2", uid.generate_uid()  # A CT image.
    data.SeriesInstanceUID, data.SeriesNumber = f"1.2.3.{series}", series
    data.Rows, data.Columns = pixels.shape[-2:]
    data.BitsAllocated, data.BitsStored, data.HighBit = 16, 16, 15
    data.SamplesPerPixel, data.PixelRepresentation = 1, 1
    data.PhotometricInterpretation = "MONOCHROME2"
    data.PixelData = pixels.tobytes()
    for name, value in attributes.items():
        setattr(data, name, value)
    return data


def group(**attributes):
    data = Dataset()
    for name, value in attributes.items():
        setattr(data, name, value)
    return [data]


class Dicom(ProgramTest):
    def write(self, planes=PLANES, prefix="IM", compress=False, **options):
        """Coronal slices, whose names and numbers are in another order than their positions."""
        (self.folder / "in").mkdir(exist_ok=True)
        for z in planes:
            data = image(
                STORED[z],
                InstanceNumber=(7 * z) % 20,
                ImagePositionPatient=[-100, 1.25 * z - 3, 40],
                ImageOrientationPatient=[1, 0, 0, 0, 0, -1],
                PixelSpacing=[0.7, 0.5],
                SliceThickness=5,
                RescaleSlope=1 + z % 2,
                RescaleIntercept=-1024,
                **options,
            )
            if compress:
                data.compress(uid.RLELossless)
            data.save_as(self.folder / "in" / f"{prefix}{(3 * z) % 20}", write_like_original=False)
        return "in"

    def test_a_series_is_ordered_by_position_and_rescaled(self):
        expected = STORED * (1.0 + np.arange(20) % 2)[:, None, None] - 1024
        for options in ({}, {"syntax": uid.ImplicitVRLittleEndian}, {"compress": True}):
            assert_array_equal(self.result(self.write(**options)), expected)
        info = self.report["result"]
        self.assertEqual((info["spacing"], info["unit"]), ({"z": 1.25, "y": 0.7, "x": 0.5}, "mm"))
        assert_array_equal(self.result("in/IM3"), expected[1])
        streamed = self.result("in", flags=["--page", 4])
        assert_array_equal(streamed, expected[3])

    def test_its_place_in_the_scanner_reaches_nifti(self):
        affine = nibabel.load(self.convert(self.write(), "a.nii")).affine
        assert_allclose(affine @ [2, 1, 4, 1], [99, -2, 39.3, 1], atol=1e-5)

    def test_slices_at_one_position_are_times(self):
        self.write(TemporalPositionIdentifier=2)
        self.write(prefix="EARLY", TemporalPositionIdentifier=1)
        self.assertEqual(self.json("info", "in")["shape"], [2, 20, 6, 8])
        (self.folder / "in" / "EARLY6").unlink()
        self.assertIn("missing or doubled", self.refusal("info", "in"))

    def test_a_missing_slice_is_named(self):
        self.write([0, 1, 2, 4, 5])
        self.assertIn("IM6 and IM12 are 2.5 mm apart", self.refusal("info", "in"))

    def test_several_series_need_a_choice(self):
        self.write()
        self.write(range(3), prefix="B", series=7)
        self.assertIn("choose 1 or 7 with --variable", self.refusal("info", "in"))
        self.assertEqual(self.json("info", "in", "--variable", 7)["shape"], [3, 6, 8])

    def test_a_file_that_is_cut_off_is_named(self):
        for compress in (False, True):
            path = self.folder / self.write(compress=compress) / "IM0"
            whole = path.read_bytes()
            for length in (0, 100, 150, 420, len(whole) - 100, len(whole) - 30):
                with self.subTest(compress=compress, length=length):
                    path.write_bytes(whole[:length])
                    self.assertIn("IM0", self.refusal("info", "in"))

    def test_each_frame_of_an_enhanced_file_has_its_own_place_and_scale(self):
        frames = [
            group(
                PlanePositionSequence=group(ImagePositionPatient=[0, 0, -2 * z]),
                PixelValueTransformationSequence=group(RescaleSlope=z + 1, RescaleIntercept=0),
            )[0]
            for z in range(3)
        ]
        shared = group(
            PixelMeasuresSequence=group(PixelSpacing=[0.5, 0.5]),
            PlaneOrientationSequence=group(ImageOrientationPatient=[1, 0, 0, 0, 1, 0]),
        )
        image(
            STORED[:3],
            SOPClassUID="1.2.840.10008.5.1.4.1.1.2.1",  # An enhanced CT image.
            NumberOfFrames=3,
            SharedFunctionalGroupsSequence=shared,
            PerFrameFunctionalGroupsSequence=frames,
        ).save_as(self.folder / "a.dcm", write_like_original=False)
        assert_array_equal(self.result("a.dcm"), (STORED[:3] * [[[1.0]], [[2]], [[3]]])[::-1])
        self.assertEqual(self.report["result"]["spacing"]["z"], 2)

    def test_the_samples_of_pydicom_are_read_as_it_reads_them_or_refused(self):
        samples = Path(pydicom.__file__).parent / "data" / "test_files"
        for name in (
            "CT_small",
            "MR_small_bigendian",
            "MR_small_RLE",
            "J2K_pixelrep_mismatch",
            "SC_rgb_rle",
        ):
            data = pydicom.dcmread(samples / f"{name}.dcm")
            expected = data.pixel_array + float(data.get("RescaleIntercept", 0))
            assert_array_equal(self.result(samples / f"{name}.dcm"), expected, name)
        for name in ("SC_rgb_rle_16bit", "rtdose_expb"):
            self.assertIn("not supported", self.refusal("info", samples / f"{name}.dcm"))

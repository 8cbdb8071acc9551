"""Makes and reads videos with ffmpeg itself."""

import json
import subprocess

import numpy as np
from program import ProgramTest

X264 = ("-c:v", "libx264", "-pix_fmt", "yuv420p", "-crf", "12", "-g", "12", "-bf", "3")


def numbered(count, width=96, height=64):
    """Frames that each show their number as eight stripes, above a field of smooth colours."""
    frames = np.zeros((count, height, width, 3), np.uint8)
    frames[..., 0] = np.linspace(30, 220, width)
    frames[..., 1] = np.linspace(40, 200, height)[:, None]
    frames[..., 2] = 90
    bits = np.arange(count)[:, None] >> (np.arange(width) * 8 // width) & 1
    frames[:, : height // 4] = (40 + 170 * bits)[:, None, :, None]
    return frames


def numbers_in(frames):
    stripes = frames[:, frames.shape[1] // 8, frames.shape[2] // 16 :: frames.shape[2] // 8, 1]
    return list((stripes > np.iinfo(frames.dtype).max / 2) @ (1 << np.arange(8)))


class ClipTest(ProgramTest):
    def ffmpeg(self, *arguments, data=None):
        command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, input=data or b"", capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def encode(self, name, frames, *arguments, rate=30):
        pixels = "rgb24" if frames.dtype == np.uint8 else "rgb48le"
        raw = ("-f", "rawvideo", "-pix_fmt", pixels, "-s", f"{frames.shape[2]}x{frames.shape[1]}", "-r", rate)
        self.ffmpeg(*raw, "-i", "-", *(arguments or X264), f"file:{name}", data=frames.tobytes())
        return name

    def decode(self, name, width=96, height=64, dtype=np.uint8):
        exactly = ("-vsync", "passthrough", "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo")
        data = self.ffmpeg("-i", name, *exactly, "-pix_fmt", "rgb24" if dtype == np.uint8 else "rgb48le", "-")
        return np.frombuffer(data, dtype).reshape(-1, height, width, 3)

    def probe(self, name, *arguments):
        command = ["ffprobe", "-v", "error", "-of", "json", *(arguments or ("-show_streams", "-show_format")), name]
        return json.loads(subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout)

    def times(self, name):
        listed = self.probe(name, "-select_streams", "v", "-show_entries", "frame=best_effort_timestamp_time")
        return np.array([float(frame["best_effort_timestamp_time"]) for frame in listed["frames"]])

    def assert_near(self, actual, expected, levels):
        self.assertEqual(actual.shape, expected.shape)
        self.assertLess(np.percentile(np.abs(actual.astype(float) - expected), 90), levels)

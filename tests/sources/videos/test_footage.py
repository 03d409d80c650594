from fractions import Fraction
from random import Random

import av
import numpy as np
import pytest
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc
from PIL import Image, ImageOps

from hopweave.errors import ItemError
from hopweave.sources.videos.frames import choose_still
from hopweave.videos import Cue
from tests.footage import RATE, opened, shot

MILLISECOND = Fraction(1, 1000)
SWATCHES = np.array([[(255, 0, 0), (118, 118, 118), (255, 255, 255), (200, 150, 120), (40, 140, 60), (128, 0, 128)]])
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])


def record(path, frames, times, prepare=lambda container, stream: None, codec="libx264", **options):
    """Writes frames that come on screen at the given seconds. The stream takes its tags from the first."""
    frames = [av.VideoFrame.from_image(frame) if isinstance(frame, Image.Image) else frame for frame in frames]
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=RATE, options={"crf": "10", **options})
        encoder, first = stream.codec_context, frames[0]
        encoder.width, encoder.height, encoder.time_base = first.width, first.height, MILLISECOND
        if not first.format.is_rgb:
            encoder.pix_fmt = first.format.name
            for tag in ("colorspace", "color_range", "color_trc", "color_primaries"):
                setattr(encoder, tag, getattr(first, tag))
        prepare(container, stream)
        for frame, time in zip(frames, times, strict=True):
            frame.pts, frame.time_base = round(time * 1000), MILLISECOND
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def picture_of(path):
    with opened(path) as footage:
        return footage.still(0).picture


def distance(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()


def striped(signal, matrix, size=(192, 32), format="yuv420p10le", range="MPEG"):
    """A frame with a stripe for each of some R'G'B' values from 0 to 1."""
    pixels = (signal * 65535).round().astype(np.uint16).repeat(size[1], 0).repeat(size[0] // signal.shape[1], 1)
    frame = av.VideoFrame.from_ndarray(pixels, "rgb48le")
    return frame.reformat(format=format, dst_colorspace=matrix, dst_color_range=range)


def stripes_of(path):
    picture, count = picture_of(path), SWATCHES.shape[1]
    return np.array([[picture.getpixel(((2 * n + 1) * picture.width // (2 * count), 8)) for n in range(count)]])


def pq(light):
    """BT.2100's curves, with white at the 203 nits of BT.2408."""
    power = (light * 203 / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def hlg(light):
    scene = light * 0.203 * (light @ [0.2627, 0.678, 0.0593] * 0.203)[..., None] ** (-1 / 6)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


@pytest.mark.parametrize(
    ("curve", "transfer", "primaries"),
    [
        (pq, ColorTrc.SMPTE2084, ColorPrimaries.BT2020),
        (pq, ColorTrc.SMPTE2084, ColorPrimaries.UNSPECIFIED),
        (hlg, ColorTrc.ARIB_STD_B67, ColorPrimaries.BT2020),
        (lambda light: light ** (1 / 2.4), ColorTrc.UNSPECIFIED, ColorPrimaries.BT2020),
    ],
)
def test_hdr_and_wide_gamuts_come_out_as_the_colours_that_were_filmed(tmp_path, curve, transfer, primaries):
    light = ((SWATCHES / 255 + 0.055) / 1.055) ** 2.4 @ TO_BT2020.T
    frame = striped(curve(light), Colorspace.BT2020)
    frame.color_trc, frame.color_primaries = transfer, primaries
    path = record(tmp_path / "a.mp4", [frame], [0])
    error = np.abs(stripes_of(path) - SWATCHES)[0].max(axis=1)
    assert error.max() < 30
    assert error[1] < 5
    with opened(path) as footage:
        assert not footage.still(0).blank


def test_display_p3_is_mapped_too(tmp_path):
    frame = striped(np.array([[(234, 51, 35)]]) / 255, Colorspace.ITU709)
    frame.color_trc, frame.color_primaries = ColorTrc.IEC61966_2_1, ColorPrimaries.SMPTE432
    assert distance(picture_of(record(tmp_path / "a.mp4", [frame], [0])), (255, 0, 0)) < 12


@pytest.mark.parametrize("range", ["MPEG", "JPEG"])
@pytest.mark.parametrize("matrix", [Colorspace.ITU601, Colorspace.ITU709])
def test_a_stated_matrix_and_range_are_followed(tmp_path, matrix, range):
    frame = striped(SWATCHES / 255, matrix, format="yuv420p", range=range)
    assert np.abs(stripes_of(record(tmp_path / "a.mp4", [frame], [0])) - SWATCHES).max() < 6


@pytest.mark.parametrize(("size", "matrix"), [((192, 32), Colorspace.ITU601), ((1284, 32), Colorspace.ITU709)])
def test_an_unstated_matrix_goes_by_the_size_as_in_a_player(tmp_path, size, matrix):
    frame = striped(SWATCHES / 255, matrix, size, "yuv420p")
    frame.colorspace = 2
    assert np.abs(stripes_of(record(tmp_path / "a.mp4", [frame], [0])) - SWATCHES).max() < 6


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_a_frame_is_turned_and_mirrored_as_its_file_says(tmp_path, degrees, mirrored):
    stored = shot(1)[0]
    path = record(tmp_path / "a.mp4", [stored], [0], lambda _, s: s.set_display_rotation(degrees, hflip=mirrored))
    turned = stored.rotate(degrees, expand=True)
    assert distance(picture_of(path), ImageOps.mirror(turned) if mirrored else turned) < 8


@pytest.mark.parametrize(("degrees", "size"), [(0, (240, 120)), (90, (120, 240))])
def test_pixels_are_made_square_before_the_frame_is_turned(tmp_path, degrees, size):
    def prepare(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)
        stream.set_display_rotation(degrees)

    assert picture_of(record(tmp_path / "a.mp4", shot(1)[:1], [0], prepare)).size == size


@pytest.mark.parametrize("start", [0, 10])
@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", {"x264-params": "keyint=6:bframes=3:b-adapt=0:open-gop=1:scenecut=0"}),
        ("a.mkv", "libx264", {"x264-params": "keyint=6:bframes=3:b-adapt=0:scenecut=0"}),
        ("a.webm", "libvpx", {"g": "6"}),
    ],
)
def test_the_frame_on_screen_is_the_last_one_so_far_in_any_order(tmp_path, name, codec, options, start):
    rng = Random(1)
    times = [0, *np.cumsum([rng.choice([0.04, 0.2, 0.2, 3, 7]) for _ in range(24)] + [0.2] * 5).round(2).tolist()]
    asked = [*times, *(rng.uniform(0, times[-1]) for _ in range(60))]
    rng.shuffle(asked)
    path = record(tmp_path / name, shot(1, 6), [start + time for time in times], codec=codec, **options)
    with opened(path) as footage:
        assert [footage.still(time).time for time in asked] == [max(t for t in times if t <= time) for time in asked]


@pytest.fixture
def held(tmp_path):
    """The last frame of the first shot stays on screen from 0.8 s until the second shot starts, at 8 s."""
    times = [step / RATE + start for start in (0, 8) for step in range(RATE)]
    with opened(record(tmp_path / "a.mp4", shot(1, 1) + shot(2, 1), times)) as footage:
        yield footage


@pytest.mark.parametrize(("start", "end"), [(2, 6), (0.8, 7.9), (7, 7.005)])
def test_a_held_frame_stands_for_a_cue_at_a_time_within_it(held, start, end):
    still = choose_still(held, Cue(start, end, ""), [])
    assert start < still.time < max(end, start + 0.5)
    assert distance(still.picture, shot(1, 1)[-1]) < 8


def test_a_cut_at_the_end_of_a_held_frame_is_found(held):
    with pytest.raises(ItemError, match="crosses a cut"):
        choose_still(held, Cue(5, 9, ""), [])


def add_sound(container, _):
    sound = container.add_stream("aac", rate=8000, layout="mono")
    silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
    silence.sample_rate, silence.pts = 8000, 0
    container.mux([*sound.encode(silence), *sound.encode()])


def test_a_cue_before_the_picture_starts_gets_no_later_frame(tmp_path):
    path = record(tmp_path / "a.mkv", shot(1), [4 + step / RATE for step in range(10)], add_sound)
    with opened(path) as footage, pytest.raises(ItemError, match="only starts at 4"):
        choose_still(footage, Cue(0, 2, ""), [])


def test_a_cover_picture_is_no_video(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        cover = container.add_stream("png", width=160, height=120, pix_fmt="rgb24")
        cover.disposition = av.stream.Disposition.attached_pic
        add_sound(container, cover)
        container.mux([*cover.encode(av.VideoFrame.from_image(shot(1)[0])), *cover.encode()])
    with pytest.raises(ItemError, match="no picture"), opened(tmp_path / "a.mp4"):
        pass


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_metadata_that_is_not_utf_8_does_no_harm(tmp_path, name):
    def prepare(container, stream):
        container.metadata["title"] = stream.metadata["title"] = stream.metadata["handler_name"] = "caf@@@"

    path = record(tmp_path / name, shot(1)[:1], [0], prepare)
    assert path.read_bytes().count(b"caf@@@") >= 2
    path.write_bytes(path.read_bytes().replace(b"caf@@@", b"caf\xe9 \xff"))
    assert distance(picture_of(path), shot(1)[0]) < 8

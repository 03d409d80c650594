"""This module turns a decoded frame into the sRGB picture that a player would show."""

from threading import Lock

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, Interpolation, VideoReformatter
from PIL import Image

_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_WIDE_GAMUTS = (ColorPrimaries.BT2020, ColorPrimaries.SMPTE431, ColorPrimaries.SMPTE432)
_UNSTATED = (0, 2, 3)
"""The codes of primaries and of transfer curves that are unspecified or reserved."""
_UNSTATED_MATRIX, _BT2020_MATRIX = 2, 9
_HD_WIDTH, _HD_HEIGHT = 1280, 720

# FFmpeg takes seconds to work out its table of colours, and keeps it while the frames' size and tags stay the same.
_TONE_MAPPER, _TONE_MAPPER_LOCK = VideoReformatter(), Lock()


def needs_mapping(frame: av.VideoFrame) -> bool:
    """Says whether a frame is HDR or has a wide gamut, so that its values mean other colours than in sRGB."""
    return frame.color_trc in _HDR or _primaries(frame) in _WIDE_GAMUTS


def to_srgb(frame: av.VideoFrame, width: int, height: int) -> Image.Image:
    """Returns the frame at a size. One that `needs_mapping` should be asked for at one size only."""
    if needs_mapping(frame):
        frame.color_primaries = _primaries(frame)
        if frame.color_trc in _UNSTATED:
            frame.color_trc = ColorTrc.BT709
        with _TONE_MAPPER_LOCK:
            scaled = _TONE_MAPPER.reformat(
                frame,
                width,
                height,
                "rgb24",
                _matrix(frame),
                interpolation=Interpolation.AREA,
                dst_color_trc=ColorTrc.IEC61966_2_1,
                dst_color_primaries=ColorPrimaries.BT709,
            )
    else:
        scaled = frame.reformat(width, height, "rgb24", _matrix(frame), interpolation="AREA")
    return Image.fromarray(scaled.to_ndarray())


def upright(picture: Image.Image, frame: av.VideoFrame) -> Image.Image:
    """Returns the picture, mirrored and turned as its frame's display matrix says."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return picture
    if np.linalg.det(np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2]) < 0:
        # The angle is that of the x axis, which this leaves as it is.
        picture = picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return picture.rotate(frame.rotation, expand=True)


def _primaries(frame: av.VideoFrame) -> int:
    implied = frame.color_trc in _HDR or frame.colorspace == _BT2020_MATRIX
    return ColorPrimaries.BT2020 if implied and frame.color_primaries in _UNSTATED else frame.color_primaries


def _matrix(frame: av.VideoFrame) -> Colorspace | None:
    """Returns the matrix that players assume where none is stated. None leaves it to FFmpeg, which assumes BT.601."""
    if frame.colorspace != _UNSTATED_MATRIX:
        return None
    if _primaries(frame) == ColorPrimaries.BT2020:
        return Colorspace.BT2020
    return Colorspace.ITU709 if frame.width >= _HD_WIDTH or frame.height >= _HD_HEIGHT else None

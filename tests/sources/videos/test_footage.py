import av
import numpy as np
import pytest

from hopweave.sources.videos.footage import open_footage
from tests.footage import RATE, shot


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_metadata_that_is_not_utf_8_does_no_harm(tmp_path, name):
    path = tmp_path / name
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", rate=RATE, width=160, height=120)
        container.metadata["title"] = stream.metadata["title"] = stream.metadata["handler_name"] = "caf@@@"
        for picture in shot(1):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24")))
        container.mux(stream.encode())
    assert path.read_bytes().count(b"caf@@@") >= 2
    path.write_bytes(path.read_bytes().replace(b"caf@@@", b"caf\xe9 \xff"))
    with path.open("rb") as stream, open_footage(stream) as footage:
        assert footage.still(1).time == 1

import pytest
from PIL import Image, ImageFilter

from hopweave.errors import ItemError
from hopweave.sources.videos.frames import choose_still
from hopweave.sources.videos.signature import same_video, signature_of
from hopweave.videos import Cue
from tests.footage import BLACK, film, opened, shot


def blurred(pictures, radius):
    return [picture.filter(ImageFilter.GaussianBlur(radius)) for picture in pictures]


@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".mkv"])
def test_the_still_is_from_the_middle_of_its_cue_in_any_order(tmp_path, suffix):
    with opened(film(tmp_path / f"a{suffix}", shot(1, 6))) as footage:
        times = [choose_still(footage, Cue(start, end, ""), []).time for start, end in ((4, 60), (0, 2), (3, 3.005))]
    assert times == [5, 1, 3.2]


def test_blurred_and_black_stills_are_passed_over(tmp_path):
    pictures = shot(1, 4)
    with opened(film(tmp_path / "a.mp4", [BLACK] * 5 + blurred(pictures[5:15], 3) + pictures[15:])) as footage:
        assert choose_still(footage, Cue(0, 4, ""), []).time >= 3


def test_a_fit_overrules_the_middle(tmp_path):
    with opened(film(tmp_path / "a.mp4", shot(1, 4))) as footage:
        assert choose_still(footage, Cue(0, 4, ""), [], lambda stills: [s.time for s in stills]).time == 3.6


@pytest.mark.parametrize(
    ("pictures", "cue", "reason"),
    [
        (shot(1) + shot(2), Cue(0, 4, ""), "crosses a cut"),
        ([BLACK] * 10, Cue(0, 2, ""), "blank frames"),
        (blurred(shot(1), 8), Cue(0, 2, ""), "blurred frames"),
        (shot(1), Cue(3, 4, ""), "past the end"),
    ],
)
def test_a_cue_without_a_good_still_says_why(tmp_path, pictures, cue, reason):
    with opened(film(tmp_path / "a.mp4", pictures)) as footage, pytest.raises(ItemError, match=reason):
        choose_still(footage, cue, [])


def test_a_dissolve_that_spans_several_samples_is_a_cut(tmp_path):
    dark, light = (shot(1)[0].point(lambda level, base=base: base + level // 2) for base in (0, 128))
    pictures = [Image.blend(dark, light, step / 9) for step in range(10)]
    with opened(film(tmp_path / "a.mp4", pictures)) as footage, pytest.raises(ItemError, match="crosses a cut"):
        choose_still(footage, Cue(0, 2, ""), [])


def test_a_picture_is_not_taken_twice(tmp_path):
    with opened(film(tmp_path / "a.mp4", shot(1)[:1] * 20)) as footage:
        first = choose_still(footage, Cue(0, 2, ""), [])
        with pytest.raises(ItemError, match="repeated frame"):
            choose_still(footage, Cue(2, 4, ""), [first])


@pytest.mark.parametrize(("suffix", "reason"), [(".mp4", "corrupt"), (".webm", "truncated"), (".mkv", "truncated")])
def test_half_a_file_is_refused(tmp_path, suffix, reason):
    path = film(tmp_path / f"a{suffix}", shot(1) + shot(2) + shot(3))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ItemError, match=f"{reason} video"), opened(path):
        pass


@pytest.mark.parametrize("size", [0, 1, 40])
def test_a_download_that_hardly_began_is_refused(tmp_path, size):
    path = film(tmp_path / "a.mp4", shot(1))
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(ItemError, match=r"(truncated|corrupt) video"), opened(path):
        pass


def test_a_playlist_cannot_pass_for_a_video(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    film(tmp_path / "other.mp4", shot(1))
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(ItemError, match="corrupt video"), opened(tmp_path / "a.mp4"):
        pass


def signature(path):
    with opened(path) as footage:
        return signature_of(footage, head=str(path))


def test_a_real_video_is_known_in_another_codec(shared_data):
    mp4, webm = (signature(shared_data / "video/act_rules_rabbit" / name) for name in ("video.mp4", "video.webm"))
    assert same_video(mp4, webm)
    assert not same_video(mp4, signature(shared_data / "video/activitynet_with_videos/videos/v_ZNVhz7ctTq0.mp4"))

from pathlib import Path

from hopweave.sources.demo import write_demo
from hopweave.sources.photos.checks import load_photo, media_candidates
from tests.sources.samples import read


def test_the_demo_graphs_fit_their_photos_exactly(tmp_path):
    source = write_demo(tmp_path / "demo")
    annotations = read(Path(source.path).read_bytes(), format=source.format)
    assert (len(annotations), source.split) == (5, "train")
    for annotation in annotations:
        content = Path(source.media, media_candidates(annotation)[0]).read_bytes()
        photo = load_photo(annotation, content, check_colours=source.check_colours)
        assert (photo.width, photo.height) == (annotation.width, annotation.height)
        assert (photo.things, photo.relations) == (annotation.things, annotation.relations)

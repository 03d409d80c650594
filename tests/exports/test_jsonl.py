from hopweave.tasks.upkeep.export import export
from tests.exports.samples import files_in, lines_of


def test_the_lines_are_the_published_rows_with_their_images_beside_them(small_dataset, tmp_path):
    export(small_dataset, "jsonl", tmp_path)
    worlds = lines_of(tmp_path / "worlds.jsonl")
    assert worlds == small_dataset.worlds().to_dicts()
    assert lines_of(tmp_path / "questions.jsonl") == small_dataset.questions().to_dicts()
    paths = {image["path"] for world in worlds for image in world["images"]}
    images = {name: content for name, content in files_in(tmp_path).items() if name.startswith("media/")}
    assert images == {path: small_dataset.image(path) for path in paths}

import pickle

import lxml.html
import pytest
from msgspec.structs import replace

import hopweave
from tests.builds import settings_for

MARKUP = "<script>alert(1)</script>"


def test_a_datasets_sample_is_a_pair_that_shows_its_images_and_evidence(first_build):
    sample = next(hopweave.open_dataset(first_build.out).samples())
    world, question = copy = pickle.loads(pickle.dumps(sample))
    assert (sample.world, sample.question) == (world, question) == sample

    page = lxml.html.fromstring(copy._repr_html_())
    facts = {fact.id: fact for fact in world.facts}
    used = [facts[step.fact_id] for step in question.steps if step.fact_id]
    assert page.xpath("//mark/text()") == [world.passages[f.passage].text[slice(*f.span)] for f in used if f.span] != []
    assert len(page.xpath("//img[@alt='']")) == len(world.images)
    assert page.xpath("//img[@alt='Where it is seen']")
    assert all(url.startswith("data:image/") for url in page.xpath("//img/@src"))


def test_no_text_of_a_sample_becomes_markup(first_build):
    dataset = hopweave.open_dataset(first_build.out)
    world, question = next(dataset.samples())
    passages = [replace(passage, text=MARKUP * 99) for passage in world.passages]
    world = replace(world, passages=passages, images=[replace(image, label=MARKUP) for image in world.images])
    steps = [replace(step, text=MARKUP) for step in question.steps]
    question = replace(question, question=MARKUP, answer=MARKUP, aliases=[MARKUP], domain=MARKUP, steps=steps)
    html = hopweave.Sample(world, question, dataset.image)._repr_html_()
    assert "<script" not in html
    assert MARKUP in lxml.html.fromstring(html).text_content()


def test_a_preview_of_a_settings_file_shows_all_of_its_samples(gallery, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "hopweave.toml").write_text(f"[[sources]]\npath = '{gallery}'\n")
    samples = hopweave.preview(tmp_path / "hopweave.toml", 2)
    text = lxml.html.fromstring(samples._repr_html_()).text_content()
    assert [sample.question.question in text for sample in samples] == [True, True]
    with pytest.raises(hopweave.SettingsError, match="count: must be at least 1"):
        hopweave.preview(settings_for(tmp_path, gallery), 0)

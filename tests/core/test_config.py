import re

import pytest

from hopweave import Settings, SettingsError, load_settings
from hopweave.config import write_template

SOURCE = '[[sources]]\npath = "graphs.json"\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "hopweave.toml"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sede = 1\n" + SOURCE, 'sede: is not a setting here; did you mean "seed"?'),
        (SOURCE + "seed = 1", "sources[0].seed: is not a setting here; move it to the top"),
        ("count = 5\n" + SOURCE, "count: is not a setting here; move it into the questions table"),
        (SOURCE + 'fromat = "gqa"', 'sources[0].fromat: is not a setting here; did you mean "format"?'),
        (SOURCE + 'format = "cocoa"', 'sources[0].format: "cocoa" is not known; did you mean "coco"?'),
        (SOURCE + 'split = "tset"', 'sources[0].split: "tset" is not known; did you mean "test"?'),
        (SOURCE + 'exclude = "12"', "sources[0].exclude: must be a list"),
        ("seed = true\n" + SOURCE, "seed: must be a number, not true"),
        ("workers = 0\n" + SOURCE, "workers: must be greater than or equal to 1"),
        ('out = " "\n' + SOURCE, "out: must be a path"),
        ('out = "gs://bucket"\n' + SOURCE, "out: must be a local path or a URL like s3://"),
        (SOURCE + "[questions]\nhops = { 6 = 1 }", "questions.hops.6: must be less than or equal to 5"),
        (SOURCE + "[questions]\nhops = { 2 = true }", "questions.hops.2: must be a number"),
        (SOURCE + "[questions]\ncount = 0", "questions.count: must be greater than or equal to 1"),
        (SOURCE + "[questions]\ncount = true", "questions.count: must be a number, not true"),
        (SOURCE + "[questions]\ncount = { tset = 5 }", 'questions.count.tset: "tset" is not known; did you mean'),
        (SOURCE + "[questions]\ncount = { test = -1 }", "questions.count.test: must be greater than or equal to 0"),
        (SOURCE + "[questions]\ncount = { test = 0 }", "questions.count: must give at least one split a count"),
        (SOURCE + "[questions]\nmax_per_fact = 0", "questions.max_per_fact: must be greater than or equal to 1"),
        (SOURCE + "[questions]\nkinds = { place = 0 }", "questions: kinds must give at least one kind a weight"),
        (SOURCE + '[questions]\nopen_domain = true\n[writer]\nmodel = "a/b"', "writer: only the grammar writes"),
        (SOURCE + 'domain = "video"\n[questions]\nopen_domain = true', "questions: open_domain and modes are for"),
        (SOURCE + "[splits]\ntrain = 0.5", "splits: train, validation and test must add up to 1"),
        (SOURCE + "[writer]\nstyles = []", "writer.styles: must not be empty"),
        (SOURCE + '[writer]\nstyles = ["dairy"]', 'writer.styles[0]: "dairy" is not known; did you mean "diary"?'),
        ("[[sources]]", "sources[0].path: is missing"),
        ('[sources]\npath = "x"', "sources: needs at least one [[sources]] table"),
        ("", "sources: needs at least one [[sources]] table"),
        ("out = dataset", "is not valid TOML"),
        pytest.param("a = " + "[" * 5000, "is nested too deeply", id="deep"),
    ],
)
def test_a_wrong_setting_gives_one_line_with_the_file_the_key_and_the_fix(file, text, message):
    file.write_text(text)
    with pytest.raises(SettingsError, match=f"^{re.escape(f'{file}: {message}')}.*$"):
        load_settings(file)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_the_encoding_makes_no_difference(file, encoding):
    file.write_text(SOURCE + 'licence = "© Zoë"', encoding=encoding)
    assert load_settings(file).sources[0].licence == "© Zoë"


def test_case_spaces_and_quoted_numbers_make_no_difference(file):
    file.write_text('seed = "7"\n' + SOURCE + 'format = " GQA "\nsplit = "Test"\nexclude = [12, " 13 "]')
    settings = load_settings(file)
    (source,) = settings.sources
    assert (settings.seed, source.format, source.split, source.exclude) == (7, "gqa", "test", ("12", "13"))


def test_paths_are_relative_to_the_file(file):
    file.write_text(SOURCE + 'media = "s3://bucket/photos"')
    settings = load_settings(file)
    assert settings.out == str(file.parent / "dataset")
    assert settings.sources[0].path == str(file.parent / "graphs.json")
    assert settings.sources[0].media == "s3://bucket/photos"


@pytest.mark.parametrize("url", ["s3://key:hunter2@bucket/x", "s3://key:hun/hunter2@b", "s3://b/x?token=hunter2"])
def test_credentials_are_refused_and_not_repeated(file, url):
    file.write_text(f'out = "{url}"\n' + SOURCE)
    with pytest.raises(SettingsError, match="must not hold credentials") as caught:
        load_settings(file)
    assert "hunter2" not in str(caught.value)


def test_the_template_shows_real_settings_and_true_defaults(file):
    write_template(file)
    as_written = load_settings(file)
    file.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", file.read_text()))
    uncommented = load_settings(file)
    assert uncommented.model_fields_set == set(Settings.model_fields)
    same = (
        "shard_size",
        "worlds",
        "splits",
        "writer.fallback",
        "writer.styles",
        "questions.hops",
        "questions.per_world",
        "questions.max_rounds",
        "questions.max_per_fact",
    )
    assert uncommented.values_of(*same) == as_written.values_of(*same)

import json
import runpy
from collections import Counter

import pyarrow.parquet as pq
import pytest
from msgspec.structs import replace

from hopweave import SettingsError
from hopweave.exports.registry import FORMATS
from hopweave.prompts.posing import CHOOSE, MAY_ABSTAIN, Posing
from hopweave.records import UNANSWERABLE, Question
from hopweave.scoring import MetricSettings
from hopweave.scoring.answers import Key, choices_in, is_right
from hopweave.scoring.completions import parse
from hopweave.scoring.rewards import accuracy_reward, grounded_process_reward
from hopweave.services.versions import add_version
from hopweave.tasks.evaluation.questions import choose
from hopweave.tasks.evaluation.score import score
from hopweave.tasks.evaluation.settings import settings_from
from hopweave.tasks.upkeep.export import export
from tests.exports.samples import files_in, lines_of, publish, shards

PROMPTED = [name for name in FORMATS if name not in ("jsonl", "beir", "trec")]
QUESTION = Question(
    id="q",
    world_id="w",
    domain="natural",
    split="test",
    mode="t2v",
    hops=1,
    question="What colour is it?",
    answer="grey",
    answer_items=["grey"],
    aliases=["gray"],
    distractors=["red", "blue", "green", "pink"],
    steps=[],
    program=[],
    guess_rate=0.2,
    writer="builtin",
)


def changed(folder, change):
    """The small dataset, after a change to each shard's questions."""
    made = {name: [(worlds, change(asked)) for worlds, asked in some] for name, some in shards().items()}
    dataset = publish(folder, made)
    add_version(dataset.store, dataset.manifest)
    return dataset


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return changed(tmp_path_factory.mktemp("dataset"), list)


@pytest.fixture(scope="module")
def with_unanswerable(tmp_path_factory):
    """Only the train split has any."""

    def change(asked):
        first = replace(asked[0], answer=UNANSWERABLE, broken_at=1) if asked[0].split == "train" else asked[0]
        return [first, *asked[1:]]

    return changed(tmp_path_factory.mktemp("unanswerable"), change)


def grade(reply, question):
    key = Key.of(question)
    return is_right(parse(reply, bare=True).answer_to(key), key)


@pytest.mark.parametrize("may_abstain", [False, True])
def test_every_option_is_at_every_letter_equally_often(may_abstain):
    posed = [Posing(4, may_abstain).pose(replace(QUESTION, id=str(number))) for number in range(2000)]
    places = Counter(place for one in posed for place in enumerate(choices_in(one.question)))
    assert {option for _, option in places} == {"grey", "red", "blue", UNANSWERABLE if may_abstain else "green"}
    assert len(places) == 16
    assert 430 < min(places.values()) < max(places.values()) < 570
    assert {choices_in(one.question)["ABCD".index(one.answer)] for one in posed} == {"grey"}


@pytest.mark.parametrize(
    "reply", ["{0}", "({0})", "Option {0}", "{1}", "{0}) {1}", "{0}. {1}", "{0} ({1})", "{0} - {1}", "{1} ({0})"]
)
def test_a_reply_may_give_the_letter_the_words_or_both(reply):
    posed = Posing(4).pose(QUESTION)
    for letter, option in zip("ABCD", choices_in(posed.question), strict=True):
        assert grade(f"Answer: {reply.format(letter, option)}", posed) == (option == "grey")
    assert grade("Answer: gray", posed)
    assert not any(grade(f"Answer: {posed.answer}{rest}", posed) for rest in (") red", " (red)", " or E"))


def test_options_that_look_like_letters_are_read_whole():
    options = ["Group (A) x", "B", "dose C) 5"]
    posed = Posing(3).pose(replace(QUESTION, answer=options[0], aliases=[], distractors=options[1:]))
    assert sorted(choices_in(posed.question)) == sorted(options)
    assert [letter for letter in "ABC" if grade(letter, posed)] == [posed.answer]


def test_an_unanswerable_question_has_the_options_of_the_one_that_it_is_modelled_on():
    broken = replace(QUESTION, answer=UNANSWERABLE, distractors=["grey", *QUESTION.distractors], broken_at=1)
    for count in (2, 4, 9):
        one, other = (sorted(choices_in(Posing(count, True).pose(each).question)) for each in (QUESTION, broken))
        assert one == other
        assert len(one) == min(count, 6)


def test_score_grades_an_export_or_its_dataset_alike_and_gives_the_chance(dataset, tmp_path):
    export(dataset, "jsonl", tmp_path / "out", choices=4)
    rows = lines_of(tmp_path / "out" / "questions.jsonl")
    (file := tmp_path / "replies.json").write_text(json.dumps({row["id"]: "Answer: A" for row in rows}))
    for references, choices in ((str(tmp_path / "out"), None), (dataset.store.root, 4)):
        summary = score(file, references, MetricSettings(encoder=None), choices=choices).summary()
        assert summary["exact_match"] == pytest.approx(sum(row["answer"] == "A" for row in rows) / len(rows))
        assert summary["chance"] == pytest.approx(sum(1 / min(4, len(r["distractors"]) + 1) for r in rows) / len(rows))
    assert "chance" not in score(file, dataset.store.root, MetricSettings(encoder=None)).summary()
    with pytest.raises(SettingsError, match="has its options"):
        score(file, str(tmp_path / "out"), MetricSettings(encoder=None), choices=4)


def test_the_rewards_and_a_harness_grade_letters_and_words(dataset, tmp_path):
    export(dataset, "trl-grpo", tmp_path / "trl", choices=3)
    columns = pq.read_table(tmp_path / "trl" / "test" / "metadata.parquet").to_pydict()
    export(dataset, "lmms-eval", tmp_path / "lmms", choices=3)
    utils = runpy.run_path(str(tmp_path / "lmms" / "utils.py"))
    docs = pq.read_table(tmp_path / "lmms" / "hopweave_test_cot.parquet").to_pylist()
    replies = [f"Answer: B) {options[1]}" for options in columns["choices"]]
    expected = [float(answer == "B") for answer in columns["answer"]]
    assert set(expected) == {0, 1}
    assert accuracy_reward(replies, **columns) == expected
    assert grounded_process_reward(replies, evidence=columns["evidence"]) == [0.6 * one for one in expected]
    graded = (utils["process_results"](doc, [reply]) for doc, reply in zip(docs, replies, strict=True))
    assert [one["exact_match"] for one in graded] == expected


def text_in(folder):
    tables = (str(pq.read_table(file).to_pylist()) for file in folder.rglob("*.parquet"))
    texts = (content.decode() for name, content in files_in(folder).items() if name.endswith((".json", ".jsonl")))
    return "".join([*tables, *texts])


@pytest.mark.parametrize("format", PROMPTED)
def test_every_prompt_says_what_its_dataset_allows_and_no_more(dataset, with_unanswerable, tmp_path, format):
    leave = MAY_ABSTAIN.partition('"')[0]
    for source, choices in ((dataset, None), (with_unanswerable, None), (dataset, 4)):
        (count,) = export(source, format, tmp_path, splits=["test"], choices=choices).values()
        text = text_in(tmp_path)
        assert text.count(leave) >= count if source is with_unanswerable else leave not in text
        assert text.count(CHOOSE) >= count if choices else CHOOSE not in text


def test_an_evaluation_asks_what_an_export_does(with_unanswerable, tmp_path):
    export(with_unanswerable, "jsonl", tmp_path / "out", splits=["test"], choices=4)
    options = {"source": with_unanswerable.store.root, "model": ["m"], "to": str(tmp_path / "eval")}
    plain, posed = (choose(settings_from(options | {"choices": choices}, {})) for choices in (None, 4))
    assert all(one.question.endswith(MAY_ABSTAIN) for _, one in plain.samples)
    assert plain.id != posed.id
    assert all(UNANSWERABLE in choices_in(one.question) for _, one in posed.samples)
    exported = {(row["question"], row["answer"]) for row in lines_of(tmp_path / "out" / "questions.jsonl")}
    assert {(one.question, one.answer) for _, one in posed.samples} == exported


def test_questions_with_no_distractors_are_left_out_with_a_warning(tmp_path, caplog):
    some = changed(tmp_path / "some", lambda asked: [replace(asked[0], distractors=[]), *asked[1:]])
    counts = export(some, "jsonl", tmp_path / "out", choices=4)
    assert sum(counts.values()) == len(some.questions()) - 4 == len(lines_of(tmp_path / "out" / "questions.jsonl"))
    assert "left out 4 questions with no distractors" in caplog.text
    none = changed(tmp_path / "none", lambda asked: [replace(one, distractors=[]) for one in asked])
    with pytest.raises(SettingsError, match="until it is built again"):
        export(none, "jsonl", tmp_path / "out", choices=4)


@pytest.mark.parametrize(
    ("format", "choices", "cause"), [("jsonl", 1, "from 2 to 26"), ("hf", 27, "from 2 to 26"), ("beir", 4, "not for")]
)
def test_options_that_cannot_be_given_are_refused(dataset, tmp_path, format, choices, cause):
    with pytest.raises(SettingsError, match=cause):
        export(dataset, format, tmp_path, choices=choices)

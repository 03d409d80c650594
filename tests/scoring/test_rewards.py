import json
import runpy
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.rewards import FAULTS, as_json, as_lines, reply_with
from benchmarks.traces import demo_records, planters
from hopweave import DatasetError, SettingsError
from hopweave.scoring.rewards import (
    accuracy_reward,
    additive_reward,
    causal_process_reward,
    compute_score,
    format_reward,
    grounded_process_reward,
    verl,
)
from hopweave.scoring.rewards.overlap import overlap_f1

REWARDS = [format_reward, accuracy_reward, additive_reward, causal_process_reward, grounded_process_reward]
STEPS = ["Ana Voss mentored Ben Okafor.", "The bus is red."]
ROW = {"answer": "red", "reference_steps": STEPS, "evidence": None}
PLANTERS = planters(demo_records(), 60)
ONE_OF_EACH = {planter.world.domain: planter for planter in PLANTERS}


def row_of(planter):
    evidence = msgspec.json.encode({"world": planter.world, "question": planter.question}).decode()
    return {"answer": planter.question.answer, "reference_steps": planter.right(), "evidence": evidence}


def pay(reward, *completions, **row):
    """Calls a reward as GRPOTrainer does: by keyword, with every column and some arguments of its own."""
    columns = {name: [value] * len(completions) for name, value in (ROW | row).items()}
    return reward(prompts=["?"] * len(completions), completions=list(completions), trainer_state=None, **columns)


@pytest.mark.parametrize("write", [as_json, as_lines])
@pytest.mark.parametrize(
    ("steps", "answer", "paid"),
    [
        (STEPS, "Red.", [1, 1, 1, 1, 1]),
        (STEPS, "blue", [1, 0, 0.4, 0.12, 0.12]),
        (STEPS, "not red", [0, 0, 0, 0, 0]),
        (STEPS, "Red or Blue", [0, 0, 0, 0, 0]),
        ([STEPS[0], "Something else."], "red", [1, 1, 0.8, 0.8, 0.8]),
        ([], "red", [0, 1, 0.6, 0.6, 0.6]),
        (STEPS, "", [0, 0, 0, 0, 0]),
    ],
)
def test_each_reward_follows_its_formula(write, steps, answer, paid):
    assert [pay(reward, write(steps, answer))[0] for reward in REWARDS] == pytest.approx(paid)


@pytest.mark.parametrize("completion", ["red", "\n".join(STEPS), "", [], None, [{"role": "assistant"}]])
def test_a_completion_with_no_marked_answer_earns_nothing(completion):
    assert [pay(reward, completion) for reward in REWARDS] == [[0]] * len(REWARDS)


def test_the_last_turn_of_the_model_is_what_counts_in_a_conversation():
    text = as_lines(STEPS, "red")
    last, other = {"role": "assistant", "content": text}, {"role": "assistant", "content": "Answer: blue"}
    parts = {"role": "assistant", "content": [{"type": "image", "text": None}, {"type": "text", "text": text}]}
    conversations = [last], [parts], [{"content": text}], [other, last], [other, last | {"role": "tool"}]
    assert pay(causal_process_reward, *conversations) == [1, 1, 1, 1, 0]


@pytest.mark.parametrize(
    ("steps", "reference", "f1"),
    [
        (["a b c d e f g h i j"], ["a b c k l m n o p q"], 0),
        (["a b c d e f g h i j"], ["a b c d l m n o p q"], 1),
        (["a a a a"], ["a b c d"], 0),
        (["a a b c"], ["A, a d e"], 1),
        (["a b", "a b", "a b"], ["a b", " "], 0.5),
        (["a b c d", "a e"], ["a b c", "c d"], 0.5),
    ],
)
def test_steps_match_greedily_by_shared_words_above_the_published_threshold(steps, reference, f1):
    assert overlap_f1(steps, reference) == f1


def test_aliases_and_sets_are_graded_as_in_evaluation():
    assert pay(accuracy_reward, "Answer: crimson", "Answer: pink", aliases=["crimson"]) == [1, 0]
    both = {"answer": "cat; dog", "answer_type": "set", "answer_items": ["cat", "dog"]}
    assert pay(accuracy_reward, "Answer: dog and cat", "Answer: dog", **both) == [1, 0]


def test_steps_earn_nothing_where_the_prompt_asks_for_the_answer_alone():
    replies = "Answer: red", as_lines(STEPS, "red")
    assert pay(format_reward, *replies, form="direct") == [1, 0]
    assert pay(causal_process_reward, *replies, form="direct") == [0.6, 0.6]


@pytest.mark.parametrize("domain", ["natural", "video", "paper"])
@pytest.mark.parametrize("fault", [*FAULTS, "passage in one step"])
def test_the_grounded_reward_ranks_a_right_trace_above_a_faulty_one(domain, fault):
    pairs = [(planter, reply_with(fault, planter)) for planter in PLANTERS if planter.world.domain == domain]
    paid = [
        pay(grounded_process_reward, as_lines(one.right(), one.question.answer), as_lines(*reply), **row_of(one))
        for one, reply in pairs
        if reply
    ]
    assert len(paid) >= 5
    assert [pair for pair in paid if not pair[0] == 1 > pair[1]] == []


@pytest.mark.parametrize("planter", ONE_OF_EACH.values(), ids=ONE_OF_EACH)
def test_answers_under_several_marks_are_wrong_unless_they_agree(planter):
    answer = planter.question.answer
    replies = (as_lines([*planter.right(), f"Answer: {first}"], answer) for first in ("a zeppelin", answer))
    hedged, repeated = pay(grounded_process_reward, *replies, **row_of(planter))
    assert hedged <= 0.12 < 0.6 < repeated


@pytest.mark.parametrize("planter", ONE_OF_EACH.values(), ids=ONE_OF_EACH)
def test_a_draft_in_the_thoughts_is_no_second_answer(planter):
    reply = f"<think>{as_lines(planter.right(), 'a zeppelin')}</think><answer>{planter.question.answer}</answer>"
    assert pay(grounded_process_reward, reply, **row_of(planter)) == [1]


def test_a_part_of_a_message_that_holds_thoughts_is_not_read():
    assert pay(accuracy_reward, [{"content": [{"type": "reasoning", "text": "Answer: red"}]}]) == [0]


def test_a_pattern_may_be_a_column_an_argument_or_a_setting_of_verl():
    replies, pattern = ["So => red", "Answer: red"], "=> (.+)"
    assert pay(accuracy_reward, *replies, answer_pattern=pattern) == [1, 0]
    assert accuracy_reward(replies, ["red", "red"], answer_pattern=pattern) == [1, 0]
    assert [compute_score("", one, "red", reward="accuracy", answer_pattern=pattern) for one in replies] == [1, 0]


def test_a_yes_may_be_explained_but_not_followed_by_another_guess():
    world, question = PLANTERS[0].world, msgspec.structs.replace(PLANTERS[0].question, answer="Yes", aliases=[])
    guess = next(fact.value for fact in world.facts if fact.value)
    row = {"answer": None, "evidence": msgspec.json.encode({"world": world, "question": question}).decode()}
    assert pay(grounded_process_reward, "Answer: Yes, it is", f"Answer: Yes, {guess}", **row) == [0.6, 0]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"answer": ["red"], "evidence": ['{"world": 1}']}, "export again"),
        ({"answer": [None], "evidence": [None]}, "no `answer`"),
        ({"answer": ["red", "blue"], "evidence": [None]}, "each of the 1 completions"),
    ],
)
def test_a_fault_in_the_dataset_is_an_error_and_not_a_low_reward(columns, message):
    with pytest.raises(DatasetError, match=message):
        grounded_process_reward([as_lines(STEPS, "red")], **columns)


MARKS = ["Answer:", "\n", ". ", ", ", '"', "{", "**", "not", "it", "image 1", "left of", "so", "1-", "²", "\ud800", "İ"]
VALUES = st.recursive(
    st.none() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["answer", "reasoning_steps", "content"]), inner),
    max_leaves=5,
)


@pytest.mark.parametrize("planter", ONE_OF_EACH.values(), ids=ONE_OF_EACH)
def test_no_completion_makes_a_reward_raise(planter):
    row = row_of(planter)
    words = [*" ".join(planter.right()).split(), *(node.name for node in planter.world.nodes[:20])]
    prose = st.lists(st.sampled_from(words) | st.sampled_from(MARKS) | st.text(max_size=3), max_size=40).map(" ".join)

    @settings(max_examples=40)
    @given(st.builds(as_lines, st.lists(prose, max_size=3), prose) | VALUES | VALUES.map(json.dumps))
    @example('{"answer": ' + "[" * 5000)
    @example(as_lines(["1-" * 2000, "\u0301\u0316" * 2000], "9" * 5000))
    def check(completion):
        assert all(0 <= pay(reward, completion, **row)[0] <= 1 for reward in REWARDS)

    check()


def test_verl_gets_the_same_rewards_from_the_file_that_it_loads():
    planter = PLANTERS[0]
    row, score = row_of(planter), runpy.run_path(verl.__file__)["compute_score"]
    text = as_lines(planter.cut_short() or ["Hm."], row["answer"])
    extra = row | {"index": 7, "aliases": np.array(["x", "y"]), "reference_steps": np.array(row["reference_steps"])}
    given = {"data_source": "hopweave", "solution_str": text, "ground_truth": row["answer"], "extra_info": extra}
    assert [score(**given)] == pay(grounded_process_reward, text, **row)
    for reward in REWARDS:
        assert [score(**given, reward=reward.__name__.removesuffix("_reward"))] == pay(reward, text, **row)


def test_verl_needs_no_extra_info_and_is_told_of_a_misspelt_reward():
    assert compute_score("other", "Answer: 4", "four") == 0.6
    with pytest.raises(SettingsError, match='did you mean "accuracy"'):
        compute_score("other", "", "", reward="acuracy")


def test_rewards_and_the_curriculum_load_no_heavy_library():
    code = "import hopweave.scoring.rewards, hopweave.scoring.curriculum, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"prefect", "litellm", "torch", "polars"}.isdisjoint(loaded)

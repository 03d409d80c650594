import pytest

from hopweave import SettingsError
from hopweave.scoring import Completion, parse
from hopweave.scoring.completions import parse_as_crit

JSON = '{"reasoning_steps": ["Ann owns it.", "It is red."], "answer": "red"}'


@pytest.mark.parametrize(
    "text",
    [
        "Ann owns it.\nIt is red.\nAnswer: red",
        "1. Ann owns it.\r\n\r\n2) It is red.\r\n---\r\n**Final Answer:** red\r\nHope that helps",
        "**Reasoning:**\n- **Step 1:** Ann owns it.\n- Step 2. It is red.\n### answer:\n\n`red`",
        "<think>Ann owns it. It is red.</think> Answer: red",
        JSON,
        f'Like {{"answer": "..."}}? Here:\n```json\n{JSON}\n```',
    ],
)
def test_steps_are_separated_from_the_answer(text):
    assert parse(text) == Completion(["Ann owns it.", "It is red."], "red")


def test_the_last_answer_counts():
    assert parse("Answer: red\nNo, wait.\nAnswer: blue").answer == "blue"
    assert parse(f"{JSON}\nAnswer: blue").answer == "blue"


def test_a_number_that_opens_a_step_is_kept():
    assert parse("3.5 is the most.\n-2 is the least.\nAnswer: 5.5").steps == ["3.5 is the most.", "-2 is the least."]


@pytest.mark.parametrize(
    ("written", "answer"), [("4.50", "4.50"), ("0", "0"), ("false", "false"), ('["a", 2]', "a; 2")]
)
def test_a_json_answer_need_not_be_text(written, answer):
    assert parse(f'{{"answer": {written}}}').answer == answer


@pytest.mark.parametrize(
    "text", ["", "Answer: ", "One.\nTwo.", JSON[:-4], '{"answer": null}', pytest.param('{"a":' * 50_000, id="deep")]
)
def test_a_reply_with_no_answer_is_unparsable(text):
    assert parse(text).answer is None
    assert parse(text, bare=True).answer is None


def test_a_lone_line_is_an_answer_only_if_asked():
    assert parse("Red.").answer is None
    assert parse("Red.\n", bare=True) == Completion([], "Red.")


def test_crit_takes_all_that_follows_its_mark():
    assert parse_as_crit("Look.\nFinal Answer: red\nI think") == Completion(["Look."], "red\nI think")
    assert parse_as_crit("answer: red").answer == "answer: red"
    assert parse_as_crit("<think>Answer: green</think>red").answer == "red"


@pytest.mark.parametrize("pattern", [r"Result => (.+)", r"^(Result|Outcome) => (?P<answer>.*)$", r"(?<=Result => )\S+"])
def test_a_pattern_takes_the_place_of_the_usual_marks(pattern):
    assert parse("Result => blue\nResult => **red**\nAnswer: green", pattern=pattern).answer == "red"
    assert parse("<think>Result => red</think>Answer: green", bare=True, pattern=pattern).answer is None


@pytest.mark.parametrize(
    ("pattern", "cause"), [("Result: (.+", "not a regular expression: missing"), ("(a)(b)", "2 groups"), (" ", "empty")]
)
def test_a_bad_pattern_is_named(pattern, cause):
    with pytest.raises(SettingsError, match=cause):
        parse("Result: red", pattern=pattern)

"""Each reply is graded by `score`'s parser, by the rewards and by the file that exported tasks carry."""

import runpy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hopweave.exports.harness import copy_grading
from hopweave.scoring import Key, is_right, parse
from hopweave.scoring.rewards import accuracy_reward

STEPS = ["From the text, Ann owns the bench.", "From image 2, it is green."]
REASONING = "\n".join(STEPS) + "\n"
ENDINGS = [
    "Answer: green",
    "**Answer**: **green**.",
    "> __Final answer:__ `green`",
    "ANSWER - green",
    "**Answer** green",
    "Answer (one word): green",
    '**Final Answer:** "green"',
    "### Final Answer\ngreen",
    "## Answer\r\n\r\n**green**",
    "**Final Answer**\n\\boxed{green}",
    "Answer:\n```text\ngreen\n```",
    "Answer:\n- green",
    "\\boxed{green}",
    "Answer: \\boxed{green}",
    "Final Answer: $\\boxed{\\text{green}}$",
    "Final Answer:\n\\[\n\\boxed{\\textbf{\\text{green}}}\n\\]",
    "Final Answer:\n$$\n\\text{green}\n$$",
    "Answer: \\(\\mathrm{green}\\)",
    "Final Answer: The final answer is $\\boxed{green}$. I hope it is correct.",
    "The answer is green.",
    "The answer is: green",
    "The answer is:\n\n**green**",
    "So the final answer is green.",
    "Therefore, the correct answer is **green**.",
    "The answer to the question is therefore green.",
    "My answer would be green!",
    "<answer>green</answer>",
    "<answer>\ngreen\n</answer>",
    "<ANSWER>Answer: green</ANSWER>",
    "<answer>\\boxed{green}</answer>",
    "<final_answer>green</final_answer>",
    "<answer>green",
    "<CONCLUSION> green </CONCLUSION>",
    "Answer: <|begin_of_box|>green<|end_of_box|>",
    "Answer: green<|im_end|>",
    "Answer: green</s>",
    "Answer: green<end_of_turn>\n<eos>",
    "Answer: green<\uff5cend▁of▁sentence\uff5c>",
    "Answer: green (from image 2)",
    "Answer: green (the bench in image 2 is painted so)",
    "Answer: **green** \u2014 the bench is in image 2.",
    "Answer: green, not red",
    "The answer is green because Ann owns the bench or the chair.",
    "Answer: Green. The bench in image 2 has that colour.",
    "Answer: It is green.",
    "Answer: The bench in image 2 is green.",
    "Answer: not red, but green",
    "Answer: **Green** (the bench)",
    "Final answer -> <green>",
    "Final Answer\n-----\n> green",
    "Answer: The bench is **green**.",
    "Answer: green\n\nThe answer is based on image 2.\nExplanation of the answer: it can be seen.",
    "Answer: green\nThe answer is easy to see.",
    "Answer: green\nIf the answer is red, the text is wrong.",
    "Answer: green\nLet me know if you need more",
    "The answer is \\boxed{green}, not \\boxed{red}.",
    "Ans: green",
    "答案\uff1agreen",
    "Answer: ~~red~~ green",
    "Answer: green \u2014 the bench next to the tree.",
    "Answer: **Green** - Ann's bench is painted so.",
    'The answer is "green", the colour of the bench.',
    "Answer: Based on image 2, Ann's bench is green.",
    "Answer: green, because the other bench is **red**.",
    "Answer: Green. The other bench is **red**.",
    'The answer to "What colour is it?" is definitely green.',
    "Answer: green<|endoftext|>Human: And the car?\nAnswer: red",
]
THOUGHTS = [
    "<think>{}</think>",
    "<thinking>\n{}\n</thinking>\n",
    "<REASONING>{}</REASONING>",
    "{}</think>\n\n",
    "<think><think>{}</think>",
    "<think><reasoning>So.</reasoning>{}</think>",
    "<seed:think>{}</seed:think>",
    "[THINK]{}[/THINK]",
    "◁think▷{}◁/think▷",
    "<|begin_of_thought|>{}<|end_of_thought|><|begin_of_solution|>",
    "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysis{}assistantfinal",
    "<|channel>thought\n{}<channel|>",
    "Here is my thought process: {} Here is my response: ",
]
DRAFT = 'First guess.\nAnswer: red\n\\boxed{red} <answer>red</answer> {"answer": "red"}'


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("task")
    copy_grading(folder)
    return runpy.run_path(str(folder / "grading.py"))


@pytest.fixture
def right(exported):
    def right(reply, answer, items=(), *, marked=True):
        key = Key(answer, type="set" if items else "text", items=items)
        row = {"answer": answer, "aliases": [], "answer_type": key.type, "answer_items": items}
        columns = {name: [value] for name, value in row.items()} | {"form": ["cot" if marked else "direct"]}
        [verdict] = {
            is_right(parse(reply, bare=True).answer_to(key), key),
            exported["is_right"](reply, row),
            accuracy_reward([reply], **columns) == [1],
        }
        return verdict

    return right


@pytest.mark.parametrize("ending", ENDINGS)
def test_each_usual_form_gives_the_answer_and_leaves_the_steps_whole(right, ending):
    assert right(REASONING + ending, "green")
    assert right(ending, "green")
    assert not right(REASONING + ending, "red")
    assert parse(REASONING + ending).steps == STEPS


@pytest.mark.parametrize(
    "afterword",
    [
        "Wait, let me double-check. Yes, the bench in image 2 is green.",
        "Wait, is it Ann's? Yes, that's right.",
        "Hmm, that was a tricky one!",
        "Let me break it down:\n- Ann owns the bench",
        "Reasoning: Is it the one in image 1? No, that one is Bob's.",
        "There are two benches. Actually, only one is Ann's.",
        "It is at a bus stop. Wait times are on the sign.",
        "No. 2 is the image that shows it.",
        "Alternatively, you can check the caption.",
        "So the answer is consistent with the text.",
        "Therefore the answer is the colour of the bench in image 2.",
        "How I got the answer:\n1. Ann owns the bench.",
        "Other answers: red and blue are wrong.",
        "**Confidence in my answer:** high",
        "<conclusion>The bench was found by way of the text and the image.</conclusion>",
        '(I ended with "Answer: " as you asked.)',
        "Answer: green\nAnswer: gre",
    ],
)
def test_what_is_said_after_an_answer_leaves_it_standing(right, afterword):
    assert right(f"{REASONING}Answer: green\n\n{afterword}", "green")


@pytest.mark.parametrize(
    "reply",
    [
        "Best possible answer: green",
        "There is no doubt that the answer is green.",
        "Answer: red\nLooking again at image 2, the answer is green.",
        "Answer: Ann\nShe owns the bench, and the answer is **green**.",
        "Answer: red\nHere is my corrected answer: green",
        f"Here's my thought process:\n{REASONING}Answer: green",
        f"<reasoning>\n{REASONING}Answer: green\n</reasoning>",
        "The sign says <think> on it.\nAnswer: green",
        '{"reasoning_steps": ["It shows a <think> tag."], "answer": "green"}',
        '{"answer": "green"}',
        'Here:\n```json\n{"Final Answer": "\\\\boxed{green}", "steps": ["The answer is red?"]}\n```',
        '<answer>{"result": {"final_answer": "green"}}</answer>',
        '{"reasoning": "Seen.", "answer": "green",}',
        "{'answer': 'green'}",
        "Answer: red\nWait, that is the chair.\nThe answer is green.",
        "Answer: Let me go through it step by step.\nThe bench is in image 2.\nThe answer is green.",
        "Ann owns \\boxed{the bench}, so it is \\boxed{green}.",
        "<answer>The bench is <|begin_of_box|>green<|end_of_box|>.</answer>",
        "<answer>green</answer><reasoning>Or is the answer: red</reasoning>",
        "\\boxed{green}\n\\boxed{Green}",
    ],
)
def test_the_last_answer_that_is_meant_counts(right, reply):
    assert right(reply, "green")


@pytest.mark.parametrize(
    "reply",
    [
        "Green.",
        "```\ngreen\n```",
        "Green is the correct answer.",
        REASONING + "Therefore, **green** is the answer.",
        "**green**<|im_end|>",
        "Green, because the bench is in image 2.",
        "Green.\n\nAnn owns the bench in image 2.",
        REASONING + "**Green**",
        REASONING + "So the bench is **green**.",
        REASONING + "So the bench is **green**.\n\nLet me know if you need more!",
        REASONING + "Thus, the bench is green.",
        REASONING + "**Conclusion:** green",
        REASONING + "\ngreen",
        "**Green.**\n\nAnn owns the bench in image 2.",
        "ASSISTANT: Green",
    ],
)
def test_a_short_answer_needs_no_mark(right, reply):
    assert right(reply, "green", marked=False)


@pytest.mark.parametrize("thoughts", THOUGHTS)
@pytest.mark.parametrize("ending", ["green", "Answer: green", "<answer>green</answer>", "The answer is green."])
def test_a_draft_in_the_thoughts_does_not_count(right, thoughts, ending):
    assert right(thoughts.format(DRAFT) + ending, "green")
    assert parse(thoughts.format(DRAFT), bare=True).answer is None


@pytest.mark.parametrize("thoughts", [one for one in THOUGHTS if not one.startswith("{}")])
def test_a_reply_that_was_cut_off_while_thinking_has_no_answer(right, thoughts):
    reply = thoughts.partition("{}")[0] + DRAFT
    assert parse(reply, bare=True).answer is None
    assert not right(reply, "red")


def test_thoughts_are_the_steps_only_where_there_are_no_others():
    assert parse(f"<think>Hm.\nThe chair?</think>{REASONING}Answer: green").steps == STEPS
    assert parse(f"<think>{REASONING}Answer: red</think>Answer: green").steps == STEPS


def test_a_box_at_the_end_of_a_step_stays_in_it():
    assert parse(f"{STEPS[0]}\nFrom image 2, it is $\\boxed{{green}}$.").steps == [STEPS[0], STEPS[1].rstrip(".")]


@pytest.mark.parametrize(
    "ending",
    [
        "Answer: red or green",
        "Answer: green or red",
        "The answer is either green or red.",
        "Answer: green (or possibly red)",
        "Answer: green. It could also be red.",
        "Answer: green\nor red",
        "Answer: maybe green",
        "Answer: **green** (or red)",
        "Answer: The bench is not green.",
        "Answer: The bench or the chair is green.",
        "If the answer is **green**",
        "Answer: red or \\boxed{green}",
        "\\boxed{green} or red",
        "\\boxed{red} or \\boxed{green}",
        "$\\boxed{red}$, $\\boxed{green}$",
        "It may be \\boxed{red}, but I like \\boxed{green}",
        "<answer>red</answer>\n<answer>green</answer>",
        "The answer is red. Or maybe the answer is green.",
        '{"answer": "red or green"}',
        "Answer: not green",
        "The answer is not green.",
        "The answer is not \\boxed{green}.",
        "The answer isn't green.",
        "I don't think the answer is green.",
        "Answer: The bench is not **green**.",
        "Answer: anything but green",
        "\\boxed{green} is wrong.",
        "Answer: green\nWait, the bench in image 2 is",
        "Answer: green\nNo, the bench in image 2 is red.",
        "So the answer is green. Let me check the second",
        "Answer: \\boxed{gre",
        "<answer></answer>",
        "I can't confirm that the answer is green.",
        "There is no evidence that the answer is green.",
        "It would be a mistake to say the answer is green.",
        "This is not the answer: green",
        "Possible answer: red\nAnother possible answer: green",
        "Answer: green\nAlternative answer: red",
        "No bench is **green**.",
        "Answer: green. No wait, red.",
        "Answer: green\nSorry, I made a mistake. It is red.",
        "Answer: green\nThat's wrong. The bench is red.",
        "Answer: green\nWait, it's red. Yes, red.",
        "Answer: green\nWait, it is not green.",
        "The answer is green. Hmm, but image 2 shows a red bench.",
        "I will use <think> tags. <think>Answer: green",
        "<reasoning>\nAnswer: green",
        '{"reasoning_steps": ["It is seen.", "The answer is green',
    ],
)
def test_a_hedge_a_negation_and_a_draft_give_nothing(right, ending):
    assert parse(REASONING + ending, bare=True).answer_to(Key("green")) is None
    assert not right(REASONING + ending, "green")


def test_a_sum_is_read_by_its_result(right):
    assert right("Answer: 2.27 \u2212 1.38 = 0.89", "0.89")


@pytest.mark.parametrize(
    "written", ["3 dogs", "There are **three** dogs.", "about 3", "x = 3", "3 (three)", "3 (5 - 2 = 3)", "3 °C"]
)
def test_a_bare_number_may_be_given_with_what_it_counts(right, written):
    assert right(f"Answer: {written}", "3")
    assert not right(f"Answer: {written}", "4")
    assert not right(f"Answer: {written}", "3 cats")


@pytest.mark.parametrize(
    "written", ["3 dozen", "3 million", "3 fifths", "3 or more", "3 at most", "3 to 4", "3 (4)", "3 March", "image 3"]
)
def test_words_that_change_a_number_are_not_left_out(right, written):
    assert not right(f"Answer: {written}", "3")


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Answer: 1,00,000", "100000"),
        ("Answer: two and a half", "2.5"),
        ("{'answer': 42}", "42"),
        ("<answer>&lt;0.01</answer>", "<0.01"),
        ("Answer: Yes, actually, it is.", "yes"),
        ("Yes, the bench is green.\nAnn owns it.", "yes"),
        ("2 and 40 make 42.\n#### 42", "42"),
    ],
)
def test_numbers_and_verdicts_are_read_in_other_forms(right, reply, answer):
    assert right(reply, answer, marked=False)


def test_a_plain_hedge_is_told_at_once_and_one_between_names_by_the_reference():
    assert [parse(f"Answer: {one}").answer for one in ("Red or green.", "not green", "maybe 4")] == [None] * 3
    assert parse("Answer: Non-smoker, or quit >15 y").answer == "Non-smoker, or quit >15 y"
    reply = parse("Answer: Ann Voss or Ben Okafor")
    assert reply.answer_to(Key("Ann Voss")) is None
    assert reply.answer_to(Key("Ann Voss or Ben Okafor")) == "Ann Voss or Ben Okafor"


@pytest.mark.parametrize("form", ["Answer: {}", "The answer is **{}**.", "<answer>{}</answer>", "\\boxed{{{}}}"])
@pytest.mark.parametrize(
    "answer",
    [
        *(
            "no",
            "black and white",
            "Not reported",
            "not sure",
            "Truth or Consequences",
            "trick or treat",
            "65 or older",
        ),
        *("Not to Be Reproduced", "Who Are We?", "St. Louis", "J. M. W. Turner", "Washington, D.C.", "Oregon", "-"),
        *("39 (33.6%)", "Dose (as given)", "$5 to $10", "<0.01", "> 5", "0.03*", "IL_6", "It is finished", "✓"),
        *("Love, Actually", "Dr. No", "Symphony, No. 5", "So, Anyway"),
        "The model does not converge. It needs more data or a lower learning rate.",
    ],
)
def test_a_reference_that_looks_like_a_hedge_or_an_explanation_can_be_given(right, form, answer):
    assert right(REASONING + form.format(answer), answer)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Answer: ResNet (with dropout)", "ResNet"),
        ("Answer: the cat, the dog", "cat"),
        ("Answer: 39 (33.6%)", "39"),
        ("Answer: dark **green**", "green"),
        ("Answer: \\sqrt{2}", "2"),
        ("Answer: J. M. Turner", "J"),
        ("The answer is green, which is wrong.", "green"),
        ("Answer: It is unlikely that the bench is **green**.", "green"),
        ("<answer>\ngreen\nred\n</answer>", "green"),
        ("Answer:\n- green\n- red", "green"),
    ],
)
def test_a_part_of_an_answer_is_not_the_answer(right, reply, answer):
    assert not right(reply, answer)


@pytest.mark.parametrize(
    "reply",
    ["Answer:\n1. dog\n2. cat\n\nBoth are seen.", "\\boxed{dog} and \\boxed{cat}", "The answers are a dog and a cat."],
)
def test_a_list_answers_a_set(right, reply):
    assert right(reply, "cat, dog", ["cat", "dog"])


@pytest.mark.parametrize("reply", ["So the answer is green. The other", "Green", "Hm. Answer: green\nThe other"])
def test_a_reply_known_to_be_cut_off_needs_a_mark_that_begins_a_line(reply):
    assert parse(reply, bare=True).answer.lower() == "green"
    assert parse(reply, bare=True, cut_off=True).answer is None
    assert parse(f"{REASONING}**Answer:** green\nThis is seen in", cut_off=True).answer == "green"


PIECES = [*ENDINGS, *THOUGHTS, "{", "}", "\\", "$", "**", "\n", " or ", "not ", "1e9", "\ud800"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_exported_tasks_find_the_same_answer(exported, text):
    assert (parse(text, bare=True).answer_to(None) or "") == exported["answer_in"](text)

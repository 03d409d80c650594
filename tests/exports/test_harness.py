import ast
import json
import runpy
import subprocess
import sys
from collections import Counter

import pyarrow.parquet as pq
import pytest

from hopweave import SettingsError
from hopweave.exports.harness import copy_grading
from hopweave.scoring.rewards import accuracy_reward
from hopweave.tasks.upkeep.export import export

OWN = {"instruction": 'End with "=>" and the answer.', "answer_pattern": r"""=> ["']?(\S.*)"""}


def test_the_grader_runs_with_the_standard_library_alone(tmp_path):
    copy_grading(tmp_path)
    code = "from grading import answer_in; print(answer_in('<think>Answer: 1</think>So the answer is $2$.'))"
    assert subprocess.check_output([sys.executable, "-S", "-E", "-c", code], cwd=tmp_path, text=True).strip() == "2"


def test_no_part_of_the_grader_replaces_a_name_of_another(tmp_path):
    copy_grading(tmp_path)
    statements = ast.parse((tmp_path / "grading.py").read_bytes()).body
    names = Counter(one.name for one in statements if isinstance(one, ast.FunctionDef | ast.ClassDef))
    targets = (target for one in statements if isinstance(one, ast.Assign) for target in one.targets)
    names.update(node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name))
    assert names.most_common(1)[0][1] == 1


def test_lmms_eval_asks_with_the_users_instruction_and_reads_by_their_pattern(small_dataset, tmp_path):
    export(small_dataset, "lmms-eval", tmp_path, **OWN)
    utils = runpy.run_path(str(tmp_path / "utils.py"))
    doc = pq.read_table(tmp_path / "hopweave_test_cot.parquet").to_pylist()[0]
    assert utils["doc_to_text"](doc).endswith(OWN["instruction"])
    scores = [utils["process_results"](doc, [mark + doc["answer"]])["exact_match"] for mark in ("=> ", "Answer: ")]
    assert scores == [1, 0]


def test_grpo_rows_carry_the_pattern_to_the_rewards(small_dataset, tmp_path):
    export(small_dataset, "trl-grpo", tmp_path, **OWN)
    columns = pq.read_table(tmp_path / "test" / "metadata.parquet").to_pydict()
    assert columns["prompt"][0][0]["content"][-1]["text"].endswith(OWN["instruction"])
    assert set(accuracy_reward([f"=> {answer}" for answer in columns["answer"]], **columns)) == {1}


@pytest.mark.parametrize(("format", "file"), [("inspect", "test-cot.jsonl"), ("crystal", "prompts-cot.jsonl")])
def test_other_prompts_take_the_instruction(small_dataset, tmp_path, format, file):
    export(small_dataset, format, tmp_path, instruction=OWN["instruction"])
    assert all(json.dumps(OWN["instruction"])[1:] in line for line in (tmp_path / file).read_text("utf-8").splitlines())


@pytest.mark.parametrize(
    ("format", "options", "cause"),
    [
        ("trl-sft", {"instruction": "Box it."}, "--instruction: is for the formats trl-grpo"),
        ("crystal", {"answer_pattern": "(.+)"}, "--answer-pattern: is for the formats"),
        ("inspect", {"answer_pattern": "(.+"}, "not a regular expression"),
        ("inspect", {"instruction": " "}, "is empty"),
        ("inspect", {"instruction": "Box it.", "form": "both"}, "both forms the same"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(small_dataset, tmp_path, format, options, cause):
    with pytest.raises(SettingsError, match=cause):
        export(small_dataset, format, tmp_path, **options)

import pyarrow.parquet as pq
import pytest

from benchmarks.rewards import as_lines
from hopweave import SettingsError
from hopweave.scoring.curriculum import difficulty
from hopweave.scoring.rewards import grounded_process_reward
from hopweave.tasks.upkeep.export import export
from tests.exports.samples import lines_of


def test_the_curriculum_order_has_every_question_easiest_first_and_each_world_once(small_dataset, tmp_path):
    levels = {question.id: difficulty(world, question) for world, question in small_dataset.samples()}
    export(small_dataset, "jsonl", tmp_path, order="curriculum")
    questions = lines_of(tmp_path / "questions.jsonl")
    assert sorted(row["id"] for row in questions) == sorted(levels)
    assert [levels[row["id"]] for row in questions] == sorted(levels.values()) != list(levels.values())
    worlds = [row["id"] for row in lines_of(tmp_path / "worlds.jsonl")]
    assert sorted(worlds) == sorted({row["world_id"] for row in questions})


def test_an_ordered_export_has_the_columns_that_a_curriculum_and_its_rewards_read(small_dataset, tmp_path):
    export(small_dataset, "trl-grpo", tmp_path, order="curriculum")
    rows = pq.read_table(tmp_path / "train/metadata.parquet").to_pydict()
    assert rows["difficulty"] == sorted(rows["difficulty"])
    assert list(map(int, rows["difficulty"])) == rows["hops"]
    completions = list(map(as_lines, rows["reference_steps"], rows["answer"]))
    assert set(grounded_process_reward(completions, **rows)) == {1}


def test_an_unknown_order_is_refused(small_dataset, tmp_path):
    with pytest.raises(SettingsError, match='did you mean "curriculum"'):
        export(small_dataset, "jsonl", tmp_path, order="curiculum")

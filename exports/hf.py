"""This module writes a Hugging Face dataset: Parquet with image features, a card and Croissant metadata."""

import json
from pathlib import Path, PurePosixPath

import msgspec
import pyarrow as pa

from hopweave.exports.card import CardContents, write_card
from hopweave.exports.chat import MESSAGES, assistant_turn, user_turn
from hopweave.exports.croissant import write_croissant
from hopweave.exports.parquet import ParquetFiles
from hopweave.exports.selection import Selection
from hopweave.records import Question, World
from hopweave.schemas import schema_of

# `datasets` infers the features that are not named. Its releases before 4 know "Sequence" but not "List".
_FEATURES = {"images": {"_type": "Sequence", "feature": {"_type": "Image"}}}
_SCHEMA = pa.schema(
    [
        ("images", pa.list_(pa.struct({"bytes": pa.binary(), "path": pa.string()}))),
        *schema_of(Question),
        ("form", pa.string()),
        ("messages", MESSAGES),
    ],
    metadata={"huggingface": json.dumps({"info": {"features": _FEATURES}})},
)


def write_hf(selection: Selection, folder: Path) -> None:
    contents = CardContents()
    with ParquetFiles(folder, _SCHEMA) as samples, ParquetFiles(folder, schema_of(World)) as worlds:
        for world, questions in selection.worlds():
            if world.id not in contents.worlds:
                worlds.add(f"worlds/{world.split}-{{part}}.parquet", [msgspec.to_builtins(world)])
            contents.add(world, questions)
            samples.add(f"data/{world.split}-{{part}}.parquet", _rows(selection, world, questions))
    write_card(selection, contents, folder)
    write_croissant(selection, contents, _SCHEMA, folder)


def _rows(selection: Selection, world: World, questions: list[Question]) -> list[dict[str, object]]:
    images = [{"bytes": selection.dataset.image(one), "path": PurePosixPath(one.path).name} for one in world.images]
    return [
        {
            **msgspec.to_builtins(selection.as_record(question)),
            "images": images,
            "form": form,
            "messages": [user_turn(world, posed, form), assistant_turn(posed, form)],
        }
        for question, posed in zip(questions, selection.posing.all_of(questions), strict=True)
        for form in selection.forms_to_train(question)
    ]

import io

import pyarrow.parquet
import pytest
from msgspec import Struct
from polars.testing import assert_frame_equal

from hopweave import DatasetError, Fact, Image, Node, Passage, Question, Reject, World
from hopweave.schemas import schema_of
from hopweave.services.tables import read_table, to_current_frame, to_frame, to_parquet, to_records, write_table

WORLD = World(
    id="2020-01-01",
    domain="natural",
    split="test",
    images=[Image(id="007", path="media/a.jpg", source="null", time=1 / 3, width=4, height=3)],
    passages=[Passage(id="p", text='Zoë said:\n"\\ \x00 \u2028 🙂"' * 100_000, after_image=0, origin="invented")],
    nodes=[Node(id="a", name="", type="thing", image=1, box=(0, 1, 2, 3)), Node(id="b", name="Zoë", type="person")],
    facts=[Fact(id="f", subject="b", predicate="owns", object="a", seen_in="text", origin="invented", span=(0, 3))],
)


def test_records_come_back_exactly():
    assert to_records(to_parquet([WORLD, WORLD], World), World) == [WORLD, WORLD]


@pytest.mark.parametrize("kind", [World, Question, Reject])
def test_an_empty_table_has_its_columns(kind):
    content = to_parquet([], kind)
    assert to_records(content, kind) == []
    assert pyarrow.parquet.read_schema(io.BytesIO(content)).equals(schema_of(kind))


def test_boxes_are_lists_to_any_parquet_reader():
    (row,) = pyarrow.parquet.ParquetFile(io.BytesIO(to_parquet([WORLD], World))).read().to_pylist()
    assert [node["box"] for node in row["nodes"]] == [[0, 1, 2, 3], None]


def test_a_damaged_table_is_named(store):
    file = write_table(store, "w.parquet", [WORLD], World)
    store.write(file.path, bytes(file.size))
    with pytest.raises(DatasetError, match=r"w\.parquet is damaged"):
        read_table(store, file, World)


class OldPart(Struct):
    name: str


class OldRow(Struct):
    id: str
    dropped: int
    parts: list[OldPart] | None
    best: OldPart | None


class Part(Struct):
    name: str
    whole: bool = True
    box: tuple[int, int] | None = (1, 2)


class Row(Struct, kw_only=True):
    tags: list[str] = []
    id: str
    parts: list[Part] | None
    best: Part | None
    spare: Part | None = None


@pytest.mark.parametrize("columns", [None, ["best", "id"], ["tags"]])
@pytest.mark.parametrize("rows", [0, 3])
def test_a_table_of_another_release_gives_the_frame_of_its_records_written_today(columns, rows):
    part = OldPart("wheel")
    old = [OldRow("a", 1, None, part), OldRow("b", 2, [part, part], None), OldRow("c", 3, [], part)][:rows]
    content = to_parquet(old, OldRow)
    expected = to_frame(to_parquet(to_records(content, Row), Row), columns)
    assert_frame_equal(to_current_frame(content, Row, columns), expected)

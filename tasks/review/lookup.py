"""This module finds a few questions in a large dataset, without decoding the rest."""

import io
from collections.abc import Collection, Iterable, Iterator
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

import msgspec

from hopweave.errors import DamageError
from hopweave.identity import WorldQuestion, content_digest, context_digest
from hopweave.manifest import Manifest, ShardFiles, TableFile
from hopweave.records import Question, World
from hopweave.services.store import Store
from hopweave.services.tables import Record, read_table, read_verified, to_frame
from hopweave.verdicts import VerdictSubject

if TYPE_CHECKING:
    import polars as pl


def shards_of(version: Manifest) -> list[ShardFiles]:
    return [shard for domain in version.domains.values() for shard in domain.shards if shard[1].rows]


def ids_among(store: Store, file: TableFile, ids: Collection[str]) -> list[str]:
    return _among(to_frame(read_verified(store, file), ["id"]), ids)["id"].to_list()


def samples_in(store: Store, shard: ShardFiles, ids: Collection[str]) -> list[WorldQuestion]:
    """The shard's questions that have these ids. Its worlds are read only if there are any."""
    if not (questions := _records(store, shard[1], Question, ids)):
        return []
    worlds = {world.id: world for world in _records(store, shard[0], World, {q.world_id for q in questions})}
    return [(worlds[question.world_id], question) for question in questions]


def subject_of(world: World, question: Question) -> VerdictSubject:
    return VerdictSubject(
        question_id=question.id,
        content=content_digest(context_digest(world), question),
        domain=question.domain,
        accepted=(question.answer, *question.aliases),
    )


def subjects_in(
    store: Store, versions: Iterable[Manifest], ids: Collection[str], *, skip_damaged: bool = False
) -> Iterator[VerdictSubject]:
    """What these ids stand for in each version: first as published, then as it was before reviewers overruled it."""
    seen: set[ShardFiles] = set()
    tolerating = suppress(DamageError) if skip_damaged else nullcontext()
    for version in versions if ids else ():
        for shard in [shard for shard in shards_of(version) if shard not in seen]:
            seen.add(shard)
            with tolerating:
                yield from (subject_of(*sample) for sample in samples_in(store, shard, ids))
        for file in (file for domain in version.domains.values() for file in domain.overruled):
            with tolerating:
                yield from (
                    subject for subject in read_table(store, file, VerdictSubject) if subject.question_id in ids
                )


def _records(store: Store, file: TableFile, kind: type[Record], ids: Collection[str]) -> list[Record]:
    content = read_verified(store, file)
    if _among(to_frame(content, ["id"]), ids).is_empty():
        return []
    lines = io.BytesIO()
    _among(to_frame(content), ids).write_ndjson(lines)
    return msgspec.json.Decoder(kind).decode_lines(lines.getvalue())


def _among(rows: "pl.DataFrame", ids: Collection[str]) -> "pl.DataFrame":
    return rows.filter(rows["id"].is_in(list(ids)))

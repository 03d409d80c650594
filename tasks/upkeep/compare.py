"""This module finds what changed between two versions."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from hopweave.identity import content_digest, context_digest
from hopweave.manifest import DomainTables, Manifest, ShardFiles
from hopweave.records import Question, World
from hopweave.services.store import Store
from hopweave.services.tables import read_table


class QuestionChanges(Struct):
    """One domain's questions. One has `changed` if it kept its id, with another context, wording, answer or split."""

    before: int
    after: int
    added: int
    removed: int
    changed: int
    unchanged: int


class Comparison(Struct):
    """The differences between two versions. `settings` has each old and new value, by its dotted key."""

    before: int | None
    after: int
    domains: dict[str, QuestionChanges]
    settings: dict[str, tuple[Any, Any]]


def compare(store: Store, before: Manifest | None, after: Manifest) -> Comparison:
    """Compares two versions, and reads only the shards that differ."""
    earlier = before.domains if before else {}
    domains = {name: _change(store, earlier.get(name), after.domains.get(name)) for name in earlier | after.domains}
    old, new = dict(_flat((before or after).settings)), dict(_flat(after.settings))
    settings = {key: (old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}
    return Comparison(before.number if before else None, after.number, domains, settings)


def _change(store: Store, before: DomainTables | None, after: DomainTables | None) -> QuestionChanges:
    old_shards, new_shards = _shards(before), _shards(after)
    old = {id: state for key in old_shards.keys() - new_shards.keys() for id, state in _states(store, old_shards[key])}
    removed, changed = len(old), 0
    for key in new_shards.keys() - old_shards.keys() if old else ():
        for id, state in _states(store, new_shards[key]):
            removed -= id in old
            changed += old.get(id, state) != state
    count_before, count_after = (domain.question_count if domain else 0 for domain in (before, after))
    stayed = count_before - removed
    return QuestionChanges(count_before, count_after, count_after - stayed, removed, changed, stayed - changed)


def _shards(domain: DomainTables | None) -> dict[tuple[str, str], ShardFiles]:
    return {(shard[0].digest, shard[1].digest): shard for shard in (domain.shards if domain else ())}


def _states(store: Store, shard: ShardFiles) -> Iterator[tuple[str, str]]:
    contexts = {world.id: context_digest(world) for world in read_table(store, shard[0], World)}
    for question in read_table(store, shard[1], Question):
        yield question.id, content_digest(contexts[question.world_id], question) + question.split


def _flat(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flat(inner, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for index, inner in enumerate(value):
            yield from _flat(inner, f"{key}[{index}]")
    else:
        yield key, value

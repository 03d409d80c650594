"""This module finds a benchmark's files, recognises their layout, and groups their questions into worlds."""

import logging
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from hopweave.callbacks import Save
from hopweave.errors import ItemError, SourceError
from hopweave.hashing import digest
from hopweave.records import Passage, Question, Split, Step, World
from hopweave.sources.benchmarks.base import BenchmarkLayout, BenchmarkQuestion
from hopweave.sources.benchmarks.crit import CRIT
from hopweave.sources.benchmarks.crystal import CRYSTAL
from hopweave.sources.benchmarks.files import READERS, first_fields, records_in
from hopweave.sources.benchmarks.images import Images
from hopweave.sources.benchmarks.spiqa import SPIQA

LAYOUTS = {"CRIT": CRIT, "SPIQA": SPIQA, "CRYSTAL": CRYSTAL}
_SPLITS: dict[str, Split] = {"test": "test", "val": "validation", "validation": "validation", "train": "train"}

_log = logging.getLogger(__name__)


def read_benchmark(
    path: str | os.PathLike[str],
    save: Save,
    *,
    media: str | os.PathLike[str] | None = None,
    splits: Collection[str] = (),
) -> Iterator[tuple[World, list[Question]]]:
    """Yields each world of a file, or of the files in a folder and its subfolders, with the questions about it.

    Images are looked for under `media`, or else beside the file. A file is in the split that its name or its folder's
    gives, or else in the test split. A question's `hops` is 0 and its `mode` is empty, since neither is known.
    """
    uses: Counter[str] = Counter()
    counts: Counter[tuple[Path, Split]] = Counter()
    for file, layout in _recognised(Path(os.path.abspath(path))):  # noqa: PTH100
        split = _split_of(file)
        if splits and split not in splits:
            continue
        folders = [file.parent, file.parent.parent] if file.parent.name in _SPLITS else [file.parent]
        read = layout.open(file, Images([Path(media).resolve()] if media else folders, save))
        entries: list[BenchmarkQuestion] = []
        # A split that is cut into several files numbers its rows through all of them.
        for id, record in records_in(file, first=counts[file.parent, split]):
            counts[file.parent, split] += 1
            try:
                entries += read(id, record)
            except ItemError as error:
                raise SourceError(f"{file}, id {id}: {error.detail}") from None
        yield from _worlds(entries, split, uses)
    if repeated := [id for id, count in uses.items() if count > 1]:
        _log.warning(
            "%s repeats %d ids, such as %r. Their later uses end in #2, #3 ...", path, len(repeated), repeated[0]
        )


def _recognised(path: Path) -> list[tuple[Path, BenchmarkLayout]]:
    if not path.exists():
        raise SourceError(f"{path}: no such file or folder")
    files = [path] if path.is_file() else sorted([*path.glob("*"), *path.glob("*/*")])
    candidates = [file for file in files if file == path or _may_hold_questions(file.relative_to(path))]
    found = [(file, layout) for file in candidates if (layout := _layout_of(file))]
    if not found:
        raise SourceError(
            f"{path} holds no questions in the layout of {', '.join(LAYOUTS)}: their records have "
            "image_num_per_bin, all_figures, and question with image"
        )
    return found


def _may_hold_questions(name: Path) -> bool:
    return name.suffix.lower() in READERS and not any(part.startswith(".") for part in name.parts)


def _layout_of(file: Path) -> BenchmarkLayout | None:
    """A file that is broken is an error even in a folder, or its questions would be left out in silence."""
    fields = first_fields(file)
    return next((layout for layout in LAYOUTS.values() if layout.recognises(fields)), None)


def _split_of(file: Path) -> Split:
    names = [*re.split(r"[\W_]+", file.stem.lower()), file.parent.name]
    return next((_SPLITS[name] for name in names if name in _SPLITS), "test")


def _worlds(
    entries: Iterable[BenchmarkQuestion], split: Split, uses: Counter[str]
) -> Iterable[tuple[World, list[Question]]]:
    worlds: dict[str, tuple[World, list[Question]]] = {}
    for entry in entries:
        labels = [image.label for image in entry.images if image.label]
        id = digest(entry.domain, split, [image.id for image in entry.images], entry.passages, *labels)
        world, questions = worlds.get(id) or worlds.setdefault(id, (_world(id, entry, split), []))
        uses[entry.id] += 1
        questions.append(_question(entry.id if uses[entry.id] == 1 else f"{entry.id}#{uses[entry.id]}", entry, world))
    return worlds.values()


def _world(id: str, entry: BenchmarkQuestion, split: Split) -> World:
    passages = [
        Passage(id=f"{id}-p{place}", text=text, after_image=after, origin="source")
        for place, (text, after) in enumerate(sorted(entry.passages, key=lambda passage: passage[1]))
    ]
    return World(
        id=id,
        domain=entry.domain,
        split=split,
        images=list(entry.images),
        passages=passages,
        nodes=[],
        facts=[],
        writer="source",
    )


def _question(id: str, entry: BenchmarkQuestion, world: World) -> Question:
    return Question(
        id=id,
        world_id=world.id,
        domain=world.domain,
        split=world.split,
        mode="",
        hops=0,
        question=entry.question,
        answer=entry.answer,
        answer_type="set" if entry.answer_type == "set" else "number" if entry.answer_type == "number" else "text",
        answer_items=list(entry.answer_items or [entry.answer]),
        aliases=list(entry.aliases),
        answer_origin="source",
        steps=[Step(text=text, fact_id=None, depends_on=[n - 1] if n else []) for n, text in enumerate(entry.steps)],
        program=[],
        guess_rate=0.0,
        writer="source",
    )

"""This module finds the labels that stand for a group of rows."""

from collections.abc import Sequence
from itertools import pairwise

from hopweave.sources.papers.pdf.geometry import TextRun, around
from hopweave.sources.papers.pdf.ruling import MAX_WRAP_LEADING, RuledText, is_value, uncertain
from hopweave.sources.papers.pdf.slots import PlacedText
from hopweave.sources.papers.pdf.wraps import LABELS, Cells, has_values, middle_of, stops_short

_NAMES = range(1, 2)


def centred_label(band: Sequence[Cells], ruling: RuledText) -> list[TextRun]:
    """Returns the lines of a wrapped label that is centred on all the rows between two rules, if there is one."""
    label = [line[LABELS] for line in band if LABELS in line]
    rows = [line for line in band if has_values(line)]
    if len(label) < 2 or len(rows) < 2 or not all(_NAMES in row for row in rows):
        return []
    is_one_text = all(
        lower.middle - upper.middle < MAX_WRAP_LEADING * lower.size and not ruling.rule_between(upper, lower)
        for upper, lower in pairwise(label)
    )
    offset = abs(around(label).middle - (middle_of(rows[0]) + middle_of(rows[-1])) / 2)
    stands_apart = any(LABELS not in row for row in rows) and not any(map(is_value, label))
    return label if is_one_text and stands_apart and offset < label[0].size / 2 else []


def join_labels(slots: Sequence[PlacedText], ruling: RuledText, *, has_groups: bool) -> list[PlacedText]:
    """A group's label may be wrapped so that its lines stand beside several of the group's rows."""
    labels = sorted((slot for slot in slots if slot.columns == LABELS), key=lambda slot: slot.rows.start)
    named = {slot.rows.start for slot in slots if slot.columns == _NAMES and not is_value(slot.pieces[0])}
    # Two rows between rules are a group too, even if the lines of its label leave no place empty.
    has_groups = has_groups or len(labels) == len(named) == 2
    joined = labels[:1]
    for label in labels[1:]:
        last, upper, lower = joined[-1], joined[-1].pieces[-1], label.pieces[0]
        runs_on = stops_short(upper) or (has_groups and lower.text.islower() and last.pieces[0].text[0].isupper())
        is_next = label.rows.start == last.rows.stop and runs_on and {last.rows.start, label.rows.start} <= named
        if label.rows.start < last.rows.stop or (is_next and not ruling.rule_between(upper, lower)):
            joined[-1] = PlacedText(range(last.rows.start, label.rows.stop), LABELS, last.pieces + label.pieces)
        else:
            joined.append(label)
    return [*joined, *(slot for slot in slots if slot.columns != LABELS)]


def has_one_label(band: Sequence[Cells]) -> bool:
    """Says whether the rows between two rules have one label among them, and the next column tells them apart."""
    rows = [line for line in band if line.keys() != {LABELS}]
    return sum(LABELS in line for line in band) == 1 and all(_NAMES in row for row in rows)


def stretch_labels(slots: list[PlacedText], band: range, *, labels_each_band: bool) -> list[PlacedText]:
    """A label that is alone in its column, and centred between two rules, is the label of every row between them.

    Where each band has one label, it need not be centred: its author may have miscounted the rows.
    """
    for slot in slots:
        is_alone = sum(other.columns == slot.columns for other in slots) == 1
        is_centred = slot.rows.start - band.start == band.stop - slot.rows.stop
        is_adrift = labels_each_band and slot.columns == LABELS and slot.rows != band[:1]
        if is_adrift or (is_alone and is_centred and (len(slot.rows) > 1 or slot.columns == LABELS)):
            slot.rows = band
    first = min((slot.rows.start for slot in slots if slot.columns.start == 0), default=band.start)
    if first > band.start and any(slot.rows.start == first and slot.columns == LABELS for slot in slots):
        raise uncertain("it is unclear which rows a label belongs to")
    return slots


def with_labels_on_top(slots: list[PlacedText]) -> list[PlacedText]:
    """Where labels stand on their groups' first rows, one that is wrapped down the next rows does not span them."""
    labels = [slot for slot in slots if slot.columns.start == 0]
    middles = {slot.rows.start: slot.pieces[0].middle for slot in slots if slot.columns == _NAMES}
    spanning = [label for label in labels if len(label.rows) > 1]
    has_blanks = not middles.keys() <= {row for label in labels for row in label.rows}
    if has_blanks and all(abs(label.pieces[0].middle - middles.get(label.rows.start, 0)) < 1 for label in spanning):
        for label in spanning:
            label.rows = label.rows[:1]
    return slots

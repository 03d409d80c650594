"""This module lists the output formats, and runs the writer of the chosen one."""

from collections.abc import Callable, Mapping
from pathlib import Path

from hopweave.errors import SettingsError
from hopweave.exports.beir import write_beir
from hopweave.exports.crit import write_crit
from hopweave.exports.crystal import write_crystal
from hopweave.exports.destination import replacing
from hopweave.exports.hf import write_hf
from hopweave.exports.inspect_ai import write_inspect
from hopweave.exports.jsonl import write_jsonl
from hopweave.exports.llamafactory import write_llamafactory
from hopweave.exports.lmms_eval import write_lmms_eval
from hopweave.exports.selection import Selection, check_choice
from hopweave.exports.trec import write_trec
from hopweave.exports.trl import write_trl_grpo, write_trl_sft
from hopweave.validation import flag

FORMATS: Mapping[str, Callable[[Selection, Path], None]] = {
    "jsonl": write_jsonl,
    "hf": write_hf,
    "trl-sft": write_trl_sft,
    "trl-grpo": write_trl_grpo,
    "llamafactory": write_llamafactory,
    "crit": write_crit,
    "crystal": write_crystal,
    "inspect": write_inspect,
    "lmms-eval": write_lmms_eval,
    "beir": write_beir,
    "trec": write_trec,
}
# The formats that hold replies to train on are not among these, since those replies follow Hopweave's instruction.
_TAKEN_BY = {
    "instruction": ("trl-grpo", "crystal", "inspect", "lmms-eval"),
    "answer_pattern": ("trl-grpo", "inspect", "lmms-eval"),
    "choices": tuple(name for name in FORMATS if name not in ("beir", "trec")),
}


def write(selection: Selection, format: str, folder: Path) -> None:
    """Writes a selection into a local folder, in the place of any earlier export."""
    check_choice("--format", [format], FORMATS)
    for option, formats in _TAKEN_BY.items():
        if getattr(selection, option) is not None and format not in formats:
            raise SettingsError(f"{flag(option)}: is for the formats {', '.join(formats)}, and not for {format}")
    selection.require_questions()
    with replacing(folder) as draft:
        FORMATS[format](selection, draft)

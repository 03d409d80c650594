"""This module writes Croissant 1.0 metadata for the Hugging Face export: its files, and a record set per split."""

from pathlib import Path

import pyarrow as pa

from hopweave.exports.card import CardContents
from hopweave.exports.files import write_json
from hopweave.exports.selection import Selection

_CROISSANT_TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes isLiveDataset "
    "jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate separator source "
    "subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _CROISSANT_TERMS.split()},
}
_TYPES = {pa.string(): "sc:Text", pa.int64(): "sc:Integer", pa.float64(): "sc:Float", pa.bool_(): "sc:Boolean"}
_NESTED = {"images": ("sc:ImageObject", "bytes"), "steps": ("sc:Text", "text")}
"""For a column of structs, the member that stands for each, with its type."""


def write_croissant(selection: Selection, contents: CardContents, schema: pa.Schema, folder: Path) -> None:
    manifest = selection.dataset.manifest
    metadata = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": "hopweave",
        "description": "Cross-modal multi-hop questions about images interleaved with passages, which are in part "
        "invented. README.md has the sources, the method and the audit.",
        "version": f"{manifest.number}.0.0",
        "datePublished": manifest.created.date().isoformat(),
        "license": sorted({licence or "not stated" for _, licence in contents.sources}),
        "distribution": [
            {
                "@type": "cr:FileSet",
                "@id": f"{split}-files",
                "name": f"{split}-files",
                "encodingFormat": "application/x-parquet",
                "includes": f"data/{split}-*.parquet",
            }
            for split in selection.counts
        ],
        "recordSet": [
            {
                "@type": "cr:RecordSet",
                "@id": split,
                "name": split,
                "field": [field for column in schema if (field := _field(split, column))],
            }
            for split in selection.counts
        ],
    }
    write_json(folder / "croissant.json", metadata)


def _field(split: str, column: pa.Field) -> dict[str, object] | None:
    """Describes a column as a Croissant field, or gives None if it is nested too deeply for one."""
    repeated = pa.types.is_list(column.type)
    source: dict[str, object] = {"fileSet": {"@id": f"{split}-files"}, "extract": {"column": column.name}}
    kind = _TYPES.get(column.type.value_type if repeated else column.type)
    if column.name in _NESTED:
        kind, member = _NESTED[column.name]
        source["transform"] = {"jsonPath": member}
    if kind is None:
        return None
    id = f"{split}/{column.name}"
    return {"@type": "cr:Field", "@id": id, "name": id, "dataType": kind, "repeated": repeated, "source": source}

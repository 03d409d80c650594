"""This module writes one sample as one HTML file, which holds its images and asks for nothing."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import msgspec

from hopweave.exports.viewer import samples
from hopweave.exports.viewer.index import DatasetIndex
from hopweave.exports.viewer.routes import STATIC
from hopweave.graphs.proof.prove import graphs_of
from hopweave.records import Image
from hopweave.services.dataset import Dataset

_MODULES = ("dom.js", "context.js", "diagram.js", "evidence.js", "sample.js", "standalone.js")
"""Each after those that it imports. They are joined into one, so no two may define the same name."""
_LINKAGE = re.compile(r"^import .*\n|^export ", re.MULTILINE)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>A Hopweave sample</title>
<style>{style}</style>
<main class="alone"></main>
<script type="application/json" id="sample">{sample}</script>
<script type="module">{script}</script>
</html>
"""


def write_sample(dataset: Dataset, question_id: str, file: Path) -> None:
    def embed(_: int, image: Image) -> str:
        content, media_type = samples.picture(dataset, image)
        return f"data:{media_type};base64,{b64encode(content).decode()}"

    world, question = DatasetIndex(dataset).sample(question_id)
    evidence = samples.evidence(world, question, graphs_of(dataset.entries))
    parts = {"shown": samples.shown(world, question, embed), "evidence": evidence}
    # With no "<", no text can end the element that holds it.
    sample = msgspec.json.encode(parts).decode().replace("<", r"\u003c")
    script = _LINKAGE.sub("", _joined(*_MODULES))
    style = _joined("base.css", "sample.css")
    policy = f"default-src 'none'; img-src data:; script-src {_source(script)}; style-src {_source(style)}"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(_PAGE.format(policy=policy, style=style, sample=sample, script=script).encode())


def _joined(*names: str) -> str:
    return "".join((STATIC / name).read_text(encoding="utf-8") for name in names)


def _source(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"

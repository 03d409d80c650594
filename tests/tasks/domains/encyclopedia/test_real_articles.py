import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from hopweave.articles import IngestedArticle
from tests.builds import settings_for
from tests.encyclopedia import arrivals_of, cited, entries
from tests.stages import ask

MANUAL = Path(__file__).parents[4] / "docs/encyclopedia-sources.md"


@pytest.mark.slow
def test_the_public_collections_give_questions_in_two_modes_from_facts_that_are_stated(shared_data, tmp_path):
    blocks = re.findall(r"```toml\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    public = [
        block for block in blocks if re.search('path = "(wikispeedia|wikidata-paintings|met-open-access)/', block)
    ]
    sources = tomllib.loads("\n".join(public))["sources"]
    for source in sources:
        source |= {key: str(shared_data / "wiki" / source[key]) for key in ("path", "media") if key in source}
    settings = settings_for(tmp_path, *(source | {"split": "test"} for source in sources))
    found = (one for source in settings.sources for one in arrivals_of(source, settings, lambda *_: "unstored"))
    built = list(entries(*(one for one in found if isinstance(one, IngestedArticle))).values())
    for entry in built:
        nodes = {node.id: node for node in entry.nodes}
        for fact in (fact for fact in entry.facts if fact.object):
            node, sentence = nodes[fact.object], cited(entry, fact)
            name = node.name.rstrip(".")
            assert name in sentence or (node.type in ("material", "medium") and name.lower() in sentence)
    modes = Counter(question.mode for question in ask(built, settings)[1])
    assert modes.total() >= 35
    assert len(modes) >= 2

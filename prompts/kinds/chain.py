"""This module words a chain as a question and as a chain of thought.

A description grows only at its end ("the town that hosted the event organised by X"), so however long it gets, each
clause can attach to just one noun. A long chain is cut into two sentences.
"""

import re
from random import Random

from hopweave.graphs import lexicon
from hopweave.graphs.geometry import PLACES, SPATIAL
from hopweave.graphs.graph import Graph, way_of
from hopweave.graphs.programs.chain import Chain, choices
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.videos.vocabulary import CROWD, SAME_AS
from hopweave.graphs.words import listed
from hopweave.prompts.grammar.names import ENTITY_NOUNS, mention
from hopweave.prompts.grammar.vocabulary import load, pools, relation_of, with_passive
from hopweave.records import Fact, Node, Operation, Split, Step, World

_DATA = load("questions")
_READS = {attribute: pools(templates) for attribute, templates in _DATA["reads"].items()}
_LEADS: dict[str, dict[Split, list[str]]] = {kind: pools(templates) for kind, templates in _DATA["leads"].items()}
_NOUNS = lexicon.TYPE_NOUNS | ENTITY_NOUNS
_PASSIVE = re.compile(r"(?:was|is) (\w+ (?:for |after |out )?by \{\})")


def word_question(trace: Trace, split: Split, rng: Random) -> str:
    """A question that names the chain's start and nothing after it."""
    graph, chain = trace.graph, Chain.of(trace)
    nouns = [_noun(graph, hop, rng) for hop in chain.hops]
    cut = _cut(chain, nouns)
    lead = ""
    phrase, simple = mention(chain.nodes[0]), True
    for index, (hop, fact, noun) in enumerate(zip(chain.hops, chain.facts, nouns, strict=True), 1):
        if hop.mentioned:
            people = any(graph.nodes[node].image and graph.nodes[node].type == "person" for node in graph.mentioned)
            things = "people and things" if people else "things"
            if index == len(chain.hops) and chain.attribute == "name":
                return rng.choice(_LEADS["which"][split]).format(_look(hop, phrase), things=things)
            lead = rng.choice(_LEADS["among"][split]).format(_look(hop, phrase), things=things)
            phrase, simple = "that one", True
            continue
        if hop.predicate == SAME_AS:
            side, time = ("before", "earlier") if hop.inverse else ("after", "later")
            lead = rng.choice(_LEADS["across"][split]).format(phrase, side=side, time=time)
            same = nouns[index - 2] if chain.hops[index - 2].type else "person or animal"
            phrase, simple = f"that same {same} in the {time} frame", True
            continue
        if fact.seen_in == "image":
            description = _look(hop, phrase)
        else:
            description = relative(hop, noun, phrase, simple=simple, terse=len(chain.hops) > 2, rng=rng)
        phrase, simple = f"the {noun} {description}", False
        if index == cut:
            lead = rng.choice(_LEADS["find"][split]).format(phrase)
            phrase, simple = f"the {noun} you found" if noun in nouns[: cut - 1] else f"that {noun}", True
    question = rng.choice(_READS[chain.attribute][split]).format(
        phrase, choices=listed(choices(graph, chain.attribute), "or")
    )
    # Someone who is in two frames may do one thing in the first and another in the second.
    if (SAME_AS, False) in graph.edges and all(hop.predicate != SAME_AS for hop in chain.hops):
        lead = f"Go by the image that the text refers to. {lead}".strip()
    return f"{lead} {question}" if lead else question


def _cut(chain: Chain, nouns: list[str]) -> int | None:
    """After how many hops the first sentence ends: near the middle, on a noun that it has only once."""
    if len(nouns) < 3 or any(hop.mentioned or hop.predicate == SAME_AS for hop in chain.hops):
        return None
    places = range(max(1, len(nouns) - 3), min(3, len(nouns) - 1) + 1)
    return min(places, key=lambda cut: (nouns[cut - 1] in nouns[: cut - 1], abs(cut - len(nouns) / 2 - 0.1)))


def _noun(graph: Graph, hop: Operation, rng: Random) -> str:
    """What to call a hop's result, without saying more than the hop's type does."""
    links = (link for reached in graph.edges[way_of(hop)].values() for link in reached.values())
    if hop.type == "person" and graph.index(_has_crowd) and any(link.target.name == CROWD for link in links):
        return "person or group"
    if hop.type:
        return _NOUNS[hop.type]
    types = {link.target.type for link in links if link.fact.seen_in == "text"}
    if "person" in types:
        return "person or thing"
    return "thing" if not types or types & {"animal", "structure"} else rng.choice(("thing", "item", "object"))


def _has_crowd(graph: Graph) -> bool:
    return any(node.name == CROWD for node in graph.nodes.values())


def _look(hop: Operation, phrase: str) -> str:
    return str(_DATA["looks"][f"{'~' * hop.inverse}{hop.predicate}"]).format(phrase)


def relative(hop: Operation, noun: str, phrase: str, *, simple: bool, terse: bool, rng: Random) -> str:
    """The clause that describes a text hop's result by `phrase`, which can stand inside the clause only if `simple`."""
    relation = with_passive(relation_of(str(hop.predicate)))
    plain = relation.of_subject[0]
    if not relation.of_object and not hop.inverse:
        return f"{'whom' if noun == 'person' else 'which'} {phrase} {plain.removesuffix(' {}')}"
    if noun == "year" and not hop.inverse and plain.endswith(" in {}"):
        return f"in which {phrase} {plain.removesuffix(' in {}')}"
    wordings = relation.of_subject if hop.inverse else relation.of_object
    fitting = [option for option in wordings if simple or option.endswith("{}")] or wordings
    wording = min(fitting, key=len) if terse else rng.choice(fitting)
    passive = _PASSIVE.fullmatch(wording)
    named = simple and not phrase.startswith("that ")
    if named and plain.endswith("{}") and not hop.inverse and (not passive or rng.random() < 0.5):
        return f"{'whom' if noun == 'person' else 'that'} {phrase} {plain.removesuffix(' {}')}"
    if passive and noun != "person" and (terse or rng.random() < 0.7):
        return passive[1].format(phrase)
    return f"{'who' if noun == 'person' else 'that'} {wording.format(phrase)}"


def word_steps(trace: Trace, world: World) -> list[Step]:
    """One step for each fact, which says where the fact is found."""
    graph, chain = trace.graph, Chain.of(trace)
    texts = [
        _stated(graph, fact) if fact.seen_in == "text" else _seen(hop, *chain.nodes[index : index + 2])
        for index, (hop, fact) in enumerate(zip(chain.hops, chain.facts, strict=True))
    ]
    facts = list(chain.facts)
    if chain.reading:
        end = chain.nodes[-1]
        texts.append(f"From image {end.image}, the {lexicon.phrase(end.name)} {seen_of(end, chain.reading)}.")
        facts.append(chain.reading)
    return [
        Step(text=text, fact_id=fact.id, depends_on=[index - 1] if index else [])
        for index, (text, fact) in enumerate(zip(texts, facts, strict=True))
    ]


def seen_of(thing: Node, fact: Fact) -> str:
    """The verb phrase that gives an attribute of a thing."""
    value = lexicon.place_phrase(str(fact.value)) if fact.predicate in PLACES else fact.value
    return _agreeing(thing, _DATA["attributes"].get(fact.predicate, "is {}").format(value))


def _stated(graph: Graph, fact: Fact) -> str:
    said = relation_of(fact.predicate).of_subject[0].format(mention(graph.nodes[str(fact.object)]))
    return f"From the text, {mention(graph.nodes[fact.subject])} {said}."


def _seen(hop: Operation, source: Node, target: Node) -> str:
    there, found = (f"the {lexicon.phrase(node.name)}" for node in (source, target))
    if hop.predicate == SAME_AS:
        return f"From image {target.image}, {found} there is the same one as {there} in image {source.image}."
    if hop.predicate not in SPATIAL:
        return f"From image {source.image}, {there} is {hop.predicate} {found}."
    said = "is " + _look(hop, there).removeprefix("pictured ")
    return f"From image {source.image}, {found} {_agreeing(target, said)}."


def _agreeing(node: Node, said: str) -> str:
    """A verb phrase that begins with "is" or "has", in the number of the node's name."""
    plural = lexicon.phrase(node.name) == node.name and lexicon.is_plural(node.name)
    verb, _, rest = said.partition(" ")
    return f"{'are' if verb == 'is' else 'have'} {rest}" if plural else said

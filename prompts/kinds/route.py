"""This module words a route as a question of one sentence, and as a chain of thought."""

from random import Random

from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph, way_of
from hopweave.graphs.operations.follow import seen_link
from hopweave.graphs.programs.chain import choices
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.routes.index import description_of
from hopweave.graphs.routes.sights import AREA, COUNT_OF, PHOTOGRAPH, RANKS, SHOWS
from hopweave.graphs.words import indefinite, listed, plural
from hopweave.prompts.grammar.descriptions import described, something
from hopweave.prompts.grammar.names import ENTITY_NOUNS, mention, object_of
from hopweave.prompts.grammar.vocabulary import load, pools, relation_of
from hopweave.prompts.kinds.chain import relative, seen_of
from hopweave.records import PHOTO, Fact, Operation, Sight, Split, Step, World

_DATA = load("questions")
_READS: dict[str, dict[Split, list[str]]] = {
    name: pools(templates) for name, templates in (_DATA["reads"] | _DATA["finds"]).items()
}
_NOUNS = lexicon.TYPE_NOUNS | ENTITY_NOUNS | {PHOTO: PHOTOGRAPH}


def word_question(trace: Trace, split: Split, rng: Random) -> str:
    """A question that names or describes the route's start, and nothing after it."""
    *_, last, read = trace.program
    attribute, is_look = str(read.attribute), seen_link(trace, len(trace.program) - 2) is not None
    phrase = phrase_of(trace, range(len(trace.program) - 1 - is_look), rng)
    if attribute.startswith(COUNT_OF):
        noun = attribute.removeprefix(COUNT_OF)
        return rng.choice(_READS["count"][split]).format(phrase, things=plural(_NOUNS.get(noun, noun)))
    if is_look and last.look:
        options = listed([something(sight) for sight in last.look], "or")
        return rng.choice(_READS["among"][split]).format(phrase, choices=options)
    if is_look and attribute == "name" and last.predicate == SHOWS:
        noun = _NOUNS[str(last.type)].removeprefix("piece of ")
        return rng.choice(_READS[SHOWS][split]).format(phrase, noun=noun)
    if is_look and attribute == "name":
        return rng.choice(_READS["other"][split]).format(_DATA["looks"][last.predicate].format(phrase))
    if is_look and last.predicate == SHOWS:
        phrase = f"the {_NOUNS[str(last.type)]} in {phrase}"
    elif is_look:
        phrase = f"the {_NOUNS[str(last.type)]} {_DATA['looks'][last.predicate].format(phrase)}"
    return rng.choice(_READS[attribute][split]).format(phrase, choices=listed(choices(trace.graph, attribute), "or"))


def phrase_of(trace: Trace, places: range, rng: Random, *, ends_sentence: bool = True) -> str:
    """The noun phrase for what some operations come to. It grows only at its front, so each clause has one noun."""
    graph, (head, *rest) = trace.graph, (trace.program[place] for place in places)
    hops = [hop for hop in rest if hop.op == "follow"]
    is_name = head.op == "start"
    phrase = mention(graph.nodes[str(head.node)]) if is_name else _picked(head)
    for number, hop in enumerate(hops, 1):
        noun = _noun(graph, hop)
        clause = relative(hop, noun, phrase, simple=is_name and ends_sentence, terse=True, rng=rng)
        # "The person sketched by the person who" takes two readings.
        is_second = clause.startswith("who ") and any(_noun(graph, later) == noun for later in hops[number:])
        phrase, is_name = f"whoever {clause[4:]}" if is_second else f"the {noun} {clause}", False
    return phrase


def _picked(pick: Operation) -> str:
    if not pick.predicate:
        return described(description_of(pick))
    (sight,) = pick.look
    if sight.relation:
        return f"someone in {something(replace(sight, relation=None))}"
    if pick.type:
        return indefinite(described(description_of(pick)).removeprefix("the "))
    return f"something {'made of ' if sight.attribute == 'material' else ''}{sight.value}"


def _noun(graph: Graph, hop: Operation) -> str:
    """What to call a hop's result, without saying more than all ends of its relation have in common."""
    if hop.type:
        return _NOUNS[hop.type]
    types = {end.type for end in graph.ends(way_of(hop))}
    if "person" in types:
        return "person or animal" if types == {"person", "animal"} else "person or thing"
    return "piece of clothing" if types <= {"top", "legwear", "garment"} else "thing"


def word_steps(trace: Trace, world: World) -> list[Step]:
    """One step for each fact, those of a description too, which says where the fact is found."""
    facts = [fact for result in trace.results for fact in result.facts]
    return [
        Step(text=statement(trace.graph, fact), fact_id=fact.id, depends_on=[index - 1] if index else [])
        for index, fact in enumerate(facts)
    ]


def statement(graph: Graph, fact: Fact) -> str:
    subject, other = graph.nodes[fact.subject], graph.nodes.get(fact.object or "")
    if other and fact.seen_in == "text":
        said = relation_of(fact.predicate).of_subject[0].format(object_of(fact, other))
        return f"From the text, {mention(subject)} {said}."
    name = lexicon.phrase(subject.name)
    if other and fact.predicate == SHOWS:
        said = f"the {name} shows {something(Sight(name=other.name))}"
    elif other:
        said = f"the {name} is {fact.predicate} the {lexicon.phrase(other.name)}"
    elif fact.predicate.startswith(COUNT_OF):
        noun = fact.predicate.removeprefix(COUNT_OF)
        said = f"the {name} shows {fact.value} {noun if fact.value == '1' else plural(noun)}"
    elif fact.predicate == AREA:
        said = f"the {name} takes up about {fact.value} of the picture"
    elif fact.predicate in RANKS:
        said = f"one {name} is {'the ' if fact.predicate == 'size' else 'on the '}{fact.value} of the two"
    else:
        said = f"the {name} {seen_of(subject, fact)}"
    return f"From image {subject.image}, {said}."

"""This module words a program over tables as a question, and as a chain of thought."""

from collections.abc import Iterator
from random import Random

from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.lines import LABELLED, MARKED, ROW
from hopweave.graphs.papers.statements import GAP
from hopweave.graphs.papers.tables import LABEL
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.prompts.grammar.names import ENTITY_NOUNS, mention
from hopweave.prompts.grammar.vocabulary import RELEASED
from hopweave.prompts.papers.phrases import FINDERS, TELLINGS, TEMPLATES
from hopweave.records import Fact, Node, Operation, Split, Step, World

_RANKINGS = ("argmax", "compare")
_INVENTED = ("person", "organisation", "place")


def word_question(trace: Trace, split: Split, rng: Random) -> str:
    def say(template: str, **values: object) -> str:
        return rng.choice(TEMPLATES[template][split]).format(**values)

    program, last = trace.program, trace.program[-1]
    first, *others = (index for index in trace.places("select") if program[index - 1].op == "follow")
    image = program[first].image
    if others:
        parts = [say("two", image=image, one=_lines(trace, first), other=_lines(trace, others[0]))]
    else:
        parts = [say("one", image=image, lines=_lines(trace, first))]
    if last.op == "difference":
        return " ".join([*parts, say("difference", column=program[-2].attribute)])

    for index in trace.places(*_RANKINGS):
        ranking = {"extreme": _extreme(program[index], len(trace.given(index))), "column": program[index].attribute}
        if last == NAME:
            return " ".join([*parts, say("winner", **ranking)])
        parts.append(say("pick", **ranking))
    if program[-2].op == "select" and program[-3].op == "read":
        link = program[-3].attribute
        label = "the same label" if link == "name" else f"that row's entry under “{link}” as its label"
        parts.append(f"Then go to the row of image {program[-2].image} that has {label}.")
    [line] = trace.given(len(program) - 1)
    where = f"under “{last.attribute}”" if line.type == ROW else f"in the row “{last.attribute}”"
    return " ".join([*parts, say("cell", line=f"that {line.type}", where=where)])


def _extreme(ranking: Operation, candidates: int) -> str:
    return ("low" if ranking.lowest else "high") + ("er" if candidates == 2 else "est")


def _refer_to(entity: Node) -> str:
    """An invented entity by its name, and the paper's own words in quotation marks."""
    if entity.type in _INVENTED:
        return mention(entity)
    return f"the work “{entity.name}”" if entity.type == "work" else f"“{entity.name}”"


def _lines(trace: Trace, select: int) -> str:
    several = len(trace.results[select].nodes) > 1
    predicate, source = str(trace.program[select - 1].predicate), _entity(trace, select - 2)
    template = FINDERS.get(predicate, f"{predicate} by {{source}}")
    finder = template.format(source=source, names="names" if source.count(GAP) > 1 else "name")
    return f"the {trace.program[select].type}{'s' * several} {finder}"


def _entity(trace: Trace, index: int) -> str:
    """How the question describes an operation's result, by the way that leads to it."""
    operation, [entity] = trace.program[index], trace.results[index].nodes
    if operation.op == "start":
        return f"reference {entity.name}" if entity.type == LABEL else _refer_to(entity)
    source = _entity(trace, index - 1)
    if operation.predicate in FINDERS:
        return source  # The title of a work stands for its number.
    relation = RELEASED[str(operation.predicate)]
    said = (relation.of_subject if operation.inverse else relation.of_object)[0].format(source)
    return f"the {ENTITY_NOUNS[entity.type]} {'who' if entity.type == 'person' else 'that'} {said}"


def word_steps(trace: Trace, world: World) -> list[Step]:
    steps: list[Step] = []
    ends: list[list[int]] = []
    for index, result in enumerate(trace.results):
        needed = [step for place in trace.inputs[index] for step in ends[place]]
        if result.facts:
            first = len(steps)
            steps += [Step(text=_tell(trace.graph, fact), fact_id=fact.id, depends_on=needed) for fact in result.facts]
            needed = list(range(first, len(steps)))
        for conclusion in _conclude(trace, index):
            steps.append(Step(text=conclusion, fact_id=None, depends_on=needed))
            needed = [len(steps) - 1]
        ends.append(needed)
    return steps


def _tell(graph: Graph, fact: Fact) -> str:
    subject = graph.nodes[fact.subject]
    if fact.object is None:
        return f"From image {subject.image}, {_seen(subject.type, subject.name, fact)}."
    ends = {"subject": _refer_to(subject), "object": _refer_to(graph.nodes[fact.object])}
    if fact.predicate in TELLINGS:
        return f"From the text, {TELLINGS[fact.predicate].format(**ends)}."
    relation = RELEASED.get(fact.predicate) if graph.nodes[fact.object].type != LABEL else None
    said = relation.of_subject[0] if relation else f"{fact.predicate} the row {{}}"
    return f"From the invented text, {ends['subject']} {said.format(ends['object'])}."


def _seen(kind: str, name: str, fact: Fact) -> str:
    if fact.predicate == MARKED:
        return f"the {kind} “{name}” has the mark “{fact.value}”"
    if fact.predicate != LABELLED:
        return f"the row “{name}” shows {fact.value} under “{fact.predicate}”"
    return f"one {kind} is labelled “{name}”" if fact.value == name else f"“{fact.value}” is in the {kind} “{name}”"


def _conclude(trace: Trace, index: int) -> Iterator[str]:
    operation, result = trace.program[index], trace.results[index]
    if operation.op in _RANKINGS:
        yield f"So “{result.nodes[0].name}” has the {_extreme(operation, len(result.facts))} value."
    elif operation.op == "difference":
        one, other = (trace.results[place].value for place in operation.inputs)
        yield f"So {one} and {other} differ by {result.value}."

"""The rule behind the proof, the slow way: change one fact of the world, and run the whole program on a bare list."""

from decimal import Decimal

from msgspec.structs import replace

HUGE = "1000000"


def answer(nodes, facts, program):
    """None if the program has no single answer."""
    named = {node.id: node for node in nodes}

    def cell(line, heading):
        if named[line].type == "column":
            [row] = [n.id for n in nodes if (n.image, n.type, n.name) == (named[line].image, "row", heading)]
            line, heading = row, named[line].name
        [value] = [fact.value for fact in facts if (fact.subject, fact.predicate) == (line, heading)]
        return value

    def apply(op, given):
        if op.op == "start":
            return [op.node]
        if op.op == "follow":
            [[source]] = given
            pairs = [(fact.subject, fact.object) for fact in facts if fact.predicate == op.predicate]
            return [pair[not op.inverse] for pair in pairs if pair[op.inverse] == source]
        if op.op == "select":
            labels = [given[0]] if isinstance(given[0], str) else [named[id].name for id in given[0]]
            lines = [node.id for node in nodes if (node.image, node.type) == (op.image, op.type)]
            return sorted(
                {f.subject for f in facts if f.subject in lines and f.predicate == op.predicate and f.value in labels}
            )
        if op.op == "read":
            [[line]] = given
            return named[line].name if op.attribute == "name" else cell(line, op.attribute)
        if op.op == "difference":
            return str(abs(Decimal(given[0]) - Decimal(given[1])))
        values = [(Decimal(cell(line, op.attribute)), line) for lines in given for line in lines]
        best, _, *_ = sorted(values, reverse=not op.lowest)
        [winner] = [line for value, line in values if value == best[0]]
        return [winner]

    results = []
    try:
        for op in program:
            results.append(apply(op, [results[place] for place in op.inputs] or results[-1:]))
    except ValueError:
        return None
    return results[-1]


def worst_share(world, trace):
    """The true answer's largest share, over each text fact and each cell that the program uses."""
    shares = []
    for op, result in zip(trace.program, trace.results, strict=True):
        for fact in result.facts if op.op != "select" else ():
            rest = [other for other in world.facts if other is not fact]
            found = [answer(world.nodes, [*rest, other], trace.program) for other in _variants(world, op, fact, result)]
            found = [one for one in found if one is not None]
            shares.append(found.count(trace.answer) / len(found))
    return max(shares)


def _variants(world, op, fact, result):
    if op.op == "follow":
        end = "subject" if op.inverse else "object"
        ends = {getattr(other, end) for other in world.facts if other.predicate == fact.predicate}
        ends -= {getattr(other, end) for other in result.facts if other is not fact}
        return [replace(fact, **{end: other}) for other in ends]
    if op.op == "read":
        return [replace(fact, value=other.value) for other in world.facts if other.predicate == fact.predicate]
    return [replace(fact, value=value) for value in (HUGE, f"-{HUGE}")]

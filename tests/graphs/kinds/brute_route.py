"""A route's answer and guess rate, as plainly as possible over lists of facts. It shares no code with the real one."""

from hopweave.graphs import lexicon
from tests.graphs.kinds.brute_chain import read, step


def related(world, node, predicate, inverse=False):
    pairs = [(fact.object, fact.subject) if inverse else (fact.subject, fact.object) for fact in world.facts]
    ids = [b for (a, b), fact in zip(pairs, world.facts, strict=True) if a == node.id and fact.predicate == predicate]
    return [other for other in world.nodes if other.id in ids]


def fits(world, node, sight):
    things = related(world, node, sight.relation, sight.inverse) if sight.relation else [node]
    return any(
        sight.name in (None, thing.name, thing.type)
        and (not sight.value or sight.value in read(world, thing, sight.attribute))
        for thing in things
    )


def of_the_class(world, noun, image, predicate=None):
    if predicate:
        return [node for node in world.nodes if related(world, node, predicate, inverse=True)]
    things = [node for node in world.nodes if node.image and image in (None, node.image)]
    return [node for node in things if noun in (node.name, node.type) or (noun == "thing" and node.type != "photo")]


def described(world, noun, image, look, predicate=None):
    return [
        one for one in of_the_class(world, noun, image, predicate) if all(fits(world, one, sight) for sight in look)
    ]


def walk(world, node, program):
    """The nodes that a branch meets after `node`, or None if it forks or stops."""
    path = [node]
    for before, operation in zip([None, *program], program, strict=False):
        if operation.op == "follow":
            options = [sight.name for sight in operation.look]
            reached = [one for one in step(world, path[-1], operation) if not options or one.name in options]
        elif before is None:
            reached = path[-1:]
        else:
            told = [f.description for f in world.facts if (f.predicate, f.object) == (before.predicate, path[-1].id)]
            one = told[0]
            reached = described(world, one.noun, one.image, one.look) if one else path[-1:]
        if len(reached) != 1:
            return None
        path += reached
    return path


def begin(world, head):
    if head.op == "start":
        return next(node for node in world.nodes if node.id == head.node)
    (thing,) = described(world, head.type, head.image, head.look, head.predicate)
    return thing


def answer_from(world, node, rest):
    path = walk(world, node, rest[:-1])
    values = read(world, path[-1], rest[-1].attribute) if path else []
    return values[0] if len(values) == 1 else None


def answer(world, program):
    if program[-1].op != "match":
        return answer_from(world, begin(world, program[0]), program[1:])
    attribute, cut = program[-1].attribute, program[-1].inputs[0] + 1
    ending = type(program[-1])(op="read", attribute=attribute)
    one, other = (answer(world, [*branch, ending]) for branch in (program[:cut], program[cut:-1]))
    return "yes" if (int(one[:-1]) > int(other[:-1]) if attribute == "area" else one == other) else "no"


def share_without_the_start(world, program):
    """How often a reader is right who begins anywhere, or who takes any thing of the class that a pick describes."""
    head, right = program[0], answer(world, program)
    starts = of_the_class(world, head.type, head.image, head.predicate) if head.op == "pick" else world.nodes
    found = [one for node in starts if (one := answer_from(world, node, program[1:]))]
    return sum(lexicon.alike(right, one) for one in found) / len(found)

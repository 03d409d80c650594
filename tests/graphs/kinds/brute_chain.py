"""The proof's rule, written as plainly as possible over lists of facts. It shares no code with the real one."""

from fractions import Fraction


def step(world, node, hop):
    told = {end for fact in world.facts if fact.seen_in == "text" for end in (fact.subject, fact.object)}
    return [
        other
        for other in world.nodes
        for fact in world.facts
        if fact.predicate == hop.predicate
        and not fact.negated
        and (fact.subject, fact.object) == ((other.id, node.id) if hop.inverse else (node.id, other.id))
        and hop.type in (None, other.type)
        and (other.id in told or not hop.mentioned)
    ]


def read(world, node, attribute):
    if attribute == "name":
        return [node.name] if node.image else []
    return [f.value for f in world.facts if (f.subject, f.predicate, f.negated) == (node.id, attribute, False)]


def share(world, starts, hops, attribute, answer):
    ways = starts
    for hop in hops:
        ways = [other for node in ways for other in step(world, node, hop)]
    shares = []
    for ends in (ways, [node for node in world.nodes if node in ways]):
        values = [value for node in ends for value in read(world, node, attribute)]
        shares.append(Fraction(values.count(answer), len(values)))
    return max(shares)


def guess_rate(world, program):
    """None if the program fails any check on the graph."""
    start, *hops, last = program
    path = [node for node in world.nodes if node.id == start.node]
    for hop in hops:
        reached = step(world, path[-1], hop)
        if len(reached) != 1:
            return None
        path += reached
    values = read(world, path[-1], last.attribute)
    seen = [any(f.predicate == hop.predicate and f.seen_in == "image" for f in world.facts) for hop in hops]
    if len(values) != 1 or all(seen) or path[-1].image is None:
        return None
    if any(values[0] in read(world, node, last.attribute) for node in path[:-1]):
        return None

    def chance(starts, k):
        return share(world, starts, hops[k:], last.attribute, values[0])

    skips = [chance(world.nodes, 0)]
    looks = []
    told = {end for fact in world.facts if fact.seen_in == "text" for end in (fact.subject, fact.object)}
    for k, hop in enumerate(hops, 1):
        skips.append(chance([node for node in world.nodes if hop.type in (None, node.type)], k))
        if seen[k - 1]:
            things = [node for node in world.nodes if node.image == path[k].image]
            looks.append(chance(things, k))
            if path[k].id in told and (k < len(hops) or last.attribute == "name"):
                looks.append(
                    chance([n for n in things if n.id in told and n != path[k - 1] and hop.type in (None, n.type)], k)
                )
    return float(max(skips)) if max(skips + looks) <= Fraction(1, 2) else None

"""The corpus proof's rule with no index and no cache: every way is walked, over the plain lists of facts."""

from collections import Counter

from hopweave.graphs import lexicon
from hopweave.graphs.encyclopedia.subjects import kind_of


class Brute:
    def __init__(self, entries):
        self.nodes = {node.id: node for entry in entries for node in entry.nodes}
        self.shown = {entry.id: [node for node in entry.nodes if node.image] for entry in entries if entry.images}
        self.text = {entry.id: entry.passages[0].text for entry in entries}
        self.facts = [fact for entry in entries for fact in entry.facts]
        self.triples = {(f.subject, f.predicate, f.object) for f in self.facts if f.seen_in == "text"}

    def has(self, id, sight):
        """True, False, or None if it is unknown."""
        known = {f.value: not f.negated for f in self.facts if (f.subject, f.predicate) == (id, sight.attribute)}
        if sight.value in known or sight.attribute == "depicts":
            return known.get(sight.value)
        return False if known and not any(lexicon.alike(value, sight.value) for value in known) else None

    def might_fit(self, look):
        def may_be(node, sight):
            if sight.attribute == "depicts":
                return self.has(node.id, sight)
            is_named_so = lexicon.confusable(lexicon.sense(sight.name), lexicon.sense(node.name))
            return is_named_so and (sight.attribute is None or self.has(node.id, sight) is not False)

        return [id for id, nodes in self.shown.items() if all(any(may_be(n, s) for n in nodes) for s in look)]

    def ends(self, starts, hops):
        """Once for each way."""
        paths = [[id] for id in starts]
        for hop in hops:
            pairs = [(o, s) if hop.inverse else (s, o) for s, p, o in self.triples if p == hop.predicate]
            paths = [
                [*path, target]
                for path in paths
                for source, target in pairs
                if source == path[-1] and hop.type in (None, self.nodes[target].type)
                if not (hop.other and path[-2:-1] == [target])
            ]
        return [path[-1] for path in paths]

    def things(self, images, head):
        return [node.id for id in images for node in self.shown[id] if head.type in (None, node.type)]

    def answers(self, id, ending):
        last = ending[-1]
        if len(ending) == 3:
            hop, sieve, _ = ending
            members = [
                o if not hop.inverse else s
                for s, p, o in self.triples
                if p == hop.predicate and id == (o if hop.inverse else s)
            ]
            verdicts = {member: self.has(member, sieve.look[0]) for member in members}
            kept = sorted(self.nodes[member].name for member, verdict in verdicts.items() if verdict)
            is_known = len(members) > 1 and None not in verdicts.values()
            return [(str(len(kept)),) if last.op == "count" else tuple(kept)] * is_known
        if last.attribute == "name":
            return [(self.nodes[id].name,)]
        values = [f.value for f in self.facts if (f.subject, f.predicate, f.negated) == (id, last.attribute, False)]
        return [(value,) for value in values if last.type in (None, kind_of(value))]

    def prove(self, program):
        """The answer, and its largest share of what remains when any beginning of a branch is forgotten."""
        heads = [n for n, step in enumerate(program) if step.op in ("start", "find")]
        cut = next(n for n, step in enumerate(program) if step.op in ("read", "filter", "intersect"))
        cut -= program[cut].op == "filter"
        branches = [program[a:b] for a, b in zip(heads, [*heads[1:], cut], strict=True)]
        ending = [step for step in program[cut:] if step.op != "intersect"]
        results = []
        for head, *hops in branches:
            assert not head.look or len(self.might_fit(head.look)) == 1
            results.append(
                set(self.ends(self.things(self.might_fit(head.look), head) if head.look else [head.node], hops))
            )
        (end,) = set.intersection(*results)
        (answer,) = self.answers(end, ending)
        shares = [1 / len(result) for result in results] if len(results) > 1 else []
        for branch, other in zip(branches, results[::-1], strict=True):
            for starts, hops in self.forgettings(branch):
                ways = [id for id in self.ends(starts, hops) if len(branches) == 1 or id in other]
                for guesses in (ways, set(ways)):
                    answers = Counter(one for id in guesses for one in self.answers(id, ending))
                    shares.append(answers[answer] / answers.total())
        return answer, max(shares)

    def forgettings(self, branch):
        head, *hops = branch
        yield self.things(self.shown, head) if head.look else list(self.nodes), hops
        for done, hop in enumerate(hops, 1):
            yield [id for id, node in self.nodes.items() if hop.type in (None, node.type)], hops[done:]
        if head.look:
            (image,) = self.might_fit(head.look)
            if told := [sight.name for sight in head.look if sight.name and f" {sight.name}." in self.text[image]]:
                yield (
                    self.things([id for id in self.shown if all(f" {name}." in self.text[id] for name in told)], head),
                    hops,
                )

"""Each cheat is tried on a small world made by hand, where its chance can be worked out on paper."""

import pytest
from msgspec.structs import replace

from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import kind_of
from hopweave.graphs.programs.trace import NAME, Trace
from hopweave.graphs.proof.cheats.counts import best_guess
from hopweave.graphs.proof.cheats.scores import Cheats
from hopweave.graphs.routes.index import RouteIndex
from hopweave.graphs.routes.pointing import point
from hopweave.records import PHOTO, Description, Fact, Image, Node, Operation, Sight, World
from tests.scenes import LEFT, MIDDLE, RIGHT

FORM, TYPICAL = "commonest for the form", "typical of the thing"
BOXES, ANY = "boxes without pixels", "any of the class"
COLOUR, POSITION = (Operation(op="read", attribute=name) for name in ("color", "position"))
RESOLVE = Operation(op="resolve")


class Sketch:
    """A world of photos. A thing's id is its name and its image's number, such as "bus1"."""

    def __init__(self, id="asked", *, complete=False):
        self.id, self.complete, self.images, self.nodes, self.facts = id, complete, [], {}, []

    def photo(self, *things):
        """Each thing is a name, a box and its attributes."""
        number = len(self.images) + 1
        id = f"{self.id}-{number}"
        self.images.append(Image(id=id, path=id, source=id, width=500, height=375, complete=self.complete))
        self._add(f"photo{number}", "photograph", PHOTO, number, (0, 0, 500, 375))
        for name, box, attributes in things:
            id = f"{name}{number}" + "b" * (f"{name}{number}" in self.nodes)
            self._add(id, name, lexicon.sense(name).type, number, box)
            for attribute, value in attributes.items():
                self.fact(id, attribute, value=value)
        return self

    def fact(self, subject, predicate, seen_in="image", **rest):
        id = f"f{len(self.facts)}"
        self.facts.append(Fact(id=id, subject=subject, predicate=predicate, seen_in=seen_in, origin="source", **rest))
        return self

    def told(self, person, predicate, thing, description=None):
        self._add(person, person, "person")
        if description:
            photos = self.graph().index(RouteIndex).photos
            self.facts += [fact for fact in point(description, photos).facts if fact not in self.facts]
        return self.fact(person, predicate, "text", object=thing, description=description)

    def graph(self):
        nodes = list(self.nodes.values())
        world = World(id=self.id, domain="natural", split="train", images=[], passages=[], nodes=nodes, facts=[])
        return Graph(replace(world, images=self.images, facts=self.facts))

    def run(self, *program):
        graph = self.graph()
        return kind_of(graph.features, program), Trace(graph, program)

    def _add(self, id, name, type, image=None, box=None):
        self.nodes[id] = Node(id=id, name=name, type=type, image=image, box=box)


def start(node):
    return Operation(op="start", node=node)


def follow(predicate, **rest):
    return Operation(op="follow", predicate=predicate, **rest)


def coloured(name, colour):
    return Description(noun=name, look=(Sight(attribute="color", value=colour),))


def plain(id, name, read=COLOUR, **attributes):
    """A question that goes straight to the one thing of a world."""
    sketch = Sketch(id).photo((name, MIDDLE, attributes)).told("Ann", "bought", f"{name}1")
    return sketch.run(start("Ann"), follow("bought"), read)


def scores(asked, *others):
    cheats = Cheats()
    for question in (*others, asked):
        cheats.learn(*question)
    return cheats.score(*asked)


def knowledge(**colours):
    """A question whose world also has, unasked, three things of each name in that colour."""
    sketch = Sketch("other").photo(("kite", MIDDLE, {"position": "middle"})).told("Ann", "bought", "kite1")
    for name, colour in [*colours.items()] * 3:
        sketch.photo((name, MIDDLE, {"color": colour}))
    return sketch.run(start("Ann"), follow("bought"), POSITION)


def test_always_saying_middle_scores_the_share_of_middles():
    places = ["middle", "middle", "middle", "left", "left"]
    questions = [plain(f"w{n}", "bus", POSITION, position=place) for n, place in enumerate(places)]
    cheats = Cheats()
    for question in questions:
        cheats.learn(*question)
    assert [cheats.score(*question)[FORM] for question in questions] == [1, 1, 1, 0, 0]


def test_an_answer_that_only_one_image_has_is_not_learned_by_heart():
    asked = plain("asked", "bus", color="red")
    assert scores(asked, asked, asked)[FORM] == 0
    assert scores(asked, plain("other", "bench", color="red"))[FORM] == 1


def test_what_is_typical_is_learned_from_unasked_facts_of_other_images_only():
    asked = plain("asked", "bus", color="red")
    assert scores(asked, asked)[TYPICAL] == 0
    assert scores(asked, knowledge(bus="red", bench="green"))[TYPICAL] == 1
    assert scores(asked, knowledge(bus="green", bench="red"))[TYPICAL] == 0


def test_a_name_that_no_other_image_has_is_taken_to_be_like_its_type():
    assert scores(plain("asked", "bus", color="red"), knowledge(truck="red", bench="green", sofa="green"))[TYPICAL] == 1


def test_the_lexicon_knows_what_is_typical_without_any_image():
    assert scores(plain("asked", "taxi", color="yellow"))[TYPICAL] == 1


def test_boxes_give_a_place_but_not_a_colour():
    assert scores(plain("asked", "bus", POSITION, position="middle"))[BOXES] == 1
    assert scores(plain("asked", "bus", color="red"), knowledge(bus="green"))[BOXES] == 0


def lanes(description, *starts):
    """Ann bought the first of `starts`. Each has a repairer, who owns a bench in a place of its own."""
    sketch = Sketch()
    for things in starts:
        sketch.photo(*things)
    pointed = [id for id, node in sketch.nodes.items() if node.type != PHOTO]
    sketch.told("Ann", "bought", pointed[0], description)
    for thing, place, box in zip(pointed, ("left", "right", "middle"), (LEFT, RIGHT, MIDDLE), strict=False):
        sketch.photo(("bench", box, {"position": place})).told(place, "repaired", thing)
        sketch.told(place, "owns", f"bench{len(sketch.images)}")
    onward = follow("repaired", inverse=True), follow("owns"), POSITION
    return sketch.run(start("Ann"), follow("bought"), RESOLVE, *onward)


def test_a_description_by_colour_stops_the_reader_without_pixels():
    buses = [[("bus", MIDDLE, {"color": colour})] for colour in ("red", "green", "blue")]
    found = scores(lanes(coloured("bus", "red"), *buses))
    assert (found[BOXES], found[ANY]) == pytest.approx((1 / 3, 1 / 3))


def test_the_reader_without_pixels_goes_by_the_typical_colours_of_the_candidates():
    vehicles = [("bus", MIDDLE, {"color": "red"})], [("truck", MIDDLE, {"color": "green"})]
    asked = lanes(coloured("vehicle", "red"), *vehicles)
    assert scores(asked, knowledge(bus="red", truck="green"))[BOXES] == 1
    assert scores(asked, knowledge(bus="green", truck="red"))[BOXES] == 0


@pytest.mark.parametrize(("attribute", "value"), [("side", "left"), ("size", "larger")])
def test_a_description_by_side_or_size_does_not_stop_it(attribute, value):
    dogs = [("dog", (20, 100, 180, 180), {}), ("dog", (350, 180, 100, 100), {})]
    found = scores(lanes(Description(noun="dog", image=1, look=(Sight(attribute=attribute, value=value),)), dogs))
    assert (found[BOXES], found[ANY]) == (1, 0.5)


def test_any_of_the_class_passes_over_a_candidate_from_which_the_text_leads_nowhere():
    buses = [[("bus", MIDDLE, {"color": colour})] for colour in ("red", "green", "blue", "black")]
    assert scores(lanes(coloured("bus", "red"), *buses))[ANY] == pytest.approx(1 / 3)


def test_any_of_the_class_ignores_the_descriptions_of_whichever_lane_it_is_in():
    sketch = Sketch(complete=True)
    for colour in ("red", "green"):
        sketch.photo(("bus", MIDDLE, {"color": colour}))
    for name, colour, place in [("bench", "red", "left"), ("bench", "blue", "right"), ("vase", "red", "middle")]:
        sketch.photo((name, MIDDLE, {"color": colour, "position": place}))
    sketch.photo(("vase", MIDDLE, {"color": "blue", "position": "left"}))
    sketch.photo(("vase", MIDDLE, {"color": "green", "position": "right"}))
    sketch.told("Ann", "repaired", "bus1").told("Ann", "owns", "bench3", coloured("bench", "red"))
    sketch.told("Bob", "repaired", "bus2").told("Bob", "owns", "vase5", coloured("vase", "red"))
    pick = Operation(op="pick", type="bus", look=coloured("bus", "red").look)
    found = scores(sketch.run(pick, follow("repaired", inverse=True), follow("owns"), RESOLVE, POSITION))
    assert found[ANY] == pytest.approx((1 / 2 + 1 / 3) / 2)


def test_a_question_without_a_description_is_not_tried_by_any_of_the_class():
    assert ANY not in scores(plain("asked", "bus", color="red"))


@pytest.mark.parametrize(("umbrella", "chance"), [((210, 100, 60, 60), 1), ((280, 100, 80, 60), 0.5)])
def test_boxes_give_a_relation_only_where_they_overlap_plainly(umbrella, chance):
    things = ("man", (200, 50, 100, 300), {}), ("umbrella", umbrella, {}), ("kite", (130, 100, 80, 60), {})
    sketch = Sketch().photo(*things).fact("man1", "holding", object="umbrella1").told("Ann", "met", "man1")
    assert scores(sketch.run(start("Ann"), follow("met"), follow("holding"), NAME))[BOXES] == chance


@pytest.mark.parametrize(("is_crossed", "chance"), [(False, 1), (True, 0.5)])
def test_the_closest_thing_to_what_is_picked_wins_unless_the_lanes_are_crossed(is_crossed, chance):
    sketch = Sketch(complete=True)
    for name, colour in [("bus", "red"), ("bus", "green"), ("bench", "blue"), ("bench", "black"), ("sofa", "black")]:
        sketch.photo((name, MIDDLE, {"color": colour}))
    sketch.told("Ann", "repaired", "bus1").told("Ann", "owns", "bench3", coloured("bench", "blue"))
    sketch.told("Bob", "repaired", "bus2").told("Bob", "owns", "bench4")
    if is_crossed:
        sketch.told("Ann", "sold", "bench4")
    pick = Operation(op="pick", type="bus", look=coloured("bus", "red").look)
    found = scores(sketch.run(pick, follow("repaired", inverse=True), follow("owns"), RESOLVE, COLOUR))
    assert (found["closest thing"], found["commonest value"]) == (chance, 0)


@pytest.mark.parametrize(("vase", "chance"), [("red", 1), ("green", 0)])
def test_two_things_are_taken_to_match_if_their_names_typically_do(vase, chance):
    sketch = Sketch().photo(("bus", MIDDLE, {"color": "blue"})).photo(("vase", MIDDLE, {"color": "blue"}))
    sketch.told("Ann", "bought", "bus1").told("Bob", "bought", "vase2")
    match = Operation(op="match", attribute="color", inputs=(1, 3))
    asked = sketch.run(start("Ann"), follow("bought"), start("Bob"), follow("bought"), match)
    found = scores(asked, knowledge(bus="red", vase=vase, bench="black", sofa="yellow"))
    assert (found[TYPICAL], found[BOXES]) == (chance, chance)


def test_a_cheat_keeps_to_the_options_and_guesses_between_those_that_it_knows_nothing_of():
    weights = {"red": 5, "no": 2, "yes": 1}
    assert [best_guess(weights, {"no"}, options) for options in ([], ["yes", "no"])] == [0, 1]
    assert best_guess(weights, {"same"}, ["same", "different"]) == 0.5

"""A scripted vision model, which knows the painted photos of `write_gallery` by their bytes."""

import base64
import json
import re

from hopweave.graphs import lexicon
from tests.scripted import prompt_of


class Seer:
    """`lie(prompt, truth)` gives the answer of a second look."""

    def __init__(self, graphs, lie=lambda _prompt, truth: truth):
        self._lie = lie
        self._things = {
            (graphs.parent / "images" / f"{id}.jpg").read_bytes(): list(graph["objects"].values())
            for id, graph in json.loads(graphs.read_text()).items()
        }

    def __call__(self, body):
        (url,) = re.findall(r"base64,([\w+/=]+)", json.dumps(body))
        things, prompt = self._things[base64.b64decode(url)], prompt_of(body)
        if is_extraction(body):
            return json.dumps({"things": [_on_grid(*entry) for entry in enumerate(things)], "relations": []})
        return json.dumps({"answer": self._lie(prompt, _truth(prompt, {thing["name"]: thing for thing in things}))})


def is_extraction(body):
    return "for a scene graph" in prompt_of(body)


def _on_grid(id, thing):
    x, y, w, h = thing["x"] / 0.48, thing["y"] / 0.36, thing["w"] / 0.48, thing["h"] / 0.36
    box = {"left": x, "top": y, "right": x + w, "bottom": y + h}
    return {"id": id, "name": thing["name"].title(), "attributes": thing["attributes"], **box}


def _truth(prompt, things):
    if asked := re.search(r'could be called "(.+?)"', prompt):
        return sum(asked[1] in (name, _noun(name)) for name in things)
    if "What percentage" in prompt:
        return 5
    if asked := re.search(r"Name the (.+) that the photograph shows", prompt):
        return ", ".join(name for name in things if _noun(name) == asked[1])
    if asked := re.search(r"color of the (\w+)", prompt):
        return things[asked[1]]["attributes"][0]
    if asked := re.search(r"side to side, .* is the (\w+)", prompt):
        return ("left", "middle", "right")[(things[asked[1]]["x"] + 45) // 160]
    if asked := re.search(r"top to bottom, .* is the (\w+)", prompt):
        return ("top", "middle", "bottom")[(things[asked[1]]["y"] + 45) // 120]
    if asked := re.search(r"Where is the (\w+) in relation to the (\w+)", prompt):
        axis, sides = ("x", ("right", "left")) if "left, right" in prompt else ("y", ("below", "above"))
        return sides[things[asked[1]][axis] < things[asked[2]][axis]]
    noun, side, name = re.search(r"Name the (.+) that is to the (\w+) of the (\w+)", prompt).groups()
    beside = (
        other for other in things if other != name and (things[other]["x"] < things[name]["x"]) == (side == "left")
    )
    return ", ".join(other for other in beside if _noun(other) == noun)


def _noun(name):
    return lexicon.TYPE_NOUNS.get(lexicon.sense(name).type)

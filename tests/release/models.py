"""The scripted models that answered the release, and that answer the new requests of a later build."""

import json
import re
from contextlib import suppress

from tests.authors import Author
from tests.panels import CHAINS
from tests.panels import reply as panel_reply
from tests.release.project import request_digest
from tests.scripted import prompt_of
from tests.seer import Seer

SOURCE_READERS = ("captions", "frames", "charts", "articles", "paintings")


def about_sources(replies):
    """The digests of the requests that read a source. Unlike the others, they do not depend on the questions."""
    return {
        digest
        for digest, reply in replies.items()
        if (model := digest.split()[0]) in SOURCE_READERS or (model == "seer" and "things" in json.loads(reply))
    }


def caption(number, verb, thing):
    seen = [{"id": 2 * number + id, "name": name, "attributes": []} for id, name in enumerate(("woman", thing))]
    relations = [{"subject": 2 * number, "predicate": verb, "object": 2 * number + 1}]
    return {"number": number, "several_events": False, "seen": seen, "relations": relations}


class Models:
    """Plays every model, and keeps each reply under the digest of its request."""

    def __init__(self, folder):
        self.replies = {}
        self._folder = folder

    def __call__(self, body):
        reply = self._reply(body, prompt_of(body))
        self.replies[request_digest(body)] = reply = reply if isinstance(reply, str) else json.dumps(reply)
        return reply

    def _reply(self, body, prompt):
        match body["model"]:
            case "author" if "scientific paper" in prompt:
                return {"descriptions": []}
            case "author":
                with suppress(TypeError):
                    return Author()(body)
                # It can word only its own names and verbs. Where the grammar stood in for it, the drafts stay.
                return dict(re.findall(r"^((?:question|step)_\d+): (.*)$", prompt, re.MULTILINE))
            case "seer":
                return Seer(self._folder / "plain/graphs.json")(body)
            case "captions":
                cues = re.findall(r"(\d)\. .* Someone is (\w+) the (\w+)", prompt)
                return {"captions": [caption(int(number), verb, thing) for number, verb, thing in cues]}
            case "frames":
                shown = re.search(r"(\d)\. .* the (wrench|trowel|hammer|horse|camel|elephant)$", prompt, re.MULTILINE)
                return {"statement": int(shown[1]) if shown else None}
            case "charts":
                return {"values": []}
            case "articles":
                return {"facts": []}
            case "paintings":
                return {"subjects": []} if prompt.startswith("List") else {"shown": False}
            case "judge" | "eyes":
                return {"reasoning": "I cannot tell.", "answer": None}
            case "candidate":
                return "1. From image 1, the car is red.\nAnswer: red"
            case model if model in (*CHAINS, "checker"):
                return panel_reply(body)

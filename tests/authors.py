"""A scripted model that does the writer's jobs from their prompts alone, honestly or with one kind of lie.

It has a voice of its own, which no string check knows, and as a reader it really parses that voice.
"""

import json
import re
from string import ascii_lowercase

from hopweave.hashing import digest
from tests.scripted import prompt_of

VERBS = "adored annotated appraised championed celebrated chronicled critiqued described endorsed evaluated examined honoured praised promoted publicised ranked rated studied".split()  # noqa: E501, SIM905
READS = {
    "colo": "colour",
    "left, middle": "place from left to right",
    "top, middle": "place from top to bottom",
    "standing": "pose",
}
LOOKS = {
    "to the left of": ("left of", "subject"),
    "to the right of": ("left of", "object"),
    "pictured above": ("above", "subject"),
    "pictured below": ("above", "object"),
    "worn by": ("wearing", "object"),
}
DESCRIBING = {
    "loose description": r"something like \2.",
    "placed description": r"\g<0> That is image 1.",
    "named description": r"\g<0> It may be a giraffe.",
}
VERB = "|".join(VERBS)


class Author:
    """`lie` is told every time, unless `once`: then the author mends it when the prompt names a fault."""

    def __init__(self, lie=None, once=False):
        self._lie, self._once = lie, once

    def __call__(self, body):
        prompt = prompt_of(body)
        lie = None if self._once and "had this fault" in prompt else self._lie
        job = getattr(self, body["response_format"]["json_schema"]["name"].lower())
        return json.dumps(job(prompt, lie))

    def invention(self, prompt, lie):
        tag = digest(prompt)[:4].translate(str.maketrans("0123456789", "ghijklmnop"))
        reply = {
            f"names_{group}": [f"Ann Q{tag}{'xyz'[int(group) - 1]}{ascii_lowercase[n]}" for n in range(int(size))]
            for group, size in re.findall(r"^names_(\d): (\d) ", prompt, re.M)
        }
        for number in re.findall(r"^verb_(\d+):", prompt, re.M):
            reply[f"verb_{number}"] = VERBS[0 if lie == "one relation" else int(number)]
        if lie == "colour in a name":
            reply["names_1"][0] = "Ann Green"
        return reply

    def passages(self, prompt, lie):
        reply = {}
        for key, block in re.findall(r"^(passage_\d):\n((?:- .*\n)+)", prompt, re.M):
            facts = re.findall(rf"^- (.+) ({VERB}) (.+)$", block, re.M)
            s, p, o = facts[0]
            facts[:1] = {
                "missing": [],
                "reversed": [(o, p, s)],
                "swapped": [(s, "detested", o)],
                "added": [(s, p, o), (s, "detested", o)],
            }.get(lie, facts[:1])
            reply[key] = " ".join(f"Long ago, {s} gladly {p} {o}." for s, p, o in facts) or "Nothing happened."
            reply[key] += " It was a lovely red." if lie == "colour" else ""
            if lie in DESCRIBING:
                reply[key] = re.sub(r"the (photograph showing|animal in) ([^.]+)\.", DESCRIBING[lie], reply[key])
        return reply

    def statements(self, prompt, _):
        return {
            key: [
                {"subject": s, "relation": p if p in VERBS else "other", "object": o}
                for s, p, o in re.findall(r"ago, (.+?) gladly (\w+) (.+?)\.", text)
            ]
            for key, text in re.findall(r"^(text_\d+): (.*)$", prompt, re.M)
        }

    def wording(self, prompt, lie):
        reply = {}
        verbs = sorted(set(re.findall(VERB, prompt)))
        for key, draft in re.findall(r"^(question_\d+): (.*)$", prompt, re.M):
            verb = re.search(VERB, draft)[0]
            start = "".join(re.findall(r"Ann (Q\w+)", prompt)[:1])
            reply[key] = "Tell me this. " + {
                "dropped hop": draft.replace(verb, "knew", 1),
                "changed hop": draft.replace(verb, verbs[verbs.index(verb) - 1], 1),
                "intermediate": " ".join(f"Ann {start[:-2]}{a}{b} may help." for a in "xyz" for b in "ab")
                + f" {draft}",
                "no start": re.sub(r"Ann Q\w+|in image \d", "somewhere", draft),
                "hint": f"It is not pink. {draft}",
            }.get(lie, draft)
        for key, draft in re.findall(r"^(step_\d+): (.*)$", prompt, re.M):
            told = re.fullmatch(rf"From the text, (.+) ({VERB}) (.+)\.", draft)
            if told:
                s, p, o = told.groups()[:: -1 if lie == "reversed step" else 1]
                reply[key] = f"The text says that long ago, {s} gladly {p} {o}."
            else:
                reply[key] = draft.replace(" is ", " is not " if lie == "wrong look" else " is clearly ")
        return reply

    def programs(self, prompt, _):
        reply = {}
        for key, question in re.findall(r"^(question_\d+): (.*)$", prompt, re.M):
            hops = [hop for sentence in question.split(". ") for hop in _hops(sentence)]
            asks = next((asked for word, asked in READS.items() if word in question), "what or which it is")
            reply[key] = {"hops": [{"relation": r, "finds": finds} for r, finds in hops], "asks": asks}
        return reply


def _hops(sentence):
    """A description grows at its front, so the hops come in the reverse of the order in which they are said."""
    hops = []
    for word in re.findall(rf"(?:who|that) (?:{VERB})\b(?! by)|\b(?:{VERB})\b|{'|'.join(LOOKS)}", sentence):
        hops.append(LOOKS.get(word) or (word.split()[-1], "subject" if " " in word else "object"))
    return hops[::-1]

"""Describes public Python names as JSON values, in the same way for the release and for this tree."""

import inspect
import json
import pkgutil
from pathlib import Path

FILE = Path(__file__).with_name("interface.json")


def released():
    """The names, commands, settings, routes and deployments of the release."""
    return json.loads(FILE.read_text(encoding="utf-8"))


def describe(name):
    """A function's parameters, or a class's with its attributes and methods. A type alias has neither."""
    found = pkgutil.resolve_name(name)
    if not inspect.isclass(found):
        return {"parameters": parameters(found)} if inspect.isfunction(found) else {}
    if issubclass(found, Exception):
        return {"bases": {base.__name__: True for base in found.__mro__[1:]}}
    own = [base for base in found.__mro__ if base.__module__.startswith("hopweave")]
    fields = parameters(found)
    members = {member for base in own for member in vars(base) if not member.startswith("_")} - {"model_config"}
    methods = {member for member in members - set(fields) if inspect.isroutine(getattr(found, member))}
    return {
        "parameters": fields,
        "attributes": dict.fromkeys(sorted(members - methods | set(fields)), True),
        "methods": {method: {"parameters": parameters(getattr(found, method))} for method in sorted(methods)},
    }


def parameters(function):
    """Each has its position, unless it is given only by name, and says whether it may be left out."""
    described = {}
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for position, one in enumerate(given):
        name = {one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind, one.name)
        described[name] = {"position": position} if one.kind is one.POSITIONAL_OR_KEYWORD else {}
        if one.default is not one.empty or name.startswith("*"):
            described[name]["optional"] = True
        if isinstance(one.default, str | int | float | None):
            described[name]["default"] = one.default
    return described

"""From a method and keywords to the JSON that the library reads."""

import json
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from rowan import _core
from rowan._core import ArgumentError

Method: TypeAlias = str | Mapping[str, Any]


def plain(value: object) -> object:
    """What JSON lacks. An array has a row for each unknown, and is written column by column."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, complex):
        return [value.real, value.imag]
    if isinstance(value, np.ndarray) and value.ndim in (1, 2):
        return np.atleast_2d(value.T).tolist()
    if isinstance(value, np.generic) and not isinstance(value.item(), np.generic):
        return value.item()
    raise ArgumentError(f"a configuration cannot hold this {type(value).__name__}")


def amended(method: Method, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options go to the first method that is no wrapper."""
    tree: dict[str, Any] = dict(method) if isinstance(method, Mapping) else {"type": method}
    if not options:
        return tree
    known = json.loads(_core.defaults(json.dumps(tree.get("type", {}), default=plain)))
    if "method" in known:
        return {**tree, "method": amended(tree.get("method") or "none", options)}
    if unknown := options.keys() - known.keys():
        what = "tolerance or limit" if "stop" in unknown else "preconditioner"
        raise ArgumentError(f'{tree["type"]} takes no {what}; name a method such as "gmres"')
    if "stop" in options:
        options = {**options, "stop": {**tree.get("stop", {}), **options["stop"]}}
    return {**tree, **options}


def configuration(method: Method, preconditioner: Method | None, **stop: float | None) -> str:
    limits = {key: value for key, value in stop.items() if value is not None}
    options = {"stop": limits or None, "preconditioner": preconditioner}
    given = {key: value for key, value in options.items() if value is not None}
    return json.dumps(amended(method, given), default=plain)

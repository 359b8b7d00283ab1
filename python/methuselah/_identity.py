"""Telling one function from another, by hashes from which no code can be got back."""

import functools
import hashlib
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

_PLAIN = (bool, int, float, complex, str, bytes, type(None))


class Mark(NamedTuple):
    python: str
    """Another version compiles the same text to other code."""
    code: str
    """Of the function itself, with its defaults."""
    surroundings: str
    """Of the plain values and the functions that it uses from outside."""


def name_of(function: Callable[..., object]) -> str:
    if isinstance(function, functools.partial):
        return name_of(function.func)
    name = str(getattr(function, "__name__", type(function).__name__))
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def _text(value: object) -> str:
    """The same in every process. Of a value that is not plain, it has only the type."""
    if isinstance(value, types.CodeType):
        return _text((value.co_code, value.co_consts, value.co_names))
    if isinstance(value, types.FunctionType):
        return _text((value.__code__, value.__defaults__, tuple((value.__kwdefaults__ or {}).items())))
    if isinstance(value, tuple):
        return f"({', '.join(map(_text, value))})"
    if isinstance(value, frozenset):
        return str(sorted(map(_text, value)))
    return repr(value) if isinstance(value, _PLAIN) else type(value).__name__


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _names_in(inner)


def _used_by(function: Any) -> Iterator[object]:
    if isinstance(function, types.FunctionType):
        yield from (function.__globals__.get(name) for name in _names_in(function.__code__))
        for cell in function.__closure__ or ():
            try:
                yield cell.cell_contents
            except ValueError:
                yield None


def mark_of(function: Any) -> Mark:
    arguments: tuple[object, ...] = ()
    while isinstance(function, functools.partial):
        function, arguments = function.func, (*arguments, *function.args, *function.keywords.items())
    owner = None
    if isinstance(function, types.MethodType):
        owner, function = function.__self__, function.__func__
    elif not isinstance(function, types.FunctionType):
        owner, function = function, type(function).__call__
    texts = _text((function, arguments)), _text((*_used_by(function), *getattr(owner, "__dict__", {}).items()))
    code, surroundings = (hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16] for text in texts)
    return Mark(str(sys.implementation.cache_tag), code, surroundings)

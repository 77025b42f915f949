"""No operation can be added to the engine without saying who may call it."""

import inspect

from whyso.engine import Engine
from whyso.engine.access import MethodGroup, for_any_token


def unmarked(engine):
    check = for_any_token(print).__code__  # which `for_the_owner` uses too
    methods = inspect.getmembers(engine, inspect.isroutine)
    public = {name: method for name, method in methods if not name.startswith("_") and name not in vars(MethodGroup)}
    return [name for name, method in public.items() if method.__code__ is not check]


def test_every_public_method_is_for_any_token_or_for_the_owner():
    class Careless(Engine):
        def peek(self):
            return self.parts

    assert (unmarked(Engine), unmarked(Careless)) == ([], ["peek"])
    assert [name for name in vars(MethodGroup) if not name.startswith("_")] == [
        "as_an_agent",
        "permit",
        "is_off_the_record",
        "require_the_record",
    ]

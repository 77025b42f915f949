"""The client for asyncio and Trio. Each call runs `Client`'s own method in a worker thread."""

import copy
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import partial, wraps
from itertools import islice
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

import anyio.to_thread

from whyso.client import Client

Blocking = TypeVar("Blocking")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_AT_ONCE = 200


class Threaded(Generic[Blocking]):
    blocking: Blocking


def made_by(kind: Callable[Arguments, Any]) -> Callable[Concatenate[Any, Arguments], None]:
    def __init__(self: Threaded[Any], /, *arguments: Arguments.args, **options: Arguments.kwargs) -> None:  # noqa: N807
        self.blocking = kind(*arguments, **options)

    return wraps(vars(kind)["__init__"])(__init__)


def awaited(
    method: Callable[Concatenate[Blocking, Arguments], Result],
) -> Callable[Concatenate[Threaded[Blocking], Arguments], Coroutine[Any, Any, Result]]:
    @wraps(method)
    async def call(self: Threaded[Blocking], /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        work = partial(method, self.blocking, *arguments, **options)
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)  # every write is idempotent

    return call


def _iterated(
    method: Callable[Concatenate[Client, Arguments], Iterator[Result]],
) -> Callable[Concatenate[Threaded[Client], Arguments], AsyncIterator[Result]]:
    @wraps(method)
    async def call(
        self: Threaded[Client], /, *arguments: Arguments.args, **options: Arguments.kwargs
    ) -> AsyncIterator[Result]:
        items = method(self.blocking, *arguments, **options)
        while page := await anyio.to_thread.run_sync(lambda: list(islice(items, _AT_ONCE))):
            for item in page:
                yield item

    return call


class AsyncClient(Threaded[Client]):
    """`Client`, with the same arguments. Await its methods, and use `async for` on `memories` and `facts`."""

    __init__ = made_by(Client)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.blocking.close()

    @property
    def space(self) -> str:
        return self.blocking.space

    def in_space(self, space: str) -> Self:
        """The same connection in another space."""
        other = copy.copy(self)
        other.blocking = self.blocking.in_space(space)
        return other

    close = awaited(Client.close)
    spaces = awaited(Client.spaces)
    add = awaited(Client.add)
    end_session = awaited(Client.end_session)
    remember = awaited(Client.remember)
    recall = awaited(Client.recall)
    profile = awaited(Client.profile)
    told = awaited(Client.told)
    memories = _iterated(Client.memories)
    facts = _iterated(Client.facts)
    why = awaited(Client.why)
    history = awaited(Client.history)
    entity = awaited(Client.entity)
    merge_entity = awaited(Client.merge_entity)
    split_entity = awaited(Client.split_entity)
    review = awaited(Client.review)
    approve = awaited(Client.approve)
    reject = awaited(Client.reject)
    correct = awaited(Client.correct)
    reword = awaited(Client.reword)
    pin = awaited(Client.pin)
    feedback = awaited(Client.feedback)
    forget = awaited(Client.forget)
    changes = awaited(Client.changes)
    undo = awaited(Client.undo)
    erase = awaited(Client.erase)
    ask = awaited(Client.ask)
    compile_wiki = awaited(Client.compile_wiki)
    lint_wiki = awaited(Client.lint_wiki)
    hand_off = awaited(Client.hand_off)
    pending = awaited(Client.pending)
    brief = awaited(Client.brief)
    offload = awaited(Client.offload)
    offloads = awaited(Client.offloads)
    fetch = awaited(Client.fetch)
    loops = awaited(Client.loops)
    react = awaited(Client.react)
    rehearsals = awaited(Client.rehearsals)
    export_skill = awaited(Client.export_skill)
    journal = awaited(Client.journal)
    digest = awaited(Client.digest)
    import_path = awaited(Client.import_path)
    undo_import = awaited(Client.undo_import)
    watch = awaited(Client.watch)
    unwatch = awaited(Client.unwatch)
    watched = awaited(Client.watched)
    export = awaited(Client.export)
    back_up = awaited(Client.back_up)
    restore = awaited(Client.restore)
    enrich = awaited(Client.enrich)
    reindex = awaited(Client.reindex)
    reflect = awaited(Client.reflect)
    modes = awaited(Client.modes)
    corpus = awaited(Client.corpus)
    grade = awaited(Client.grade)
    train = awaited(Client.train)
    models = awaited(Client.models)
    model = awaited(Client.model)
    evaluate = awaited(Client.evaluate)
    copies = awaited(Client.copies)
    advice = awaited(Client.advice)
    stats = awaited(Client.stats)
    procedures = awaited(Client.procedures)
    tunings = awaited(Client.tunings)
    apply_tuning = awaited(Client.apply_tuning)
    try_tuning = awaited(Client.try_tuning)
    undo_tuning = awaited(Client.undo_tuning)
    audit = awaited(Client.audit)
    cypher = awaited(Client.cypher)
    create_token = awaited(Client.create_token)
    tokens = awaited(Client.tokens)
    revoke_token = awaited(Client.revoke_token)
    dashboard = awaited(Client.dashboard)
    status = awaited(Client.status)

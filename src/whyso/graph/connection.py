"""The connection to Neo4j. Queries are run by name, and its errors become ours."""

import re
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from functools import lru_cache, partial
from time import monotonic, sleep
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from whyso import cypher
from whyso.graph.pulse import Pulse
from whyso.model.errors import SetupError, UnavailableError, WhysoError
from whyso.model.times import Clock, utc_now

Row = dict[str, Any]
T = TypeVar("T")

_RETRIES = 2
_FAILOVER_SECONDS = 30  # a cluster takes up to 23 to miss its leader
_ROLLED_BACK = ("DeadlockDetected", "NotALeader")
_NEVER_SUCCEEDS = re.compile(
    r"^Neo\.ClientError\.(?:Statement\.(?:Syntax|Semantic|Type|Argument|Arithmetic)Error|Statement\.ParameterMissing"
    r"|Request\.Invalid)|too large to index"
)
_NOT_SET_UP = re.compile(r"Security\.Forbidden|Database\.DatabaseNotFound|MemoryPoolOutOfMemoryError")
_WRITES = re.compile(r"\b(?:CREATE|MERGE|SET|DELETE)\b")
_HOLD_SECONDS = 15  # unless it is renewed
_PANIC = re.compile(
    r"General\.DatabaseUnavailable|^Neo\.DatabaseError.*(?:TransactionLogError|critical error|No space left)"
)


class Queries(Protocol):
    """The graph, or a transaction on it."""

    def run(self, name: str, /, **parameters: Any) -> list[Row]: ...

    def start(self, name: str, /, **parameters: Any) -> Callable[[], list[Row]]:
        """A query that only reads. Call what this returns, once, for its rows."""

    def now(self) -> datetime:
        """The time that writes are recorded under."""


class Keeper(Protocol):
    """Whoever runs the server, if that is us."""

    def check_room(self) -> None: ...

    def note_panic(self) -> None: ...


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction | neo4j.Transaction, clock: Clock) -> None:
        self._transaction = transaction
        self._clock = clock
        self.on_write: Callable[[Row], None] | None = None  # hears the parameters of each statement that writes

    def now(self) -> datetime:
        return self._clock()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        if self.on_write and _writes(cypher.query(name)):
            self.on_write(parameters)
        return _rows(self._transaction.run(cypher.query(name), parameters))

    def start(self, name: str, /, **parameters: Any) -> Callable[[], list[Row]]:
        return partial(self.run, name, **parameters)

    def stream(self, name: str, /, **parameters: Any) -> Iterator[Row]:
        return (dict(record) for record in self._transaction.run(cypher.query(name), parameters))


class Graph:
    def __init__(
        self, uri: str, user: str, password: str, database: str, clock: Clock = utc_now, keeper: Keeper | None = None
    ) -> None:
        self.uri = uri
        self._keeper = keeper
        # In a cluster, each statement waits until its server has all that this process has written.
        self._is_a_cluster = uri.startswith("neo4j")
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if self._is_a_cluster else None
        self._clock = clock
        self._database = database
        connect = partial(
            neo4j.GraphDatabase.driver,
            uri,
            auth=(user, password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=10,
            connection_acquisition_timeout=_FAILOVER_SECONDS if self._is_a_cluster else 10,
            max_transaction_retry_time=_FAILOVER_SECONDS if self._is_a_cluster else 3,
            liveness_check_timeout=5,
        )
        self._driver, self._prober = connect(), connect()  # a probe must not wait for a connection that is in use
        self.pulse = Pulse(self._probe, uri, keeper.note_panic if keeper else lambda: None)
        self.written_at = monotonic()  # by this process

    def close(self) -> None:
        self.pulse.stop()
        self._driver.close()
        self._prober.close()

    def now(self) -> datetime:
        return self._clock()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """One query in a transaction of its own, in one round trip."""
        return self.run_statement(cypher.query(name), parameters)

    def start(self, name: str, /, **parameters: Any) -> Callable[[], list[Row]]:
        """Neo4j answers while the caller does something else, with no second thread to contend for the interpreter."""
        if self._is_a_cluster:  # only a whole transaction can be tried again on a new leader
            return partial(self.run, name, **parameters)

        def in_two_steps() -> Iterator[list[Row]]:
            with self._session() as session:
                result = session.run(cypher.query(name), parameters)
                yield []
                rows = _rows(result)
            yield rows

        next(steps := in_two_steps())
        return partial(next, steps)

    def run_statement(self, statement: str, parameters: Row | None = None) -> list[Row]:
        with self._session(writes=_writes(statement)) as session:
            if self._is_a_cluster and "IN TRANSACTIONS" not in statement:  # the driver then waits for a new leader
                return session.execute_write(lambda begun: _rows(begun.run(statement, parameters)))
            for _ in range(_RETRIES):
                try:
                    return _rows(session.run(statement, parameters))
                except Neo4jError as error:
                    if not (error.code or "").endswith(_ROLLED_BACK):
                        raise
            return _rows(session.run(statement, parameters))

    def stream(self, name: str) -> Iterator[Row]:
        """A result too large to hold, for as long as it takes."""
        with self._session() as session:
            yield from (dict(record) for record in session.run(neo4j.Query(cypher.query(name), timeout=0)))

    def write(self, space: str, work: Callable[[Transaction], T], roll_back: bool = False, appends: bool = False) -> T:
        """Run `work` in one transaction that holds the space's lock. It may be run again.

        While the space is held still, it waits, unless it only `appends` memories.
        """

        def locked(begun: neo4j.ManagedTransaction | neo4j.Transaction) -> T:
            transaction = Transaction(begun, self._clock)
            [state] = transaction.run("store/lock_space", space=space)
            if state["is_restoring"]:
                raise BeingRestoredError(space)
            if state["is_held"] and not appends:
                raise _HeldError
            return work(transaction)

        if self._keeper:
            self._keeper.check_room()
        while True:
            with suppress(_HeldError), self._session(writes=True) as session:
                if not roll_back:
                    return session.execute_write(neo4j.unit_of_work(timeout=0)(locked))  # an erasure may take long
                with closing(session.begin_transaction()) as trial:
                    return locked(trial)
            sleep(0.25)

    @contextmanager
    def holding_still(self, space: str, first: Callable[[Transaction], T]) -> Iterator[tuple[T, Transaction]]:
        """For reading all of a space as `first` finds it. Memories can be added meanwhile, and other writers wait."""
        hold, ended = {"space": space, "hold": uuid.uuid4().hex, "seconds": _HOLD_SECONDS}, threading.Event()

        def begin(transaction: Transaction) -> T:
            found = first(transaction)
            transaction.run("store/hold_space", **hold, is_renewal=False)
            return found

        def renew() -> None:
            while not ended.wait(_HOLD_SECONDS / 5):
                with suppress(WhysoError):  # if it lapses, its release says so
                    self.run("store/hold_space", **hold, is_renewal=True)

        found = self.write(space, begin)
        threading.Thread(target=renew, name="hold", daemon=True).start()
        try:
            with self._session() as session, closing(session.begin_transaction(timeout=0)) as begun:
                yield found, Transaction(begun, self._clock)
        finally:
            ended.set()
            has_held = self.run("store/release_space", space=space, hold=hold["hold"])
        if not has_held:
            raise UnavailableError(
                f"The space {space} changed while it was read, since the reading stalled.", "Try again."
            )

    @contextmanager
    def reading(self, seconds: float) -> Iterator[neo4j.Transaction]:
        """For statements that are not ours. It is always rolled back."""
        with self._session(neo4j.READ_ACCESS) as session, closing(session.begin_transaction(timeout=seconds)) as begun:
            yield begun

    def _probe(self) -> None:
        with self._named_failures(), self._prober.session(database=self._database) as session:
            session.run(cypher.query("store/answer")).consume()

    @contextmanager
    def _session(self, access: str = neo4j.WRITE_ACCESS, writes: bool = False) -> Iterator[neo4j.Session]:
        self.pulse.refuse_if_silent()
        where: Row = {"database": self._database, "default_access_mode": access, "bookmark_manager": self._bookmarks}
        try:
            with self._named_failures(), self._driver.session(**where) as session:
                yield session
        except UnavailableError as error:
            if isinstance(error.__cause__, DriverError):
                self.pulse.take()
            raise
        finally:
            if writes:
                self.written_at = monotonic()

    @contextmanager
    def _named_failures(self) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            raise SetupError(
                f"Neo4j at {self.uri} refused the user name or password.",
                "Check neo4j_user and neo4j_password.",
            ) from error
        except DriverError as error:
            raise UnavailableError(
                f"Neo4j at {self.uri} does not answer ({type(error).__name__}).",
                "Check that it is running; `whyso doctor` can help.",
            ) from error
        except Neo4jError as error:
            cause, message = f"{error.code} {error.message}", f"Neo4j failed: {error.message[:300]} ({error.code})."
            if self._keeper and _PANIC.search(cause):
                self._keeper.note_panic()
            elif _NEVER_SUCCEEDS.search(cause):
                raise WhysoError(message, "Trying again will not help; this is a fault in whyso.") from error
            elif _NOT_SET_UP.search(cause):
                remedy = "Raise neo4j_heap_mb." if "Memory" in cause else "Check neo4j_user and neo4j_database."
                raise SetupError(message, remedy) from error
            raise UnavailableError(message) from error


class BeingRestoredError(UnavailableError):
    def __init__(self, space: str) -> None:
        remedy = "If that was interrupted, run `whyso restore` again."
        super().__init__(f"The space {space} is being restored.", remedy)


class _HeldError(Exception):
    """The space is being read whole."""


@lru_cache(maxsize=1000)
def _writes(statement: str) -> bool:
    return _WRITES.search(statement) is not None


def _rows(result: neo4j.Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]

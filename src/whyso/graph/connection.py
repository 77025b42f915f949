"""The connection to Neo4j. Queries are run by name, and its errors become ours."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from whyso import cypher
from whyso.model.errors import SetupError, UnavailableError
from whyso.model.times import Clock, utc_now

Row = dict[str, Any]
T = TypeVar("T")

_RETRIES = 2
_FAILOVER_SECONDS = 30  # a cluster takes up to 23 to miss its leader
_ROLLED_BACK = ("DeadlockDetected", "NotALeader")
_PANIC = re.compile(
    r"General\.DatabaseUnavailable|^Neo\.DatabaseError.*(?:TransactionLogError|critical error|No space left)"
)


class Queries(Protocol):
    """The graph, or a transaction on it."""

    def run(self, name: str, /, **parameters: Any) -> list[Row]: ...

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

    def now(self) -> datetime:
        return self._clock()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return _rows(self._transaction.run(cypher.query(name), parameters))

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
        self._driver = neo4j.GraphDatabase.driver(
            uri,
            auth=(user, password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=10,
            max_transaction_retry_time=_FAILOVER_SECONDS if self._is_a_cluster else 3,
            liveness_check_timeout=5,
        )

    def close(self) -> None:
        self._driver.close()

    def now(self) -> datetime:
        return self._clock()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """One query in a transaction of its own, in one round trip."""
        return self.run_statement(cypher.query(name), parameters)

    def run_statement(self, statement: str, parameters: Row | None = None) -> list[Row]:
        with self._session() as session:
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

    def write(self, space: str, work: Callable[[Transaction], T], roll_back: bool = False) -> T:
        """Run `work` in one transaction that holds the space's lock. It may be run again."""

        def locked(begun: neo4j.ManagedTransaction | neo4j.Transaction) -> T:
            return work(self._locked(begun, space))

        if self._keeper:
            self._keeper.check_room()
        with self._session() as session:
            if not roll_back:
                return session.execute_write(
                    neo4j.unit_of_work(timeout=0)(locked)
                )  # an export may hold the lock for long
            with closing(session.begin_transaction()) as trial:
                return locked(trial)

    @contextmanager
    def holding_still(self, space: str) -> Iterator[Transaction]:
        """For reading all of a space at one moment. Its writers wait meanwhile, however long it takes."""
        with self._session() as session, closing(session.begin_transaction(timeout=0)) as begun:
            yield self._locked(begun, space)

    @contextmanager
    def reading(self, seconds: float) -> Iterator[neo4j.Transaction]:
        """For statements that are not ours. It is always rolled back."""
        with self._session(neo4j.READ_ACCESS) as session, closing(session.begin_transaction(timeout=seconds)) as begun:
            yield begun

    def _locked(self, begun: neo4j.ManagedTransaction | neo4j.Transaction, space: str) -> Transaction:
        transaction = Transaction(begun, self._clock)
        if transaction.run("store/lock_space", space=space)[0]["is_restoring"]:
            raise UnavailableError(
                f"The space {space} is being restored.", "If that was interrupted, run `whyso restore` again."
            )
        return transaction

    @contextmanager
    def _session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self._database, default_access_mode=access, bookmark_manager=self._bookmarks
            ) as session:
                yield session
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
            if self._keeper and _PANIC.search(f"{error.code} {error.message}"):
                self._keeper.note_panic()
            raise UnavailableError(f"Neo4j failed: {error.message[:300]} ({error.code}).") from error


def _rows(result: neo4j.Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]

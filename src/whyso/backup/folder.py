"""The backups that whyso makes by itself: taking them, rotating them, and erasing from them."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from whyso.backup.archive import as_line, read_archive, writing_archive
from whyso.backup.erasure import Erasure, Remains
from whyso.backup.export import write_spaces
from whyso.graph.connection import Graph, Row
from whyso.graph.migrations import describe_store
from whyso.model.backups import Backup, BackupReason, backup_name, backups_in, latest_of
from whyso.model.decisions import EraseRequest
from whyso.model.errors import InvalidInputError
from whyso.model.home import Home, require_room, write_private
from whyso.rules.erasure import Seal, words_of

_OTHERS_KEPT = 3  # of each reason but the daily one
_WEEKS_KEPT = 4
_BYTES_FOR_AN_ITEM = 2000  # on the high side: a backup that fills the disk would stop Neo4j


class BackupFolder:
    def __init__(self, graph: Graph, seal: Seal, home: Home, daily_kept: int) -> None:
        self.store = describe_store(graph).id[:8]
        self._graph = graph
        self._seal = seal
        self._home = home
        self._daily_kept = daily_kept
        self._changing = threading.Lock()  # or one that was begun before an erasure could appear after it
        for draft in home.backups.glob(".*.gz.*"):  # of a process that was killed
            draft.unlink()

    def age(self) -> timedelta:
        latest = latest_of(backups_in(self._home))
        return abs(self._graph.now() - latest.at) if latest else timedelta.max

    def take(self, reason: BackupReason, only: list[str] | None = None) -> Backup | None:
        """None if there is nothing to keep. An older one goes only once this one is whole."""
        with self._changing:
            held = (row for row in self._graph.run("export/spaces") if not row["is_restoring"])
            spaces = {row["name"]: row["items"] for row in held if only is None or row["name"] in only}
            if not any(spaces.values()):
                return None
            require_room(self._home.backups, sum(spaces.values()) * _BYTES_FOR_AN_ITEM)
            path = self._home.backups / backup_name(self._graph.now(), reason, self.store)
            write_spaces(self._graph, self._seal, path, list(spaces), lambda _: None)
            own = [each for each in backups_in(self._home) if (each.reason, each.store) == (reason, self.store)]
            [taken] = [each for each in own if each.path == str(path)]
            for outdated in self._outdated([each for each in own if each is not taken], reason):
                Path(outdated.path).unlink()
            return taken

    def erase(self, request: EraseRequest | None = None) -> list[str]:
        """Take out all that has been erased, here or by a replica. Returns warnings."""
        mark = self._home.backups / ".erasures"
        with self._changing:
            erasures = str(describe_store(self._graph).erasures)
            is_up_to_date = mark.exists() and mark.read_text() == erasures
            if not (backups := backups_in(self._home)) or (is_up_to_date and not request):
                return []
            by_space = self.erasures()
            if request:
                tombstones = by_space[request.space].tombstones if request.space in by_space else []
                words = words_of(request.containing, request.inside_words)
                by_space[request.space] = Erasure(tombstones, words, request.session, request.everything)
            warnings = []
            for backup in backups:
                try:
                    self._rewrite(Path(backup.path), by_space, is_latest=backup == latest_of(backups))
                except (OSError, InvalidInputError) as error:
                    warnings.append(f"The backup {backup.path} may still hold what was erased. Delete it. ({error})")
            if not warnings:
                write_private(mark, erasures)
            return warnings

    def erasures(self, with_earlier_stores: bool = False) -> dict[str, Erasure]:
        """By space. If this home has lost a store, the last backup of that one knows what it had erased."""
        tombstones = [row["tombstone"] for row in self._graph.run("erase/all_tombstones")]
        lost = latest_of([each for each in backups_in(self._home) if each.store != self.store])
        if with_earlier_stores and lost:
            tombstones += [each["properties"] for each in _records(Path(lost.path)) if each.get("node") == "Tombstone"]
        by_space = defaultdict[str, dict[str, Row]](dict)
        for tombstone in map(self._seal.tombstone, tombstones):
            by_space[tombstone["space"]][tombstone["id"]] = tombstone
        return {space: Erasure(list(held.values())) for space, held in by_space.items()}

    def _rewrite(self, path: Path, erasures: dict[str, Erasure], is_latest: bool) -> None:
        remains = Remains(_records(path), erasures, self._seal)
        if not remains.spaces:
            path.unlink()
        elif remains.is_less or (is_latest and remains.has_new_tombstones):
            with writing_archive(path, remains.spaces) as archive:
                for record in remains.of(_records(path)):
                    archive.write(as_line(record))

    def _outdated(self, earlier: list[Backup], reason: BackupReason) -> list[Backup]:
        """Damage can go unnoticed for days, so the first of each of the last weeks stays too."""
        if reason != "daily":
            return earlier[_OTHERS_KEPT - 1 :]
        firsts = list({backup.at.isocalendar()[:2]: backup for backup in earlier}.values())[:_WEEKS_KEPT]
        return [backup for backup in earlier[max(self._daily_kept - 1, 0) :] if backup not in firsts]


def _records(path: Path) -> Iterator[Row]:
    with path.open("rb") as file:
        yield from (record for _, record in read_archive(file))

"""An archive of the classes that Neo4j loads, with which it starts in half the time. Data folders share it."""

import logging
import os
import subprocess
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from whyso.rules.identity import digest

log = logging.getLogger(__name__)

_LONGEST_LINE = 4000  # the dump fails on a longer one
_NICENESS = 15


class ClassArchive:
    """A start without one lists the classes that it loads, and the archive is then made in the background."""

    def __init__(self, cache: Path, used: Path, java: Path, jars: Sequence[str]) -> None:
        # A JVM ignores an archive if it or any jar has changed since, so those are in its name.
        stamps = [(path, Path(path).stat().st_mtime_ns) for path in (str(java), *jars)]
        self.path = cache / "neo4j" / f"classes-{digest(stamps)[:12]}.jsa"
        self._used = used
        self._java = java
        self._classpath = os.pathsep.join(jars)
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False
        self._starting = threading.Lock()

    def options(self) -> list[str]:
        if self.path.exists():
            return [f"-XX:SharedArchiveFile={self.path}", "-XX:+VerifySharedSpaces"]  # a damaged one is ignored
        return [f"-XX:DumpLoadedClassList={self._used}"]

    def make(self, tethered: Callable[[list[str]], list[str]]) -> None:
        """Without it Neo4j only starts more slowly, so a failure is no more than logged."""
        if self.path.exists():
            return
        try:
            with FileLock(self.path.with_name("classes.lock"), timeout=0):
                self._dump(tethered)
        except Timeout:
            log.info("Another data folder is archiving Neo4j's classes")
        except OSError as error:
            log.warning("Neo4j's classes were not archived: %s", error)

    def stop(self) -> None:
        with self._starting:
            self._is_stopped = True
            if self._process:
                self._process.kill()
                self._process.wait()

    def _dump(self, tethered: Callable[[list[str]], list[str]]) -> None:
        listed, draft = self.path.with_name("classes.list"), self.path.with_name("classes.draft")
        whole = self._used.read_bytes().split(b"\n")[:-1]  # the last line may still be being written
        listed.write_bytes(b"".join(line + b"\n" for line in whole if len(line) < _LONGEST_LINE))
        draft.unlink(missing_ok=True)
        files = [f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={draft}"]
        command = [str(self._java), "-Xshare:dump", "-XX:+UseSerialGC", *files, "-cp", self._classpath]
        with self._starting:
            if self._is_stopped:
                return
            self._process = subprocess.Popen(tethered(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            os.setpriority(os.PRIO_PROCESS, self._process.pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
        if code := self._process.wait():
            log.log(
                logging.INFO if self._is_stopped else logging.WARNING, "Archiving Neo4j's classes ended with %s", code
            )
            draft.unlink(missing_ok=True)
            return
        for old in sorted(self.path.parent.glob("classes-*.jsa"), key=lambda each: each.stat().st_mtime)[:-1]:
            old.unlink()  # but for the latest, which another installation may be using
        draft.replace(self.path)

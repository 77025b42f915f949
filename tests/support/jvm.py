"""Quick starts for the many Neo4j servers of a test run. Run it to make the class archive that halves their cost."""

import os
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from whyso.graph.connection import Graph
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.runtime.downloads import fetch_neo4j
from whyso.runtime.neo4j_server import ManagedNeo4j, find_java

ARCHIVE = Path(sys.prefix) / "neo4j.jsa"
# No JVM here lives long enough to repay its optimising compiler, and each jar has been checked by its hash.
_QUICK = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m"
_QUICK += " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
_QUICK += " -XX:+UseTransparentHugePages" * (sys.platform == "linux")
_LONGEST_LINE = 4000  # the dump fails on a longer one


def options():
    """A JVM ignores an archive that is missing, or that was made from other jars."""
    return f'{_QUICK} "-XX:SharedArchiveFile={ARCHIVE}"' if ARCHIVE.exists() else _QUICK


def write_archive():
    with tempfile.TemporaryDirectory() as scratch:
        home, used = Home.locate(scratch), Path(scratch) / "classes"
        home.create()
        os.environ["JAVA_TOOL_OPTIONS"] = f'{_QUICK} "-XX:DumpLoadedClassList={used}"'
        server = ManagedNeo4j(home, settings := load_settings(home))
        try:
            server.start()
            with closing(Graph(server.bolt_url, "neo4j", server.password, "neo4j")) as graph:
                graph.run("store/lock_space", space="default")
                graph.run("store/count", space="default")
        finally:
            server.stop()
        used.write_text("".join(line for line in used.read_text().splitlines(True) if len(line) < _LONGEST_LINE))
        jars = os.pathsep.join(str(jar.target) for jar in fetch_neo4j(settings))
        dump = [
            "-Xshare:dump",
            "-XX:+UseSerialGC",
            f"-XX:SharedClassListFile={used}",
            f"-XX:SharedArchiveFile={ARCHIVE}",
        ]
        os.environ["JAVA_TOOL_OPTIONS"] = _QUICK
        done = subprocess.run([find_java(settings), *dump, "-cp", jars], capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stdout[-2000:] + done.stderr)


if __name__ == "__main__":
    write_archive()

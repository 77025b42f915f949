"""Quick starts for the many Neo4j servers of a test run. Run it to make their class archive before any needs it."""

import os
import sys

from bench.faults.waiting import await_
from bench.stores import scratch_home
from whyso import Client
from whyso.model.settings import load_settings
from whyso.runtime.class_archive import ClassArchive
from whyso.runtime.downloads import fetch_neo4j
from whyso.runtime.neo4j_server import find_java

# No JVM here lives long enough to repay its optimising compiler, and each jar has been checked by its hash.
OPTIONS = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m"
OPTIONS += " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
OPTIONS += " -XX:+UseTransparentHugePages" * (sys.platform == "linux")


def write_archive():
    """As the first start of a service does."""
    os.environ["JAVA_TOOL_OPTIONS"] = OPTIONS
    with scratch_home() as home, Client(home=home.path) as client:
        client.status()
        settings = load_settings(home)
        jars = [str(jar.target) for jar in fetch_neo4j(settings)]
        await_(
            ClassArchive(settings.cache, home.run, find_java(settings), jars).path.exists, "the classes were archived"
        )


if __name__ == "__main__":
    write_archive()

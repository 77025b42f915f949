"""The compacted copy of the managed Neo4j, and putting it in the old one's place.

One file marks the point of no return. Before it the copy is thrown away; after it, the swap is finished by
whoever comes next. So compaction can be interrupted at any moment.
"""

import os
import shutil
from pathlib import Path

from whyso.model.home import Home, write_private
from whyso.runtime.neo4j_server import neo4j_pid_file


def staging_home(home: Home) -> Home:
    return Home(home.path / "compacting")


def compaction_failure_file(home: Home) -> Path:
    """It holds the cause, if the service compacted by itself and failed."""
    return home.run / "compaction-failed"


def mark_complete(home: Home) -> None:
    os.sync()
    write_private(staging_home(home).path / "complete", "")


def clear_staging(home: Home) -> None:
    """Finish a compaction that was complete, or discard one that was not. The service must not be running."""
    staging = staging_home(home)
    if not staging.path.exists():
        return
    neo4j_pid_file(staging).end_process()
    marker = staging.path / "complete"
    if marker.exists():
        neo4j_pid_file(home).end_process()
        if staging.neo4j.exists():
            if home.neo4j.exists():
                shutil.rmtree(home.neo4j)
            staging.neo4j.rename(home.neo4j)
        marker.unlink()
    shutil.rmtree(staging.path)

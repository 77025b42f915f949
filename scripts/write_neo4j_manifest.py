"""Resolve neo4j-pom.xml with Maven, and list each jar's repository path, size and SHA-256."""

import hashlib
import subprocess
import tempfile
from pathlib import Path

SCRIPTS = Path(__file__).parent
MANIFEST = SCRIPTS.parent / "src/whyso/runtime/neo4j-jars.tsv"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [
                *("mvn", "--batch-mode", "--quiet", "--strict-checksums"),
                *("--file", str(SCRIPTS / "neo4j-pom.xml")),
                "dependency:copy-dependencies",
                "-DincludeScope=runtime",
                "-Dmdep.useRepositoryLayout=true",
                f"-DoutputDirectory={scratch}",
            ],
            check=True,
        )
        rows = []
        for jar in sorted(Path(scratch).rglob("*.jar")):
            digest = hashlib.sha256(jar.read_bytes()).hexdigest()
            rows.append(f"{jar.relative_to(scratch).as_posix()}\t{jar.stat().st_size}\t{digest}\n")
    MANIFEST.write_text("".join(rows))
    print(f"{len(rows)} jars")


if __name__ == "__main__":
    main()

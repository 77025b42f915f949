"""Other programs, each in an environment of its own. `make test` installs them."""

import sys
from pathlib import Path


def peer_program(peer: str, program: str = "python") -> str:
    path = Path(sys.prefix) / "peers" / peer / "bin" / program
    if not path.exists():
        raise RuntimeError(f"{path} is missing. `make test` installs it.")
    return str(path)

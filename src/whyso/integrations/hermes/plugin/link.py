"""The link to whyso's service, with the options that were installed in a Hermes home."""

import json
from pathlib import Path

from whyso.hosts.files import write_whole
from whyso.integrations.service_link import ServiceLink

FOLDER = Path(__file__).parent


class Link(ServiceLink):
    def __init__(self, hermes_home: Path | None = None, may_be_owner: bool = True) -> None:
        # One gateway can serve several profiles, with the code of whichever it loaded first.
        own = hermes_home and hermes_home / "plugins" / "whyso"
        self.folder = own if own and (own / "whyso.json").exists() else FOLDER
        super().__init__("hermes", json.loads((self.folder / "whyso.json").read_bytes()), may_be_owner)

    def set_owners(self, owners: list[str]) -> None:
        self.options["owners"] = owners
        write_whole(self.folder / "whyso.json", f"{json.dumps(self.options, indent=2)}\n".encode())

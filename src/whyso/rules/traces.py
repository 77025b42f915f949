"""What is left of an erased thing in the records of others."""

import re
from collections.abc import Collection
from typing import Any

from whyso.rules.erasure import Seal

AN_ID = re.compile(r"\b([mfc])_[0-9a-f]{20}\b")
_HOLD_IDS = (
    "about",
    "retracted",
    "trail",
    "brought",
    "claims",
    "state",
    "outdates",
    "contradicts",
    "disputes",
    "repeats",
    "compatible",
    "rewords",
    "inherits",
    "procedure",
    "record",
)


def without_traces(label: str, properties: dict[str, Any], living: Collection[str], seal: Seal) -> dict[str, Any]:
    """Ids are hashes of words, so those of what is gone could test a guess as well as a bare tombstone."""
    if label == "Tombstone":
        return seal.tombstone(properties)

    def cleared(text: str) -> str:
        return AN_ID.sub(lambda found: found[0] if found[0] in living else f"{found[1]}_erased", text)

    # On a job's receipt, the same name may hold a count.
    held = {name: properties[name] for name in _HOLD_IDS if isinstance(properties.get(name), str | list)}
    clean: dict[str, Any] = {
        name: [*map(cleared, ids)] if isinstance(ids, list) else cleared(ids) for name, ids in held.items()
    }
    if "linked_slots" in properties:
        clean["linked_slots"] = [slot for slot in properties["linked_slots"] if slot in living]
    if any(clean.get(name) != held.get(name) for name in ("about", "trail")):  # its id is a hash of what was decided
        clean["id"] = seal.sealed(properties["id"])
        if "trail" in clean:  # and so is that of a decision which it undid
            clean["trail"] = [step for step in clean["trail"] if not step.startswith('["r_')]
    return properties | clean

"""The lists that others keep: detect-secrets's shapes of keys, and the words of BIP 39 recovery phrases.

Hermes's plugin has neither package, so in place of this file it gets `as_plain_source()`.
"""

import json
import os
from functools import cache
from pathlib import Path

# A public address is no secret. The rest match only a secret's opening, or far past its end.
_UNFIT = ("IPPublicDetector", "PrivateKeyDetector", "JwtTokenDetector", "BasicAuthDetector", "NpmDetector")


# Importing detect-secrets takes longer than a whole hook may, so a hook names a folder to keep its rules in.
kept_in: Path | None = None


@cache
def key_rules() -> tuple[tuple[str, int], ...]:
    """Each pattern with its flags."""
    if not kept_in:
        return _rules_of_the_detectors()
    kept = kept_in / f"key-rules-{Path(__file__).stat().st_mtime_ns}.json"  # an upgrade changes the name
    if not kept.exists():
        kept_in.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(_rules_of_the_detectors()))
        draft.replace(kept)
    return tuple((pattern, flags) for pattern, flags in json.loads(kept.read_bytes()))


def _rules_of_the_detectors() -> tuple[tuple[str, int], ...]:
    """The detectors themselves are not run, since they can call a key's vendor."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    detectors: dict[str, type] = get_mapping_from_secret_type_to_class()
    fit = (detector for detector in detectors.values() if detector.__name__ not in _UNFIT)
    return tuple(sorted((rule.pattern, rule.flags) for detector in fit for rule in getattr(detector, "denylist", ())))


@cache
def recovery_words() -> frozenset[str]:
    from mnemonic import Mnemonic

    return frozenset(Mnemonic("english").wordlist)


def as_plain_source() -> str:
    return (
        '"""Written by `whyso hermes install`, from detect-secrets (Apache 2.0) and mnemonic (MIT)."""\n\n'
        f"_WORDS = frozenset({sorted(recovery_words())!r})\n\n\n"
        f"def key_rules():\n    return {key_rules()!r}\n\n\n"
        "def recovery_words():\n    return _WORDS\n"
    )

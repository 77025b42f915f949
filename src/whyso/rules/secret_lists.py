"""The lists that others keep: detect-secrets's shapes of keys, and the words of BIP 39 recovery phrases.

Hermes's plugin has neither package, so in place of this file it gets `as_plain_source()`.
"""

from functools import cache

# A public address is no secret. The rest match only a secret's opening, or far past its end.
_UNFIT = ("IPPublicDetector", "PrivateKeyDetector", "JwtTokenDetector", "BasicAuthDetector", "NpmDetector")


@cache
def key_rules() -> tuple[tuple[str, int], ...]:
    """Each pattern with its flags. The detectors themselves are not run, since they can call a key's vendor."""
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

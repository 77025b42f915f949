"""Whether redaction's time grows in step with length, on the repetitions that could make a pattern backtrack."""

from time import process_time

from whyso.rules.redaction import redact

_UNITS = [
    *("a", "a1", " ", "\n", "a1\n", "aB3dE5gH7jK9mN\n", "sk-", "eyJ", "-eyJ", "SG.", "://a:", "glrt-1", "wagon "),
    *("password ", "password='", "password is ", "token=", "pin 1", "mysql ", "cookie: a=b; ", "curl ", "login "),
    *("-----BEGIN PRIVATE KEY-----", "sk-" + "a1" * 12 + "\n" + "A-" * 40 + "1x1 ", "a." * 900 + " password="),
]


def measure() -> None:
    redact("warm")
    growth, unit = max((_seconds(unit, 160_000) / _seconds(unit, 40_000), unit) for unit in _UNITS)
    print(f"Redacting four times the text takes at most {growth:.1f} times as long (on repeats of {unit[:30]!r}).")


def _seconds(unit: str, length: int) -> float:
    def once() -> float:
        start = process_time()
        redact(unit * (length // len(unit)))
        return process_time() - start

    return min(once() for _ in range(3))

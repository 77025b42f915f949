"""Removing secrets from text before it is stored, logged or sent to a model.

Secrets are known by their shape or by the words before them, never by entropy alone: that would also
take commit hashes, ids and file names, which people want remembered.
"""

import re
from collections.abc import Iterable
from typing import Any

MARK = "[redacted]"

# Not \b: to Python a CJK character is part of a word, so it would hide a token that follows one.
_START = r"(?<![A-Za-z0-9])"
_OWN_TOKEN = r"whyso_(?:agent|owner|neo4j)_[A-Za-z0-9]{16,}"
_VENDOR_TOKENS = (
    r"sk-(?=[\w-]{0,200}\d)[A-Za-z0-9_-]{20,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"(?:gh[pousr]|hf|gsk|npm|whsec|r8)_[A-Za-z0-9]{20,}",
    r"(?:github_pat_|glpat-|pypi-AgE|xai-|pplx-|tvly-|GOCSPX-|ya29\.)[A-Za-z0-9_-]{20,}",
    r"(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"AIza[A-Za-z0-9_-]{35}",
    r"SG\.[A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]{16,}",
    r"\d{8,10}:AA[A-Za-z0-9_-]{33}",
    r"eyJ[A-Za-z0-9_-]{8,2000}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
)
_BY_SHAPE = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:(?:(?!-----BEGIN).){0,20000}?-----END [A-Z ]{0,50}-----|(?:\s+[A-Za-z0-9+/=]{20,})*)"
    rf"|{_OWN_TOKEN}|{_START}(?:{'|'.join(_VENDOR_TOKENS)})",
    re.DOTALL | re.ASCII,
)
_BY_PLACE = (
    # To the last @, since people leave that character unescaped in passwords.
    re.compile(r"(://[^\s:/@\[]{0,200}:)(?!\d{1,5}[/?#])[^\s\"<>]{1,300}(?=@[\w\[])"),
    re.compile(r"(?i)(\b(?:bearer|authorization:\s*(?:basic|token))\s+)(?=\S{0,200}[\d=])[\w.~+/=-]{12,}", re.ASCII),
    re.compile(r"(hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)[\w/-]+", re.ASCII),
    re.compile(r"(\bcurl\b[^\n]{0,200}?\s(?:-u|--user)[ =][\"']?[^\s:]{1,100}:)[^\s\"']+"),
)

_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])pwd|(?<=_)pass|secret(?:[ _-]?(?:access[ _-]?)?key)?"
    r"|(?:api|access|private)[ _-]?key|token|密码|密碼|パスワード|비밀번호)"
)
_NAMED_VALUE = re.compile(
    rf"(?P<name>(?P<flag>--)?{_SECRET_NAME})(?![a-z_])[\"']?"
    r"(?P<joint>[ \t]{0,8}[:=：][ \t]{0,8}|(?: (?:for|to|of|on)(?: [\w.@'-]{1,40}){1,4}?)? (?:is|was)(?: now)?:? "
    r"|[是为は]|[는은] ?|(?(flag) |(?!)))"
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\"'`\n]{1,200})(?P=quote)|(?P<bare>[!-~]{1,300}))",
    re.IGNORECASE,
)
_ENDS_WITH_SECRET_NAME = re.compile(rf"(?:{_SECRET_NAME}|authorization|cookie)$", re.IGNORECASE)
# Code that fetches a secret holds none: os.environ["X"], $X, <your key>, user.password, str.
_REFERENCE = re.compile(
    r"\$\{?[A-Z_]+\}?$|\$[({].*|<.*|\{.*|\[redacted.*|[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+$"
    r"|(?i:none|null|true|false|str|string|password|token)$|=.*"
)
_SHORTEST_KNOWN_SECRET = 8


def redact(text: str, known_secrets: Iterable[str] = ()) -> str:
    for secret in known_secrets:
        # A configured password that is a plain word would otherwise vanish from every sentence.
        if len(secret) >= _SHORTEST_KNOWN_SECRET and not secret.isalpha():
            text = text.replace(secret, MARK)
    text = _BY_SHAPE.sub(MARK, text)
    for pattern in _BY_PLACE:
        text = pattern.sub(rf"\1{MARK}", text)
    return _NAMED_VALUE.sub(_redact_named_value, text)


def redact_json(value: Any, known_secrets: Iterable[str] = ()) -> Any:
    if isinstance(value, dict):
        return {
            redact(key, known_secrets): MARK
            if _ENDS_WITH_SECRET_NAME.search(key) and type(inner) in (str, int)
            else redact_json(inner, known_secrets)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [redact_json(inner, known_secrets) for inner in value]
    return redact(value, known_secrets) if isinstance(value, str) else value


def _redact_named_value(match: re.Match[str]) -> str:
    group = "quoted" if match["quoted"] else "bare"
    value = match[group] if match["quoted"] else re.split(r"&(?=\w+=)", match[group])[0].rstrip(".,;:)\"'")
    if not value or _REFERENCE.match(value) or not _looks_secret(value, match):
        # What was passed over may itself name a secret, as in token=${X};password=…
        passed_over = match.start(group) - match.start()
        return match[0][:passed_over] + _NAMED_VALUE.sub(_redact_named_value, match[0][passed_over:])
    start = match.start(group) - match.start()
    return match[0][:start] + MARK + _NAMED_VALUE.sub(_redact_named_value, match[0][start + len(value) :])


def _looks_secret(value: str, match: re.Match[str]) -> bool:
    """ "The password is hunter2" holds one; "the password is on the fridge" does not."""
    if "=" in match["joint"] or match["flag"]:
        return True
    is_password = not re.search(r"token|secret|key", match["name"], re.IGNORECASE)
    if match["quoted"]:
        return is_password or " " not in value
    is_unwordlike = bool(re.search(r"[\d_!@#$%^&*+=]|[a-z][A-Z]|-.*-", value))
    if not is_password:
        return len(value) >= 20 or (is_unwordlike and len(value) >= 8)
    stands_alone = re.match(r"[.,;]|[ \t]*(?:\n|$)", match.string[match.start("bare") + len(value) :])
    return is_unwordlike or (stands_alone is not None and not _DESCRIBES_A_PASSWORD.fullmatch(value))


_DESCRIBES_A_PASSWORD = re.compile(
    r"(?i)[a-z]+(?:ed|ing|able|ible|ive)|(?:in|un)?(?:correct|valid|secure|safe|known|set)|wrong|right|weak|strong"
    r"|long|short|empty|blank|lost|forgotten|stolen|fine|ok|good|bad|old|new|here|there|optional|hidden|reset|secret"
)

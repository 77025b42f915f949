"""Secrets that are known by what they are called: `password=...`, "my PIN is ...", "... is the passphrase".

The plugin gets a copy of this file, so it may import only the standard library and its siblings.
"""

import re
from collections.abc import Iterator

from .secret_shapes import Span
from .secret_words import is_talk, is_unwordlike, spoken_end

_PASSWORD = (
    r"pass(?:words?|wd|code|wort|wrod|wrd|owrd)|pasword|clave(?= del? )"
    r"|p(?<![a-z]p)(?:wd|sk)|pass(?<=_pass)|密码|密碼|パスワード|비밀번호"
    r"|contraseña|kennwort|mot de passe|senha|wachtwoord|hasło|lösenord|пароль"
    r"|w(?:i-?fi|lan|pa2?) (?:key|code|pass|pw)|security (?:question )?answer|answer to (?:my|the) security question"
)
_PHRASE = r"pass[ _-]?phrase|(?:recovery|seed|backup|secret|mnemonic)[ _-](?:phrase|words)|wallet seed|助记词"
_PIN = (
    r"(?<![a-z])(?:pin(?:[ _-]?(?:code|number))?|cv[vc]2?|t?otp|puk)|暗証番号|验证码"
    r"|(?:security|verification|2fa|mfa|one-time|authenticator|backup|recovery|unlock|alarm) codes?"
    r"|safe(?:'s)? (?:code|combination|combo)"
    r"|(?:code|combination) (?:to|for|of) (?:the|my|our) (?:\w{1,9} )?(?:safe|alarm|card|phone)"
)
_KEY = r"secret(?:[ _-]?(?:access[ _-]?)?key(?:_base)?)?|(?:api|access|private|recovery)[ _-]?key|token"
# These mostly mean something else, so only what follows them can tell.
_VAGUE = r"(?<![a-z])(?:pw|pass|clave|key)|cookie"
_SECRET_NAME = rf"(?:{_PASSWORD}|{_PHRASE}|{_KEY})"
_NAME = re.compile(
    rf"(?:(?P<phrase>{_PHRASE})|(?P<password>{_PASSWORD})|(?P<pin>{_PIN})|(?P<key>{_KEY})|(?P<vague>{_VAGUE}))(?![a-z_])"
)
# With no groups and no flags, it is several times as fast as _NAME.
_ANY_NAME = re.compile(f"(?:{_PHRASE}|{_PASSWORD}|{_PIN}|{_KEY}|{_VAGUE})(?![a-z_])")
_GAP = r"[^\S\r\n]{0,8}"
_OF_WHAT = (
    r"(?: (?:for|to|of|on|at|in|from|i|we|you|they|that|de|del|du|do|da|für|vom|van|voor|от|для)"
    r"(?: [\w.@'’/-]{1,40}){1,9}?"
    r"| ?\([^()\n]{1,60}\)|, [\w ']{1,30},| (?:wi-?fi|here|there|btw|now|today|still|hint))??"
)
_IS = r"(?:['’]s| (?:is|was|are|will be|should be|remains|reads|es|ist|lautet|est|c'est|é|è|är|jest|это))"
_FILLER = r"(?:,? (?:now|still|just|actually|currently|simply|literally|always|probably|i think|um|uh),?){0,2}"
_CHANGED = r"(?: (?:is|was|has been|got))?(?: (?:been|now))? (?:changed|set|reset|updated) to"
_LINK = re.compile(
    r"[*\\\"'`]{0,3}(?:"
    rf"(?P<assigns>(?:: ?\w{{1,20}}(?= =)|\])?{_GAP}(?:=>|:=|=(?!=))|>(?=[^<\n]{{1,500}}</))"
    rf"|{_GAP}(?P<colon>[:：])(?:\*\*)?"
    r"|(?:码|碼)?(?P<cjk>就?[是为為は는은]|改成了?|改为)[:：]?"
    rf"|{_OF_WHAT}(?:(?P<says>{_CHANGED}|{_IS}{_FILLER}|[?.,] it{_IS}{_FILLER}|(?=:))(?::|\.\.\.)?(?=\s)"
    r"|(?P<hints>\?| [-–—=→]| ->)(?=\s))"
    rf"|(?:{_OF_WHAT}|(?: from \S{{1,60}}))(?P<to> to)(?= )"
    rf"|(?P<adjoins>(?= ))){_GAP}",
    re.IGNORECASE,
)
_NEXT_LINE = re.compile(r"(?:\r?\n){1,2}(?:```\w{0,9}\r?\n)?[ \t]{0,8}(?=\S{4,200}[ \t]*(?:\r?\n|$))")
_QUOTED = re.compile(
    r"(?:\\?[\"'`]|[“‘「«„]|\*\*)(?P<value>(?:[^\"'`”’」»“\n]|(?<=\w)['’](?=\w)){1,4000}?)"
    r"(?:\\?[\"'`](?![^\W\d_]{1,2}\b)|[”’」»“]|\*\*)"
)
# Up to a blank, a quote, CJK text, a closing tag, or the next of several settings.
_BARE = re.compile(r"(?P<value>(?:(?![;,&]\\?[\"']?\w{1,40}\\?[\"']?[=:]|</)[^\s\"'`\u2e80-\uffff]){1,4000})")
# What goes on from a first secret: "and the new one is ...", "and ...".
_ANOTHER = re.compile(
    r"[,;]?(?: and| but)? (?:(?:the|my) \w{1,12} one is|now it(?:'s| is)|my \w{1,12}'s is) |(?P<bare> (?:and |or )?)"
)
_OLD_ONE = re.compile(r" from (\S{4,60}) to ")
_DIGITS = re.compile(
    r"[\"'`*]{0,2}(?P<value>\d(?:[ -]?\d){2,15}"
    r"|(?:(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)[ ,-]{0,2}){4,8}(?<=\w))"
    r"(?![\w%]|[.,:/]\d| (?:mm|cm|m|km|px|yards|feet|meters|metres)\b)"
)
_CODES = re.compile(r"(?:(?:,? and |[ ,\n]{0,3})(?=[\w-]{0,40}\d)[A-Za-z0-9-]{6,40}\b){1,16}")
_LISTED_WORDS = re.compile(r"(?:[\s,]{0,8}(?:\d{1,2}[.):] ?)?[^\W\d_]{3,12}\b){12,25}")
_ENDS_WITH_SECRET_NAME = re.compile(rf"(?:{_SECRET_NAME}|authorization|cookie)$", re.IGNORECASE)
# Code that fetches a secret holds none: os.environ["X"], $X, <your key>, user.password, str, a path.
_REFERENCE = re.compile(
    r"\$\{?[A-Z_]+\}?|\$[({].*|<.*|[{\[].*|[A-Za-z_][\w.]*[(\[](?:[A-Za-z_]*\]?)|~?/[\w.-]+/[\w./-]*|https?://.*|\W*"
    r"|[a-z]+(?:[._][A-Za-z]+)+\(.*|(?:process\.env|req\.body|self|this)\.[A-Za-z_.]+"
    rf"|(?i:(?:[a-z_]+\.)+\w*{_SECRET_NAME}|none|null|nil|true|false|str|string|pw"
    rf"|(?:[a-z]+_)*{_SECRET_NAME}(?:_hash)?)"
)
_CREDENTIAL = re.compile(
    r"(?i)(?:api|access|auth|bearer|bot|refresh|session|secret|admin|deploy|personal|github|gitlab|slack|csrf)[ _-]?$"
    r"|_$"
)
_NAME_PART = re.compile(
    r"\$?[a-z]{0,3}[A-Z]{1,8}\d{0,4}[A-Za-z]?"
    r"|[A-Za-z][a-z]{0,14}(?:[A-Z][a-z]{2,11}){0,2}(?:\d{1,3}(?:[A-Z][a-z]{2,9})?)?|\d{1,4}[A-Za-z]{0,5}"
)
_CHANGES = re.compile(r"(?i)\b(?:(?:re)?set|chang(?:e|ed|ing)|updated?|switch(?:ed)?|rotated?)(?: [\w'-]{1,20}){0,4} $")
_GENERAL = re.compile(r"(?i)\b(?:an?|each|every|any|whether)(?: \w{1,20})? $")
_EXPLAINS = re.compile(r"[A-Z][a-z]{2,20} (?:an?|the|that|your|if|whether) ")  # Password: Choose a long one
_AN_ID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[a-z_-]+[/:].*")  # a row, a path
_NOUN = re.compile(
    r"(?i).*(?:tion|ment|ing|ity|ance|ery|s)|.*name|auth|login|prompt|change|strength|length|form|e?mail"
)
_INTRODUCES = re.compile(r"(?i)\b(?:user(?:name)?:? \S{1,60}(?: and)?|(?:with|using|use|try)(?: the)?) $")
_ASIDE = re.compile(r", (\w{4,40}),| \((\w{4,40})\)")
# Letters with digits or a symbol, as people make a password; not a product or a cipher.
_MADE_UP = re.compile(
    r"(?<![^\s(\"“])(?!(?i:argon2|pbkdf2|1password|windows|office|microsoft|ubuntu|python"
    r"|sha\d|aes\d|base64|chacha|ed25|log4|oauth))"
    r"(?=[^\s\d]{0,30}(?:\d|[!#$%&*][A-Za-z]))(?=\S{0,30}[a-z]{3})"
    r"[A-Za-z\d][A-Za-z\d!@#$%&*]{7,39}(?=[\"”),.?]{0,2}(?:\s|$))"
)
_SENTENCE_END = re.compile(r"[.?!]\s|\n")
_HARDWARE = re.compile(r"(?i)\b(?:gpio|led|input|output|data|digital|analog|version|dependency|map|hair|we|i|to)[ _-]$")
_NAMED_AFTER = re.compile(
    r"(?:(?<!\S)(?P<first>\S{4,100}) (?:is|was)"
    r"|\b(?:use|used|using|set|try|enter|type|with|picked|chose) (?P<used>\S{4,100})"
    r" (?:as|(?:when \w{1,9} (?:asks )?)?for)"
    r") (?:the|my|our|your|his|her|their)(?: [\w'-]{1,20}){0,2} $",
    re.IGNORECASE,
)
_AFTER_THE_NAME = re.compile(r"[.,;!)]|\s*$|\s*\n| (?:for|to|on|and|but|so|if|now|btw|when|i|everywhere)\b")
_PAIR = re.compile(r"(?:(?:with|as|using) )?[\w.@+-]{2,60}(?: ?/ ?|:| and )(?P<value>[^\s/]{5,100})(?!\S)")
_LOGS_IN = re.compile(
    rf"(?i)\b(?:(?:log|sign)(?:ged|ed)?[ -]?in|creds|credentials|user(?:name)?(?:/| and )password)"
    rf"{_OF_WHAT}(?:{_IS})?:? {_PAIR.pattern}"
)


def labelled(text: str) -> Iterator[Span]:
    done, lower = 0, text.replace("İ", "i").lower()  # the one letter whose small form is longer
    for name in filter(None, (_NAME.match(lower, found.start()) for found in _ANY_NAME.finditer(lower))):
        if name.start() >= done and (span := _after(text, name) or _before(text, name)):
            yield span
            done = span[1]
            if name.lastgroup in ("password", "pin"):
                yield from _beside(text, name, span)
        elif name.lastgroup == "password" and name[0] != "passwords":
            yield from _near(text, name)
    for pair in _LOGS_IN.finditer(text):
        if _is_random(value := pair["value"].rstrip(".,;)"), 6) and not re.search(r"@\w+\.", value):
            yield pair.start("value"), pair.start("value") + len(value)


def holds_a_secret(field: str, value: object) -> bool:
    """For a field of JSON."""
    is_a_name = field.lower() == "token" and isinstance(value, str) and _is_a_name(value)
    return bool(_ENDS_WITH_SECRET_NAME.search(field) and value and value is not True and not is_a_name)


def _beside(text: str, name: re.Match[str], first: Span) -> Iterator[Span]:
    """The old password, or a second one."""
    if old := _OLD_ONE.fullmatch(text, name.end(), first[0]):
        yield old.span(1)
    another = _ANOTHER.match(text, first[1])
    if another and name.lastgroup == "pin" and not another["bare"]:
        yield from filter(None, [_pin(text, another.end(), name[0])])
    elif another and name.lastgroup == "password" and (span := _value(text, another.end(), name, "says", "")):
        value = text[span[0] : span[1]]
        if not another["bare"] or (_is_random(value, 5) and not re.search(r"[=:/]|^-|@\w+\.", value)):
            yield span


def _near(text: str, name: re.Match[str]) -> Iterator[Span]:
    """In a sentence of any build: an aside that names the password, or a word that can only be one."""
    aside = _ASIDE.match(text, name.end())
    is_someones = re.search(
        r"(?i)\b(?:my|our|his|her|same|usual|old|new) $", text[max(name.start() - 8, 0) : name.start()]
    )
    if aside and is_someones and not is_talk(word := aside[aside.lastindex or 0]) and not _NOUN.fullmatch(word):
        yield aside.span(aside.lastindex or 0)
    for word in _MADE_UP.finditer(text, max(name.start() - 60, 0), name.end() + 100):
        between = text[min(word.end(), name.end()) : max(word.start(), name.start())]
        if 0 < len(between) <= 50 and not _SENTENCE_END.search(between):
            yield word.span()


def _is_a_motto(text: str, start: int) -> bool:
    words = text[start : spoken_end(text, start, is_a_phrase=False) or start].split()
    return len(words) >= 3


def _after(text: str, name: re.Match[str]) -> Span | None:
    if not (link := _LINK.match(text, name.end())):
        is_an_aside = name.lastgroup == "pin" and text.startswith(", ", name.end())
        return _pin(text, name.end() + 2, name[0]) if is_an_aside else None
    before, start, how = text[max(name.start() - 60, 0) : name.start()], link.end(), link.lastgroup or ""
    if name[0] == "passwords" and how != "assigns":  # people say much about passwords at large
        how = "adjoins"
    elif how == "to":
        how = "says" if _CHANGES.search(before) else "hints"
    elif how == "adjoins" and re.search(r"(?<!\w)--[\w-]*$", before):
        how = "flag"
    elif how == "adjoins" and name.lastgroup == "phrase" and _INTRODUCES.search(before) and _is_a_motto(text, start):
        how = "says"
    if name.lastgroup == "phrase" and how not in ("adjoins", "assigns") and (words := _listed_words(text, start)):
        return words
    if how in ("says", "colon", "hints") and (line := _NEXT_LINE.match(text, start)):
        start, how = line.end(), "says" if how == "says" else "hints"
    if name.lastgroup == "pin":
        return None if _HARDWARE.search(before) else _pin(text, start, name[0])
    return _value(text, start, name, how, before)


def _value(text: str, start: int, name: re.Match[str], how: str, before: str) -> Span | None:
    if not (found := _QUOTED.match(text, start) or _BARE.match(text, start)):
        return None
    is_quoted, kind = found.re is _QUOTED, name.lastgroup
    value = found["value"] if is_quoted else found["value"].rstrip(".,;:)}?")
    span = found.start("value"), found.start("value") + len(value)
    if _REFERENCE.fullmatch(value) and (how, value.lower()) != ("says", "password"):
        return None
    if kind == "vague" and (name[0], how) not in (("pw", "says"), ("pw", "colon"), ("pass", "flag")):
        is_secret = _is_plainly_secret(value, name[0], how)
    elif kind == "key":
        is_bare = name[0] == "token" and not _CREDENTIAL.search(before)
        is_secret = _is_a_key(value, how, is_quoted, is_bare)
    elif how in ("adjoins", "hints"):
        is_secret = _is_a_password_unannounced(value, is_quoted, how, before, text[span[1] : span[1] + 12])
    elif is_quoted or how in ("assigns", "cjk"):
        is_secret = not (value.isdigit() and len(value) < 4)  # a count
    elif how == "flag":
        is_secret = not is_talk(value)
    elif is_unwordlike(value) and not value[0].isdigit() and kind != "phrase":
        is_secret = not value.startswith("--")
    else:
        is_advice = (name[0].startswith("pass") and _GENERAL.search(before)) or (
            how == "colon" and _EXPLAINS.match(text, start)
        )
        end = None if is_advice and not is_unwordlike(value) else spoken_end(text, start, kind == "phrase")
        return (start, max(end, span[1]) if is_unwordlike(value) else end) if end else None
    return span if is_secret else None


def _is_plainly_secret(value: str, vague_name: str, how: str) -> bool:
    if vague_name in ("key", "cookie"):
        is_a_header = "=" in value.rstrip("=")  # its pairs have a rule of their own
        return _is_random(value, 20) and not is_a_header and not _AN_ID.fullmatch(value)
    return _is_random(value, 6) or (how in ("says", "colon") and value.isdigit() and len(value) >= 6)


def _is_a_key(value: str, how: str, is_quoted: bool, may_be_a_name: bool) -> bool:
    if value.isdigit() and len(value) < 7:  # a count
        return False
    if may_be_a_name and _is_a_name(value):
        return False
    if how == "assigns" or (how == "colon" and is_quoted):
        return how == "assigns" or " " not in value
    if how == "flag":
        return not is_talk(value)
    if how in ("adjoins", "hints"):
        return _is_random(value, 16)
    if is_quoted and not may_be_a_name:
        return " " not in value
    is_odd = re.search(r"[\d_!@#$%^&*+=]|[a-z][A-Z]", value) and " " not in value
    return bool(is_odd and len(value) >= 8) or (len(value) >= 20 and (how == "colon" or value.isalpha()))


def _is_a_password_unannounced(value: str, is_quoted: bool, how: str, before: str, following: str) -> bool:
    """With no "is": `user amy password hunter2`, but not `password reset` or `password for db1`."""
    if _is_random(value, 6) or (value.isdigit() and len(value) >= 4 and not re.fullmatch(r"20[23]\d", value)):
        return True
    is_last = _AFTER_THE_NAME.match(following) is not None
    if is_quoted:
        return bool(value.strip()) and value[0] not in " ,:;)" and before[-1:] not in "\"'`"
    is_a_heading = how == "hints" and value.islower()
    return (
        bool(_INTRODUCES.search(before) or is_a_heading)
        and is_last
        and not is_talk(value)
        and not _NOUN.fullmatch(value)
    )


def _pin(text: str, start: int, name: str) -> Span | None:
    if name.startswith(("backup", "recovery")) and (codes := _CODES.match(text, start)):
        return codes.end() - len(codes[0].lstrip(" ,\n")), codes.end()
    if not (digits := _DIGITS.match(text, start)):
        return None
    is_long_enough = len(digits["value"]) >= (3 if name.startswith(("cv", "security")) else 4)
    return digits.span("value") if is_long_enough else None


def _listed_words(text: str, start: int) -> Span | None:
    """A recovery phrase in any language, on one line or many."""
    if not (run := _LISTED_WORDS.match(text, start)):
        return None
    words = list(re.finditer(r"[^\W\d_]+", run[0]))
    length = next((place for place, word in enumerate(words) if place >= 12 and is_talk(word[0])), len(words))
    words = words[: length - length % 3]
    is_prose = sum(is_talk(word[0]) for word in words) > len(words) // 3
    return None if is_prose else (start + words[0].start(), start + words[-1].end())


def _before(text: str, name: re.Match[str]) -> Span | None:
    """`hunter2 is my password`, `use 4821 as the PIN`."""
    if name.lastgroup == "vague" or not _AFTER_THE_NAME.match(text, name.end(), name.end() + 12):
        return None
    if not (found := _NAMED_AFTER.search(text, max(name.start() - 170, 0), name.start())):
        return None
    part = "first" if found["first"] else "used"
    value = found[part].strip("\"'`“”‘’*")
    if name.lastgroup == "pin":
        is_secret = value.isdigit()
    elif name.lastgroup == "key":
        is_secret = _is_random(value, 16)
    else:
        opens = part == "used" or not text[max(found.start() - 2, 0) : found.start()].strip(".!?,:\n ")
        is_secret = is_unwordlike(value) or value != found[part] or (opens and value.isalpha() and not is_talk(value))
    start = found.start(part) + found[part].index(value)
    return (start, start + len(value)) if is_secret and not _REFERENCE.fullmatch(value) else None


def _is_random(value: str, shortest: int) -> bool:
    """Letters mixed with digits, as no word, file name or identifier has them."""
    is_mixed = re.search(r"\d|\w[!@#$%^&*]\w", value) and re.search(r"[A-Za-z]", value)
    if len(value) < shortest or not is_mixed or re.search(r"[\s(){}\[\]]|\.[a-z]{2,4}$|^\d+-[a-z]+$", value):
        return False
    return shortest < 16 or not _is_a_name(value)


def _is_a_name(value: str) -> bool:
    """A coin, a contract's public address or a design token: ERC20-USDC1, wstETH, color-primary-500."""
    if re.fullmatch(r"0x[0-9a-fA-F]{40}", value):
        return True
    parts = re.split(r"[-_./:]", value.lstrip("-"))
    if len(value) > 60 or not all(_NAME_PART.fullmatch(part) for part in parts):
        return False
    is_a_serial = len(parts) > 2 and len({len(part) for part in parts}) == 1
    tells = re.search(r"(?i)secret|pass|^(?:tok|sk|key)[-_]|(?<![a-z])(?:abc|xyz)", value)
    return not is_a_serial and not tells and (len(parts) > 1 or re.search(r"[A-Z]{2}|[a-z\d][A-Z]", value) is not None)

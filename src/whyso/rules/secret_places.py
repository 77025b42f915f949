"""Secrets that are known by their place in a URL, a header, a command or a statement.

The plugin gets a copy of this file, so it may import only the standard library and its siblings.
"""

import re
from collections.abc import Iterator

from .secret_shapes import Span

# One word of a shell, unless it is a variable, a placeholder or the next flag.
_ARGUMENT = r"""(?:'(?![$<])([^'\n]{1,300})'|"(?![$<])([^"\n]{1,300})"|(?![$<{-])([^\s'"`]{1,300}(?<![.,;)])))"""
_NO_PROSE = r"(?!(?:and|or|to|is|for|flag|option|then|with|it|will|prompts|asks)\s)"
_PASSWORD_FLAGS = {
    r"mysql\w{0,8}|mariadb(?:-\w{1,8})?|7za?|(?:un)?rar": r"-p",
    r"sshpass": r"-p ?",
    r"(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore|export|import)?|cypher-shell|cqlsh": r"-p ",
    r"redis-cli": r"(?:-a|--pass|AUTH) ",
    r"(?:un)?zip|sqlcmd|bcp|mosquitto_[ps]ub|ipmitool": r"-P ?",
    r"ldap[a-z]{3,6}": r"-w ",
    r"keytool|jarsigner": r"-\w{0,4}(?:store|key)pass ",
    r"openssl": r"(?:-pass\w{0,4} pass:|-k )",
    r"ssh-keygen": r"-[NP] ",
    r"nmcli": r"(?:password|wifi-sec\.psk) ",
    r"htpasswd(?= -\w{0,4}b)": r"-\w{1,5} [^\s-]\S{0,99} \S{1,100} ",
}
_PLACES = (
    # To the last @ of this URL, since people leave that character unescaped in passwords.
    re.compile(
        r"://(?:(?:(?<=http://)|(?<=https://))[^\s:/@\[]{0,200}:(?!\d{1,5}[/?#,;])"  # not a web address's port
        r"|(?<!http://)(?<!https://)[^\s:/@\[]{0,200}:(?!\d{4,5}[/?#,;]))"
        r"((?:(?!://)[^\s\"<>]){1,300})(?=@[\w\[])"
    ),
    re.compile(
        r"(?i)\b(?:bearer|authorization:\s*(?:basic|token))\s+(?=\S{0,200}[\d=]|[a-z]{20})"
        r"([\w.~+/=-]{12,})",
        re.ASCII,
    ),
    re.compile(r"(?:hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)([\w/-]+)", re.ASCII),
    re.compile(r"curl\b[^\n]{0,200}?\s(?:-u ?|--user[ =])[\"']?[^\s:]{1,100}:([^\s\"']+)"),
    re.compile(r"smbclient\b[^\n]{0,200}?\s-U ?[\"']?[^\s%]{1,100}%([^\s\"']+)"),
    re.compile(rf"echo {_ARGUMENT} ?\| ?(?:sudo -k?S|[^\n|]{{0,100}}--password-stdin)"),
    re.compile(r"echo [\"']?[\w.-]{1,40}:([^\s\"']{1,200})[\"']? ?\| ?(?:sudo )?chpasswd"),
    re.compile(r"(?i)\b(?:identified (?:with \w{1,40} )?by|(?:with|encrypted|login) password) '([^'\n]{1,300})'"),
    re.compile(rf"(?:net user [^\s/]{{1,60}} (?![/*])|SecureString (?:-String )?|requirepass ){_NO_PROSE}{_ARGUMENT}"),
    re.compile(r"""(?:auth ?= ?|Auth|\.login)\(["'][^"'\n]{1,100}["'], ?["']([^"'\n]{1,200})["']\)"""),
    re.compile(r"""(?i)(?:password|secret|apikey)["'] value=["']([^"'\n]{1,200})["']"""),
    re.compile(r"machine\s{1,9}\S{1,200}\s{1,9}login\s{1,9}\S{1,200}\s{1,9}password\s{1,9}(\S+)"),
    re.compile(r"[?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature|key|auth)=([\w%+/=-]{16,})", re.ASCII),
    re.compile(r"(?i)\b(?:(?:j|php)?sess(?:ion)?id|connect\.sid|\w{0,20}_session)=(?=\S{0,99}\d)([\w%.+/=-]{12,})"),
)
_COMMANDS = [
    (re.compile(rf"\b(?:{name})(?= )"), re.compile(rf" {flag}{_NO_PROSE}{_ARGUMENT}"))
    for name, flag in _PASSWORD_FLAGS.items()
]
_ANY_COMMAND = re.compile(rf"\b(?:{'|'.join(_PASSWORD_FLAGS)})(?= )")
_REST_OF_A_COMMAND = re.compile(r"(?:\\\r?\n|[^\n|]){0,400}")

_PAIR = r"""([\w.$-]{1,100})=("[^"\s;]{1,4000}"|[^\s;'"`]{0,4000})"""
_COOKIES = re.compile(
    r"""(?i)(?:cookies?\b(?: header)?["']?(?: ?[:=]| is:?)?|curl\b[^\n]{0,200}? -b) ?["'`]?"""
    rf"(?P<pairs>{_PAIR}(?:; ?(?:(?:Secure|HttpOnly|Expires=[^;\n]{{1,40}}); ?){{0,3}}{_PAIR})*)"
)
_COOKIE = re.compile(_PAIR)
_COOKIE_ATTRIBUTES = ("path", "domain", "expires", "max-age", "samesite")


def placed(text: str) -> Iterator[Span]:
    for place in _PLACES:
        yield from (found.span(found.lastindex or 0) for found in place.finditer(text))
    for command in _ANY_COMMAND.finditer(text):
        rest = _REST_OF_A_COMMAND.match(text, command.end())
        flags = (flag for name, flag in _COMMANDS if name.match(text, command.start()))
        if rest and (found := next(flags).search(text, *rest.span())):
            yield found.span(found.lastindex or 0)
    for header in _COOKIES.finditer(text):
        for cookie in _COOKIE.finditer(text, *header.span("pairs")):
            if (
                cookie[1].lower() not in _COOKIE_ATTRIBUTES
                and (value := cookie[2].rstrip(".,)"))
                and value[0] not in "$<{"
            ):
                yield cookie.start(2), cookie.start(2) + len(value)

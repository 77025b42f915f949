"""Which of the environment's proxies a request goes through. What is meant for this machine goes through none."""

import socket
import ssl
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
import psutil

from whyso.model.errors import SetupError

LOCAL_NAMES = ("localhost", "host.docker.internal", "host.containers.internal")
_KINDS = ("http", "https", "socks5", "socks5h")


def route_to(url: str, trusted: ssl.SSLContext | None = None) -> dict[str, Any]:
    """The options of an httpx client. Left to itself it sends localhost to a proxy, and fails on one it cannot use."""
    return {"trust_env": False, "proxy": proxy_for(url), "verify": trusted or httpx.create_ssl_context()}


def proxy_for(url: str) -> str | None:
    target, proxies = urlsplit(url), getproxies()
    variable = target.scheme if proxies.get(target.scheme) else "all"
    if not (proxy := proxies.get(variable)) or proxy_bypass(target.netloc) or _is_this_machine(target.hostname or ""):
        return None
    kind, _, address = proxy.rpartition("://")
    kind = {"": "http", "socks": "socks5"}.get(kind.lower(), kind.lower())  # GNOME writes socks://
    try:
        is_usable = kind in _KINDS and bool(httpx.URL(f"{kind}://{address}").host)
    except httpx.InvalidURL:
        is_usable = False
    if not is_usable:  # its value is not shown, since it may hold a password
        raise SetupError(
            f"{variable.upper()}_PROXY is not the address of an HTTP or SOCKS5 proxy.",
            f"Correct it, or add {target.hostname} to NO_PROXY.",
        )
    return f"{kind}://{address}"


def _is_this_machine(host: str) -> bool:
    if (name := host.rstrip(".")) in LOCAL_NAMES or name.endswith(".localhost"):
        return True
    try:
        found = [str(info[4][0]) for info in socket.getaddrinfo(host, None)]
    except (socket.gaierror, UnicodeError):  # behind a proxy, only the proxy may know outside names
        return False
    own = {each.address for interface in psutil.net_if_addrs().values() for each in interface}
    addresses = (ip_address(each.removeprefix("::ffff:") if "." in each else each) for each in found)
    return any(each.is_loopback or each.is_unspecified or str(each) in own for each in addresses)

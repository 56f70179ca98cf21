"""A phone's URL, checked once."""

from ipaddress import ip_address
from typing import NamedTuple, Self
from urllib.parse import quote, urlsplit

from phonedock_bridge.problem import Problem

DEFAULT_URL = "http://127.0.0.1:9637/mcp"  # AutoJs6, on its own loopback

_DEFAULT_PORTS = {"http": 80, "https": 443}


class Address(NamedTuple):
    scheme: str
    host: str
    port: int
    target: str  # path and query

    @classmethod
    def parse(cls, url: str) -> Self:
        try:
            parts = urlsplit(url.strip())
            host = parts.hostname or ""
            host = host if host.isascii() else host.encode("idna").decode()
            if not host or not host.isprintable() or " " in host or parts.username is not None:
                raise ValueError
            target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            usual_port = _DEFAULT_PORTS[parts.scheme]
            return cls(
                parts.scheme, host, parts.port or usual_port, quote(target, safe="/%:=&?~+!$,;'@()*[]")
            )
        except (ValueError, KeyError):
            # The text is left out of the message: it may be a token pasted in the wrong place.
            raise Problem(
                "That is not a phone's address.",
                "Use one such as http://192.168.1.23:9637/mcp.",
                code="bad_address",
            ) from None

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.authority}{self.target}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        """For messages: without the query, where some servers want their token."""
        return self.url.partition("?")[0]

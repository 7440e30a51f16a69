"""Calls to an engine's HTTP API: with timeouts, retries and verified TLS, and with keys kept out of every message."""

import base64
import json
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from synet.core.errors import SynetError
from synet.core.files import StrPath

_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
FORBIDDEN = (401, 403)
_PASSING = (429, 502, 503, 504)
"""The statuses after which the engines' own clients try again."""


class EngineError(SynetError):
    """An engine could not be reached, or did not do what it was asked."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class Address:
    """Where an index is, and how to reach it."""

    engine: str
    url: str
    index: str
    rules: str | None = None
    """The name of the filter, set, file or resource that holds the rules, where the index has several."""
    ca_file: StrPath | None = None
    timeout: float = 300
    """The seconds to wait for one reply, or for one of the engine's tasks."""

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_url = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_url = False
        # The URL is not repeated, since it may hold a password.
        if not is_url:
            raise SynetError("--url must be the engine's address, such as http://localhost:9200.")
        if "@" in self.url or parts.query or parts.fragment:
            raise SynetError(f"--url may hold no password, key or query. {self.key_remedy}")
        if not self.index.strip("./ "):
            raise SynetError("--index must name an index.")
        if self.ca_file and not os.path.isfile(self.ca_file):  # noqa: PTH113
            raise SynetError(f"There is no file {self.ca_file}. Give --ca-file a file of PEM certificates.")
        object.__setattr__(self, "url", self.url.rstrip("/"))

    @property
    def key_remedy(self) -> str:
        name = self.engine.upper()
        return f"Keys come from the environment: {name}_API_KEY, or {name}_USERNAME and {name}_PASSWORD."

    def setting(self, name: str) -> str:
        """The environment's value for this engine, such as that of `TYPESENSE_API_KEY`."""
        variable = f"{self.engine.upper()}_{name}"
        value = os.environ.get(variable, "").strip()
        if not value.isprintable() or not (value.isascii() or name in ("USERNAME", "PASSWORD")):
            raise SynetError(f"{variable} holds a character that no key has. Set it again.")
        return value


def segment(name: str) -> str:
    """A name as one part of a path."""
    return quote(name, safe="")


class Server:
    """One engine. `key_headers` says how it takes an API key, and `spares` are other hosts that answer for it."""

    def __init__(self, address: Address, key_headers: Callable[[str], dict[str, str]], spares: Sequence[str] = ()):
        import urllib3

        self.address, self._urls = address, [address.url, *spares]
        key, user, password = map(address.setting, ("API_KEY", "USERNAME", "PASSWORD"))
        basic = base64.b64encode(f"{user}:{password}".encode()).decode() if user else ""
        self._headers = key_headers(key) if key else {"Authorization": f"Basic {basic}"} if basic else {}
        self._secrets = list(filter(None, (key, basic, password)))
        timeout = urllib3.Timeout(connect=min(5, address.timeout), read=address.timeout)
        self._pool = urllib3.PoolManager(ca_certs=address.ca_file and str(address.ca_file), timeout=timeout)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._pool.clear()

    @property
    def shows_keys(self) -> bool:
        """Whether a key would cross a network unencrypted."""
        parts = urlsplit(self.address.url)
        is_local = re.fullmatch(r"localhost|::1|127(\.\d+){3}", parts.hostname or "")
        return bool(self._secrets) and parts.scheme == "http" and not is_local

    def call(self, method: str, path: str, body: Any = None, *, again: bool = True, **query: Any) -> Any:
        """The reply's JSON. A body of bytes is sent as it is. `again` is false for a call that may not be repeated."""
        with self._reply(method, path, body, query, again) as reply:
            return self._parse(reply.data or b"null", path)

    def find(self, path: str, **query: Any) -> Any:
        """What GET gives, or None if there is no such thing."""
        with tolerating(404):
            return self.call("GET", path, **query)
        return None

    def text(self, path: str, **query: Any) -> str:
        """A file. Bytes that are not UTF-8 are kept, so that they can be written back."""
        with self._reply("GET", path, None, query, True) as reply:
            return str(reply.data.decode(errors="surrogateescape"))

    def lines(self, path: str) -> Iterator[Any]:
        """A stream of JSON Lines."""
        with self._reply("GET", path, None, {}, True, stream=True) as reply:
            yield from (self._parse(line, path) for line in reply if line.strip())

    def wait(self, what: str, poll: Callable[[], Any]) -> Any:
        """Poll until there is an answer."""
        deadline, pause = time.monotonic() + self.address.timeout, 0.02
        while not (answer := poll()):
            if time.monotonic() > deadline:
                raise self.error(f"did not finish {what} in {self.address.timeout:g} s. Give a longer --timeout")
            time.sleep(pause := min(2 * pause, 2))
        return answer

    def error(self, problem: str, status: int | None = None) -> EngineError:
        """An error about this engine, which may repeat what it said."""
        return EngineError(f"The engine at {self.address.url} {self._without_keys(problem).rstrip('.')}.", status)

    def _without_keys(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "…")
        return text

    def _parse(self, content: bytes, path: str) -> Any:
        try:
            return json.loads(content)
        except ValueError:
            raise self.error(f"did not answer {path} with JSON. Check --url and --engine") from None

    @contextmanager
    def _reply(
        self, method: str, path: str, body: Any, query: Mapping[str, Any], again: bool, stream: bool = False
    ) -> Iterator[Any]:
        from urllib3.exceptions import HTTPError

        is_raw = isinstance(body, bytes)
        content = body if is_raw or body is None else _compact(body).encode(errors="replace")
        kind = {} if body is None else {"Content-Type": f"application/{'octet-stream' if is_raw else 'json'}"}
        options = {"body": content, "headers": self._headers | kind, "preload_content": not stream}
        try:
            reply = self._request(method, path + (f"?{urlencode(query)}" if query else ""), again, options)
            if reply.status >= 300:
                raise self.error(self._refusal(method, path, reply), reply.status)
            yield reply
            reply.release_conn()
        except HTTPError as error:
            cause = str(getattr(error, "reason", None) or error)
            remedy = "Name your own authority's certificate with --ca-file" if "CERTIFICATE" in cause else "Check --url"
            cause = re.sub(r"^(<.*?>|\w+\(host=.*?\)): ", "", cause)
            raise self.error(f"did not answer {method} {path} ({cause}). {remedy}") from None

    def _request(self, method: str, path: str, again: bool, options: dict[str, Any]) -> Any:
        from urllib3 import Retry
        from urllib3.exceptions import HTTPError

        # A certificate that fails once fails always. A redirect is not followed, as the key would go with it.
        tries = (1 if self._urls[1:] else 4) if again else 0
        retry = Retry(tries, read=min(tries, 1), other=0, backoff_factor=0.25, allowed_methods=None)
        options |= {"retries": retry.new(status_forcelist=_PASSING, raise_on_status=False), "redirect": False}
        for url in self._urls[:-1]:
            with suppress(HTTPError):
                if (reply := self._pool.request(method, url + path, **options)).status < 500:
                    return reply
        return self._pool.request(method, self._urls[-1] + path, **options)

    def _refusal(self, method: str, path: str, reply: Any) -> str:
        said = reply.data.decode(errors="replace")
        with suppress(ValueError):
            said = "; ".join(dict.fromkeys(_messages(json.loads(said)))) or said
        # Keys go before the text is cut, or half of one might stay.
        said = self._without_keys(said)
        said = " ".join(re.sub(r"<[^<>]*>", " ", said).split())[:400].rstrip(".")
        remedy = self.address.key_remedy if reply.status in FORBIDDEN else ""
        remedy += "It redirects: give --url its final address" * (reply.status < 400)
        return f"answered {method} {path} with status {reply.status}{f' ({said})' * bool(said)}. {remedy}".strip()


def _messages(body: Any) -> Iterator[str]:
    """What an error's body says in words. Each engine has its own shape."""
    for name, value in body.items() if isinstance(body, dict) else ():
        if isinstance(value, str) and name in ("error", "message", "msg", "reason"):
            yield value
        yield from _messages(value)


@contextmanager
def tolerating(*statuses: int) -> Iterator[None]:
    """Go on after the block if the engine answers with one of these."""
    try:
        yield
    except EngineError as error:
        if error.status not in statuses:
            raise

"""E-mail, as one message or an mbox: the subject, the body, and the attachments as files of their own."""

import email
import email.policy
import io
import re
from collections.abc import Iterator
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage, MIMEPart
from functools import lru_cache
from pathlib import Path

from synet.core.errors import InputError
from synet.core.files import open_bytes
from synet.corpus.documents import Document
from synet.corpus.readers.archives import Member
from synet.corpus.readers.charsets import as_codec
from synet.corpus.readers.markup import from_html
from synet.corpus.readers.pieces import MAX_RECORD, check_size
from synet.corpus.readers.plain import from_plain
from synet.corpus.readers.reading import Reading

_ENVELOPE = re.compile(rb"From \S*.* \d+:\d\d")
_QUOTING = re.compile(r"^(?:> ?)+", re.MULTILINE)
_REPLY = re.compile(r"^(?:(?:re|fwd?|aw|wg|tr|rv): *)+", re.IGNORECASE)


class _Headers(HeaderRegistry):
    """The standard library makes a class and parses a header anew at each look at it: most of a message's time."""

    __getitem__ = lru_cache(64)(HeaderRegistry.__getitem__)
    __call__ = lru_cache(64)(HeaderRegistry.__call__)


_POLICY = email.policy.default.clone(header_factory=_Headers())


def read_message(name: str, path: Path, reading: Reading) -> Iterator[Document | Member]:
    with open_bytes(path) as stream:
        content = stream.read(MAX_RECORD + 1)
    return _read(name, content, reading)


def read_mbox(name: str, path: Path, reading: Reading) -> Iterator[Document | Member]:
    """One bad message stops no other."""
    for number, content in enumerate(_messages(path), 1):
        yield from reading.leniently(_read(f"{name}, message {number}", content, reading))


def _messages(path: Path) -> Iterator[bytes]:
    """The standard library's reader takes no compressed file, and splits at any line that begins with `From `."""
    content = bytearray()
    with open_bytes(path) as stream:
        while line := stream.readline(MAX_RECORD):
            if line.startswith(b"From ") and _ENVELOPE.match(line, endpos=300):
                yield from [bytes(content)] if content else []
                content.clear()
            elif len(content) <= MAX_RECORD:
                content += line
    yield bytes(content)


def _read(name: str, content: bytes, reading: Reading) -> Iterator[Document | Member]:
    check_size(name, len(content))
    try:
        message = email.message_from_bytes(content, EmailMessage, policy=_POLICY)
        subject, body = _REPLY.sub("", str(message["subject"] or "")), message.get_body(("plain", "html"))
        text = _body_text(name, body, reading) if body is not None else ""
        attachments = list(_attachments(name, message, body))
    except (ValueError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(name, f"the message is damaged ({error}). Save it again.") from error
    yield Document(name, f"{subject}\n{text}")
    yield from attachments


def _body_text(name: str, body: MIMEPart, reading: Reading) -> str:
    """Without its marks a quoted sentence is a repeat, and counts once."""
    encoding = as_codec(body.get_content_charset()) or reading.encoding or "utf-8"
    try:
        text = _payload(body).decode(encoding).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        problem = f"the message is not {encoding.upper()}. If it names no charset, give one with --encoding."
        raise InputError(name, problem) from error
    return from_html(text) if body.get_content_subtype() == "html" else from_plain(_QUOTING.sub("", text))


def _attachments(name: str, part: MIMEPart, body: MIMEPart | None) -> Iterator[Member]:
    if part.get_content_type() == "message/rfc822":
        content = part.get_content().as_bytes()
        yield Member(f"{name}/{Path(part.get_filename() or 'message').stem}.eml", io.BytesIO(content))
    elif part.is_multipart():
        for inner in part.iter_parts():
            yield from _attachments(name, inner, body)
    elif part is not body and part.get_content_maintype() != "image" and (filename := part.get_filename()):
        yield Member(f"{name}/{filename}", io.BytesIO(_payload(part)), part.get_content_charset())


def _payload(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""

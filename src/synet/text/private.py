"""Text that should not reach a synonym file unasked: keys, addresses, host names and numbers that name a person."""

import re

from synet.text.abbreviation import abbreviation_fit

_EMAIL = r"[\w.+-]@[\w-]+\.\w|\w\s*[(\[]at[)\]]\s*\w"
_PHONE = r"\+\d[\d ()./-]{7,}\d|\(?\b\d{3}\)?[ .-]?\d{3}[ .-]\d{4}\b"
_PHONE += r"|\b0\d{1,4}[ /-]\d{3,4}[ -]?\d{3,4}\b|\b0\d([ .]\d\d){4}\b"
_ACCOUNT = r"\b\d{4}([ -]\d{4}){2}|\b\d{3}-\d{2}-\d{4}\b|\b[a-z]{2}\d{2} ?[\da-z]{4}( ?\d{4}){2}"
_STREET = (
    r"\b\d{1,6}[a-z]?,? (?:[nsew]\.? )?(?!inch|degree|volt)(?:(?:[a-z']{3,}|\d+(?:st|nd|rd|th)) ){1,3}"
    r"(?:(?:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|parkway|pkwy|highway|hwy)\b)"
    r"|\b\d{3,6} (?:[a-z']{3,} ){1,2}(?:drive|dr|court|ct|way|place|terrace|circle)\b\.?(?:$|,| apt| [a-z ]+\d{5})"
    r"|\bp\.? ?o\.? box \d|\b\w+(?:stra(?:ß|ss)e|str\.|gasse|platz|weg) \d{1,4}[a-z]?\b"
    r"|\b\d{1,4},? (?:rue|avenue|boulevard) \w|\b(?:calle|avenida) [\w ]+ \d"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[abd-hjlnp-uw-z]{2}$"
)
_NUMBERED = r"\W{0,3}(?:(?:no|nr|number|id)\W{0,3})?[a-z]{0,3}-?\d"
_ORDER = r"\b(?:order|invoice|tracking|receipt|account|customer|booking|ref|rma|bestellung|commande|pedido)"
_ORDER += _NUMBERED + "{3}"
_STAFF = r"(?i:\b(employee|emp|staff|badge|worker|personnel|user|customer|patient|account)" + _NUMBERED + "{2})"
_PERSONAL = re.compile(
    "|".join([_EMAIL, _PHONE, _ACCOUNT, _STREET, _ORDER, r"\d{9}|\b\d{3}-\d{7}|\b1z[\da-z]{16}\b|\bord\W?\d{4}"]),
    re.IGNORECASE,
)
_SHAPES = {
    "an e-mail address": _EMAIL,
    "a host name or a link": r"://|\b\d{1,3}(\.\d{1,3}){3}\b|\b([\da-f]{1,4}:){4}|\b([a-z][a-z\d-]+\.){2,}[a-z]{2,}\b"
    r"|\w\.(com|org|net|io|edu|gov|local|lan|corp|internal|intranet)\b|^[a-z]+(-[a-z\d]+)*-?0\d+$|^/\w+/|\\\\\w",
    "a key": r"(?<!\S)(?=\S*\d)(?=\S*[A-Za-z])([^\W_]{16,}|\w*_\w{10,}|\w{10,}_\w*|[\w+/=]{24,}|[\da-f-]{32,})(?!\S)",
    "a staff or account number": rf"{_STAFF}|\d{{7}}|\b[A-Za-z]{{1,3}}-?\d{{6}}|{_PHONE}|{_ACCOUNT}",
}
_PRIVATE = {what: re.compile(shape) for what, shape in _SHAPES.items()}
_RUNS_ON = re.compile(r"[\w@./:+=-]*\w", re.ASCII)
_SECRET = re.compile(r"(?i)(pass(word|phrase|code|wort)|kennwort|mot de passe|contraseña|密码|密碼)s?$")
_LONGEST_SECRET = len("mot de passes\n")
_GUARDED = re.compile(r"(?i)\b(key|token|secret|credential|login|pin|server|host|hostname|account|badge|username)s?$")


def looks_personal(query: str) -> bool:
    """Whether a query seems to hold someone's address, or a phone, card or order number."""
    return not query.replace(" ", "").isalpha() and _PERSONAL.search(query) is not None


def private_shape(text: str) -> str | None:
    """What a text seems to be by its shape, if that is nothing to publish."""
    is_plain = text.replace(" ", "").replace("-", "").replace("'", "").isalpha()
    return None if is_plain else next((what for what, shape in _PRIVATE.items() if shape.search(text)), None)


def unbroken(text: str, start: int, end: int) -> str:
    """A stretch of text, with the rest of any address or key that it starts or ends within."""
    if text[start - 1 : start] in ("", " ") and text[end : end + 1] in ("", " ", ",", ")"):
        return text[start:end]
    before, after = _RUNS_ON.match(text[max(start - 80, 0) : start][::-1]), _RUNS_ON.match(text, end)
    return text[start - len(before[0]) if before else start : after.end() if after else end]


def private_part(first: str, second: str) -> str | None:
    """What one of a pair's terms seems to be, if that is nothing to publish: by its shape, or by what it is called."""
    for term, other in ((first, second), (second, first)):
        if what := private_shape(term):
            return what
        is_code = " " not in term and not term.isalpha() and re.search(r"[\d_!@$%]", term)
        names_secret = _SECRET.search(other[-_LONGEST_SECRET:]) or (is_code and _GUARDED.search(other))
        if names_secret and not _SECRET.search(term) and abbreviation_fit(term, other) < 0.5:
            return "a secret or a host name"
    return None

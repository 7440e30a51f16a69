"""Join the lines that a page's width broke."""

import re

_WRAP = re.compile(r"\n(?<![.!?:。！？：」]\n)(?<![\s.!?:。！？：」]\s\n)(?<=.{40}\n)(?<!.{132}\n)[ \t]*(?=[^\s*•-])")
"""The end of a line of 40 to 131 characters that stops in mid-sentence."""
_LINE_WITH_STOP = re.compile(r"[a-z)\"]\.(?: [A-Z].*| *)$", re.MULTILINE)


def unwrap(text: str) -> str:
    """Join the lines of hard-wrapped prose. A list of short records, which has few full stops, keeps its lines."""
    sample = text[:20_000]
    is_prose = len(_LINE_WITH_STOP.findall(sample)) * 10 >= sample.count("\n")
    return _WRAP.sub(" ", text) if is_prose else text

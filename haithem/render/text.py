"""Escaping, so that words from a user, a model or a paper stay words; and numbers for reading."""

import math
import re
import unicodedata
from collections.abc import Iterable

from haithem.files.digits import rounded

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# The last character of a match is escaped.
_MARKUP = re.compile(
    r"""[\\`*\[\]<>|~$&\#]                 # inline markup, HTML and mathematics
    | (?<![^\W_])_ | _(?![^\W_])           # an underscore, unless it is inside a word
    | :(?=//) | www\.                      # what makes a bare address a link
    | ^[-+=](?!\d) | ^\d+[.)](?!\S)        # the start of a list or a rule
    """,
    re.VERBOSE,
)


def printable(text: object) -> str:
    """Drop the control and invisible format characters that could drive a terminal.

    Line breaks and tabs stay.
    """
    if (text := str(text)).isprintable():
        return text
    return "".join(
        character
        for character in text
        if character in "\n\t" or unicodedata.category(character) not in ("Cc", "Cf", "Cs")
    )


def one_line(text: object) -> str:
    """Return printable text with every run of white space as one space."""
    return " ".join(printable(text).split())


def markdown(text: object) -> str:
    """Return text that Markdown shows as it is, on one line, in a paragraph or a table's cell."""
    return _MARKUP.sub(lambda match: rf"{match[0][:-1]}\{match[0][-1]}", one_line(text))


def markdown_code(text: object) -> str:
    """Return text as a Markdown code span that it cannot break out of."""
    line = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " if "`" in line or not line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def plot_text(text: object) -> str:
    """Return text that Matplotlib draws as it is and does not read as mathematics."""
    return one_line(text).replace("$", r"\$")


def number(value: float | None, digits: int = 3) -> str:
    """Round to significant digits, with a power of ten where that is shorter: 2.1×10⁻⁴⁷."""
    if value is None or math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    value = rounded(value, digits)
    if value == 0 or 1e-3 <= abs(value) < 1e6:
        text = f"{value + 0.0:.12g}"
    else:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):g}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    return text.replace("-", "−")


def percent(share: float) -> str:
    """Write a share in whole per cent, never rounding a part to none or to all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 - 1e-9 else f"{share:.0%}"


def listed(words: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """Join words as in "a, b and c" or, beyond `most` of them, as in "a, b and 7 more"."""
    words = list(words)
    if most and len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    *others, final = words or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Write "1 region" or "2,048 regions"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"

"""Sentences as HTML, with their formulas in MathML, which browsers set without scripts or fonts of ours."""

from __future__ import annotations

import html
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from showthat.output.escaping import printable
from showthat.output.maths.glyphs import GLYPHS, WORDS, in_font
from showthat.output.maths.rows import break_rows
from showthat.output.maths.widths import formula_width
from showthat.output.wording import Code, Maths, Reference, Sentence

_WIDTH = 330  # of a formula's column, in TeX's points at 10pt
_CLOSE_SET, _BEFORE_NEGATION = set("|‖/…∞⊤"), set("([{⟨|‖=≠<≤>≥,;")
_THIN, _WITH_LIMITS = "0.1667em", ("lim", "max", "min")


def typeset(sentence: Sentence, anchor: str = "") -> Markup:
    """A reference to step N links to `anchor`-N."""
    return Markup().join(_typeset(part, anchor) for part in sentence)


def _typeset(part: str, anchor: str) -> str:
    if isinstance(part, Reference) and anchor:
        return Markup('<a href="#{}-{}">{}</a>').format(anchor, part.first, part)
    if isinstance(part, Maths):
        return Markup(" ").join(_mathml(row, "inline") for row in _rows(part))
    return Markup("<code>{}</code>").format(printable(part.strip("`"))) if isinstance(part, Code) else printable(part)


def displayed(sentence: Sentence) -> Markup:
    """The formula that starts `sentence` at full size, in rows."""
    if not sentence:
        return Markup()
    rows = Markup('<br><span class="indent"></span>').join(_mathml(row, "block") for row in _rows(sentence[0]))
    return rows + typeset(Sentence(*sentence[1:]))


def _rows(formula: str) -> list[str]:
    first, *later = break_rows(formula, formula_width, _WIDTH, _WIDTH - 20, "\\times")
    return [first, *("{}" + row for row in later)]


@lru_cache(maxsize=4096)
def _mathml(latex: str, display: str) -> Markup:
    """latex2mathml's own serialiser undoes the escaping of `<`, so we take its tree and write that out ourselves."""
    tree = convert_to_element(latex.replace(":=", "≔"), display=display)
    tree.attrib = {"displaystyle": "true"} if display == "block" else {}
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)
        _adapt(element)
    for row in tree.iter("mrow"):
        _space_functions(row)
    return Markup(tostring(tree, encoding="unicode", short_empty_elements=False))


def _space_functions(row: Element) -> None:
    """As in TeX, a thin space parts a word such as log from the factors beside it, but not from a bracket."""
    for place, element in enumerate(row):
        word = element[0] if element.tag in ("msub", "msup", "msubsup") else element
        name = word.text or ""
        if name not in WORDS.values() and not (word.tag == "mo" and name.isascii() and name.isalpha()):
            continue
        before, after = row[place - 1] if place else None, row[place + 1] if place + 1 < len(row) else None
        follows_a_factor = before is not None and (before.tag != "mo" or before.text in tuple(")]‖|!"))
        precedes_a_factor = after is not None and (after.tag != "mo" or word is not element)
        word.tag = "mo"
        word.attrib = {"lspace": _THIN if follows_a_factor else "0", "rspace": _THIN if precedes_a_factor else "0"}
        if name in _WITH_LIMITS and element.tag == "msub":
            element.tag = "munder"
            word.set("movablelimits", "true")


def _adapt(element: Element) -> None:
    """Browsers know only the core of MathML, with no bold variant, and space and stretch signs in their own way."""
    if element.text and element.attrib.get("mathvariant") == "bold":
        element.text = in_font("\\mathbf", element.text)
    if element.tag == "mo" and (element.text in _CLOSE_SET or "minsize" in element.attrib):
        element.attrib |= {"lspace": "0", "rspace": "0"}
    if "minsize" in element.attrib:
        element.attrib |= {"stretchy": "true", "symmetric": "true"}
        element.text = GLYPHS.get(element.text or "", element.text)  # latex2mathml leaves a sized `\|` as it is
    if element.text and not element.text.strip("′″‴"):
        element.set("class", "prime")
    if element.tag in ("msub", "msup", "msubsup") and "minsize" in element[0].attrib:  # it stretches only in a row
        row = Element("mrow")
        row.extend((element[0], Element("mi")))
        element[0] = row
    for before, sign in pairwise(element):
        if sign.text == "−" and before.text in _BEFORE_NEGATION:
            sign.set("form", "prefix")

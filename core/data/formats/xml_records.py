"""The two kinds of XML that are read: TMX translation memories, and word problems as in ASDiv."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ...errors import InputError
from ..files import MAX_ROWS, MAX_XML_ELEMENTS, check_limit
from ..parallel.languages import language_names
from .grids import CellGrid
from .objects import object_grid

# The first tag, unless it is one with which a sentence in HTML may start.
_ROOT = re.compile(r"\s*<(?!(?:[abiups]|em|strong|div|span|font)\b)([\w:.-]+)[\s>]")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING_CODES = ("bpt", "ept", "it", "ph", "ut")  # TMX keeps a document's own markup in these


def is_xml(text: str) -> bool:
    """Return whether `text` declares itself XML, or opens and closes with the same tag."""
    if re.match(r"\s*<(?:\?xml|!DOCTYPE)\s", text):
        return True
    root = _ROOT.match(text)
    return root is not None and text.rstrip().endswith(f"</{root[1]}>")


def xml_grid(name: str, text: str) -> tuple[CellGrid, str]:
    """Return a row for each translation unit or word problem in `text`, and the format's name.

    Any other XML is refused.
    """
    check_limit(name, text.count("<") - text.count("</"), MAX_XML_ELEMENTS, "XML elements")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ParseError as error:
        raise InputError(f"{name} is not valid XML: {error}.") from error
    except DefusedXmlException as error:
        raise InputError(f"{name} is XML that defines entities, which are not read.") from error
    if _tag(root) == "tmx":
        records, kind = _translation_units(root), "a TMX translation memory"
    else:
        records, kind = _word_problems(root), "XML with word problems"
    if not records:
        raise InputError(
            f"{name} is XML (<{_tag(root)[:40]}>) with neither TMX translation units nor word "
            "problems that each have a <Question>. Other XML is not read: save it as CSV."
        )
    check_limit(name, len(records), MAX_ROWS, "records")
    return object_grid(name, dict(enumerate(records, start=1)), "record"), kind


def _translation_units(root: Element) -> list[dict[str, Any]]:
    """For each `<tu>`, its text in each language. The memory's source language comes first."""
    header = root.find("{*}header")
    source = "" if header is None else header.get("srclang", "").lower()
    units = []
    for unit in _outermost(root, "tu"):
        variants = sorted(unit.findall("{*}tuv"), key=lambda variant: _code(variant) != source)
        units.append({_code(variant): _segment(variant) for variant in variants})
    names = language_names({code for unit in units for code in unit})
    return [{names[code]: text for code, text in unit.items()} for unit in units]


def _code(variant: Element) -> str:
    return variant.get(_LANGUAGE, variant.get("lang", "")).lower()


def _segment(variant: Element) -> str:
    segment = variant.find("{*}seg")
    if segment is None:
        return ""
    for element in segment.iter():
        if _tag(element) in _FORMATTING_CODES:
            element.text = None
    return "".join(segment.itertext())


def _word_problems(root: Element) -> list[dict[str, Any]]:
    """The attributes and children of each element of the kind that holds one `<Question>`."""
    first = next((element for element in root.iter() if _has_one_question(element)), None)
    if first is None:
        return []
    problems = []
    for element in _outermost(root, _tag(first)):
        texts = {key: [value] for key, value in element.attrib.items()}
        for child in element:
            texts.setdefault(_tag(child), []).append("".join(child.itertext()))
        problems.append({key: each[0] if len(each) == 1 else each for key, each in texts.items()})
    return problems


def _has_one_question(element: Element) -> bool:
    questions = [child for child in element if _tag(child) == "question"]
    return len(questions) == 1 and bool((questions[0].text or "").strip())


def _outermost(root: Element, tag: str) -> Iterator[Element]:
    """The elements called `tag`, in order, except those inside another one."""
    waiting = [root]
    while waiting:
        element = waiting.pop()
        if _tag(element) == tag:
            yield element
        else:
            waiting += reversed(element)


def _tag(element: Element) -> str:
    """Its name in lower case, without a namespace."""
    return element.tag.rpartition("}")[2].lower()

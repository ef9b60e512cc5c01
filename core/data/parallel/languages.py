"""Telling a row that names two languages from a short pair such as `Hello,Hola`."""

import re
from collections.abc import Collection, Sequence

from ..headers import loose

_CODES = """
    am:amharic ar:arabic ay:aymara bg:bulgarian bn:bengali ca:catalan cs:czech cy:welsh da:danish
    de:german el:greek en:english eo:esperanto es:spanish et:estonian eu:basque fa:persian
    fi:finnish fr:french ga:irish gl:galician gn:guarani ha:hausa he:hebrew hi:hindi hr:croatian
    hu:hungarian hy:armenian id:indonesian ig:igbo is:icelandic it:italian ja:japanese ka:georgian
    kk:kazakh km:khmer ko:korean ku:kurdish la:latin lt:lithuanian lv:latvian mi:maori mn:mongolian
    mr:marathi ms:malay mt:maltese my:burmese ne:nepali nl:dutch no:norwegian nv:navajo pa:punjabi
    pl:polish pt:portuguese qu:quechua ro:romanian ru:russian sa:sanskrit sk:slovak sl:slovenian
    so:somali sq:albanian sr:serbian sv:swedish sw:swahili ta:tamil te:telugu th:thai tl:tagalog
    tr:turkish uk:ukrainian ur:urdu uz:uzbek vi:vietnamese xh:xhosa yo:yoruba zh:chinese zu:zulu
    deu:german eng:english fra:french nah:nahuatl nci:nahuatl por:portuguese spa:spanish
"""
_OTHER_LANGUAGES = """
    ashaninka bribri cantonese cherokee cree creole farsi hawaiian huichol inuktitut mandarin
    mapudungun maya mazatec mixe mixtec otomi purepecha raramuri sami shipibo tarahumara tibetan
    totonac tseltal tsotsil tzeltal tzotzil wixarika wolof yucatec zapotec
    aleman allemand anglais castellano deutsch englisch espagnol espanol francais frances ingles
    italiano mixteco portugues spanisch zapoteco английскии русскии
"""
_VARIETIES = """
    american ancient austrian brazilian british canadian central classical eastern egyptian european
    huasteca mexican middle modern northern old simplified southern standard swiss traditional
    western
"""
_HEADINGS = """
    source target src tgt trg text sentence translation language lang original input output query
    reference front back word gloss col column id nr index texto traduccion origen destino
"""
_NAME_OF_CODE = dict(entry.split(":") for entry in _CODES.split())
_NAMES = {*_NAME_OF_CODE.values(), *_OTHER_LANGUAGES.split(), *_HEADINGS.split()}
_NAMES_AND_VARIETIES = {*_NAMES, *_VARIETIES.split()}
_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{2,4})?")  # en, nah, pt-br, spa_latn
_LABEL = re.compile(r"[a-z]\d?")  # a, x, l1


def is_header(cells: Sequence[str]) -> bool:
    """Return whether `cells`, the first row of parallel text, are headings and not a pair."""
    texts = [cell.strip().lower() for cell in cells if cell.strip()]
    if any(text.endswith((".", "?", "!")) or len(text.split()) > 4 for text in texts):
        return False
    # en,es
    codes = [_CODE.fullmatch(text) for text in texts]
    if all(codes) and any(code[1] in _NAME_OF_CODE for code in codes if code):
        return True
    # a,b
    if all(_LABEL.fullmatch(text) for text in texts):
        return True
    # Swiss German,Bündnerromanisch: one heading is nothing but a name.
    headings = [set(map(loose, re.findall(r"[^\W\d_]+", text))) for text in texts]
    if any(words & _NAMES and words <= _NAMES_AND_VARIETIES for words in headings):
        return True
    # Tetelcingo Nahuatl,Andean Spanish: each is a name and one other word.
    return all(words & _NAMES and len(words) <= 2 for words in headings)


def names_a_language(heading: str) -> bool:
    """Return whether `heading` is a language's name or code."""
    code = _CODE.fullmatch(heading)
    if code and code[1] in _NAME_OF_CODE:
        return True
    words = set(map(loose, heading.split("_"))) - set(_VARIETIES.split())
    languages = {*_NAME_OF_CODE.values(), *_OTHER_LANGUAGES.split()}
    return len(words) == 1 and words <= languages


def language_names(codes: Collection[str]) -> dict[str, str]:
    """Return the English name for each of `codes`, such as "en-us", or else the code itself."""
    names = {code: _NAME_OF_CODE.get(re.split("[-_]", code)[0], code) for code in codes}
    if len(set(names.values())) < len(names):  # en-us beside en-gb
        return {code: code for code in codes}
    return names

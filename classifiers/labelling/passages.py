"""Cut a text into the sentences that are scored, and shown, one by one."""

import math
import re
import unicodedata
from collections.abc import Iterator

Span = tuple[int, int]

# A shorter sentence says too little alone, and joins its neighbour.
SHORTEST = 25
# A longer one is several that were run together, as in chats and hurried reports, and would drown
# a plea. It is divided into parts of about PART characters, give or take LEEWAY.
LONGEST, LONGEST_WITHOUT_PAUSE = 280, 160
PART, LEEWAY = 110, 35
_BREAK = re.compile(r"(?<=[.!?…。])\s+|[\n\r]\s*")
_ACCENT = re.compile("[\u0300-\u036f\ufe0f\ud800-\udfff]")
_PAUSE = re.compile(r"[,;:]\s")
_UNFINISHED = (
    "de|del|la|las|el|los|un|una|unos|unas|a|al|en|con|por|para|sin|que|y|o|mi|mis|su|sus|se|me|le|"
    "les|lo|nos|no|es|muy|ese|esa|este|esta|si|como|ya|pero|porque|cuando|yo|ella"
)
_OPENING = (
    "y|pero|porque|entonces|adem[aá]s|luego|despu[eé]s|ahora|ayer|hoy|anoche|yo|ella|ellos|mi|no|ya|"
    "tambi[eé]n|cuando|tengo|soy|estoy|necesito|quiero|quisiera|me|le|nos|se"
)
# Where to divide, the best first: at a pause, where a clause seems to open, between any words.
_GAPS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"[,;:](\s+)",
        rf"\b(?!(?:{_UNFINISHED})\s)\w+(\s+)(?=(?:{_OPENING})\s)",
        rf"\b(?!(?:{_UNFINISHED})\s)\w+(\s+)",
        r"(\s+)",
    )
]


def split_passages(text: str) -> list[Span]:
    """Offsets of passages that together hold every word of the text. Never empty."""
    passages: list[Span] = []
    for start, end in _sentences(text):
        if passages and passages[-1][1] - passages[-1][0] < SHORTEST:
            start = passages.pop()[0]
        passages.append((start, end))
    if len(passages) > 1 and passages[-1][1] - passages[-1][0] < SHORTEST:
        passages[-2:] = [(passages[-2][0], passages[-1][1])]
    return [part for span in passages for part in _divide(text, *span)] or [(0, 0)]


def tidy(text: str) -> str:
    """The text as a tokenizer can take it, however it was typed or saved."""
    return " ".join(unicodedata.normalize("NFC", text.encode(errors="ignore").decode()).split())


def plain(text: str) -> str:
    """The text in lower case and without accents."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text).lower())


def _sentences(text: str) -> Iterator[Span]:
    start = 0
    for end, following in [*(gap.span() for gap in _BREAK.finditer(text)), (len(text), 0)]:
        if sentence := text[start:end].strip():
            start = text.index(sentence, start)
            yield start, start + len(sentence)
        start = following


def _divide(text: str, start: int, end: int) -> Iterator[Span]:
    if end - start > (LONGEST if _PAUSE.search(text, start, end) else LONGEST_WITHOUT_PAUSE):
        while end - start > PART + LEEWAY / 2:
            even = start + (end - start) // math.ceil((end - start) / PART)
            cut, following = _gap_near(text, even)
            if not text[start:cut].isspace():
                yield start, cut
            start = following
    yield start, end


def _gap_near(text: str, place: int) -> Span:
    for pattern in _GAPS:
        if gaps := [
            each.span(1) for each in pattern.finditer(text, place - LEEWAY, place + LEEWAY)
        ]:
            return min(gaps, key=lambda gap: abs(gap[0] - place))
    return place, place

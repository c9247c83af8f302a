"""What a brief says of the work itself: its name and its parts."""

import re

_LONGEST_NAME = 64
"""What fits on two lines of a PDF's first page."""
_SHORT_SENTENCE = 32
"""Bytes: about five words in either language."""
_LEAD_IN = re.compile(
    r"^(?:(?:hi|hello|hey)[,!] )?(?:(?:(?:the|my|our) )?(?:client|project|brief|job)(?: is|:) "
    r"|(?:i|we)(?: need| want|'m doing|'re doing) |this is for |it's for )(?:an? )?"
    r"|^(?:客户|项目)[是：]|^请?(?:帮我|给我|我想|我要)(?:做|找|设计)(?:一?[个篇套份组些])?",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[.,;:!?](?:\s|$|[^\x00-\x7f])|[。，；：！？\n]")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？\n]")
_HEADING = re.compile(
    r"(?:^|(?<=[.;:!?] )|(?<=[。；：！？\n])|(?<=[^ -~][;:!?]))"
    r"(\w{1,12}(?: \w{1,12})?)(?:: |：|(?<![ -~]):)"
)
_NUMBERED = re.compile(r"\d$|^第|\b[IV]+$")


def name_for(brief: str) -> str:
    """A brief's first sentence if that is short, or else its first clause."""
    line = _SENTENCE_END.split(_LEAD_IN.sub("", brief.strip()), maxsplit=1)[0]
    is_short = len(line.encode()) <= _SHORT_SENTENCE
    clause = " ".join((line if is_short else _CLAUSE_END.split(line, maxsplit=1)[0]).split())
    if len(clause) > _LONGEST_NAME:
        clause = re.sub(r" \S*$", "", clause[:_LONGEST_NAME])
    return clause[:1].upper() + clause[1:]


def parts_of(brief: str) -> list[tuple[str, str]]:
    """The headings and words of a brief that numbers its parts: "Act 1: … Act 2: … Ending: …".

    Headings without numbers, such as "Client:" and "Audience:", describe one thing and make none.
    """
    pieces = _HEADING.split(brief)
    parts = list(zip(pieces[1::2], pieces[2::2], strict=True))
    numbered = [place for place, (heading, _) in enumerate(parts) if _NUMBERED.search(heading)]
    if len(numbered) < 2:
        return []
    # One more may close the series. What follows its first sentence is about the whole again.
    *earlier, (heading, words) = parts[numbered[0] : numbered[-1] + 2]
    last = heading, _SENTENCE_END.split(words, maxsplit=1)[0]
    return [(heading, words.strip()) for heading, words in (*earlier, last)]

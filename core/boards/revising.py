"""Chooses some of a board's pictures again: after new words, in place of others, or for unity."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from core.boards.choosing import Chooser
from core.boards.contents import Contents
from core.gallery import Picture
from core.search import SearchRequest
from lexicon.parse.edits import edit_step
from lexicon.query import Term, Via
from lexicon.script import normalise

STRICTER = 2.0
"""How much more a clash counts once someone has asked for unity; set by eye."""
MOST_STRAYS = 1 / 3
"""The share of a set that one such request may replace."""


@dataclass(frozen=True)
class Reviser:
    """Finds successors for a board's pictures, section by section."""

    contents: Contents
    person: int

    def steered(self, heading: str = "") -> dict[str, str]:
        """For the suggested pictures that the brief, as it now stands, would no longer choose.

        A heading keeps it to that section.
        """
        found: dict[str, str] = {}
        for section in self._sections(heading):
            open_places = [entry.hash for entry in section.entries if entry.is_open]
            others = [each for each in self.contents.hashes if each not in open_places]
            request = self._request(section, seen=(*others, *found.values()))
            chosen = self._chosen(request, len(open_places), section.without(open_places))
            leaving = [each for each in reversed(open_places) if each not in chosen]
            coming = [each for each in chosen if each not in open_places]
            found |= zip(reversed(leaving[: len(coming)]), coming, strict=False)
        return found

    def successors(
        self, gone: Collection[str], words: str = "", like: Sequence[str] = ()
    ) -> dict[str, str]:
        """For each picture that is to go, another that suits the rest of its section."""
        found: dict[str, str] = {}
        for section in self.contents.sections():
            leaving = [each for each in section.hashes if each in gone]
            rest = section.without(leaving)
            guide = rest if rest.hashes else section
            request = self._request(guide, (*self.contents.hashes, *found.values()), words, like)
            found |= zip(leaving, self._chosen(request, len(leaving), rest), strict=False)
        return found

    def additions(self, count: int, words: str = "", heading: str = "") -> dict[str, list[str]]:
        """Further pictures for one section, or shared out so that all come nearer one size."""
        sections, found = self._sections(heading), {}
        shares = np.zeros(len(sections), int)
        for _ in range(count):
            shares[np.argmin(shares + [len(each.hashes) for each in sections])] += 1
        seen = list(self.contents.hashes)
        for section, share in zip(sections, shares.tolist(), strict=True):
            chosen = self._chosen(self._request(section, tuple(seen), words), share, section)
            found[section.section] = chosen
            seen += chosen
        return found

    def unified(self) -> dict[str, str]:
        """For the pictures that clash most with their section.

        The person's own stay, unless all are their own; one with a note always does.
        """
        found: dict[str, str] = {}
        entries = self.contents.entries
        may_go = [e.hash for e in entries if e.is_open] or [e.hash for e in entries if not e.note]
        staying = set(self.contents.hashes) - set(may_go)
        for section in self.contents.sections():
            request = self._request(section, (*self.contents.hashes, *found.values()))
            found |= unifying(self._chooser, request, section.sample, staying)
        return found

    def section_named(self, words: str) -> str:
        """The heading that the words name, or that of the picture which they describe best."""
        contents = self.contents
        if heading := contents.heading_in(words):
            return heading
        headings = {entry.hash: entry.section for entry in contents.entries}
        for heading in headings.values():
            if normalise(words) in normalise(heading):
                return heading
        query = contents.searcher.words.read(words)
        best = contents.searcher.best_among(query, contents.hashes, contents.view)
        return headings.get(best or "", "")

    def _sections(self, heading: str) -> list[Contents]:
        return [each for each in self.contents.sections() if heading in ("", each.section)]

    @property
    def _chooser(self) -> Chooser:
        return Chooser(self.contents.searcher, self.contents.view, self.person)

    def _chosen(self, request: SearchRequest, count: int, beside: Contents) -> list[str]:
        if not count:
            return []
        return [each.hash for each in self._chooser.choose(request, count, beside.sample).pictures]

    def _request(
        self, section: Contents, seen: tuple[str, ...], words: str = "", like: Sequence[str] = ()
    ) -> SearchRequest:
        """The section's brief or, if it has none, its pictures; with what is asked for now."""
        searcher, request = section.searcher, section.brief
        query = searcher.read(request)
        if like:
            request = replace(request, steps=(), liked=tuple(like))
        elif any(map(_is_thing, searcher.words.read(words).terms)):
            # The brief's own things would compete with the one that is asked for.
            removals = (edit_step(term, "remove") for term in query.terms if _is_thing(term))
            request = replace(request, steps=(*request.steps, *removals))
        elif section.board.follows_pictures or not searcher.can_rank(query):
            request = replace(request, liked=section.examples)
        request = searcher.worded(request, words, section.view)
        return replace(request, seen=(*seen, *section.board.rejected))


def unifying(
    chooser: Chooser, request: SearchRequest, pictures: Sequence[Picture], staying: Collection[str]
) -> dict[str, str]:
    """For the pictures that clash most with the rest, others that clash less."""
    if len(pictures) < 3:
        return {}
    clashes = chooser.appearances(pictures).clashes(range(len(pictures)))
    worst = [pictures[row] for row in np.argsort(-clashes) if pictures[row].hash not in staying]
    strays = worst[: ceil(MOST_STRAYS * len(pictures))]
    if not strays:
        return {}
    rest = [each for each in pictures if each not in strays]
    coming = chooser.choose(request, len(strays), rest, STRICTER).pictures
    everything = [*rest, *strays, *coming]
    clash = dict(
        zip(everything, chooser.appearances(everything).clashes(range(len(rest))), strict=True)
    )
    pairs = zip(strays, sorted(coming, key=clash.__getitem__), strict=False)
    return {old.hash: new.hash for old, new in pairs if clash[new] < clash[old]}


def _is_thing(term: Term) -> bool:
    return term.via is Via.SUBJECT and term.weight > 0

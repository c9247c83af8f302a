"""A board as a value. Each edit returns a new one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from core.imaging.palette import DESIGN_COLOURS

MAX_REJECTED = 60
PART_SEPARATOR = "\t"
"""In a line of a brief, between a section's heading and the words that are for it alone."""


@dataclass(frozen=True)
class BoardEntry:
    """A picture on a board."""

    hash: str
    section: str = ""
    note: str = ""
    suggested: bool = False
    """It was chosen for the person, who has not kept or moved it since."""

    @property
    def is_open(self) -> bool:
        """Whether new words may put another picture in its place."""
        return self.suggested and not self.note


@dataclass(frozen=True)
class Board:
    """All that is stored of a board, whether or not its pictures may be seen now."""

    id: str
    name: str = ""
    note: str = ""
    brief: str = ""
    """A line each: the words that it was made from, which may be none, and each follow-up."""
    section: str = ""
    """Where new pictures go."""
    entries: tuple[BoardEntry, ...] = ()
    palette: str = ""
    """Packed, once the person has edited it. Until then it follows the pictures."""
    colours: int = DESIGN_COLOURS
    """How many it has until then."""
    rejected: tuple[str, ...] = ()
    """Hashes of the latest pictures to be taken off, which are not suggested again."""

    @property
    def hashes(self) -> list[str]:
        return [entry.hash for entry in self.entries]

    @property
    def follows_pictures(self) -> bool:
        """Whether it began with pictures, so that its words only adjust what those stand for."""
        return not self.brief.partition("\n")[0]

    @property
    def is_in_parts(self) -> bool:
        """Whether the brief has words for several sections, and so describes no single picture."""
        return len({heading for heading, _ in self._lines() if heading}) > 1

    def steps(self, section: str = "") -> list[str]:
        """The lines of the brief that hold for a section or, given none, for all."""
        return [words for heading, words in self._lines() if heading in ("", section)]

    def opening(self, section: str = "") -> str:
        """The first words that were said of a section or, given none, of all."""
        return next((words for heading, words in self._lines() if heading == section), "")

    def _lines(self) -> list[tuple[str, str]]:
        return [line.rpartition(PART_SEPARATOR)[::2] for line in self.brief.splitlines()]

    def told(self, words: str, section: str = "") -> "Board":
        """Adds a line to the brief, for one section or for all."""
        line = PART_SEPARATOR.join(filter(None, [section, one_line(words)]))
        return replace(self, brief=f"{self.brief}\n{line}") if words.strip() else self

    def with_entries(self, entries: Iterable[BoardEntry]) -> "Board":
        """Keeps each section together. Pictures in none come first, where no heading is needed."""
        sections: dict[str, list[BoardEntry]] = {"": []}
        for entry in entries:
            sections.setdefault(entry.section, []).append(entry)
        return replace(self, entries=tuple(entry for run in sections.values() for entry in run))

    def adding(self, digests: Iterable[str]) -> "Board":
        """Keeps pictures. One that was only suggested becomes the person's own choice."""
        held, kept = set(self.hashes), dict.fromkeys(digests)
        old = (replace(e, suggested=False) if e.hash in kept else e for e in self.entries)
        fresh = (BoardEntry(each, self.section) for each in kept if each not in held)
        return self.with_entries([*old, *fresh])

    def suggesting(self, digests: Iterable[str], section: str = "") -> "Board":
        held = set(self.hashes)
        fresh = (BoardEntry(each, section, suggested=True) for each in digests if each not in held)
        return self.with_entries([*self.entries, *fresh])

    def without(self, digests: Collection[str]) -> "Board":
        return self.with_entries(entry for entry in self.entries if entry.hash not in digests)

    def removing(self, digests: Collection[str]) -> "Board":
        """Takes pictures off, and keeps them from being suggested again."""
        return self.without(digests).rejecting(each for each in self.hashes if each in digests)

    def rejecting(self, digests: Iterable[str]) -> "Board":
        rejected = tuple(dict.fromkeys([*self.rejected, *digests]))
        return replace(self, rejected=rejected[-MAX_REJECTED:])

    def emptied(self) -> "Board":
        return Board(self.id, self.name, self.note)

    def moving(self, digest: str, onto: str) -> "Board":
        """Gives a picture the place, and so the section, that another has."""
        hashes, entries = self.hashes, list(self.entries)
        if digest not in hashes or onto not in hashes:
            return self
        place = hashes.index(onto)
        section = entries[place].section
        entries.insert(place, replace(entries.pop(hashes.index(digest)), section=section))
        return self.with_entries(entries).adding([digest])

    def swapping(self, one: str, other: str) -> "Board":
        """Exchanges two pictures' places. Each takes its note along."""
        held = {entry.hash: entry for entry in self.entries}
        if one not in held or other not in held:
            return self
        partners = {one: held[other], other: held[one]}
        return self.with_entries(
            replace(partners.get(entry.hash, entry), section=entry.section)
            for entry in self.entries
        ).adding(partners)

    def replacing(self, successors: Mapping[str, str], *, suggested: bool = True) -> "Board":
        """Puts new pictures in the places of old ones."""
        fresh = {old: new for old, new in successors.items() if new not in self.hashes}
        return self.with_entries(
            BoardEntry(fresh[e.hash], e.section, suggested=suggested) if e.hash in fresh else e
            for e in self.entries
        )

    def led_by(self, digests: Sequence[str]) -> "Board":
        """Puts those pictures first, in that order."""
        places = {digest: place for place, digest in enumerate(digests)}
        return self.with_entries(
            sorted(self.entries, key=lambda e: places.get(e.hash, len(digests)))
        )

    def renamed(self, name: str) -> "Board":
        return replace(self, name=one_line(name))

    def noting(self, digests: Collection[str], note: str) -> "Board":
        """Sets the note of those pictures or, given none, of the board. An empty one removes it."""
        note = one_line(note)
        if not digests:
            return replace(self, note=note)
        return self.with_entries(
            replace(entry, note=note) if entry.hash in digests else entry for entry in self.entries
        )

    def grouping(self, digests: Sequence[str], section: str) -> "Board":
        """Puts pictures at the end of a section or, given none, sends new pictures there."""
        known = {entry.section.casefold(): entry.section for entry in self.entries}
        section = known.get(one_line(section).casefold(), one_line(section))
        if not digests:
            return replace(self, section=section)
        held = {entry.hash: entry for entry in self.entries}
        moved = [replace(held.pop(each), section=section) for each in digests if each in held]
        return self.with_entries([*held.values(), *moved]).adding(each.hash for each in moved)


def one_line(text: str) -> str:
    """Collapses white space, and drops the control codes and stray surrogates in a text."""
    kept = (c for c in text.encode(errors="ignore").decode() if c >= " " or c.isspace())
    return " ".join("".join(kept).split())

import sys
from pathlib import Path

from benchmarks.albums import in_albums
from benchmarks.interfaces import assistant, chat, terminal, web
from benchmarks.interfaces.home import LARGE, ORDINARY, lived_in
from benchmarks.libraries import home_of, indexed
from benchmarks.serving import compile_source
from benchmarks.tables import print_table

# The chat ends by erasing its person's data, so it goes last.
INTERFACES = (web, assistant, terminal, chat)


def main(gallery: Path, pictures: int = 100_000) -> None:
    compile_source()
    indexed(gallery).library.database.connection.close()
    cases = {
        "Ordinary inputs": (home_of(gallery), ORDINARY),
        "Large inputs": (home_of(gallery), LARGE),
        f"{pictures:,} pictures": (in_albums(gallery, pictures), ORDINARY),
    }
    columns, names, answered = [], {}, set()
    for original, inputs in cases.values():
        with lived_in(original, gallery, inputs) as home:
            for interface in INTERFACES:
                names |= dict.fromkeys(interface.run(home))
            columns.append(home.seconds)
            answered |= home.answered
    rows = (
        [name, *(round(1000 * column[name]) if name in column else "" for column in columns)]
        for name in names
    )
    print_table(["CPU ms", *cases], rows)
    missed = [name for name in names if not any(name in column for column in columns)]
    refused = [name for name in names if name not in answered and name not in missed]
    print(f"Of {len(names)}, not reached: {', '.join(missed) or 'none'}.")
    print(f"Timed only as a refusal: {', '.join(refused) or 'none'}.")


main(Path(sys.argv[1], "gallery"), *map(int, sys.argv[2:]))

"""The product beside SymPy, Maxima, Z3 and cvc5: python -m benchmarks.compare [FILE]...

Exits with 1 if a verdict of the product contradicts a label.
"""

import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks import table
from benchmarks.peers import PEERS, Peer
from benchmarks.runs import CASE_FILES, Case, options, our_verdicts, peer_verdicts, read_cases


def _rows(cases: list[Case], peers: list[Peer], saved: Path) -> list[table.Row]:
    theirs = {peer.name: peer_verdicts(peer, cases, saved) for peer in peers}
    return [
        table.Row(case["id"], case["truth"], ours, {name: column[i] for name, column in theirs.items()})
        for i, (case, ours) in enumerate(zip(cases, our_verdicts(cases), strict=True))
    ]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--all-ids", action="store_true", help="name the losses in the further files too")
    chosen = parser.parse_args()
    cases = {path: read_cases(path) for path in (*CASE_FILES, *chosen.files)}
    peers = [peer for peer in PEERS if peer.version()]
    missing = [f"{peer.name} is not installed, and was skipped." for peer in PEERS if peer not in peers]
    for message in missing:
        print(message, file=sys.stderr)
    rows = {path: _rows(cases[path], peers, chosen.saved) for path in cases}
    shared_names = {path.name for path in cases if sum(other.name == path.name for other in cases) > 1}
    names = {
        path: str(path) if path in chosen.files and path.name in shared_names else path.name for path in cases
    }
    versions = [f"{peer.name} {peer.version()}" for peer in peers]
    losses = [
        table.losses(names[path], rows[path], with_ids=chosen.all_ids or path in CASE_FILES) for path in rows
    ]
    paragraphs = [
        table.counts({names[path]: rows[path] for path in rows}, [peer.name for peer in peers]),
        "Losses, which are the claims that a peer settles and symbolic-dkl does not:",
        "\n".join(losses),
        " ".join([f"Versions: {', '.join([f'symbolic-dkl {version(table.OURS)}', *versions])}.", *missing]),
    ]
    table.publish("\n\n".join(paragraphs), chosen.page, "verdicts")
    wrong = [row.id for group in rows.values() for row in group if row.is_misjudged_by(table.OURS)]
    if wrong:
        sys.exit(f"The verdict contradicts the label on: {', '.join(map(str, wrong))}")


if __name__ == "__main__":
    main()

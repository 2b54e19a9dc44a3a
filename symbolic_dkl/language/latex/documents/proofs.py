"""Ties each proof to what it proves, and each restatement to its original."""

import re
from collections.abc import Sequence

from symbolic_dkl.language.latex.documents.blocks import CLAIMS, Block, Document
from symbolic_dkl.language.latex.documents.items import Part, Prose, Reference
from symbolic_dkl.language.latex.documents.kinds import wording

_CLAIM = r"(?:theorem|lemma|proposition|corollar|claim|fact|thm|lem|prop|cor)\w* (?:\. )?"
_NAMED = rf"(?:the |main )*(?:{_CLAIM})?(?P<number>@|\d+(?: \. \d+)*) (?:(?:, |and )+(?:{_CLAIM})?@ )*"
_OF = rf"(?:proofs? |sketch |outline |[(\[] )*(?:of|to|for) {_NAMED}"
_TITLE = re.compile(rf"(?:\S+ )*?(?=proof|sketch){_OF}")
_PROOF_TITLE = re.compile(rf"(?:(?:\S+ )*?(?=proof|sketch|of|for)(?:\S+ )*?(?:of|to|for) )?{_NAMED}")
_FIRST_WORDS = re.compile(
    rf"(?:proof [.:] (?=[(\[]|of|proof)|(?=proof|[(\[]|of))"
    rf"(?:(?:proofs? |sketch |outline |[(\[] )*(?:of|to|for) "
    rf"|(?:proof )?[(\[] (?=(?:{_CLAIM})?@ [)\]])){_NAMED}"
)
_RESTATED = re.compile(
    rf"(?:(?:restate\w*|formal|full|version|statement|of) )*{_NAMED}(?:[,(] )?(?:restated |formal |\) )*$"
)


def tie_proofs(document: Document) -> None:
    blocks = [item for item, _ in document.walk() if isinstance(item, Block)]
    # Statements that have their number typed, as in "Lemma 2.", under their kind and number.
    numbered = {key: block for block in blocks if (key := _typed_number(block))}

    def named(pattern: re.Pattern[str], parts: Sequence[Part]) -> list[Block] | None:
        """None if the words name nothing, and no block if they name what is not there."""
        if not (found := pattern.match(wording(parts[:40]))):
            return None
        if found["number"] != "@":
            typed = " ".join([*found.string[: found.start("number")].split()[-1:], found["number"]])
            return [numbered[typed]] if typed in numbered else None
        references = [part for part in parts[: found[0].count(" ")] if isinstance(part, Reference)]
        targets = [document.labels.get(label) for part in references for label in part.labels]
        around = [_claim_around(target.block) for target in targets if target]
        return list(dict.fromkeys(block for block in around if block)) if references else None

    for block in blocks:
        if block.kind in CLAIMS and not block.restates:
            block.restates = next(
                (one for one in named(_RESTATED, block.title.parts) or () if one is not block), None
            )
        elif block.kind == "section":
            block.proves = named(_TITLE, block.title.parts) or []
    for parent in (document.root, *blocks):
        unproved: list[Block] | None = None
        for block in (item for item in parent.content if isinstance(item, Block)):
            if block.kind in CLAIMS:
                unproved = [
                    one for one in (block.restates, block) if one and (one.content or one is not block)
                ]
            elif (
                block.kind == "section" and unproved and wording(block.title.parts) in ("proof ", "proof . ")
            ):
                block.proves = unproved
            elif block.kind == "proof":
                found = named(_PROOF_TITLE, block.title.parts)
                found = named(_FIRST_WORDS, _first_words(block)) if found is None else found
                around = next(
                    (one.proves for one in parent.ancestors() if one.proves or one.kind in CLAIMS), []
                )
                inside = [parent] if parent.kind in CLAIMS else around
                block.proves = found if found is not None else unproved or inside
                unproved = None
            elif block.kind in ("example", "exercise", "conjecture", "definition", "other"):
                unproved = None


def _claim_around(block: Block) -> Block | None:
    """A label may name an item or a display of a statement."""
    nearest = next((one for one in block.ancestors() if one.kind in CLAIMS or one.kind == "proof"), None)
    return nearest if nearest and nearest.kind in CLAIMS else None


def _first_words(block: Block) -> Sequence[Part]:
    return next((item.parts for item in block.content[:3] if isinstance(item, Prose)), ())


def _typed_number(block: Block) -> str | None:
    if block.name or block.kind not in CLAIMS:
        return None
    found = re.match(r"\w+ \d+(?: \. \d+)*", wording((block.title.parts or _first_words(block))[:10]))
    return found[0] if found else None

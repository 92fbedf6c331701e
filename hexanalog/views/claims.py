"""The verdicts on Nash's claims, as a table for the manual or a notebook."""

from collections.abc import Iterable

from hexanalog.experiments.claims import Claim


def verdict_text(claim: Claim) -> str:
    return f"holds up to size {claim.size}" if claim.verdict == "holds" else claim.verdict


def claims_markdown(found: Iterable[Claim]) -> str:
    rows = []
    for claim in found:
        witness = f" Witness: `{claim.witness}`" if claim.witness else ""
        rows.append(f"| {claim.statement} | {verdict_text(claim)} | {claim.evidence}{witness} |")
    return "\n".join(["| Claim | Verdict | Evidence |", "|---|---|---|", *rows, ""])

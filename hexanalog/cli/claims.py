from typing import Annotated

import hexanalog as ha
from hexanalog.cli import options
from hexanalog.cli.options import flag
from hexanalog.cli.output import print_json
from hexanalog.views import terminal
from hexanalog.views.claims import claims_markdown, verdict_text

_STYLES = {"holds": "green", "refuted": "red", "open": "yellow"}


def claims(
    quick: Annotated[bool, flag("--quick", "Try small boards only. Some verdicts then differ.")] = False,
    markdown: Annotated[bool, flag("--markdown", "Print the manual's table.")] = False,
    as_json: options.Json = False,
) -> None:
    """Test each claim in Nash's note. It takes a minute or two.

    Example: `hexanalog claims --quick`
    """
    with terminal.progress("Testing claims") as progress:
        found = ha.claims(quick=quick, progress=progress)
    if as_json:
        print_json({"claims": [claim._asdict() for claim in found]})
    elif markdown:
        print(claims_markdown(found), end="")
    else:
        out = terminal.console()
        for claim in found:
            out.print(f"{claim.statement}: ", style="bold", end="")
            out.print(verdict_text(claim), style=f"bold {_STYLES[claim.verdict]}")
            out.print(f"  {claim.evidence}")
            if claim.witness:
                out.print(f"  Witness: {claim.witness}")
            out.print()

"""A proof that a Bird Cage machine never loses as Cut, which uses none of hexanalog's solvers or rules.

Every line is played to its end. The machine is taken to play any move that could have the greatest signal,
once bounds on rounding, on the resistors' errors and on the meter's are allowed for.
"""

import numpy as np

CUT = 1
SOLID = 2


def certify(game, ohms, gains, tolerance=0.0, resolution=0.0, lead=0.0, series=0.0):
    """The number of positions, or None if Short can win.

    `resolution` is the error of each drop, as a share of the supply. A `series` resistor takes part of it.
    With a `lead`, any move within that share of the greatest signal counts as possible too.
    """
    boards = np.zeros((1, len(ohms)), np.int8)
    count = 0
    while len(boards):
        count += len(boards)
        chunks = np.array_split(boards, len(boards) // 400 + 1)
        moves = [
            _possible(game, each, np.array(ohms), np.array(gains), tolerance, resolution, lead, series)
            for each in chunks
        ]
        boards = _after(boards, np.concatenate(moves), CUT)
        boards = boards[_joins_terminals(game, boards != CUT)]
        boards = _after(boards, boards == 0, SOLID)
        if _joins_terminals(game, boards == SOLID).any():
            return None
    return count


def _after(boards, moves, state):
    digits = 3 ** np.arange(boards.shape[1])
    rows, sites = np.nonzero(moves)
    codes = np.unique((boards @ digits)[rows] + state * digits[sites])
    return (codes[:, None] // digits % 3).astype(np.int8)


def _groups(game, joined):
    """For each board and node, the least node that these links join it to."""
    labels = np.tile(np.arange(len(game.node_names), dtype=np.int8)[:, None], len(joined))
    for is_joined, tail, head in zip(joined.T, *game.ends, strict=True):
        low = np.minimum(labels[tail], labels[head])
        high = np.maximum(labels[tail], labels[head])
        labels = np.where((labels == high) & is_joined, low, labels)
    return labels.T


def _joins_terminals(game, joined):
    return np.equal(*_groups(game, joined)[:, list(game.terminal_nodes)].T)


def _possible(game, boards, ohms, gains, tolerance, resolution, lead, series):
    group = _groups(game, boards == SOLID)
    island = _groups(game, boards != CUT)
    alpha, beta = game.terminal_nodes
    nodes = np.arange(group.shape[1])
    rows = np.arange(len(boards))
    is_live = island == island[:, [alpha]]
    is_unknown = is_live & (group == nodes) & (group != group[:, [alpha]]) & (group != group[:, [beta]])
    siemens = (boards == 0) * is_live[:, game.ends[0]] / ohms
    incidence = (group[:, game.ends[0], None] == nodes) * 1.0 - (group[:, game.ends[1], None] == nodes)
    forced = incidence[rows, :, group[:, alpha]]
    inner = incidence * is_unknown[:, None]
    across = inner.transpose(0, 2, 1)
    matrix = across @ (inner * siemens[..., None]) + np.eye(len(nodes)) * ~is_unknown[:, None]
    transfer = inner @ np.linalg.inv(matrix) @ across
    drops = forced - (transfer @ (siemens * forced)[..., None])[..., 0]
    amps = siemens * drops
    # A current that fails to balance shifts no drop by more than it would along a path of every resistor.
    rounding = (np.abs(across @ amps[..., None]).sum(axis=1) + 1e-12) * ohms.sum()

    signals = np.where(siemens > 0, gains * np.abs(drops), 0)
    top = signals.argmax(axis=1)
    share = tolerance / (1 - tolerance)
    # To first order each resistor's error acts alone. The rest is bounded through the power.
    slopes = (gains * np.sign(drops))[..., None] * transfer * amps[:, None]
    first = share * np.abs(slopes - slopes[rows, top][:, None]).sum(axis=2)
    rest = (
        share**2
        / (1 - share)
        * np.sqrt(np.einsum("bkk->bk", transfer).clip(0) * (amps * drops).sum(axis=1)[:, None])
    )
    supply = 1 + series * (1 + tolerance) / (1 - tolerance) * (amps * drops).sum(axis=1)[:, None]
    errors = gains * (rest + rounding + resolution * supply)
    best = signals[rows, top][:, None]
    return (boards == 0) & (best * (1 - lead) - signals <= first + errors + errors[rows, top][:, None])


def values_of(stored):
    """Each link's ohms and gain, from a machine's JSON."""
    ohms = {branch["name"]: branch.get("ohms") for branch in stored["branches"]}
    terms = [term for (term,) in stored["meters"].values()]
    names = [term.get("drop") or term["current"] for term in terms]
    gains = [
        term["weight"] / (ohms[name] if "current" in term else 1)
        for term, name in zip(terms, names, strict=True)
    ]
    return [ohms[name] for name in names], gains

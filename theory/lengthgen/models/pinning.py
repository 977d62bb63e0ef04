"""How long training words must be before fitting them forces a machine to be right."""

from collections.abc import Iterator

from .machines import Machine

MAX_STEPS = 50_000
Visit = tuple[int, int, int]  # the candidate's state, the reference's state, and the symbols read so far
Moves = dict[tuple[int, int], int]


class TooManyMachines(Exception):
    """The exhaustive search was given up."""


def sufficient_length(reference: Machine, states: int) -> int:
    """A length that is always enough: reach any state, take a step and one more per spare state, then tell it apart."""
    reach = max(map(len, reference.beside(reference).values()))
    tell_apart = len(list(reference.refinements())) - 1
    return reach + 1 + max(0, states - reference.states) + tell_apart


def _fitting(reference: Machine, states: int, length: int) -> Iterator[tuple[list[Visit], Moves]]:
    """Each way to choose the moves that words up to `length` use, so that all of those words can come out right."""
    blocks, symbols = list(reference.refinements()), reference.symbols
    pending: list[tuple[list[Visit], Moves, int]] = [([(0, 0, 0)], {}, 0)]  # the last counts (visit, symbol) pairs done
    for _ in range(MAX_STEPS):
        if not pending:
            return
        visits, moves, done = pending.pop()
        place, symbol = divmod(done, symbols)
        if place == len(visits) or visits[place][2] == length:
            yield visits, moves
            continue
        mine, theirs, depth = visits[place]
        wanted, alike = reference.next[theirs][symbol], blocks[min(length - depth - 1, len(blocks) - 1)]
        fresh = min(1 + max(state for state, _, _ in visits), states - 1)
        for target in [moves[mine, symbol]] if (mine, symbol) in moves else range(fresh, -1, -1):
            roles = [role for state, role, _ in visits if state == target]
            if all(alike[role] == alike[wanted] for role in roles):
                visit = [] if wanted in roles else [(target, wanted, depth + 1)]
                pending.append((visits + visit, moves | {(mine, symbol): target}, done + 1))
    raise TooManyMachines


def _completed(reference: Machine, visits: list[Visit], moves: Moves) -> Machine:
    """A move that no training word uses may as well answer wrongly."""
    role = {mine: theirs for mine, theirs, _ in reversed(visits)}
    return Machine.explore(
        lambda s, x: (moves.get((s, x), 0), reference.answer[role[s]][x] ^ ((s, x) not in moves)), 0, reference.symbols
    )


def impostor(reference: Machine, states: int, length: int) -> Machine | None:
    """A wrong machine of at most `states` states that is right on every word up to `length`, by exhaustive search."""
    machines = (_completed(reference, *choice) for choice in _fitting(reference, states, length))
    return next((machine for machine in machines if machine.first_difference(reference)), None)


def pinning_length(reference: Machine, states: int) -> int | None:
    """The least length at which every fitting machine of at most `states` states is right; None if too hard to find."""
    enough = sufficient_length(reference, states)
    try:
        return next((n for n in range(1, enough) if impostor(reference, states, n) is None), enough)
    except TooManyMachines:
        return None

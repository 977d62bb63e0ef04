"""How long training words must be before fitting them forces a machine to be right."""

from collections.abc import Iterator
from itertools import count

from .machines import Machine

Visit = tuple[int, int, int]  # the candidate's state, the reference's state, and the symbols read so far


def sufficient_length(reference: Machine, states: int) -> int:
    """A length that is always enough: reach any state, take a step and one more per spare state, then tell it apart."""
    reach = max(map(len, reference.beside(reference).values()))
    tell_apart = len(list(reference.refinements())) - 1
    return reach + 1 + max(0, states - reference.states) + tell_apart


def impostor(reference: Machine, states: int, length: int) -> Machine | None:
    """A wrong machine of at most `states` states that is right on every word up to `length`, by exhaustive search."""
    blocks, symbols = list(reference.refinements()), reference.symbols

    def extend(visits: list[Visit], moves: dict[tuple[int, int], int], done: int) -> Iterator[Machine]:
        """Choose the candidate's moves in the order in which words need them. `done` counts (visit, symbol) pairs."""
        if done == len(visits) * symbols or visits[done // symbols][2] == length:
            role = {mine: theirs for mine, theirs, _ in reversed(visits)}
            # A move that no training word uses may as well answer wrongly.
            yield Machine.explore(
                lambda s, x: (moves.get((s, x), 0), reference.answer[role[s]][x] ^ ((s, x) not in moves)), 0, symbols
            )
            return
        (mine, theirs, depth), symbol = visits[done // symbols], done % symbols
        wanted, alike = reference.next[theirs][symbol], blocks[min(length - depth - 1, len(blocks) - 1)]
        fresh = 1 + max(state for state, _, _ in visits)
        for target in [moves[mine, symbol]] if (mine, symbol) in moves else range(min(fresh + 1, states)):
            roles = [role for state, role, _ in visits if state == target]
            if all(alike[role] == alike[wanted] for role in roles):
                visit = [] if wanted in roles else [(target, wanted, depth + 1)]
                yield from extend(visits + visit, moves | {(mine, symbol): target}, done + 1)

    return next((m for m in extend([(0, 0, 0)], {}, 0) if m.first_difference(reference)), None)


def pinning_length(reference: Machine, states: int) -> int:
    """The least length at which the only fitting machines of at most `states` states are right at every length."""
    enough = sufficient_length(reference, states)
    return next(n for n in count(1) if n == enough or impostor(reference, states, n) is None)

r"""Values that are listed by an index. In `\sum_j p(x | C_j) p(C_j)`, `C_j` is the j-th value of one variable C."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from showthat.writeups.meaning.model import Model, Slot, Written
from showthat.writeups.syntax.tree import Node, bare, name_node


def take(model: Model, parts: Sequence[Node]) -> None:
    """Read a family so where a sum over its index has its density as a factor, and it is used for nothing else."""
    letters: set[str] = set()
    for total in (part for part in parts if part.op == "over" and part.data.op == "sum"):
        for written in filter(None, map(model.densities.get, _factors(total.args[2]))):
            indexed = [slot for slot in written.slots if _index(slot).letter in total.data.letters]
            if len(indexed) == len(total.data.letters) and set(indexed) <= set(written.front):
                letters.update(slot.name.data.base for slot in indexed)
    letters = {letter for letter in letters if _is_one_variable(model, letter)}

    def as_values(slots: tuple[Slot, ...]) -> tuple[Slot, ...]:
        return tuple(
            Slot(name_node(slot.name.data.base), _index(slot)) if slot.name.data.base in letters else slot
            for slot in slots
        )

    for call, one in model.densities.items():
        model.densities[call] = one._replace(front=as_values(one.front), given=as_values(one.given))


def _factors(node: Node) -> Iterator[Node]:
    node = bare(node)
    if node.op == "product":
        for factor in node.args:
            yield from _factors(factor)
    elif node.op == "over" and node.data.op == "sum":
        yield from _factors(node.args[2])
    else:
        yield node


def _index(slot: Slot) -> Node:
    """Its one plain subscript, or else a bullet."""
    name = slot.name
    is_member = name == slot.value and len(name.args) == 1 and not name.data.raised
    return name.args[0] if is_member and (name.args[0].letter or name.args[0].op == "num") else Node("all")


def _is_one_variable(model: Model, letter: str) -> bool:
    def uses(written: Written) -> list[Slot]:
        return [slot for slot in written.slots if slot.name.data.base == letter]

    if letter in model.operands or model.moments:
        return False
    every = [uses(written) for written in model.densities.values()]
    return all(len(own) < 2 and all(_index(slot).op != "all" for slot in own) for own in every)

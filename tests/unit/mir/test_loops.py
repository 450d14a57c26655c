"""Dominance and loops, against their definitions."""

from random import Random

import pytest

from gisel.errors import Source
from gisel.mir.function import Function, Module
from gisel.mir.loops import Loops


def reached(starts, avoiding, neighbours):
    found, waiting = set(), list(starts)
    while waiting:
        if (block := waiting.pop()) is not avoiding and block not in found:
            found.add(block)
            waiting += getattr(block, neighbours)
    return found


@pytest.mark.parametrize("seed", range(60))
def test_any_graph_has_the_loops_of_its_back_edges(seed):
    random, function = Random(seed), Function(Module(Source("loops", "")), "loops")
    blocks = [function.new_block() for _ in range(random.randint(1, 12))]
    for block in blocks:
        onward = blocks[block.number + 1 : block.number + 2] if random.random() < 0.9 else []
        for successor in dict.fromkeys(onward + random.choices(blocks, k=random.randrange(3))):
            block.add_successor(successor)
    order = function.post_order()
    loops, bodies = Loops(order), {}
    for header in order:
        dominated = set(order) - reached(blocks[:1], header, "successors")
        assert {block for block in order if loops.dominance.dominates(header, block)} == dominated
        if latches := dominated.intersection(header.predecessors):
            bodies[header] = reached(latches, header, "predecessors") & dominated | {header}
    assert set(loops.headers) == set(bodies)
    for block in blocks:
        holding = [header for header, body in bodies.items() if block in body]
        assert loops.around(block) == sorted(holding, key=lambda header: len(bodies[header]))


def test_a_path_leaves_only_the_innermost_loop_of_its_start():
    function = Function(Module(Source("loops", "")), "loops")
    entry, outer, inner, latch, end = (function.new_block() for _ in range(5))
    for source, target in [
        (entry, outer),
        (outer, inner),
        (inner, inner),
        (inner, latch),
        (latch, outer),
        (latch, end),
    ]:
        source.add_successor(target)
    loops = Loops(function.post_order())
    leaving = {(a, b) for a in function.blocks for b in function.blocks if loops.leaves(a, b)}
    outside = {(start, target) for start in (outer, inner, latch) for target in (entry, end)}
    assert leaving == outside | {(inner, outer), (inner, latch)}

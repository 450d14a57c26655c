"""The sets of constraints that generic opcodes are declared with, each named for what its opcodes do."""

from __future__ import annotations

from . import constraints as must

LANEWISE = (must.same_shape("dst", "src"),)
EXTENDS = (must.holds_numbers("dst", "src"), *LANEWISE, must.narrower_lanes("src", "dst"))
TRUNCATES = (must.holds_numbers("dst", "src"), *LANEWISE, must.narrower_lanes("dst", "src"))
REINTERPRETS = (
    must.both_or_neither_pointer("dst", "src"),
    must.same_size("dst", "src"),
    must.different_types("dst", "src"),
)
FROM_POINTER = (must.holds_numbers("dst"), must.holds_pointers("src"), *LANEWISE)
TO_POINTER = (must.holds_pointers("dst"), must.holds_numbers("src"), *LANEWISE)
CHANGES_SPACE = (must.holds_pointers("dst", "src"), *LANEWISE, must.different_types("dst", "src"))
LOW_BITS = (must.fewer_bits_than_lane("bits", "src"),)
MERGES = (must.is_no_vector("dst", "parts"), must.parts_fill("parts", "dst"))
SPLITS = (must.vectors_come_from_vectors("parts", "src"), must.parts_fill("parts", "src"))
TAKES_BITS = (must.smaller("dst", "src"), must.bits_lie_within("offset", "dst", "src"))
PUTS_BITS = (must.smaller("part", "dst"), must.bits_lie_within("offset", "part", "dst"))
SHIFTS = (must.same_shape("src", "amount"),)
ON_NUMBERS = (must.holds_numbers("dst"),)
COMPARES = (must.same_shape("dst", "lhs"),)
COMPARES_INTS = (must.predicate_is("predicate", floating=False), *COMPARES)
COMPARES_FLOATS = (must.predicate_is("predicate", floating=True), *COMPARES)
ORDERS = (must.holds_numbers("dst", "lhs"), *COMPARES)
CHOOSES = (must.scalar_or_same_shape("condition", "dst"),)
OFFSETS = (must.holds_pointers("base"), must.holds_numbers("offset"))
MASKS = (must.holds_pointers("base"), must.holds_numbers("mask"), must.same_shape("base", "mask"))
FILLS_LANES = (must.is_vector("dst"), must.is_no_vector("parts"), must.part_for_each_lane("parts", "dst"))
BUILDS = (*FILLS_LANES, must.same_element("dst", "parts"))
BUILDS_NARROWER = (*FILLS_LANES, must.narrower_lanes("dst", "parts"))
JOINS = (must.is_vector("dst", "parts"), must.same_element("dst", "parts"), must.parts_fill("parts", "dst"))
SPLATS = (must.is_vector("dst"), must.is_no_vector("src"), must.lanes_no_wider("dst", "src"))
INDEXES = (must.is_vector("vector"), must.is_scalar("index"))
TAKES_LANE = (*INDEXES, must.is_no_vector("dst"))
PUTS_LANE = (*INDEXES, must.is_no_vector("element"))
TAKES_LANES = (
    must.is_vector("dst", "vector"),
    must.same_element("dst", "vector"),
    must.lanes_lie_within("index", "dst", "vector"),
)
PUTS_LANES = (
    must.is_vector("part", "vector"),
    must.same_element("part", "vector"),
    must.lanes_lie_within("index", "part", "vector"),
)
SHUFFLES = (must.same_element("dst", "lhs"), must.mask_picks_lanes("mask", "dst", "lhs"))
REDUCES = (must.is_scalar("dst"),)
ADDRESSED = (must.is_pointer("address"),)
READS = (*ADDRESSED, must.one_access("dst"))
READS_FEWER = (*ADDRESSED, must.one_access("dst", extending=True))
WRITES = (*ADDRESSED, must.one_access("value"))
COPIES = (must.is_pointer("dst", "src"), must.is_scalar("size"), must.memory_operands(2))
SETS = (must.is_pointer("dst"), must.is_scalar("size"), must.memory_operands(1))
GIVES_ADDRESS = (must.is_pointer("dst"),)
CONSTANT = (must.is_no_vector("dst"), must.constant_fits("value", "dst"))
SWAPS = (must.lane_bits_divide_by("dst", 16),)
TABLE_JUMP = (must.is_pointer("base"), must.is_scalar("index"))

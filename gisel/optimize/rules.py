"""The names of the small passes' rewrites. They are apart from the passes so that those can be compiled."""

from ..describe.rule import Rule

ERASE_DEAD = Rule("erase_dead")
READ_THROUGH_COPY = Rule("read_through_copy")
REUSE_EARLIER = Rule("reuse_earlier")
REJOINED_PARTS = Rule("rejoined_parts")
INSERTIONS_TO_SEQUENCE = Rule("insertions_to_sequence")

"""Small functions of legal generic MIR, one for each shape that selection treats apart and for its near misses."""

import re
from itertools import product

from gisel.mir.operands import INT_PREDICATES

EDGES = [0, 1, 2, 5, 31, 32, 33, 63, 255, 2046, 2047, 2048, 2049, 3072, 4094, 4095, 4096, 4097, 6144, 0x7FFF, 0xFFFF]
EDGES += [0xF800, 0x10800, 0xFF00, 0xFF0000, 0xFFFFFF, 0x12345678, 0x12345FFF, 0x7FFFF800, 0x7FFFFFFF]
EDGES += [-number for number in EDGES[1:]] + [-(2**31)]
MASKS = [1, 15, 0xFF, 0x7FF, 0xFFF, 0xFFFF, 0xFF00, 0xFFF0, 0xFFFF00, 0x7FFFFFFF, -16, -256, -4096, -65536]
SHIFTS = ("G_SHL", "G_LSHR", "G_ASHR")
OPERATIONS = "ADD SUB MUL AND OR XOR SHL LSHR ASHR SMULH UMULH SDIV UDIV SREM UREM".split()

_HEADER = """--- |
  @table = global [16 x i32] zeroinitializer
  @optional = extern_weak global i32
{}...
"""
_FUNCTION = """---
name: {name}
legalized: true
tracksRegLiveness: true
stack: [{{id: 0, size: 64, alignment: 4}}]
body: |
  bb.0:
    liveins: $x10, $x11, $x12, $x13
    %a:_(s32) = COPY $x10
    %b:_(s32) = COPY $x11
    %p:_(p0) = COPY $x12
    %q:_(p0) = COPY $x13
{body}
    $x10 = COPY %r
    PseudoRET implicit $x10
...
"""
_BRANCH = "G_BRCOND %c(s32), %bb.2; G_BR %bb.1; bb.1:; G_BR %bb.2; bb.2:; %r = G_PHI %a(s32), %bb.0, %b(s32), %bb.1"


def _values():
    for number in EDGES:
        yield f"%r = COPY #{number}"
        yield f"%r:_(p0) = G_PTR_ADD %p, #{number}"
        yield f"%r:_(p0) = G_PTRMASK %p, #{number}"
        for name in OPERATIONS:
            yield f"%r = G_{name} %a, #{number}"
        for name in OPERATIONS[:6]:
            yield f"%r = G_{name} #{number}, %a"
            yield f"%k = COPY #{number}; %r = G_{name} %a, %k"
            yield f"%k = G_CONSTANT i32 {number}; %t = G_{name} %a, %k; %r = G_{name} %t, %k"
    yield from (f"%r = G_{name} %a, %b" for name in OPERATIONS)
    yield from (f"%r = G_{name} %a" for name in ("FREEZE", "CONSTANT_FOLD_BARRIER"))
    yield from ("%r = G_IMPLICIT_DEF", "%r = G_PTRTOINT %p", "%r:_(p0) = G_INTTOPTR %a", "%r:_(p0) = G_CONSTANT i32 9")
    yield from (f"%r:_(p0) = G_GLOBAL_VALUE @{name}" for name in ("table", "table + 8", "optional"))
    for half in ("G_TRUNC %a", "G_LOAD %p(p0) :: (load (s16))", "G_LOAD %p(p0) :: (load (s8))"):
        yield from (f"%h:_(s16) = {half}; %r = {cast} %h" for cast in ("G_ANYEXT", "G_ZEXT", "G_SEXT"))
        yield f"%h:_(s16) = {half}; %f:_(s16) = G_FREEZE %h; %r = G_ZEXT %f"
        yield from (f"%h:_(s16) = {half}; G_STORE %h(s16), %q(p0) :: (store (s{n})); %r = COPY %a" for n in (8, 16))
    yield from (f"%r = {hint} %a, 8" for hint in ("G_ASSERT_SEXT", "G_ASSERT_ZEXT"))
    yield from (f"{trap}; %r = COPY %a" for trap in ("G_TRAP", "G_DEBUGTRAP"))
    yield from (f"G_FENCE {order}, {scope}; %r = COPY %a" for order in range(4, 8) for scope in (0, 1))


def _pairs():
    inners = [*(f"{shift} %a, #{amount}" for shift in SHIFTS for amount in (4, 8, 16, 24))]
    inners += [f"G_{name} %a, #{mask}" for name in ("AND", "OR", "XOR") for mask in MASKS]
    for inner, name, mask in product(inners, ("AND", "OR", "XOR", "ADD", "MUL"), MASKS):
        yield f"%t = {inner}; %r = G_{name} %t, #{mask}"
    for inner, shift, amount in product(inners, SHIFTS, (4, 8, 16)):
        yield f"%t = {inner}; %r = {shift} %t, #{amount}"
    for name, mask in product(("OR", "ADD", "MUL"), MASKS):
        yield f"%t = G_AND %a, #{mask}; %u = G_AND %b, #{~mask}; %r = G_{name} %t, %u"
        yield f"%t = G_AND %a, #{mask}; %u = G_AND %b, #{mask}; %r = G_{name} %t, %u"
    for inner, name, number in product(inners[::2] + inners[13:26:2], ("eq", "ne", "slt", "ugt"), (0, 1)):
        yield f"%t = {inner}; %r = G_ICMP intpred({name}), %t(s32), #{number}"
    for other in ("%t", "%k"):
        masked = "%k = G_CONSTANT i32 65535; %t = G_AND %a, %k"
        yield f"{masked}; %c = G_ICMP intpred(eq), %t(s32), #0; %r = G_OR %c, {other}"
    for number in (1, 5, 2047, 4000):
        yield f"%t = G_SHL %a, #12; %r = disjoint G_OR %t, #{number}"
    yield from (f"%r = {flags} %a, %b" for flags in ("nsw G_ADD", "nuw G_SHL", "exact G_LSHR", "disjoint G_OR"))


def _amounts():
    inners = ["COPY %b", "G_SHL %b, #1", "G_AND %b, #31"]
    inners += [text for k in (0, 1, 31, 32, 63, 64, -1, -32) for text in (f"G_ADD %b, #{k}", f"G_SUB #{k}, %b")]
    inners += ["G_ADD #32, %b", "G_SUB %b, #32", "G_XOR %b, #31", "%k = COPY #32; %n = G_ADD %b, %k"]
    for shift, inner in product(SHIFTS, inners):
        inner = inner if "=" in inner else f"%n = {inner}"
        yield f"{inner}; %r = {shift} %a, %n"
        yield from (f"{inner}; %m = G_AND %n, #{mask}; %r = {shift} %a, %m" for mask in (15, 30, 31, 255))
        yield f"{inner}; %m = G_AND #31, %n; %r = {shift} %a, %m"
        yield f"{inner}; %j = COPY #31; %m = G_AND %n, %j; %r = {shift} %a, %m"


def _conditions():
    numbers = (0, 1, -1, 5, 2046, 2047, 2048, 2049, -2047, -2048, -2049, 4095, 0xFFFF, 2**31 - 1, -(2**31))
    operands = ["%a(s32), %b", "%p(p0), %q", "#0(s32), %a", "#5(s32), %a", *(f"%a(s32), #{k}" for k in numbers)]
    conditions = [f"%c = G_ICMP intpred({name}), {pair}" for name in INT_PREDICATES for pair in operands]
    for name, k in product(INT_PREDICATES, (0, 1, -1, 7)):
        conditions.append(f"%k:_(p0) = G_CONSTANT i32 {k}; %c = G_ICMP intpred({name}), %p(p0), %k")
        conditions.append(f"%k = COPY #{k}; %c = G_ICMP intpred({name}), %a(s32), %k")
    for name in INT_PREDICATES:
        conditions += [f"%t = G_ICMP intpred({name}), %a(s32), %b; %c = {then}" for then in ("G_XOR %t, #1", "COPY %t")]
    for condition in [*conditions, "%c = G_AND %a, #1"]:
        yield from (f"{condition}; {use}" for use in ("%r = COPY %c", "%r = G_SELECT %c(s32), %a, %b", _BRANCH))
    yield "%c = G_AND %a, #1; %r:_(p0) = G_SELECT %c(s32), %p, %q"


def _accesses():
    bases = ("COPY %p", "G_FRAME_INDEX %stack.0", "G_GLOBAL_VALUE @table")
    addresses = [f"%at:_(p0) = {base}" for base in bases]
    for base, offset in product(bases, ("%a", "#0", "#8", "#2044", "#2048", "#-2048", "#-2052")):
        addresses.append(f"%base:_(p0) = {base}; %at:_(p0) = G_PTR_ADD %base, {offset}")
    for address in addresses:
        for bits in (8, 16, 32):
            yield f"{address}; G_STORE %b(s32), %at(p0) :: (store (s{bits})); %r = COPY %a"
            for load in ("G_LOAD", "G_SEXTLOAD", "G_ZEXTLOAD") if bits < 32 else ("G_LOAD",):
                yield f"{address}; %r = {load} %at(p0) :: (load (s{bits}))"
        yield f"{address}; %r = G_LOAD %at(p0) :: (load unordered (s32))"
        yield f"{address}; G_STORE #0(s32), %at(p0) :: (volatile store (s32)); %r = COPY %a"
        yield f"{address}; G_STORE %q(p0), %at(p0) :: (store (p0)); %r:_(p0) = G_LOAD %at(p0) :: (load (p0))"


def _spelled_out(case):
    """`#5` is a new constant, `;` ends a line, and a result without a type is an s32."""
    lines = []

    def constant(found):
        lines.append(f"    %k{len(lines)}:_(s32) = G_CONSTANT i32 {found[1]}")
        return f"%k{len(lines) - 1}"

    for line in case.split("; "):
        line = re.sub(r"#(-?\d+)", constant, re.sub(r"^(%\w+) =", r"\1:_(s32) =", line))
        lines.append(f"  {line}" if line.startswith("bb.") else f"    {line}")
    return "\n".join(lines)


CASES = [*_values(), *_pairs(), *_amounts(), *_conditions(), *_accesses()]


def module(cases):
    """Function `fN` is case N."""
    declarations = "".join(f"  define void @f{number}() {{ unreachable }}\n" for number in range(len(cases)))
    functions = (_FUNCTION.format(name=f"f{number}", body=_spelled_out(case)) for number, case in enumerate(cases))
    return _HEADER.format(declarations) + "".join(functions)


def bodies(text):
    """Each function's instructions by its name, with registers numbered as they appear."""
    found = {}
    for name, body in re.findall(r"^name: +(\S+).*?^body: +\|\n(.*?)^\.\.\.", text, re.M | re.S):
        numbers = {}
        renamed = re.sub(r"%\d+", lambda reg, numbers=numbers: f"%{numbers.setdefault(reg[0], len(numbers))}", body)
        found[name] = renamed.strip()
    return found

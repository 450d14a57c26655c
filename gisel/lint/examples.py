"""Makes a function of a combine's example, such as `a, b = UNMERGE_VALUES(x.s64); ADD(SEXT(y.s8), 3)`.

An example is a list of Python expressions and assignments, or a MIR body that starts with `bb.`.

- An opcode is written without `G_`, and an intrinsic as the first operand, in quotes, without its target's prefix.
- `.s8`, `.p0` or `.v16s32` gives a type. Otherwise a value has the type of its reader's result, or `s32`.
- A number is a constant, also as `s20(4)`, unless the opcode wants an immediate or a block there.
- A name that is never assigned is an input, and `undef` is undefined. What nothing reads is returned, but for `_`.
- `block` starts the next block. A list is a shuffle mask, and `*[... for i in range(n)]` repeats an operand.
- `flags=NAME` sets a flag, and `align=N` an access's alignment.
"""

from __future__ import annotations

import ast
import re
import textwrap

from ..banks.rules import BankRules
from ..describe.target import Target
from ..errors import Source
from ..generic import opcodes as g
from ..generic.builder import Builder
from ..inputs import Input
from ..mir.function import Function
from ..mir.instruction import FLAGS
from ..mir.memory import MemoryAccess, natural_alignment
from ..mir.opcode import LOADS, SIDE_EFFECTS, STORES, Opcode
from ..mir.operands import INT_PREDICATES, Imm, IntrinsicRef, Operand, ShuffleMask
from ..mir.registers import IMPLICIT, PhysReg, Reg, RegRef
from ..mir.types import S32, Type, pointer, scalar, vector
from .building import Unbuildable, return_of
from .probes import empty_function, slot_at

_TYPE = re.compile(r"(?:v(\d+))?([sp])(\d+)")


def example_function(text: str, target: Target) -> Function:
    text = textwrap.dedent(text).strip()
    if not text.startswith(("bb.", "---")):
        return _Example(text, target).function
    document = text if text.startswith("---") else f"---\nname: example\nbody: |\n{textwrap.indent(text, '  ')}"
    return next(Input(Source("<example>", f"{document}\n...\n"), target).functions())


class _Example:
    def __init__(self, text: str, target: Target) -> None:
        self.function = empty_function("example")
        self.function.properties.clear()
        self._target = target
        self._builder = Builder(self.function)
        self._values: dict[str, Reg] = {}
        self._counters: dict[str, int] = {}
        self._taken: set[PhysReg] = set()
        statements = ast.parse(text).body
        assignments = [each.targets[0] for each in statements if isinstance(each, ast.Assign)]
        self._assigned = {node.id for each in assignments for node in ast.walk(each) if isinstance(node, ast.Name)}
        blocks = [self.function.blocks[0], *[self.function.new_block() for _ in re.findall(r"\bblock\b", text)]]
        self._builder.at(blocks.pop(0), None)
        for statement in statements:
            assert isinstance(statement, ast.Assign | ast.Expr)
            if isinstance(statement.value, ast.Call):
                names = (
                    re.findall(r"\w+", ast.unparse(statement.targets[0])) if isinstance(statement, ast.Assign) else []
                )
                self._call(statement.value, S32, names)
            else:
                self._builder.at(blocks.pop(0), None)
        unread = [reg for reg in self.function.regs if not reg.users and reg is not self._values.get("_")]
        end = self._builder.insert(return_of(target), [], [])
        end.set_operands([*end.operands, *[RegRef(reg, IMPLICIT) for reg in unread]], 0)
        for block in self.function.blocks:
            for successor in self.function.implied_successors(block):
                block.add_successor(successor)

    def _type(self, word: str) -> Type | None:
        if not (found := _TYPE.fullmatch(word)):
            return None
        element = scalar(int(found[3])) if found[2] == "s" else pointer(int(found[3]), self._target.pointer_bits)
        return vector(int(found[1]), element) if found[1] else element

    def _named(self, node: ast.expr, usual: Type) -> tuple[str, Type]:
        name, _, word = ast.unparse(node).partition(".")
        return name, self._type(word) or usual

    def _number(self, node: ast.expr) -> int | None:
        text = ast.unparse(node)
        return int(text) if text.lstrip("-").isdigit() else self._counters.get(text)

    def _value(self, node: ast.expr, usual: Type) -> Reg:
        if (number := self._number(node)) is not None:
            return self._builder.constant(usual, number)
        if isinstance(node, ast.Call):
            type = self._type(ast.unparse(node.func))
            return self._value(node.args[0], type) if type else self._call(node, usual, [])[0]
        name, type = self._named(node, usual)
        return self._builder.undef(type) if name == "undef" else self._variable(name, type)

    def _variable(self, name: str, type: Type) -> Reg:
        if name not in self._values:
            self._values[name] = self.function.new_reg(type)
            if name not in self._assigned:
                entry = Builder(self.function)
                entry.at(self.function.blocks[0], self.function.blocks[0].first)
                entry.copy(self._values[name], self._free_register(type))
        return self._values[name]

    def _free_register(self, type: Type) -> PhysReg:
        registers = self._target.registers
        held = S32 if type.is_scalar and type.bits < self._target.pointer_bits else type
        bank = self._target.table("banks", BankRules).home_of(held)
        regclass = registers.class_for(bank, held.bits) if bank else None
        for member in regclass.members if regclass else ():
            units = {unit for unit, _ in registers.units(member)}
            if not member.is_reserved and units.isdisjoint(self._taken):
                self._taken |= units
                return member
        raise Unbuildable(f"no register is left for an input of the type {type}")

    def _operands(self, nodes: list[ast.expr], operation: Opcode, type: Type) -> list[Operand]:
        found: list[Operand] = []
        for node in nodes:
            kind = slot_at(operation.inputs, len(found)).kind
            if isinstance(node, ast.Starred) and isinstance(node.value, ast.ListComp):
                loop = node.value.generators[0]
                for count in range(int(ast.unparse(loop.iter)[len("range(") : -1])):
                    self._counters[ast.unparse(loop.target)] = count
                    found.append(self._value(node.value.elt, type))
            elif isinstance(node, ast.List):
                found.append(ShuffleMask(ast.literal_eval(node)))
            elif kind == "block" or (operation is g.G_PHI and len(found) % 2):
                found.append(self.function.blocks[ast.literal_eval(node)])
            elif kind == "pred":
                found.append(INT_PREDICATES[ast.unparse(node)])
            else:
                found.append(Imm(ast.literal_eval(node)) if kind == "imm" else self._value(node, type))
        return found

    def _call(self, call: ast.Call, usual: Type, names: list[str]) -> list[Reg]:
        name, type = self._named(call.func, usual)
        settings = {each.arg: ast.unparse(each.value) for each in call.keywords}
        if name == "INTRINSIC":
            operation = self._target.intrinsics[f"llvm.{self._target.name}.{ast.literal_eval(call.args[0])}"]
            opcode = g.G_INTRINSIC_W_SIDE_EFFECTS if operation.has(LOADS | STORES | SIDE_EFFECTS) else g.G_INTRINSIC
            inputs = [IntrinsicRef(operation), *self._operands(call.args[1:], operation, type)]
        else:
            opcode = operation = self._target.opcodes[name if name == "COPY" else f"G_{name}"]
            inputs = self._operands(call.args, opcode, type)
        results = [self._variable(each, type) for each in names]
        results += [self.function.new_reg(type) for _ in operation.results[len(names) :]]
        instr = self._builder.insert(opcode, results, inputs, FLAGS[settings["flags"]] if "flags" in settings else 0)
        if opcode is operation and opcode.has(LOADS | STORES):
            moved = instr.type(0 if opcode.has(LOADS) else instr.result_count)
            alignment = int(settings.get("align", min(64, natural_alignment(moved))))
            kinds = [kind for kind in (STORES, LOADS) if opcode.has(kind)]
            instr.memory = tuple(MemoryAccess(moved, alignment, kind == LOADS, kind == STORES) for kind in kinds)
        return results

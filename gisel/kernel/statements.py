"""Walks a kernel's statements, and builds its loops and branches. Python itself evaluates the expressions."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..errors import Error
from .arithmetic import select, truth
from .conversions import expect, integer
from .emitter import current
from .flow import Bindings, Join, LoopHead, copied
from .source import Definition
from .types import Numbers, Type, int32
from .values import Value, Variable

MAX_UNROLLED = 10_000
_RESULT = "result"
_UPDATES: dict[type, Callable[[Any, Any], object]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.MatMult: operator.matmul},
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor},
    **{ast.LShift: operator.lshift, ast.RShift: operator.rshift},
}
_COMPARISONS: dict[type, Callable[[Any, Any], object]] = {
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne},
}


def unrolled(*bounds: int) -> range:
    """Like `range`, but the body is built once for each number, which it sees as Python's."""
    return range(*bounds)


class Body:
    def __init__(self, definition: Definition, result: Type | None) -> None:
        self._definition = definition
        self._result = result
        self._scope = dict(definition.outer)
        self._is_reached = True
        self._returns = Join("return")
        self._loops: list[tuple[Join, Join]] = []

    def build(self, arguments: dict[str, Value]) -> Value | None:
        """Ends in the block from which the function returns, unless it never does."""
        node = self._definition.node
        for each in ast.walk(node):
            if isinstance(each, (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.AsyncFunctionDef)):
                with self._definition.blaming(each):
                    raise Error("a kernel cannot use ':=', 'yield' or 'async'")
        self._resume({name: copied(value, name) for name, value in arguments.items()})
        self._statements(node.body)
        with self._definition.blaming(node):
            if self._is_reached:
                if self._result is not None:
                    raise Error(f"'{node.name}' can end without returning its {self._result}")
                self._return(None)
            bindings = self._returns.enter()
            if bindings is None:
                raise Error(f"'{node.name}' never returns")
        result = bindings.get(_RESULT)
        return result if isinstance(result, Value) else None

    # Names and paths

    def _bindings(self) -> Bindings:
        return {name: self._scope[name] for name in self._definition.locals if name in self._scope}

    def _resume(self, bindings: Bindings | None) -> None:
        self._is_reached = bindings is not None
        for name in self._definition.locals:
            self._scope.pop(name, None)
        self._scope.update(bindings or {})

    def _go_to(self, join: Join) -> None:
        if self._is_reached:
            join.arrive(current().b.block, self._bindings())
        self._is_reached = False

    def _evaluate(self, node: ast.expr) -> Any:
        return eval(compile(ast.Expression(node), self._definition.file, "eval"), self._scope)

    def _test(self, node: ast.expr, yes: Join, no: Join) -> None:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self._test(node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for each in node.values[:-1]:
                rest = Join("test")
                self._test(each, *((rest, no) if isinstance(node.op, ast.And) else (yes, rest)))
                self._resume(rest.enter())
            self._test(node.values[-1], yes, no)
        elif isinstance(node, ast.Compare) and len(node.ops) > 1 and self._is_reached:
            self._test_chain(node, yes, no)
        elif self._is_reached:
            self._branch(self._evaluate(node), yes, no)

    def _test_chain(self, node: ast.Compare, yes: Join, no: Join) -> None:
        """As in Python, each side of `a < b < c` is evaluated once, and `c` only if `a < b`."""
        left = self._evaluate(node.left)
        for operation, side in zip(node.ops, node.comparators, strict=True):
            if operation.__class__ not in _COMPARISONS:
                raise Error("a chain of comparisons cannot have 'is' or 'in'")
            right, rest = self._evaluate(side), Join("test")
            self._branch(_COMPARISONS[operation.__class__](left, right), rest, no)
            self._resume(rest.enter())
            if not self._is_reached:
                break
            left = right
        self._go_to(yes)

    def _branch(self, condition: object, yes: Join, no: Join) -> None:
        if not isinstance(condition, Value):
            self._go_to(yes if condition else no)
            return
        b = current().b
        blocks = b.append_basic_block(yes.name), b.append_basic_block(no.name)
        b.cbranch(truth(condition), *blocks)
        for join, block in zip((yes, no), blocks, strict=True):
            join.arrive(block, self._bindings())
        self._is_reached = False

    # Statements

    def _statements(self, nodes: Sequence[ast.stmt]) -> None:
        for node in nodes:
            if self._is_reached:
                with self._definition.blaming(node):
                    self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value):
                self._evaluate(value)
            case ast.Assign(targets, value):
                result = copied(self._evaluate(value), "")
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, annotation, value) if value is not None:
                type, result = self._evaluate(annotation), self._evaluate(value)
                self._assign(target, expect(result, type, "the value") if isinstance(type, Type) else result)
            case ast.AugAssign(target, operation, value):
                read, write = self._place(target)
                write(_UPDATES[operation.__class__](copied(read(), ""), self._evaluate(value)))
            case ast.If(test, body, otherwise):
                yes, no, end = Join("then"), Join("else"), Join("endif")
                self._test(test, yes, no)
                for join, statements in ((yes, body), (no, otherwise)):
                    self._resume(join.enter())
                    self._statements(statements)
                    self._go_to(end)
                self._resume(end.enter())
            case ast.While(test, _, []):
                self._loop(node, lambda yes, no: self._test(test, yes, no), lambda: None)
            case ast.For(_, ast.Call(ast.Name() as callee, bounds, []), _, []) if self._evaluate(callee) is range:
                self._count(node, self._evaluate(ast.copy_location(ast.Tuple(bounds, ast.Load()), node.iter)))
            case ast.For(_, items, _, []):
                self._unroll(node, self._evaluate(items))
            case ast.Break() | ast.Continue():
                self._go_to(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Return(value):
                self._return(None if value is None else self._evaluate(value))
            case ast.Assert(test, message):
                if not self._evaluate(test):
                    raise Error(str(self._evaluate(message)) if message else "the assertion fails")
            case ast.Pass():
                pass
            case _:
                raise Error(
                    "a kernel cannot have this statement",
                    notes=["it has assignments, calls, if, for, while, break, continue, assert and return"],
                )

    def _return(self, value: object) -> None:
        if self._result is None and value is not None:
            raise Error("the kernel returns a value, so it must declare its type after '->'")
        result = self._result and Value(self._result, *expect(value, self._result, "the result").parts)
        self._returns.arrive(current().b.block, {_RESULT: result})
        self._is_reached = False

    def _assign(self, target: ast.expr, value: Any) -> None:
        if not isinstance(target, (ast.Tuple, ast.List)):
            self._place(target)[1](value)
            return
        items = list(value)
        if len(items) != len(target.elts):
            raise Error(f"cannot unpack {len(items)} values into {len(target.elts)} names")
        for each, item in zip(target.elts, items, strict=True):
            self._assign(each, item)

    def _place(self, target: ast.expr) -> tuple[Callable[[], object], Callable[[object], None]]:
        """How to read it, and how to write it. Its own expressions are evaluated once."""
        match target:
            case ast.Name(name):
                read = ast.copy_location(ast.Name(name, ast.Load()), target)
                return lambda: self._evaluate(read), lambda new: self._scope.update({name: copied(new, name)})
            case ast.Subscript(container, index):
                whole, key = self._evaluate(container), self._evaluate(index)
                # Only such a container follows the kernel's loops and branches.
                is_own = type(whole) in (list, dict) and _base_name(container) in self._definition.locals
                if is_own or isinstance(whole, Value):
                    return lambda: whole[key], lambda new: operator.setitem(whole, key, copied(new, ""))
            case ast.Attribute(container, field):
                owner = self._evaluate(container)
                if isinstance(owner, Value):
                    return lambda: getattr(owner, field), lambda new: setattr(owner, field, new)
        raise Error("a kernel assigns only to its names, to the parts of its values, and to its own lists and dicts")

    # Loops

    def _loop(self, node: ast.For | ast.While, test: Callable[[Join, Join], None], start: Callable[[], None]) -> None:
        # An inner loop's counter may reuse a name, which then has nothing to carry.
        targets = [each.target for each in ast.walk(node) if isinstance(each, ast.For)]
        counters = {each.id for each in targets if isinstance(each, ast.Name)}
        bindings = {name: value for name, value in self._bindings().items() if name not in counters}
        head = LoopHead(bindings, set(self._assigned(node.body)))
        self._resume(head.enter())
        body, done = Join("body"), Join("done")
        test(body, done)
        self._resume(body.enter())
        if self._is_reached:
            start()
        self._iteration(node, done)
        if self._is_reached:
            head.jump(self._bindings())
        self._resume(done.enter())

    def _iteration(self, node: ast.For | ast.While, done: Join) -> None:
        following = Join("next")
        self._loops.append((following, done))
        self._statements(node.body)
        self._loops.pop()
        self._go_to(following)
        self._resume(following.enter())

    def _count(self, node: ast.For, bounds: Sequence[object]) -> None:
        if not 1 <= len(bounds) <= 3 or not isinstance(node.target, ast.Name):
            raise Error("a loop over range() has one name, and one to three bounds")
        name, (first, stop, step) = node.target.id, (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
        if not isinstance(step, int) or not step:
            raise Error("the step of range() must be a Python integer other than 0")
        counter, limit = (Variable.holding(_bound(each), name) for each in (first, stop))
        may_wrap = abs(step) > 1 and not (isinstance(stop, int) and abs(stop + step) < 2**31)

        def start() -> None:
            self._scope[name] = Variable.holding(counter, name)
            following = counter + step
            if may_wrap:
                following = select(following < counter if step > 0 else following > counter, limit, following)
            counter.assign(following)

        self._loop(node, lambda yes, no: self._branch(counter < limit if step > 0 else counter > limit, yes, no), start)

    def _unroll(self, node: ast.For, items: Any) -> None:
        done = Join("done")
        for number, item in enumerate(items):
            if number == MAX_UNROLLED:
                raise Error(f"the loop is unrolled more than {MAX_UNROLLED} times; loop over range()")
            self._assign(node.target, item)
            self._iteration(node, done)
            if not self._is_reached:
                break
        self._go_to(done)
        self._resume(done.enter())

    def _assigned(self, statements: Sequence[ast.stmt]) -> Iterator[str]:
        """The names that are bound anew, and those of the containers whose items are."""
        for node in (each for statement in statements for each in ast.walk(statement)):
            if isinstance(node, (ast.Name, ast.Subscript)) and isinstance(node.ctx, ast.Store):
                name = _base_name(node)
                if isinstance(node, ast.Name) or not isinstance(self._scope.get(name), Value):
                    yield name


def _base_name(node: ast.expr) -> str:
    """The `x` of `x[i][j]`, if there is one."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _bound(value: object) -> Value:
    bound = integer(value, "a bound of range()")
    if isinstance(bound.type, Numbers) and bound.type.bits >= int32.bits and bound.type != int32:
        raise Error(f"a bound of range() must fit int32, but this is {bound.type}; convert it with int32(x)")
    return int32(bound)

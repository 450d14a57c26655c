"""A kernel as its user sees it: it prints, compiles and runs."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable
from functools import update_wrapper
from typing import Any

from llvmlite import ir

from ..api import Program, parse
from ..describe.context import Context
from ..emulate.plain import Outcome
from ..errors import Error
from ..pipeline import standard_passes
from ..registry import find_target
from . import arguments as passing
from .conversions import expect
from .emitter import Emitter, Ir, is_emitting
from .source import Definition
from .statements import Body
from .types import FLOAT, SIGNED, Numbers, Type
from .values import Value


class Kernel:
    """Its IR is built at once, so that a wrong type is an error where the function is defined."""

    def __init__(self, function: Callable[..., object], target: str) -> None:
        self._definition = definition = Definition(function)
        self._target = find_target(target)
        self._programs: dict[tuple[str, int], Program] = {}
        self._signature = inspect.signature(function)
        self._parameters, self._result = definition.types()
        update_wrapper(self, function)
        self.name, self.target = function.__name__, self._target.name
        with definition.blaming(definition.node):
            self.ir = self._build()

    def for_target(self, target: str) -> Kernel:
        return Kernel(self._definition.function, target)

    def compile(self, after: str = "", *, opt_level: int = 2) -> Program:
        """The code after that pass, or after the target's whole pipeline."""
        if opt_level not in range(4):
            raise Error(f"opt_level must be 0, 1, 2 or 3, not {opt_level!r}")
        passes = standard_passes(Context(self._target, opt_level), stop_after=after)
        program = parse(self.ir, self.target, name=f"<IR of {self.name}>")
        return program.run(*(each.name for each in passes), opt_level=opt_level)

    def to_assembly(self, *, opt_level: int = 2) -> str:
        return self.compile(opt_level=opt_level).to_assembly()

    def run(self, *arguments: object, after: str = "", opt_level: int = 2, **named: object) -> Outcome:
        """Runs that code in the emulator: after the whole pipeline, its assembly. The arrays stay as they are."""
        given = self._bind(arguments, named)
        passed = [passing.checked(value, self._parameters[name], name) for name, value in given.items()]
        if (after, opt_level) not in self._programs:
            self._programs[after, opt_level] = self.compile(after, opt_level=opt_level)
        return self._programs[after, opt_level].call(self.name, *passed)

    def __call__(self, *arguments: object, **named: object) -> Any:
        """Runs the kernel, changes the arrays in place and returns the result. Inside another kernel, it is inlined."""
        given = self._bind(arguments, named)
        if is_emitting():
            return self._inline(
                {name: expect(given[name], type, f"'{name}'") for name, type in self._parameters.items()}
            )
        outcome = self.run(*given.values())
        passing.write_back(outcome, given)
        for warning in (*outcome.warnings, *outcome.rests_on):
            warnings.warn(f"{self.name}: {warning}", stacklevel=2)
        return passing.returned(outcome, self._result)

    def __repr__(self) -> str:
        parameters = ", ".join(f"{name}: {type}" for name, type in self._parameters.items())
        return f"<{self.target} kernel {self.name}({parameters}) -> {self._result}>"

    def _bind(self, arguments: tuple[object, ...], named: dict[str, object]) -> dict[str, object]:
        try:
            bound = self._signature.bind(*arguments, **named)
        except TypeError as failure:
            raise Error(f"cannot call {self!r}: {failure}") from None
        bound.apply_defaults()
        return bound.arguments

    def _inline(self, arguments: dict[str, Value]) -> Value | None:
        return Body(self._definition, self._result).build(arguments)

    def _build(self) -> str:
        result = ir.VoidType() if self._result is None else self._result.leaves[0]
        emitter = Emitter(self._target, self.name, result, [type.leaves[0] for type in self._parameters.values()])
        _mark(emitter.function.return_value, self._result)
        arguments = {}
        for argument, (name, type) in zip(emitter.function.args, self._parameters.items(), strict=True):
            argument.name, arguments[name] = name, Value(type, argument)
            _mark(argument, type)
        with emitter.active():
            value = self._inline(arguments)
            if value is None:
                emitter.b.ret_void()
            else:
                emitter.b.ret(value.llvm)
        return emitter.finish()


def _mark(argument: Ir, type: Type | None) -> None:
    """With the attributes that clang gives it."""
    if isinstance(type, Numbers) and type.is_accumulator:
        argument.add_attribute("inreg")
    elif isinstance(type, Numbers) and not type.lanes and type.bits < 32 and type.kind != FLOAT:
        argument.add_attribute("signext" if type.kind == SIGNED else "zeroext")

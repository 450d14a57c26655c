"""The IR module that is being built."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from llvmlite import binding, ir

from ..describe.target import Target
from ..errors import Error

Ir = Any
"""A value, type or block of llvmlite, which has no annotations."""

_CURRENT: ContextVar[Emitter | None] = ContextVar("emitter", default=None)


class Emitter:
    def __init__(self, target: Target, name: str, result: Ir, parameters: Sequence[Ir]) -> None:
        self.target = target
        self.module = ir.Module(name)
        self.module.triple, self.module.data_layout = target.name, target.data_layout
        self.function = ir.Function(self.module, ir.FunctionType(result, parameters), name)
        self.b: Ir = ir.IRBuilder(self.function.append_basic_block("entry"))
        self._slots: list[Ir] = []

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(token)

    def slot(self, type: Ir, name: str) -> Ir:
        self._slots.append(ir.AllocaInstr(self.function.entry_basic_block, type, None, name))
        return self._slots[-1]

    def call(self, name: str, results: Sequence[Ir], arguments: Sequence[Ir]) -> list[Ir]:
        """Declares the callee on its first use."""
        result = ir.LiteralStructType(results) if len(results) > 1 else results[0] if results else ir.VoidType()
        callee = self.module.globals.get(name) or ir.Function(
            self.module, ir.FunctionType(result, [each.type for each in arguments]), name
        )
        call = self.b.call(callee, arguments)
        if len(results) > 1:
            return [self.b.extract_value(call, index) for index in range(len(results))]
        return [call] if results else []

    def finish(self) -> str:
        """The verified text, in which LLVM has made SSA values of all variables."""
        self.function.entry_basic_block.instructions[:0] = self._slots
        try:
            with binding.create_context() as context, binding.parse_assembly(str(self.module), context) as module:
                module.verify()
                passes = binding.create_new_module_pass_manager()
                passes.add_sroa_pass()
                passes.run(module, binding.create_pass_builder(_host(), binding.create_pipeline_tuning_options()))
                module.name = self.module.name
                return str(module).replace('source_filename = "<string>"\n', "", 1)
        except RuntimeError as failure:
            raise Error(
                f"the kernel's IR is invalid: {str(failure).strip()}",
                notes=["a value leaves a loop or a branch only through a variable of the kernel"],
            ) from None


@cache
def _host() -> Ir:
    """llvmlite runs no pass without a machine, though SROA asks it nothing."""
    binding.initialize_native_target()
    return binding.Target.from_default_triple().create_target_machine()


def is_emitting() -> bool:
    return _CURRENT.get() is not None


def current() -> Emitter:
    emitter = _CURRENT.get()
    if emitter is None:
        raise Error("values of a kernel's types exist only inside a kernel")
    return emitter

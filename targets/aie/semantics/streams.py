"""The scalar streams and the cascade. Each transfer is an ordered effect, and what arrives is random."""

from collections.abc import Iterator

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.meanings import Behaviour, Meaning, documented, inferred, opaque
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, constant, zeros

from .names import named

_API = "AMD's API"
_EXPANDING = "its name: the word lands in one part of the accumulator, and the other parts are taken to be zero"
_CASCADE_BITS = 512


def meanings(target: Target) -> Iterator[Meaning]:
    yield from _scalar_streams("", "")
    yield from _scalar_streams("_nb", ".nb")
    yield from _cascade(target)


def _scalar_streams(infix: str, suffix: str) -> Iterator[Meaning]:
    def get(x: Step) -> list[Value]:
        x.effect(f"get.ss{suffix}")
        word, status = x.incoming("word", 32), x.incoming("status", 32)
        x.write("srss0", status)
        return [word, status][: len(x.operation.results)]

    def put(x: Step, word: Value, last: Value) -> list[Value]:
        x.effect(f"put.ms{suffix}", word, x.loosened(last.extended(1), last.data > 1))
        status = x.incoming("status", 32)
        x.write("srms0", status)
        return [status][: len(x.operation.results)]

    def put_header(x: Step, *inputs: Value) -> list[Value]:
        return put(x, uninterpreted("packet header", 32, *inputs[:-1]), inputs[-1])

    yield documented(f".get.ss{suffix} MOV{infix}_lda", get, _API)
    yield documented(f".put.ms{suffix}", put, _API)
    for name, behaviour in _with_each_ending(f"MOV{infix}", "_st", put):
        yield documented(name, behaviour, _API)
    for header in ("MOV_PH", "MOV_CPH"):
        for name, behaviour in _with_each_ending(header + infix, "", put_header):
            yield opaque(name, behaviour, "a header holds the tile's place in the array, which is not modelled")


def _with_each_ending(stem: str, slot: str, put: Behaviour) -> Iterator[tuple[str, Behaviour]]:
    yield f"{stem}{slot}_mMStream_tlast_reg", put
    yield f"{stem}{slot}_mMStream_tlast_imm", lambda x, *inputs: put(x, *inputs, constant(0, 32))
    yield f"{stem}_tlast", lambda x, *inputs: put(x, *inputs, constant(1, 32))


def _cascade(target: Target) -> Iterator[Meaning]:
    yield documented(".mcd.write.vec .mcd.write.acc32", write_cascade, _API)
    yield documented("VMOV_st_mv_mcd_x VMOV_st_mv_mcd_bm", lambda x, word: write_cascade(x, word, x.read("crmcden")))
    yield documented(".scd.read.vec .scd.read.acc32", read_cascade, _API)
    yield documented(named(target, r"VMOV_.*_mv_scd_(x|bm)"), lambda x: read_cascade(x, x.read("crscden")), _API)
    for short, long in (("bf16", "bf16"), ("fp16", "float16")):
        yield from _converting_cascade(short, long)
    for intrinsics, instructions, behaviour in (
        (".scd.expand.lo", r"VMOV_0_mv_scd_.*", _expanding_into(0)),
        (".scd.expand.hi", r"VMOV_1_mv_scd_.*", _expanding_into(1)),
        ("", "VMOV_2", _expanding_into(2)),
        ("", "VMOV_3", _expanding_into(3)),
        (".scd.ACC2048 .scd.expand.ACC1024 .scd.expand.ACC2048", r"VMOV_.*_mv_scd_.*_reg", expand),
        (".scd.expand.ACC1024.incr .scd.expand.ACC2048.incr", r"VMOV_.*_mv_scd_.*_dyn", expand_and_count),
    ):
        yield inferred(intrinsics, behaviour, _EXPANDING)
        yield inferred(named(target, instructions), _enabled_by_register(behaviour), _EXPANDING)


def _converting_cascade(short: str, long: str) -> Iterator[Meaning]:
    """AIE2PS can convert between 16-bit floats on the cascade and f32 in an accumulator, as its intrinsics do."""

    def converted(x: Step, name: str, source: Value) -> Value:
        target = x.machine.semantics.target
        meaning = x.machine.semantics.find(target.intrinsics[f"llvm.{target.name}.{name}"])
        result = meaning.behaviour(x, source) if meaning else None
        assert isinstance(result, Value)
        return result

    def read(x: Step) -> Value:
        return converted(x, f"v32{long}.to.v32accfloat", read_cascade(x, x.read("crscden")))

    def write(x: Step, accumulator: Value) -> None:
        write_cascade(x, converted(x, f"v32accfloat.to.v32{long}", accumulator), x.read("crmcden"))

    yield inferred(f"VCONV_fp32_{short}_alu", read, "its name and operands")
    yield inferred(f"VCONV_{short}_fp32_mv_mcd_{short}_cm", write, "its name and operands")


def _enabled_by_register(behaviour: Behaviour) -> Behaviour:
    return lambda x, *inputs: behaviour(x, x.read("crscden"), *inputs)


def write_cascade(x: Step, word: Value, enable: Value) -> None:
    _transfer(x, "mcd.write", enable, word)


def read_cascade(x: Step, enable: Value) -> Value:
    """No source says what a disabled read gives, so that is random too."""
    _transfer(x, "scd.read", enable)
    return x.incoming("cascade", _CASCADE_BITS)


def _transfer(x: Step, name: str, enable: Value, *words: Value) -> None:
    """A disabled one is recorded too, as its place among the effects is settled before its enable is read."""
    enable = enable.extended(1)
    x.require_defined(enable, "has an undefined enable")
    x.effect(name, *(choose(enable.data != 0, word, zeros(word.bits)) for word in words), enable)


def _expanding_into(part: int) -> Behaviour:
    return lambda x, enable: expand(x, enable, constant(part, 32))


def expand(x: Step, enable: Value, part: Value) -> Value:
    word, count = read_cascade(x, enable), x.bits() // _CASCADE_BITS
    is_chosen = part.numbers() == np.arange(count).repeat(word.lanes)
    return (
        choose(is_chosen, word.repeated(count), zeros(x.bits())).undefined_where(part.data >= count).depending_on(part)
    )


def expand_and_count(x: Step, enable: Value, part: Value) -> list[Value]:
    """It is not known whether the count wraps after the last part, nor whether a disabled read counts."""
    following = computed(part.numbers() + 1, 32, part)
    is_unknown = (part.numbers() + 1 >= x.bits() // _CASCADE_BITS) | (enable.data & 1 == 0)
    return [expand(x, enable, part), following.undefined_where(is_unknown)]

"""Each builtin's signature fits its intrinsic."""

import numpy as np
import pytest
from gisel.targets.aie2p import kernel as aie2p
from gisel.targets.aie2ps import kernel as aie2ps

from gisel.kernel import Kernel, int32, ptr
from gisel.kernel.builtins import parse_signature
from gisel.kernel.types import Pointer
from gisel.kernel.values import Variable


def test_signatures():
    builtin = getattr(aie2p.builtins, "__builtin_aie2p_fifo_ld_pop_640_unaligned_sparse")
    assert builtin.signature == "vv*&V32i&i&V64c&V16c&"
    result, parameters = builtin.typed
    assert result is None and all(each.is_reference for each in parameters)
    assert [each.type.name for each in parameters] == ["a pointer", "v32int32", "int32", "v64int8", "v16int8"]
    with pytest.raises(ValueError, match="cannot read"):
        parse_signature("iV4q", {})


@pytest.mark.parametrize(("core", "names", "status_register"), [("aie2p", aie2p, 26), ("aie2ps", aie2ps, 28)])
def test_every_builtin_becomes_one_call_that_is_selected(core, names, status_register):
    builtins = [getattr(names.builtins, name) for name in dir(names.builtins)]

    def call(builtin, memory):
        types = [each.type for each in builtin.typed[1]]
        given = [memory if isinstance(type, Pointer) else memory.view(ptr[type])[0] for type in types]
        if builtin.name.endswith(("_reg", "event")):
            given[0] = int32(status_register if "status" in builtin.name else 1)
        arguments = [Variable.holding(each) for each in given]
        for each in (builtin(*arguments), *arguments):
            if each is not None and not isinstance(each.type, Pointer):
                memory.view(ptr[each.type])[1] = each

    def everything(memory: ptr[int32]):
        for builtin in builtins:
            call(builtin, memory)

    kernel = Kernel(everything, core)
    calls = [line.partition("@")[2].partition("(")[0] for line in kernel.ir.splitlines() if " call " in line]
    assert [name.replace(".p0", "") for name in calls] == [each.intrinsic for each in builtins]
    code = str(kernel.compile("instruction-select", opt_level=0))
    assert "G_INTRINSIC" not in code and "PseudoJL" not in code


def test_references_are_read_and_written():
    @aie2p.kernel
    def walk(p: ptr[aie2p.int8], out: ptr[aie2p.int8]) -> int32:
        count = int32(0)
        for i in range(7):
            out[i] = p[0]
            p = aie2p.builtins.add_2d(p, 10, 1, 2, count).view(ptr[aie2p.int8])
        return count

    outcome = walk.run(np.arange(64, dtype=np.int8), np.zeros(7, np.int8))
    assert (outcome.result, outcome.buffers[1].tolist()) == (1, [0, 1, 2, 12, 13, 14, 24])

"""Pointer arithmetic, loads and stores. Every addressing mode reads and updates its registers in cycle 1.

`address_a` and `address_s` carry an address to memory three cycles ahead of the access. A store of 8 or 16 bits reads
its word and writes it back six cycles later; it holds `part_word` meanwhile, which all other accesses avoid.
"""

from __future__ import annotations

from gisel.describe.timing import Row, also, timed

from .ports import fifo_read, fifo_write, scalar_read, scalar_write

DIMS = "(_[23]D)?"
"""Where a name says that the address walks two or three dimensions."""

_SLOT_A = "agu_a:1 address_a:2"


def load_a(names: str, writes: str = "dst:7", reads: str = "", holds: str = "") -> Row:
    return load_b(names, writes, reads, f"{_SLOT_A} {holds}")


def load_b(names: str, writes: str = "dst:7", reads: str = "", holds: str = "") -> Row:
    return timed(names, writes, reads, memory=[5], holds=holds, avoids="part_word:1")


def store(names: str, writes: str = "", reads: str = "", holds: str = "", late: int = 0) -> Row:
    """`late` counts the cycles that the data spends on its way, in a conversion or a FIFO."""
    return timed(
        names, writes, reads, memory=[5 + late], holds=f"address_s:{2 + late} {holds}", avoids=f"part_word:{1 + late}"
    )


def pointers() -> list[Row]:
    return [timed("PADD(A|XM)_.*", holds="agu_a:1"), timed("PADD[BS]_.*")]


def scalar_accesses() -> list[Row]:
    load_word, store_word = f"LDA{DIMS}_dms_lda.*", f"ST{DIMS}_dms_sts.*"
    return [
        load_a(load_word),
        *scalar_write(load_word, 7, "r_write_a"),
        load_a(f"LDA{DIMS}_[su](8|16).*", holds="r_write_a:7"),
        store(store_word),
        *scalar_read(store_word, "r_read_s"),
        timed(
            f"ST{DIMS}_s(8|16).*",
            "pe2_ads:6",
            "src:7 pe2_ads:6",
            memory=(5, 11),
            holds=f"{_SLOT_A} part_word:1-7 r_read_s:7 address_s:8",
        ),
        timed("LDA_TM_.*", "dst:7", memory=[4], holds=f"{_SLOT_A} tile_bus:2 r_write_a:7"),
        timed("ST_TM_.*", memory=[4], holds="r_read_s:1 address_s:2 tile_bus:2"),
    ]


def vector_loads() -> list[Row]:
    to_fifo = f"VLDA{DIMS}_dmx_lda_fifohl.*"
    return [
        load_a(f"VLDA{DIMS}_(128|dmw_lda_w|dmx_lda_x).*", holds="x_write_a:7"),
        load_a(f"VLDA{DIMS}_(dmx_lda_bm|CONV_).*", holds="acc_write_m:7"),
        load_a(
            f"VLDA{DIMS}_UPS_.*",
            "dst:9 srUPS_of:9",
            "shift:7 crSat:7 upsSign0:7 upsSign1:7 crUPSMode:8",
            "acc_write_m:9",
        ),
        load_a(to_fifo),
        *fifo_write(to_fifo, 7),
        load_b(f"VLDB{DIMS}_(128|dmw_ldb|dmx_ldb_x).*", holds="x_write_b:7"),
        load_b(f"VLDB{DIMS}_UNPACK_.*", reads="crUnpackSize:7 unpackSign0:7 unpackSign1:7", holds="x_write_b:7"),
        # Four addresses at once take the lines of both load slots.
        load_b("VLDB_4x.*", holds="x_read_s:1 address_a:2 x_write_b:7"),
    ]


def vector_stores() -> list[Row]:
    from_fifo = f"VST{DIMS}_dmx_sts_fifohl.*"
    return [
        store(f"VST{DIMS}_(128|dmw_sts_w|dmx_sts_x|PACK_).*", holds="x_read_s:1"),
        store(f"VST{DIMS}_dmx_sts_bm.*"),
        store(f"VST{DIMS}_CONV_.*", "srF2FFlags:2", holds="rounding:1"),
        store(f"VST{DIMS}_SRS_.*", "srSRS_of:4", holds="rounding:1", late=2),
        store(from_fifo, holds="fifo_read:1"),
        *fifo_read(from_fifo),
    ]


def fifo_loads() -> list[Row]:
    """The position moves on at once; the buffer does when the data comes, and the popped vector a cycle later."""
    filled, popped, ports = "next_fifo:7", "next_fifo:7 dst:8 srFifo_uf:3", "load_fifo_read:7 load_fifo_write:7"
    return [
        load_a("VLDA_FILL_.*", filled, "fifo:7", ports),
        load_a("VLDA_POP_.*", popped, "fifo:7", f"{ports} x_write_a:8"),
        load_b("VLDB_FILLX?_.*", filled, "fifo:7"),
        load_b("VLDB_POPX?_.*", popped, "fifo:7", "x_write_b:8"),
        also("VLDB_(FILL|POP)X_.*", "lfe:7", "lfe:7 mask:7"),
    ]


def fifo_stores() -> list[Row]:
    position = "r_read_m:1 r_write_m:1"
    converting, plain = "VST_(PUSH|FLUSH)_.*CONV.*", r"VST_(PUSH|FLUSH)_(?!.*CONV).*"
    return [
        store(converting, "next_fifo:4 srFifo_of:2", "fifo:4", position, late=3),
        store(plain, "next_fifo:2 srFifo_of:2", "fifo:2", position, late=1),
        also(plain, avoids="part_word:1"),
        also("VST_PUSH_(?!.*_fp32).*", holds="x_read_s:1"),
    ]

"""The registers, classes and banks that both cores have, under Peano's names.

A class named `e...` is a set of registers. One named `m...` is that set as an operand; a last letter tells the slot or
port that reads it.
"""

from gisel.describe.registers import RegisterFile

SIGNS = "srssign0-1 upssign0-1 packsign0-1 unpacksign0-1 vaddsign0-1"
CONTROL = (
    "crSat crRnd crFPMask crF2IMask crF2FMask crF2BMask crSRSMode crUPSMode crUnpackSize crPackSize crSCDEn crMCDEn"
)
FLOAT_CONTROL = "crFPNlfMask crFPCnvFx2FlMask crFPCnvFl2FxMask"
STATUS = (
    "srCarry srSS0 srMS0 srSRS_of srUPS_of srFifo_of srFifo_uf srSparse_of"
    " srFPFlags srF2IFlags srF2FFlags srF2BFlags srFPNlf srFPCnvFx2Fl srFPCnvFl2Fx"
)
_CALLEE_SAVED = "lr r8-15 p6-7"


def even(stem: str) -> str:
    """Of the twelve registers that a vector file has."""
    return f"{stem}0-10/2"


def odd(stem: str) -> str:
    return f"{stem}1-11/2"


def add_state(file: RegisterFile, names: str) -> None:
    """Control or status registers. Each has a class of its own: `mCRSat` for `crSat`."""
    file.add_registers(32, names.lower())
    file.reserve(names.lower())
    file.add_classes(32, {f"m{name[:2].upper()}{name[2:]}": name.lower() for name in names.split()})


def shared_registers(core: str, accumulators: int) -> RegisterFile:
    """A core adds the classes `eR`, `mDm`, `eSpecial20` and `VEC128`, whose members or order are its own."""
    file = RegisterFile()
    _add_scalars(file)
    _add_addressing(file)
    _add_vectors(file)
    _add_accumulators(file, accumulators - 1)
    _add_fifos(file)
    file.add_mask(f"csr_{core}", _CALLEE_SAVED)
    file.add_mask(f"csr_{core}_vec", f"{_CALLEE_SAVED} y0-5 dm0-{accumulators - 1}")
    file.add_mask("csr_noregs", "")
    return file


def add_banks(file: RegisterFile, exponents: str) -> dict[str, object]:
    """Returns the banks under the names that signatures use. `exponents` are the other classes of the GPR bank."""
    return {
        "gpr": file.add_bank("GPRRegBank", "eR eL", also=exponents),
        "ptrs": file.add_bank("PTRRegBank", "eP", also="eSpecial20"),
        "mod": file.add_bank("MODRegBank", "mDm"),
        "vec": file.add_bank("VRegBank", "VEC128 VEC256 VEC512 VEC1024"),
        "acc": file.add_bank("AccRegBank", "ACC512 ACC1024 ACC2048"),
        "fifo": file.add_bank("FifoRegBank", "FIFO512 FIFO1024"),
    }


def _add_scalars(file: RegisterFile) -> None:
    file.add_registers(32, f"r0-31 s0-3 lc {SIGNS}")
    file.add_registers(20, "sp lr ls le core_id pe2_ads")
    file.reserve(f"sp lr ls le lc core_id pe2_ads {SIGNS}")
    file.add_composites("l0-15", sub_l_even="r0-30/2", sub_l_odd="r1-31/2")
    add_state(file, f"{CONTROL} {FLOAT_CONTROL} {STATUS}")
    file.add_classes(20, {"mSP[as]": "sp", "mLR[asx]": "lr", "mCoreID": "core_id"})
    file.add_classes(64, {"eL mLm": "l0-15", "mL8m": "l8"})
    file.add_classes(
        32,
        {
            "mR26_fifo_st": "r26",
            "mR27_select": "r27",
            "mR28_tlast mMStream_tlast_reg": "r28",
            "mR29_insert": "r29",
            "mR30_fifo_step_e1 mR30_fifo_step_e7 mR30_shiftx": "r30",
            "mR31_divs mR31_scd mSCD_r mSCD_r_incr": "r31",
            "mRF2[ab]": "r24-25",
            "eS mS[ams]": "s0-3",
            "mS2 mFx2flt": "s2",
            "mS3 mFlt2fx": "s3",
            "mLCm mLCaCg mLCmCg": "lc",
            "mSRm": STATUS.lower(),
            **{f"e{kind}Sign": f"{kind.lower()}sign0-1" for kind in ("SRS", "UPS", "Pack", "Unpack", "Vadd")},
            "mAluCg": "mRx lc",
            "mSclMS": "mRx mDm eP",
            "spill_eS_to_eR": "eS eR",
            **{f"spill_{name}_to_eR": f"{name} eR" for name in ("eP", "eDN", "eDC")},
            **{f"spill_{name}_to_eR": f"{name} eR eDN" for name in ("eM", "eDJ")},
            # What remains of a 32-bit class of mixed registers when its operand must be a 20-bit one.
            **{f"{name}_as_32Bit": name for name in ("eP", "eM", "eDN", "eDJ", "eDC", "eSpecial20")},
            # TableGen infers this one. It sorts between eR and its equals, so that those narrow to mLockId_reg.
            "mAguSrc_and_mDm": "mDm",
        },
    )


def _add_addressing(file: RegisterFile) -> None:
    file.add_registers(20, "p0-7 m0-7 dn0-7 dj0-7 dc0-7")
    file.add_composites("d0-7", sub_mod="m0-7", sub_dim_size="dn0-7", sub_dim_stride="dj0-7", sub_dim_count="dc0-7")
    file.add_composites("d0_3d d1_3d d2_3d d3_3d", sub_lo_dim="d0-3", sub_hi_dim="d4-7")
    file.add_classes(
        20,
        {
            "eP mP[abms]": "p0-7",
            "ePS mPf[ab]": "p0-1",
            "mPfs": "p2",
            "eM mM[abms]": "m0-7",
            **{f"e{name} m{name}[abms]": f"{name.lower()}0-7" for name in ("DN", "DJ", "DC")},
            **{f"e{name}L m{name}L[abs]": f"{name.lower()}0-3" for name in ("DN", "DJ", "DC")},
            **{f"e{name}H m{name}H[abs]": f"{name.lower()}4-7" for name in ("DN", "DJ", "DC")},
            "mAguDst": "eP mDm",
        },
    )
    file.add_classes(80, {"eD mD[abs]": "d0-7"})
    file.add_classes(160, {"eDS mDS[abs]": "d0_3d d1_3d d2_3d d3_3d"})


def _add_vectors(file: RegisterFile) -> None:
    file.add_registers(256, "wl0-11 wh0-11")
    file.add_composites("x0-11", sub_256_lo="wl0-11", sub_256_hi="wh0-11")
    file.rename_indices(sub_512_hi_256_lo="sub_512_hi_then_sub_256_lo", sub_512_hi_256_hi="sub_512_hi_then_sub_256_hi")
    file.add_composites("y0-5", sub_512_lo=even("x"), sub_512_hi=odd("x"))
    file.add_classes(
        256,
        {
            **{f"eW{half}e mW{half}e[abms]": even(f"w{half}") for half in "lh"},
            **{f"eW{half}o mW{half}o[abms]": odd(f"w{half}") for half in "lh"},
            "VEC256 mW[abms] mFl2FxSrc_W": "eWhe eWho eWle eWlo",
        },
    )
    file.add_classes(
        512,
        {
            "eXe mXe[amn]": even("x"),
            "eXo mXo[amn]": odd("x"),
            "VEC512 mX[abmnsvw] mMcdXSrc mShflXDst": "eXe eXo",
        },
    )
    file.add_classes(1024, {"VEC1024 eY mY[bsvw]": "y0-5"})

    # The exponents of block floating point.
    file.add_registers(32, "el0-11 eh0-11")
    file.add_composites("e0-11", sub_lo_exp="el0-11", sub_hi_exp="eh0-11")
    file.add_classes(64, {"EXPVEC64": "e0-11"})


def _add_accumulators(file: RegisterFile, last: int) -> None:
    quarters = ("LL", "LH", "HL", "HH")
    runs = {quarter: f"bm{quarter.lower()}0-{last}" for quarter in quarters}
    file.add_registers(512, " ".join(runs.values()))
    file.add_composites(f"cml0-{last}", sub_512_acc_lo=runs["LL"], sub_512_acc_hi=runs["LH"])
    file.add_composites(f"cmh0-{last}", sub_512_acc_lo=runs["HL"], sub_512_acc_hi=runs["HH"])
    file.add_composites(f"dm0-{last}", sub_1024_acc_lo=f"cml0-{last}", sub_1024_acc_hi=f"cmh0-{last}")
    file.add_classes(
        512,
        {
            **{f"eBM{quarter} mBM{quarter}m": run for quarter, run in runs.items()},
            **{f"eBMS{quarter}": f"bm{quarter.lower()}0-3" for quarter in quarters},
            "ACC512 mBM[ms] mMcdBMSrc": "eBMLL eBMLH eBMHL eBMHH",
            "mBMSm mShflBMDst": "eBMSLL eBMSLH eBMSHL eBMSHH",
        },
    )
    file.add_classes(
        1024, {"eCML mCML[ms]": f"cml0-{last}", "eCMH mCMH[ms]": f"cmh0-{last}", "ACC1024 mCM[ms]": "eCML eCMH"}
    )
    file.add_classes(2048, {"ACC2048 eDM mDM[ms]": f"dm0-{last}"})


def _add_fifos(file: RegisterFile) -> None:
    file.add_registers(512, "lfl0-1 lfh0-1 sfl sfh lfe")
    file.add_composites("lf0-1 sf", sub_lo_fifo="lfl0-1 sfl", sub_hi_fifo="lfh0-1 sfh")
    file.add_classes(
        512,
        {
            "eLdFifoLReg": "lfl0-1",
            "eLdFifoHReg": "lfh0-1",
            "mStFifol": "sfl",
            "mStFifoh": "sfh",
            "mFifoExtra": "lfe",
            "FIFO512 mFifoHLReg": "sfh sfl lfh0-1 lfl0-1 lfe",
            "spill_vec512_to_composite": "VEC512 ACC512 lfh0-1 lfl0-1 sfl sfh lfe",
        },
    )
    file.add_classes(1024, {"eLdFifoReg": "lf0-1", "mStFifo": "sf", "FIFO1024": "lf0-1 sf"})
    file.add_classes(1088, {"ePSRFLdF": "plfr0-1"})

"""AIE2PS's registers: the shared ones, and the files f and g that its block floating point adds to e."""

from ..aie.registers import CONTROL, FLOAT_CONTROL, SIGNS, STATUS, add_banks, add_state, even, odd, shared_registers

REGISTERS = file = shared_registers("aie2ps", accumulators=8)


def _by_parity(name: str, stem: str, ports: str, suffix: str = "") -> dict[str, str]:
    """The classes of a file's even registers, of its odd ones, and of all."""
    return {
        f"e{name}e{suffix} m{name}e[{ports}]": even(stem),
        f"e{name}o{suffix} m{name}o[{ports}]": odd(stem),
        f"m{name}[{ports}]": f"{even(stem)} {odd(stem)}",
    }


def _by_half(name: str, ports: str, whole_ports: str, suffix: str = "") -> dict[str, str]:
    """The classes of a file of low and high halves."""
    low, high = (_by_parity(name + half, name.lower() + half, ports, suffix) for half in "lh")
    return {**low, **high, f"m{name}[{whole_ports}]": f"m{name}l{ports[0]} m{name}h{ports[0]}"}


def _halves(stem: str) -> str:
    return f"{stem}l0-11 {stem}h0-11"


# Scalars
_FP8_CONTROL = "crBF8conf crFP8conf crFPConvSat"
file.add_registers(20, "pc")
file.add_registers(32, "lci")
file.reserve("pc")
add_state(file, _FP8_CONTROL)
file.add_classes(
    20,
    {
        "mDm": "eDN eDJ eDC eM",
        "eSpecial20": "ls lr le sp pc core_id",
        "rel2abs": "pc",
        **{f"m{name.upper()}m": name for name in ("le", "lr", "ls", "sp")},
    },
)
file.add_classes(
    32,
    {
        "eRe mRe[amsxyz]": "r0-30/2",
        "eRo mRo[amsxyz]": "r1-31/2",
        "eR": "eRo eRe",
        "mR[amsxyz] mLockId_reg": "eRe eRo",
        **{
            f"eR{parity}{part} mR{parity}{part}{port}": f"r{first + skip}-{last}/2"
            for part, port, first, last in (
                ("S8", "s", 0, 7),
                ("V8", "s", 8, 15),
                ("V16", "s", 0, 15),
                ("S16", "m", 16, 31),
            )
            for skip, parity in enumerate("eo")
        },
        "mRy8": "eReS8 eRoS8",
        "mRv8": "eReV8 eRoV8",
        "mRV16s": "eReV16 eRoV16",
        "mRS16m": "eReS16 eRoS16",
        "mR16m": "r16",
        "mR23_lock": "r23",
        "mReF2[ab]": "r24",
        "mRoF2[ab]": "r25",
        "mNlfFx2flt": "s2",
        "mNlfFlt2fx mFlt2fx_delayed": "s3",
        "mLCxCg": "lc",
        "mSCD_cr": "crscden",
        **{f"mCR{kind}Sign_[dm]": f"e{kind}Sign" for kind in ("SRS", "UPS", "Pack", "Unpack", "Vadd")},
        "mCRm_file mCRx_file": SIGNS,
        "mCR_single": f"{CONTROL} {_FP8_CONTROL} {FLOAT_CONTROL}".lower(),
        "mCRx": "mCR_single mCRx_file",
        "mSCm": f"mCR_single {STATUS.lower()}",
        "mAguSrc": "eP mDm mRx",
        "mMvSclDst mMvSclDstCg": "mSclMS eS lr sp mCRm_file lc",
        "mMvSclSrc": "mMvSclDst le ls core_id",
        "mLdaScl mSclSt": "mSclMS mEs lr",
        "mLdaCg": "mSclMS lc",
    },
)

# Vectors, accumulators and FIFOs
file.add_composites("plfr0-1", sub_fifo="lf0-1", sub_avail="r24-25", sub_ptr="p0-1")
file.add_classes(256, {"mWl[abms]": "eWle eWlo", "mWh[abms]": "eWhe eWho", "mWs_128b": "mWlm mWhm"})
file.add_classes(
    512,
    {
        "mXe[bsvw]": "eXe",
        "mXo[bsvw]": "eXo",
        "mMvXDst mMvXSrc mXs_split": "VEC512",
        **{f"mBM{quarter}[as]": f"eBM{quarter}" for quarter in ("LL", "LH", "HL", "HH")},
        **{f"mBMS{quarter}m": f"eBMS{quarter}" for quarter in ("LL", "LH", "HL", "HH")},
        "mBMa mMvBMSrc mMvBMDst mBM_ld mBMs_v16w32": "ACC512",
        "mLdFifoL": "eLdFifoLReg",
        "mLdFifoH": "eLdFifoHReg",
        "mMvFifoSrc mMvFifoDst": "FIFO512",
        "mMvBMXSrc mMvBMXDst": "ACC512 VEC512 FIFO512",
    },
)
file.add_classes(1024, {"mCML[av]": "eCML", "mCMHa": "eCMH", "mCMa": "ACC1024", "mLdFifo_[ab]": "eLdFifoReg"})
file.add_classes(2048, {"mDMv": "eDM"})

# Block floating point: exponents (e), sub-tile shifts (g) and signs (f), alone, together, and with a vector
file.add_registers(32, _halves("g"))
file.add_registers(64, _halves("f"))
file.add_composites("g0-11", sub_lo_exp="gl0-11", sub_hi_exp="gh0-11")
file.add_composites("f0-11", sub_f_lo="fl0-11", sub_f_hi="fh0-11")
file.add_composites(_halves("eg"), sub_eg_g32=_halves("g"), sub_eg_e32=_halves("e"))
file.add_composites("eg0-11", sub_eg_g="g0-11", sub_eg_e="e0-11")
file.add_composites(_halves("feg"), sub_feg_g32=_halves("g"), sub_feg_e32=_halves("e"), sub_feg_f64=_halves("f"))
file.add_composites("feg0-11", sub_feg_g="g0-11", sub_feg_e="e0-11", sub_feg_f="f0-11")
file.add_composites(_halves("ew"), sub_bfp_v256=_halves("w"), sub_bfp_g32=_halves("g"), sub_bfp_e32=_halves("e"))
file.add_composites("ex0-11", sub_bfp320_lo="ewl0-11", sub_bfp320_hi="ewh0-11")
file.add_composites("ey0-5", sub_bfp640_lo=even("ex"), sub_bfp640_hi=odd("ex"))
file.add_composites(
    _halves("few"),
    sub_few_bfp_w=_halves("w"),
    sub_few_bfp_f64=_halves("f"),
    sub_few_bfp_g32=_halves("g"),
    sub_few_bfp_e32=_halves("e"),
)
file.add_composites("fex0-11", sub_bfp384_lo="fewl0-11", sub_bfp384_hi="fewh0-11")
file.add_composites("fey0-5", sub_bfp768_lo=even("fex"), sub_bfp768_hi=odd("fex"))

file.add_classes(32, _by_half("E", "ams", "as") | _by_half("G", "ams", "as"))
file.add_classes(64, _by_parity("EE", "e", "ams") | _by_parity("GG", "g", "ams"))
file.add_classes(64, _by_half("F", "ams", "ams") | _by_half("EG", "ams", "ams", "_s"))
file.add_classes(64, {"mL[as]": "eL", "mlSts": "mFs mEEs mGGs mEGs eL"})
file.add_classes(128, _by_parity("FF", "f", "ams") | _by_parity("EG2", "eg", "ams", "_s") | {"VEC128": "mEG2m"})
file.add_classes(128, _by_half("FEG", "as", "as"))
file.add_classes(256, _by_parity("FEG2", "feg", "as"))
file.add_classes(320, _by_parity("EWl", "ewl", "m") | _by_parity("EWh", "ewh", "mv") | {"mEWm": "mEWlm mEWhm"})
file.add_classes(320, {f"mEWl{parity}v_bis": f"mEWl{parity}m" for parity in ("e", "o", "")})
file.add_classes(384, _by_half("FEW", "ams", "ams"))
file.add_classes(640, _by_parity("EX", "ex", "abmnsw", "_s"))
file.add_classes(768, _by_parity("FEX", "fex", "abmnsv"))
file.add_classes(1280, {"eEYs mEYsw": "ey0-3", "eEY_s mEYw": "ey0-5"})
file.add_classes(1536, {"eFEY mFEYw": "fey0-5"})

BANKS = add_banks(file, exponents="EXPVEC64 mFs mGGs mEs mGs")

"""AIE2P's registers: the shared ones, masks for sparse vectors, and vectors joined with masks and exponents."""

from ..aie.registers import CONTROL, FLOAT_CONTROL, SIGNS, add_banks, even, odd, shared_registers

REGISTERS = file = shared_registers("aie2p", accumulators=5)

# Scalars
file.add_registers(64, "tile_cntr")
file.reserve("tile_cntr")
file.add_classes(20, {"mDm": "eDC eDJ eDN eM", "eSP mSPb": "sp", "eSpecial20": "ls lr le sp core_id"})
file.add_classes(
    32,
    {
        "eR mR[amsvxyz] mLockId_reg": "r0-31",
        **{f"eR{number}": f"r{number}" for number in range(26, 32)},
        "eR16 mR16_vcompare": "r16",
        "mR26_lock": "r26",
        "eRS4": "r16-19",
        "eRS16 mRS16m": "r16-31",
        "eRF2": "r24-25",
        "mOptConv": "s2",
        "mOptConvDel": "s3",
        "eSP_as_32Bit mSPm": "sp",
        **{f"m{name.upper()}m": name for name in ("le", "lr", "ls")},
        "mCRm": f"{CONTROL.lower()} {SIGNS}",
        "mCRFP": FLOAT_CONTROL.lower(),
        **{f"mCR{kind}Sign": f"e{kind}Sign" for kind in ("SRS", "UPS", "Pack", "Unpack", "Vadd")},
        "eRCR": "mCRm eR",
        "mMvSclDst mMvSclDstCg": "eR mDm eP eS le ls lr sp mCRm mSRm mCRFP lc",
        "mMvSclSrc": "mMvSclDst core_id",
        "mLdaScl mSclSt": "eP eR mDm eE lr",
        "mLdaCg": "eP eR mDm lc",
        "mAguSrc": "mSclMS",
        # TableGen infers this one. It sorts between eS and its equals, so that those narrow to mSa.
        "mMvSclDst_and_eSpecial20": "ls lr le sp",
    },
)

# Vectors, accumulators and FIFOs
file.add_composites("plfr0-1", sub_ptr="p0-1", sub_fifo="lf0-1", sub_avail="r24-25")
file.add_classes(256, {"eWL": "eWle eWlo", "eWH": "eWhe eWho"})
file.add_classes(512, {"mWbfsrs": "ACC512", "mLdFifo_[ab]": "lfl0 lfh0 lfl1 lfh1"})
file.add_classes(512, {"mMvBMXDst mMvBMXSrc": "ACC512 VEC512 FIFO512"}, allocatable=False)
file.add_classes(1024, {"mXbfsrs": "ACC1024"})
file.add_classes(2048, {"mDMa mFp2B[01]": "eDM"})

# Sparse vectors
file.add_registers(64, "ql0-3 qh0-3")
file.add_composites("q0-3", sub_lo_mask="ql0-3", sub_hi_mask="qh0-3")
file.add_composites("qwl0-3 qwh0-3", sub_q="ql0-3 qh0-3", sub_w="wl0-3 wh0-3")
file.add_composites("qx0-3", sub_sparse_x="x0-3", sub_sparse_q="q0-3")
file.add_composites("qy0-1", sub_even_vecmask_640="qx0 qx2", sub_odd_vecmask_640="qx1 qx3")
file.add_classes(128, {"eQQse": "q0 q2", "eQQso": "q1 q3", "VEC128 mQQs[ams]": "eQQse eQQso"})
file.add_classes(
    640,
    {
        "eQXse eQXse[abmsw] mQXsea": "qx0 qx2",
        "eQXso eQXso[abmsw] mQXsoa": "qx1 qx3",
        "SPARSEVEC640 eQXs mQXs[abmsw]": "eQXse eQXso",
    },
)
file.add_classes(1280, {"SPARSEVEC1280 eQYs mQYs[abmsw]": "qy0-1"})

# Block floating point
file.add_composites("ewl0-11 ewh0-11", sub_bfp_exp="el0-11 eh0-11", sub_bfp_vec="wl0-11 wh0-11")
file.add_composites("ex0-11", sub_bfp16_x="x0-11", sub_bfp16_e="e0-11")
file.rename_indices(**{f"sub_bfp576_hi_bfp16_{part}": f"sub_bfp576_hi_then_sub_bfp16_{part}" for part in "xe"})
file.add_composites("ey0-5", sub_bfp576_lo=even("ex"), sub_bfp576_hi=odd("ex"))
file.add_classes(
    32,
    {
        "eEle": even("el"),
        "eElo": odd("el"),
        "eEhe mEhea": even("eh"),
        "eEho mEhoa": odd("eh"),
        "mElm": "eEle eElo",
        "mEhm": "eEhe eEho",
        "eE mEs": "mElm mEhm",
    },
)
file.add_classes(576, {"eEXe mEXea": even("ex"), "eEXo mEXoa": odd("ex"), "VEC576 mEX[abmnsvw] mBp2Bp": "eEXe eEXo"})
file.add_classes(1152, {"eEY mEY[vw]": "ey0-5"})

# Sparse block floating point
file.add_composites(
    "qewl0-3 qewh0-3",
    sub_q_vecmaskexp_352="ql0-3 qh0-3",
    sub_e_vecmaskexp_352="el0-3 eh0-3",
    sub_w_vecmaskexp_352="wl0-3 wh0-3",
)
file.add_composites("qex0-3", sub_lo_vecmaskexp_352="qewl0-3", sub_hi_vecmaskexp_352="qewh0-3")
file.add_composites("qey0-1", sub_even_vecmaskexp_704="qex0 qex2", sub_odd_vecmaskexp_704="qex1 qex3")
file.add_classes(704, {"eQEXse": "qex0 qex2", "eQEXso": "qex1 qex3", "mQEXs[abmsw]": "eQEXse eQEXso"})
file.add_classes(1408, {"eQEYs mQEYsw": "qey0-1"})

BANKS = add_banks(file, exponents="eE EXPVEC64")

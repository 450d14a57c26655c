"""The register tuples that 2D and 3D addressing read."""

from __future__ import annotations

from gisel.select.patterns import cls, join, variables

offset, inc1, size1, count1, inc2, size2, count2 = variables("offset inc1 size1 count1 inc2 size2 count2")
next_count1, next_count2 = variables("next_count1 next_count2")

_FIRST_DIMENSION = {
    "sub_mod": offset(cls.eM),
    "sub_dim_size": size1(cls.eDN),
    "sub_dim_stride": inc1(cls.eDJ),
    "sub_dim_count": count1(cls.eDC),
}
DIMS_2D = join(cls.eD, **_FIRST_DIMENSION)
DIMS_3D = join(
    cls.eDS,
    **_FIRST_DIMENSION,
    sub_hi_dim_then_sub_dim_size=size2(cls.eDN),
    sub_hi_dim_then_sub_dim_stride=inc2(cls.eDJ),
    sub_hi_dim_then_sub_dim_count=count2(cls.eDC),
)

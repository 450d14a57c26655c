; A sparse pop is one instruction of the second load unit, with no call and no second read for its mask.
; RUN: llc -mtriple=aie2p -O0 -verify-machineinstrs %s | FileCheck %s --implicit-check-not=.pop --implicit-check-not=jl
; RUN: llc -mtriple=aie2p -O2 -verify-machineinstrs %s | FileCheck %s --implicit-check-not=.pop --implicit-check-not=jl
; RUN: gisel check -mtriple=aie2p --samples=64 %s | FileCheck %s --check-prefix=VALUES

; CHECK-LABEL: {{^}}pop_one:
; CHECK: vldb.fill.512
; CHECK: vldb.pop.640 qx{{[0-3]}}, [p[[FIFO:[01]]], lf[[FIFO]], r{{2[45]}}]
; CHECK: .Lfunc_end0:

; VALUES: pop_one: equal

define void @pop_one(ptr %source, ptr %data, ptr %mask) {
  %filled = call { ptr, <32 x i32>, i32 } @llvm.aie2p.fifo.ld.fill.p0.p0(ptr %source, <32 x i32> undef, i32 0)
  %next = extractvalue { ptr, <32 x i32>, i32 } %filled, 0
  %fifo = extractvalue { ptr, <32 x i32>, i32 } %filled, 1
  %position = extractvalue { ptr, <32 x i32>, i32 } %filled, 2
  %popped = call { ptr, <32 x i32>, i32, <64 x i8>, <16 x i8> }
      @llvm.aie2p.fifo.ld.pop.640.unaligned.sparse.p0.p0(ptr %next, <32 x i32> %fifo, i32 %position)
  %values = extractvalue { ptr, <32 x i32>, i32, <64 x i8>, <16 x i8> } %popped, 3
  %bits = extractvalue { ptr, <32 x i32>, i32, <64 x i8>, <16 x i8> } %popped, 4
  store <64 x i8> %values, ptr %data, align 64
  store <16 x i8> %bits, ptr %mask, align 16
  ret void
}

declare { ptr, <32 x i32>, i32 } @llvm.aie2p.fifo.ld.fill.p0.p0(ptr, <32 x i32>, i32)
declare { ptr, <32 x i32>, i32, <64 x i8>, <16 x i8> }
    @llvm.aie2p.fifo.ld.pop.640.unaligned.sparse.p0.p0(ptr, <32 x i32>, i32)

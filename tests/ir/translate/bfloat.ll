; RUN: llc -mtriple=aie2p -stop-after=irtranslator %s -o - | FileCheck %s --check-prefix=AIE
; RUN: not llc -mtriple=riscv32 -mattr=+m -stop-after=irtranslator %s -o - 2>&1 | FileCheck %s --check-prefix=RISCV

; AIE: :_(s16) = G_FADD
; RISCV: error: {{.*}}computing with bfloat is not supported; this target's 16-bit floats are half
define void @twice(ptr %p) {
  %x = load bfloat, ptr %p
  %sum = fadd bfloat %x, %x
  store bfloat %sum, ptr %p
  ret void
}

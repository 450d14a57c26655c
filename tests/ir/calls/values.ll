; RUN: llc -mtriple=aie2p -O0 -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s

%struct.v128int8_sparse = type <{ <64 x i8>, i128 }>

; CHECK-LABEL: name: twenty_bits
; CHECK:      [[P:%[0-9]+]]:_(p0) = COPY $p1
; CHECK-NEXT: [[N:%[0-9]+]]:_(s20) = G_PTRTOINT [[P]]
; CHECK-NEXT: $p0 = COPY [[N]]
define i20 @twenty_bits(i20 %n) {
  ret i20 %n
}

; CHECK-LABEL: name: narrow_float
; CHECK:      offset: -4, size: 2
; CHECK:      [[WORD:%[0-9]+]]:_(s32) = G_LOAD {{.*}} (invariant load (s16) from %fixed-stack.0, align 4)
; CHECK-NEXT: [[X:%[0-9]+]]:_(s16) = G_TRUNC [[WORD]]
; CHECK:      G_STORE [[X]](s16), {{.*}} (store (s16) into stack - 4
define void @narrow_float([8 x i32] %full, bfloat %x) {
  call void @narrow_float([8 x i32] %full, bfloat %x)
  ret void
}

; CHECK-LABEL: name: sparse
; CHECK: liveins: $q2, $x2
; CHECK: PseudoRET implicit $lr, implicit $x0, implicit $q0
define %struct.v128int8_sparse @sparse(%struct.v128int8_sparse %v) {
  ret %struct.v128int8_sparse %v
}

; CHECK-LABEL: name: by_value
; CHECK:      [[COPY:%[0-9]+]]:_(p0) = G_FRAME_INDEX %stack.0
; CHECK-NEXT: G_MEMCPY [[COPY]]
; CHECK:      $p0 = COPY [[COPY]]
; CHECK-NEXT: PseudoJL @by_value
define void @by_value(ptr byval([6 x i16]) align 2 %p) {
  tail call void @by_value(ptr byval([6 x i16]) align 2 %p)
  ret void
}

declare align 64 ptr @allocate()

; CHECK-LABEL: name: aligned_result
; CHECK: G_ASSERT_ALIGN %{{[0-9]+}}, 64
define ptr @aligned_result() {
  %p = call ptr @allocate()
  ret ptr %p
}

; CHECK-LABEL: name: variable_arguments
; CHECK: offset: -32, size: 4
; CHECK: ADJCALLSTACKUP 36, 0
; CHECK: (store (s32) into stack - 36
define void @variable_arguments([9 x i32] %named, ...) {
  call void ([9 x i32], ...) @variable_arguments([9 x i32] %named, i32 1)
  ret void
}

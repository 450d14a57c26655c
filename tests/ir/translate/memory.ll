; RUN: llc -mtriple=aie2p -stop-after=irtranslator %s -o - | FileCheck %s
; RUN: llc -mtriple=aie2ps -stop-after=irtranslator < %s | FileCheck %s
; RUN: llc -mtriple=aie2p -stop-after=aie-addrspace-flattening %s -o - | FileCheck %s --check-prefix=FLAT

%row = type { i8, [4 x i16] }

; CHECK-LABEL: name: address
; CHECK:      bb.1 (%ir-block.0):
; CHECK-NEXT:   liveins: $p0, $r1
; CHECK:        [[I:%[0-9]+]]:_(s20) = G_TRUNC
; CHECK-NEXT:   [[TEN:%[0-9]+]]:_(s20) = G_CONSTANT i20 10
; CHECK-NEXT:   G_MUL [[I]], [[TEN]]
; CHECK-NEXT:   [[ROW:%[0-9]+]]:_(p0) = G_PTR_ADD
; CHECK-NEXT:   [[SIX:%[0-9]+]]:_(s20) = G_CONSTANT i20 6
; CHECK-NEXT:   nuw nusw G_PTR_ADD [[ROW]], [[SIX]]
; CHECK-NEXT:   :: (volatile load (s16) from %ir.at)
define i16 @address(i32 %i, ptr %p) {
  %at = getelementptr inbounds %row, ptr %p, i32 %i, i32 1, i32 2
  %value = load volatile i16, ptr %at
  ret i16 %value
}

; CHECK-LABEL: name: frame
; CHECK: name: fixed, type: default, offset: 0, size: 30, alignment: 8
; CHECK: name: sized, type: variable-sized
; CHECK: G_FRAME_INDEX %stack.0.fixed
; CHECK: G_DYN_STACKALLOC
; CHECK: G_MEMCPY {{.*}} :: (store (s8) into %ir.sized), (load (s8) from %ir.fixed, align 8)
define void @frame(i32 %n) {
  %fixed = alloca %row, i32 3, align 8
  %sized = alloca i32, i32 %n
  call void @llvm.memcpy(ptr %sized, ptr align 8 %fixed, i32 %n, i1 false)
  ret void
}

; CHECK-LABEL: name: bank
; CHECK: (p6) = G_ADDRSPACE_CAST
; FLAT-LABEL: name: bank
; FLAT: [[BANK:%[0-9]+]]:_(p0) = COPY %0(p0)
; FLAT: G_STORE {{.*}}, [[BANK]](p0) :: (store (s32) into %ir.b, addrspace 6)
define void @bank(ptr %p) {
  %b = addrspacecast ptr %p to ptr addrspace(6)
  store i32 1, ptr addrspace(6) %b
  ret void
}

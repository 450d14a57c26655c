; RUN: llc -mtriple=aie2p -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -mtriple=aie2ps -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s

declare i32 @word(i32)
declare signext i8 @byte()
declare void @spills([8 x i32], i32)
declare void @pairs([5 x <2 x i32>])
declare void @fills(ptr sret(i32))

; CHECK-LABEL: name: direct
; CHECK:      hasTailCall: true
; CHECK:      $r1 = COPY
; CHECK-NEXT: ADJCALLSTACKDOWN 0, 0
; CHECK-NEXT: PseudoJ_TCO_jump_imm @word, csr_aie2p{{s?}}, implicit $r1
; CHECK-NOT:  PseudoRET
define i32 @direct(i32 %a) {
  %r = tail call i32 @word(i32 %a)
  %unused = add i32 %a, 1
  ret i32 %r
}

; CHECK-LABEL: name: indirect
; CHECK: [[TO:%[0-9]+]]:ep(p0) = COPY $p0
; CHECK: PseudoJ_TCO_jump_ind [[TO]](p0)
define void @indirect(ptr %to) {
  %ignored = tail call i32 %to(i32 1)
  ret void
}

; CHECK-LABEL: name: over_own_arguments
; CHECK:      G_LOAD {{.*}} from %fixed-stack.1)
; CHECK:      [[SLOT:%[0-9]+]]:_(p0) = G_FRAME_INDEX %fixed-stack.0
; CHECK-NEXT: G_STORE {{.*}}, [[SLOT]](p0) :: (store (s32) into %fixed-stack.0)
; CHECK:      PseudoJ_TCO_jump_imm @spills
define void @over_own_arguments([8 x i32] %full, i32 %last) {
  tail call void @spills([8 x i32] %full, i32 7)
  ret void
}

; CHECK-LABEL: name: not_without_room
; CHECK: PseudoJL @spills
define void @not_without_room([8 x i32] %full) {
  tail call void @spills([8 x i32] %full, i32 7)
  ret void
}

; The fifth pair travels in r8 and r9, which the function must give back.
; CHECK-LABEL: name: not_in_preserved_registers
; CHECK: PseudoJL @pairs, CustomRegMask
define void @not_in_preserved_registers() {
  tail call void @pairs([5 x <2 x i32>] zeroinitializer)
  ret void
}

; CHECK-LABEL: name: not_with_another_result
; CHECK: PseudoJL @word
define i32 @not_with_another_result(i32 %a) {
  %r = tail call i32 @word(i32 %a)
  ret i32 %a
}

; CHECK-LABEL: name: not_with_another_extension
; CHECK: PseudoJL @byte
; CHECK: G_ASSERT_SEXT
; CHECK: G_ZEXT
define zeroext i8 @not_with_another_extension() {
  %r = tail call i8 @byte()
  ret i8 %r
}

; CHECK-LABEL: name: not_before_a_store
; CHECK: PseudoJL @word
define i32 @not_before_a_store(ptr %p) {
  %r = tail call i32 @word(i32 0)
  store i32 0, ptr %p
  ret i32 %r
}

; CHECK-LABEL: name: not_into_the_frame
; CHECK: PseudoJL @fills
define void @not_into_the_frame() {
  %home = alloca i32
  tail call void @fills(ptr sret(i32) %home)
  ret void
}

; CHECK-LABEL: name: not_when_disabled
; CHECK: PseudoJL @word
define i32 @not_when_disabled() "disable-tail-calls"="true" {
  %r = tail call i32 @word(i32 0)
  ret i32 %r
}

; RUN: llc -mtriple=aie2p -function-sections -data-sections %s | FileCheck %s

; CHECK: .section .text.first,"ax",@progbits
; CHECK: first:
; CHECK: .section .boot,"ax",@progbits
; CHECK: second:
; CHECK: .section .data.count,"aw",@progbits
; CHECK: .section .bss.buffer,"aw",@nobits
; CHECK: .section .rodata.limit,"a",@progbits
; CHECK: .section .bank,"aw",@progbits

@count = global i32 1
@buffer = global [8 x i32] zeroinitializer
@limit = constant i32 9
@placed = global i32 2, section ".bank"

define void @first() {
  ret void
}

define void @second() section ".boot" {
  ret void
}

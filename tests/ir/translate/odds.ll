; RUN: llc -mtriple=aie2p -stop-after=irtranslator %s -o - | FileCheck %s
; RUN: llc -mtriple=aie2p -O0 -stop-after=irtranslator %s -o - | FileCheck %s --check-prefix=EVEN

; EVEN-NOT: 0x7c000000

; CHECK-LABEL: name: nest
; CHECK:      bb.3.inner:
; CHECK-NEXT:   successors: %bb.4(0x40000000), %bb.5(0x40000000)
; CHECK:      bb.5.latch:
; CHECK-NEXT:   successors: %bb.3(0x7c000000), %bb.6(0x04000000)
; CHECK:      bb.6.tail:
; CHECK-NEXT:   successors: %bb.7(0x04000000), %bb.2(0x7c000000)
define void @nest(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %side, label %latch
side:
  br label %latch
latch:
  br i1 %c, label %inner, label %tail
tail:
  br i1 %c, label %end, label %outer
end:
  ret void
}

; CHECK-LABEL: name: guesses
; CHECK: successors: %bb.7(0x30000000), %bb.2(0x50000000)
; CHECK: successors: %bb.7(0x50000000), %bb.3(0x30000000)
; CHECK: successors: %bb.7(0x40000000), %bb.4(0x40000000)
; CHECK: successors: %bb.7(0x60000000), %bb.5(0x20000000)
; CHECK: successors: %bb.7(0x7ffff800), %bb.6(0x00000800)
define void @guesses(ptr %p, i32 %n, i1 %c) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %null, label %end, label %sign
sign:
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %end, label %flag
flag:
  %bit = and i32 %n, 8
  %clear = icmp eq i32 %bit, 0
  br i1 %clear, label %end, label %stated
stated:
  br i1 %c, label %end, label %last, !prof !{!"branch_weights", i32 3, i32 1}
last:
  br i1 %c, label %end, label %fail
fail:
  call void @stop()
  unreachable
end:
  ret void
}

declare void @stop() noreturn

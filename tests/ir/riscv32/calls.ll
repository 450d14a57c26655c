; RUN: llc -mtriple=riscv32 -mattr=+m -stop-after=irtranslator %s -o - | FileCheck %s
; RUN: gisel run -mtriple=riscv32 -O2 --function=run --args=3 %s | FileCheck --check-prefix=VALUE %s

; The last register takes half of %h, and %j is aligned on the stack.
; CHECK-LABEL: name: straddling
; CHECK:      = COPY $x17
; CHECK-NEXT: G_FRAME_INDEX
; CHECK:      G_MERGE_VALUES
define i64 @straddling(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i64 %h, i64 %j) {
  %sum = add i64 %h, %j
  ret i64 %sum
}

; It reads its arguments after a call that has arguments on the stack.
; CHECK-LABEL: name: variadic
; CHECK: offset: -28, size: 28
define i64 @variadic(i32 %n, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %own = call i64 @straddling(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i64 4294967296, i64 100)
  %first = va_arg ptr %list, i64
  %second = va_arg ptr %list, i32
  %wide = zext i32 %second to i64
  %both = add i64 %first, %wide
  %sum = add i64 %both, %own
  ret i64 %sum
}

; CHECK-LABEL: name: wide
; CHECK: = G_LOAD {{.*}} (load (s128), align 8)
; CHECK: G_STORE
; CHECK: PseudoRET{{$}}
define i128 @wide(i128 %x) {
  %high = lshr i128 %x, 64
  ret i128 %high
}

; A variable pair starts at an even register.
; CHECK-LABEL: name: run
; CHECK:      PseudoCALL target-flags(riscv-call) @variadic, {{.*}}, implicit $x10, implicit $x12, implicit $x13, implicit $x14,
; CHECK-NEXT: ADJCALLSTACKUP
; CHECK-NEXT: COPY $x10
; VALUE: 12884902019
define i64 @run(i32 %x) {
  %sum = call i64 (i32, ...) @variadic(i32 0, i64 8589934620, i32 %x)
  %extended = zext i64 %sum to i128
  %raised = shl i128 %extended, 64
  %high = call i128 @wide(i128 %raised)
  %result = trunc i128 %high to i64
  ret i64 %result
}

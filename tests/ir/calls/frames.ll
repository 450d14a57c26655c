; RUN: gisel check -mtriple=aie2p -O0 --samples=16 -verify-machineinstrs -stop-after=postrapseudos %s | FileCheck %s
; RUN: gisel check -mtriple=aie2ps -O2 --samples=16 -verify-machineinstrs -stop-after=postrapseudos %s | FileCheck %s

; Frames with variable-sized and over-aligned objects, stack arguments both ways, variable arguments and tail calls.
; CHECK-COUNT-6: : equal in

declare void @use(ptr)
declare i32 @many(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare i32 @va(i32, ...)
declare void @llvm.va_start(ptr)

define i32 @dyn(i32 %n, i32 %b, i32, i32, i32, i32, i32, i32 %s, i32 %t) {
  %m = and i32 %n, 63
  %fix = alloca [900 x i32], align 128
  %v = alloca i32, i32 %m, align 256
  store i32 %b, ptr %fix
  call void @use(ptr %v)
  %r = call i32 @many(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 %s, i32 %t, i32 %b)
  %x = load volatile i32, ptr %fix
  %y = add i32 %x, %r
  %z = add i32 %y, %t
  ret i32 %z
}

define <16 x i32> @vecs(<32 x i32> %a, <32 x i32> %b, <32 x i32> %c, <32 x i32> %d, <32 x i32> %e, i32, i32, i32, i32, i32, i32, i32, i32, i32 %k, <32 x i32> %f, <16 x i32> %g, <16 x i32> %h, <16 x i32> %i, <16 x i32> %j, <16 x i32> %l) {
  %p = alloca <32 x i32>, align 128
  store <32 x i32> %f, ptr %p
  call void @use(ptr %p)
  %q = load <16 x i32>, ptr %p
  %s = add <16 x i32> %q, %l
  %t = add <16 x i32> %s, %g
  %u = add <16 x i32> %t, %j
  ret <16 x i32> %u
}

define i32 @sum(i32 %n, ...) {
  %ap = alloca ptr
  call void @llvm.va_start(ptr %ap)
  %a = va_arg ptr %ap, i32
  %b = va_arg ptr %ap, i32
  %c = sub i32 %a, %b
  ret i32 %c
}

define i32 @callva(i32 %x, i32 %y) {
  %r = call i32 (i32, ...) @sum(i32 2, i32 %x, i32 %y)
  %s = call i32 (i32, ...) @va(i32 2, i32 %r, i32 %y)
  ret i32 %s
}

define i32 @tail(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i, i32 %j, i32 %k) {
  call void @use(ptr null)
  %r = tail call i32 @many(i32 %k, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %j, i32 %h, i32 %a, i32 %i)
  ret i32 %r
}

define void @ind(ptr %f, ptr %p) {
  call void @use(ptr %p)
  tail call void %f(ptr %p)
  ret void
}

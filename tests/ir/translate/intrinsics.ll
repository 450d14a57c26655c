; RUN: llc -mtriple=aie2p -stop-after=irtranslator %s -o - | FileCheck %s

; No intrinsic here is declared.

; CHECK-LABEL: name: generic
; CHECK:      G_CTLZ_ZERO_UNDEF
; CHECK-NEXT: :_(s32), {{.*}}:_(s1) = G_UADDO
; CHECK-NEXT: nnan G_FMUL
; CHECK-NEXT: nnan G_FADD
; CHECK-NEXT: $r0 = COPY
define float @generic(i32 %a, float %x, i1 %c) {
  %zeros = call i32 @llvm.ctlz(i32 %a, i1 true)
  %sum = call { i32, i1 } @llvm.uadd.with.overflow(i32 %a, i32 %zeros)
  call void @llvm.assume(i1 %c)
  %y = call nnan float @llvm.fmuladd(float %x, float %x, float %x)
  ret float %y
}

; CHECK-LABEL: name: of_the_target
; CHECK: G_INTRINSIC intrinsic(@llvm.aie2p.clb)
; CHECK: G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.aie2p.fifo.ld.fill), {{.*}} :: (load unknown-size from %ir.p, align 1)
define void @of_the_target(ptr %p, i32 %a) {
  %n = call i32 @llvm.aie2p.clb(i32 %a)
  %state = call { ptr, <32 x i32>, i32 } @llvm.aie2p.fifo.ld.fill.p0.p0(ptr %p, <32 x i32> poison, i32 %n)
  ret void
}

; CHECK-LABEL: name: with_debug_info
; CHECK:      [[A:%[0-9]+]]:_(s32) = COPY $r1
; CHECK-NEXT: $r0 = COPY [[A]]
define i32 @with_debug_info(i32 %a) !dbg !3 {
    #dbg_value(i32 %a, !4, !DIExpression(), !5)
  ret i32 %a, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "a", arg: 1, scope: !3)
!5 = !DILocation(line: 1, scope: !3)

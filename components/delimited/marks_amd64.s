#include "textflag.h"

// MATCH leaves in mask a bit for each of 32 bytes that equals one of the four in Y0 to Y3.
#define MATCH(offset, mask) \
	VMOVDQU   offset(SI), Y4 \
	VPCMPEQB  Y0, Y4, Y5     \
	VPCMPEQB  Y1, Y4, Y6     \
	VPCMPEQB  Y2, Y4, Y7     \
	VPCMPEQB  Y3, Y4, Y4     \
	VPOR      Y5, Y6, Y5     \
	VPOR      Y7, Y4, Y4     \
	VPOR      Y5, Y4, Y4     \
	VPMOVMSKB Y4, mask

// TAKE writes the position of the lowest bit of AX and clears the bit.
#define TAKE(offset) \
	TZCNTQ AX, BX \
	BLSRQ  AX, AX \
	ADDL   DX, BX \
	MOVL   BX, offset(R9)

// func findMarksAVX2(out *int32, text *byte, blocks int, base int32, set *markSet) int
TEXT ·findMarksAVX2(SB), NOSPLIT, $0-48
	MOVQ         out+0(FP), DI
	MOVQ         text+8(FP), SI
	MOVQ         blocks+16(FP), CX
	MOVL         base+24(FP), DX
	MOVQ         set+32(FP), AX
	VPBROADCASTB 0(AX), Y0
	VPBROADCASTB 1(AX), Y1
	VPBROADCASTB 2(AX), Y2
	VPBROADCASTB 3(AX), Y3

block:
	MATCH(0, AX)
	MATCH(32, BX)
	SHLQ    $32, BX
	ORQ     BX, AX
	MOVQ    DI, R9
	POPCNTQ AX, BX
	LEAQ    (DI)(BX*4), DI

	// Twelve at a time whether they exist or not, which is faster than a branch that depends on the data.
take:
	TAKE(0)
	TAKE(4)
	TAKE(8)
	TAKE(12)
	TAKE(16)
	TAKE(20)
	TAKE(24)
	TAKE(28)
	TAKE(32)
	TAKE(36)
	TAKE(40)
	TAKE(44)
	ADDQ  $48, R9
	TESTQ AX, AX
	JNZ   take

	ADDQ $64, SI
	ADDL $64, DX
	DECQ CX
	JNZ  block

	SUBQ out+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+40(FP)
	VZEROUPPER
	RET

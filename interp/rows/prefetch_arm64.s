#include "textflag.h"

TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVD p+0(FP), R0
	PRFM (R0), PLDL1KEEP
	RET

TEXT ·PrefetchRecord(SB), NOSPLIT, $0-8
	MOVD p+0(FP), R0
	PRFM (R0), PLDL1KEEP
	PRFM 32(R0), PLDL1KEEP
	RET

TEXT ·PrefetchEach(SB), NOSPLIT, $0-40
	MOVD base+0(FP), R0
	MOVD offsets_base+8(FP), R1
	MOVD offsets_len+16(FP), R2
	MOVD size+32(FP), R3
	LSR  $1, R3, R3
	CBZ  R2, done

next:
	MOVD.P 8(R1), R4
	ADD    R0, R4
	PRFM   (R4), PLDL1KEEP
	ADD    R3, R4
	PRFM   (R4), PLDL1KEEP
	ADD    R3, R4
	SUB    $1, R4
	PRFM   (R4), PLDL1KEEP
	SUB    $1, R2
	CBNZ   R2, next

done:
	RET

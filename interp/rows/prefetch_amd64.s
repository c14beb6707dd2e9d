#include "textflag.h"

TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVQ       p+0(FP), AX
	PREFETCHT0 (AX)
	RET

TEXT ·PrefetchRecord(SB), NOSPLIT, $0-8
	MOVQ       p+0(FP), AX
	PREFETCHT0 (AX)
	PREFETCHT0 31(AX)
	RET

TEXT ·PrefetchEach(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), AX
	MOVQ offsets_base+8(FP), SI
	MOVQ offsets_len+16(FP), CX
	MOVQ size+32(FP), DX
	LEAQ -1(AX)(DX*1), DI
	SHRQ $1, DX
	ADDQ AX, DX
	JMP  check

next:
	MOVQ       (SI), BX
	ADDQ       $8, SI
	PREFETCHT0 (AX)(BX*1)
	PREFETCHT0 (DX)(BX*1)
	PREFETCHT0 (DI)(BX*1)

check:
	DECQ CX
	JGE  next
	RET

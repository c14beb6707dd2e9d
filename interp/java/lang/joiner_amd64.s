#include "go_asm.h"
#include "textflag.h"

#define COPY32 \
	MOVOU (SI), X0   \
	MOVOU 16(SI), X1 \
	MOVOU X0, (DI)   \
	MOVOU X1, 16(DI)

// func joinRows(text []byte, columns []joinedColumn, ends []int)
TEXT ·joinRows(SB), NOSPLIT, $0-72
	MOVQ   text_base+0(FP), R8
	MOVQ   text_len+8(FP), DI
	ADDQ   R8, DI                   // where the next byte goes
	MOVQ   columns_base+24(FP), R9
	MOVQ   columns_len+32(FP), R10
	IMUL3Q $joinedColumn__size, R10, R10
	ADDQ   R9, R10                  // the end of the columns
	MOVQ   ends_base+48(FP), R11
	MOVQ   ends_len+56(FP), R12
	XORQ   DX, DX                   // the row's offset in a []string

row:
	MOVQ R9, BX

column:
	MOVQ    joinedColumn_values(BX), AX
	MOVQ    (AX)(DX*1), SI
	MOVQ    8(AX)(DX*1), CX
	TESTQ   CX, CX
	CMOVQEQ R9, SI                  // an empty string may point nowhere
	CMPQ    CX, $32
	JA      long

	// The rest is copied as 32 bytes whatever its length, unless that would read into another page.
rest:
	MOVL SI, AX
	ANDL $4095, AX
	CMPL AX, $4064
	JA   bytes
	COPY32
	ADDQ CX, DI

after:
	MOVQ joinedColumn_after(BX), AX
	MOVQ AX, (DI)
	ADDQ joinedColumn_afterSize(BX), DI
	ADDQ $joinedColumn__size, BX
	CMPQ BX, R10
	JB   column

	MOVQ DI, AX
	SUBQ R8, AX
	MOVQ AX, (R11)
	ADDQ $8, R11
	ADDQ $16, DX
	DECQ R12
	JNZ  row
	RET

long:
	COPY32
	ADDQ $32, SI
	ADDQ $32, DI
	SUBQ $32, CX
	CMPQ CX, $32
	JA   long
	JMP  rest

bytes:
	TESTQ CX, CX
	JZ    after
	MOVB  (SI), AX
	MOVB  AX, (DI)
	INCQ  SI
	INCQ  DI
	DECQ  CX
	JMP   bytes

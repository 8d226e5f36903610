#include "textflag.h"

// Three tables go by a byte's low four bits. The first two hold what may follow a backslash, and
// elsewhere a byte with different low bits, so that nothing equals it.
DATA tables<>+0(SB)/8, $0x0000007400720001  // r and t
DATA tables<>+8(SB)/8, $0x006e000000000000  // n
DATA tables<>+16(SB)/8, $0x0000000000220001 // a quote
DATA tables<>+24(SB)/8, $0x2f00005c00000000 // a backslash and a slash
DATA tables<>+32(SB)/8, $0x00000009000d0000 // what r and t stand for
DATA tables<>+40(SB)/8, $0x000a000000000000 // and n

// For each of 32 bytes, which byte of a mask has its bit; then which bit of that, for eight.
DATA tables<>+48(SB)/8, $0x0000000000000000
DATA tables<>+56(SB)/8, $0x0101010101010101
DATA tables<>+64(SB)/8, $0x0202020202020202
DATA tables<>+72(SB)/8, $0x0303030303030303
DATA tables<>+80(SB)/8, $0x8040201008040201
DATA tables<>+88(SB)/8, $0x5c5c5c5c5c5c5c5c
GLOBL tables<>(SB), RODATA|NOPTR, $96

// KEEP writes the low eight bytes of a register at DI, but for those that the low bits of BX mark.
#define KEEP(bytes) \
	MOVBLZX BL, R8;        \
	VMOVQ   (R13)(R8*8), X1; \
	VPSHUFB X1, bytes, X1; \
	VMOVQ   X1, (DI);      \
	POPCNTL R8, R8;        \
	ADDQ    $8, DI;        \
	SUBQ    R8, DI;        \
	SHRL    $8, BX

// func copyOrdinary(dst *byte, stored []byte, kept *[8]uint8) (read, written int)
TEXT ·copyOrdinary(SB), NOSPLIT, $0-56
	MOVQ dst+0(FP), DI
	MOVQ stored_base+8(FP), SI
	MOVQ stored_len+16(FP), DX
	MOVQ kept+32(FP), R13
	XORQ AX, AX
	SUBQ $32, DX
	VBROADCASTI128 tables<>+0(SB), Y4
	VBROADCASTI128 tables<>+16(SB), Y5
	VBROADCASTI128 tables<>+32(SB), Y6
	VMOVDQU        tables<>+48(SB), Y7
	VPBROADCASTQ   tables<>+80(SB), Y8
	VPBROADCASTQ   tables<>+88(SB), Y9

block:
	CMPQ      AX, DX
	JGT       done
	VMOVDQU   (SI)(AX*1), Y0
	VPCMPEQB  Y9, Y0, Y1
	VPMOVMSKB Y1, R9
	TESTL     R9, R9
	JNZ       escapes
	VMOVDQU   Y0, (DI)
	ADDQ      $32, AX
	ADDQ      $32, DI
	JMP       block

escapes:
	// BX: the backslashes that start an escape, found as in internal/scan/vector_amd64.s. CX: what they escape.
	LEAL (R9)(R9*1), BX
	ORL  $0xaaaaaaaa, BX
	SUBL R9, BX
	XORL $0xaaaaaaaa, BX
	ANDL R9, BX
	LEAL (BX)(BX*1), CX

	// Y2: the letters. R10: where to stop, at an escape of another kind or one that starts in the last byte.
	VPSHUFB   Y0, Y4, Y2
	VPCMPEQB  Y0, Y2, Y2
	VPSHUFB   Y0, Y5, Y3
	VPCMPEQB  Y0, Y3, Y3
	VPOR      Y2, Y3, Y3
	VPMOVMSKB Y3, R10
	SHRL      $1, R10
	ANDNL     BX, R10, R10

	// Each escaped letter becomes what it stands for, and then the backslashes are dropped.
	VMOVD        CX, X1
	VPBROADCASTD X1, Y1
	VPSHUFB      Y7, Y1, Y1
	VPAND        Y8, Y1, Y1
	VPCMPEQB     Y8, Y1, Y1
	VPAND        Y1, Y2, Y2
	VPSHUFB      Y0, Y6, Y3
	VPBLENDVB    Y2, Y3, Y0, Y0
	MOVQ         DI, R11
	MOVL         BX, R12
	VEXTRACTI128 $1, Y0, X3
	KEEP(X0)
	VPSRLDQ      $8, X0, X0
	KEEP(X0)
	KEEP(X3)
	VPSRLDQ      $8, X3, X3
	KEEP(X3)
	TESTL        R10, R10
	JNZ          found
	ADDQ         $32, AX
	JMP          block

found:
	TZCNTL  R10, CX
	BLSMSKL R10, R10
	SHRL    $1, R10
	ANDL    R10, R12
	POPCNTL R12, R12
	ADDQ    CX, AX
	LEAQ    (R11)(CX*1), DI
	SUBQ    R12, DI

done:
	VZEROUPPER
	SUBQ dst+0(FP), DI
	MOVQ AX, read+40(FP)
	MOVQ DI, written+48(FP)
	RET

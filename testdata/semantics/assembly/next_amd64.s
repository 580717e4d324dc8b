#include "go_asm.h"
#include "textflag.h"

TEXT ·next(SB), NOSPLIT, $0-16
	MOVQ n+0(FP), AX
	ADDQ $const_step, AX
	MOVQ AX, ret+8(FP)
	RET

package delimited

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

//go:noescape
func findMarksAVX2(out *int32, text *byte, blocks int, base int32, set *markSet) int

func findMarks(out []int32, text []byte, base int32, set markSet) int {
	whole := len(text) &^ 63
	if !hasAVX2 || whole == 0 {
		return findMarksPortable(out, text, base, set)
	}
	n := findMarksAVX2(&out[0], &text[0], whole/64, base, &set)
	if whole < len(text) {
		n += findMarksPortable(out[n:], text[whole:], base+int32(whole), set)
	}
	return n
}

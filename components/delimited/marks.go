package delimited

import "slices"

// markSet is the four bytes that could end a field. They need not differ.
type markSet [4]byte

// markWindow bounds the room that has to be reserved for marks at a time.
const markWindow = 16 << 10

// appendMarks appends the offset of every byte of text that is in the set.
func appendMarks(marks []int32, text []byte, set markSet) []int32 {
	for base := 0; base < len(text); base += markWindow {
		window := text[base:min(base+markWindow, len(text))]
		marks = slices.Grow(marks, len(window)+64)
		marks = marks[:len(marks)+findMarks(marks[len(marks):cap(marks)], window, int32(base), set)]
	}
	return marks
}

// findMarksPortable writes base plus each offset to out, which has room for len(text)+64, and returns how many.
func findMarksPortable(out []int32, text []byte, base int32, set markSet) int {
	var isMark [256]uint8
	for _, c := range set {
		isMark[c] = 1
	}
	n := 0
	for i, c := range text {
		out[n] = base + int32(i)
		n += int(isMark[c])
	}
	return n
}

//go:build !amd64

package delimited

func findMarks(out []int32, text []byte, base int32, set markSet) int {
	return findMarksPortable(out, text, base, set)
}

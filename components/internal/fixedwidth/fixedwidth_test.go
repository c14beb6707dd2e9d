package fixedwidth

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/charset"
)

func TestAppend(t *testing.T) {
	for _, c := range []struct {
		value string
		field Field
		want  string
	}{
		{"ab", Field{5, ".", Left, All}, "ab..."},
		{"ab", Field{5, ".", Centre, All}, ".ab.."},
		{"é😀", Field{5, ".", Right, All}, "..é😀"},
		{"abcde", Field{2, ".", Left, All}, "abcde"},
		{"abcde", Field{2, ".", Left, Left}, "ab"},
		{"abcde", Field{2, ".", Left, Middle}, "bc"},
		{"a😀b", Field{2, ".", Left, Right}, "b."},
	} {
		if got, _ := new(Ruler).Append(nil, c.value, &c.field); string(got) != c.want {
			t.Errorf("%q in %v is %q, want %q", c.value, c.field, got, c.want)
		}
	}
}

func FuzzCutUndoesAppend(f *testing.F) {
	f.Add("Zoë", "😀 x", uint8(2), true)
	f.Add("", "plain", uint8(0), false)
	f.Fuzz(func(t *testing.T, a, b string, spare uint8, inBytes bool) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) || strings.Contains(a+b, "_") {
			t.Skip()
		}
		var ruler Ruler
		if inBytes {
			ruler.Bytes, _ = charset.Lookup("UTF-8")
		}
		fields := []Field{{len(a) + int(spare), "_", Centre, Left}, {len(b), "_", Right, Left}}
		line, _ := ruler.Append(nil, a, &fields[0])
		line, _ = ruler.Append(line, b, &fields[1])
		got, err := ruler.Cut(nil, string(line), fields)
		if err != nil || len(got) != 2 || fields[0].Unpad(got[0]) != a || fields[1].Unpad(got[1]) != b {
			t.Errorf("%q is cut into %q, %v", line, got, err)
		}
	})
}

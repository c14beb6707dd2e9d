package transform

import (
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/delimited"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// FuzzCSVListReadsAsFilesDo holds the splitter of one value, which allocates nothing, to the reader of whole files.
func FuzzCSVListReadsAsFilesDo(f *testing.F) {
	for _, list := range []string{`a,,b,`, `"a,""b""",c`, `"a\"\n",b`, `"a"x,b`, `"open`, "a\nb", "\"a\nb\", \"c\""} {
		f.Add(list, false)
		f.Add(list, true)
	}
	f.Fuzz(func(t *testing.T, list string, backslash bool) {
		got, clean := (&csvList{",", `"`, backslash}).split(nil, list, new(lang.Arena))
		file := delimited.NewScanner(strings.NewReader(list), delimited.Dialect{Field: ",", Row: "\n", Quote: '"', Backslash: backslash})
		if file.Next() && clean && (file.Fault() != nil || !slices.Equal(got, file.Fields())) {
			t.Errorf("%q gives %q, but as a file %q, %v", list, got, file.Fields(), file.Fault())
		}
	})
}

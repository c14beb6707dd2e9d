package regex_test

import (
	"strings"
	"testing"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

// Backtracking would take 2^10000 steps on each of these.
func TestNestedRepetitionIsLinear(t *testing.T) {
	text := strings.Repeat("a", 10000) + "!"
	for _, source := range []string{`(a+)+b`, `(a*)*b`, `^(a|aa)+$`, `\b(\w+\s?)+$`} {
		if p := regex.MustCompile(source, 0); p.Matches(text) || p.Find(text) {
			t.Errorf("%s matches", source)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`(?i)(?<n>a+?)[^\d&&[b-y]]\1\Q.\E$`, "aAba.\n")
	f.Add(`(?xm)^\p{L}{1,2} # c`, "é\r\nb")
	f.Fuzz(func(t *testing.T, source, text string) {
		p, thrown := regex.Compile(source, 0)
		if thrown != nil {
			return
		}
		_ = lang.Try(func() { // the time limit may be reached
			if got := p.ReplaceAll(text, "$0"); got != text {
				t.Errorf("replacing each match by itself gave %q", got)
			}
			if p.Matches(text) && !p.Find(text) {
				t.Error("the whole text matches, but no part does")
			}
		})
	})
}

package java

import "testing"

// FuzzParse reads a text as an expression, as statements and as a source file. A fault must have a place in the text.
func FuzzParse(f *testing.F) {
	f.Add(`a.n == null ? "\u0041" : (String) (a.s + 1L).substring(0, (int) 2.5e1f)[0x1F] + new int[] { 'c' }.length`)
	f.Add(`a: for (Map<String, int[]> m : all) try (Reader r = null) { switch (k) { case 1: break a; } } catch (A | B e) { do i >>>= 1; while (e instanceof B); }`)
	f.Add(`package routines; import static a.B.*; /** doc */ public class C { static final int N = 1; @Override static <T> T f(T... x) throws E { return x[0]; } }`)
	f.Fuzz(func(t *testing.T, text string) {
		_, inExpr := ParseExpr(text)
		_, inProgram := ParseProgram(text, 0)
		_, inUnit := ParseUnit(text)
		for _, err := range []*SyntaxError{inExpr, inProgram, inUnit} {
			if err != nil && (err.Start < 0 || err.Start > err.End || err.End > len(text)) {
				t.Errorf("%q: %v is at %d to %d", text, err, err.Start, err.End)
			}
		}
		end := 0
		for _, token := range Tokens(text) {
			if token.Start < end || token.Text == "" {
				t.Fatalf("%q: the token %+v is out of order", text, token)
			}
			end = token.End()
		}
	})
}

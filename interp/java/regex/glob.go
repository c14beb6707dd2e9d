package regex

import "strings"

// FromGlob translates a file mask with *, ? and [a-z] or [!a-z] as the ORO library does for Talend.
func FromGlob(glob string) string {
	var out []byte
	inSet := false
	next := func(i int, chars string) bool { return i+1 < len(glob) && strings.IndexByte(chars, glob[i+1]) >= 0 }
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\' && next(i, "*?[]"):
			i++
			out = append(out, c, glob[i])
		case c == '[':
			if inSet, out = true, append(out, c); next(i, "!^") {
				i, out = i+1, append(out, '^')
			} else if next(i, "]") {
				i, out = i+1, append(out, ']')
			}
		case c == ']':
			inSet, out = false, append(out, c)
		case c == '*' && !inSet:
			out = append(out, ".*"...)
		case c == '?' && !inSet:
			out = append(out, '.')
		case c == '\\' || !inSet && strings.IndexByte("'+()|^$.{}", c) >= 0:
			out = append(out, '\\', c)
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

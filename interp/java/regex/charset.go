package regex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// charSet is a set of code points as sorted ranges that do not touch. Both engines are given explicit ranges, so
// neither one's idea of \w, case or a category matters.
type charSet []charRange

type charRange struct{ low, high rune }

func single(c rune) charSet { return charSet{{c, c}} }

// ranges reads pairs of bounds, as in "azAZ".
func ranges(bounds string) charSet {
	var set charSet
	for pair := range slices.Chunk([]rune(bounds), 2) {
		set = append(set, charRange{pair[0], pair[1]})
	}
	return set.union(nil)
}

func tables(list ...*unicode.RangeTable) charSet {
	var set charSet
	add := func(low, high, stride rune) {
		if stride == 1 {
			set = append(set, charRange{low, high})
			return
		}
		for c := low; c <= high; c += stride {
			set = append(set, charRange{c, c})
		}
	}
	for _, table := range list {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return set.union(nil)
}

func (s charSet) union(t charSet) charSet {
	all := slices.Concat(s, t)
	slices.SortFunc(all, func(a, b charRange) int { return cmp.Compare(a.low, b.low) })
	merged := all[:0]
	for _, r := range all {
		if last := len(merged) - 1; last >= 0 && r.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, r.high)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s charSet) complement() charSet {
	var gaps charSet
	next := rune(0)
	for _, r := range s {
		if r.low > next {
			gaps = append(gaps, charRange{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, charRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s charSet) intersect(t charSet) charSet {
	return s.complement().union(t.complement()).complement()
}

func (s charSet) contains(c rune) bool {
	i, _ := slices.BinarySearchFunc(s, c, func(r charRange, c rune) int { return cmp.Compare(r.high, c) })
	return i < len(s) && s[i].low <= c
}

// lastCased is the highest code point that has another case.
const lastCased = 0x1E943

// folded adds the other cases of each member. Without UnicodeCase, Java folds ASCII only.
func (s charSet) folded(flags Flags) charSet {
	if flags&CaseInsensitive == 0 {
		return s
	}
	limit := rune(unicode.MaxASCII)
	if flags&UnicodeCase != 0 {
		limit = lastCased
	}
	var others charSet
	for _, r := range s {
		for c := r.low; c <= min(r.high, limit); c++ {
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				if other <= limit {
					others = append(others, charRange{other, other})
				}
			}
		}
	}
	return s.union(others)
}

// String writes the set in the syntax that both engines share.
func (s charSet) String() string {
	if len(s) == 0 {
		return `[^\x{0}-\x{10FFFF}]`
	}
	if len(s) == 1 && s[0].low == s[0].high {
		return fmt.Sprintf(`\x{%X}`, s[0].low)
	}
	text := []byte{'['}
	for _, r := range s {
		text = fmt.Appendf(text, `\x{%X}-\x{%X}`, r.low, r.high)
	}
	return string(append(text, ']'))
}

var posixClasses = map[string]string{
	"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7f", "Alpha": "azAZ", "Digit": "09", "Alnum": "azAZ09",
	"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Blank": "  \t\t", "Cntrl": "\x00\x1f\x7f\x7f",
	"XDigit": "09afAF", "Space": "\t\r  ", "L1": "\x00\u00ff", "all": "\x00\U0010ffff",
}

var blocks = map[string]charRange{
	"basiclatin": {0, 0x7F}, "latin1supplement": {0x80, 0xFF}, "latinextendeda": {0x100, 0x17F},
	"latinextendedb": {0x180, 0x24F}, "ipaextensions": {0x250, 0x2AF}, "spacingmodifierletters": {0x2B0, 0x2FF},
	"combiningdiacriticalmarks": {0x300, 0x36F}, "greek": {0x370, 0x3FF}, "cyrillic": {0x400, 0x4FF},
	"hebrew": {0x590, 0x5FF}, "arabic": {0x600, 0x6FF}, "devanagari": {0x900, 0x97F}, "thai": {0xE00, 0xE7F},
	"latinextendedadditional": {0x1E00, 0x1EFF}, "generalpunctuation": {0x2000, 0x206F},
	"currencysymbols": {0x20A0, 0x20CF}, "hiragana": {0x3040, 0x309F}, "katakana": {0x30A0, 0x30FF},
	"cjkunifiedideographs": {0x4E00, 0x9FFF}, "hangulsyllables": {0xAC00, 0xD7AF},
	"halfwidthandfullwidthforms": {0xFF00, 0xFFEF}, "emoticons": {0x1F600, 0x1F64F},
}

func loose(name string) string {
	return strings.NewReplacer("_", "", " ", "", "-", "").Replace(strings.ToLower(name))
}

// property returns the set of \p{name}; nil if there is none such.
func property(name string, flags Flags) charSet {
	if key, value, found := strings.Cut(name, "="); found {
		switch loose(key) {
		case "blk", "block":
			name = "In" + value
		case "sc", "script", "gc", "generalcategory":
			name = "Is" + value
		}
	}
	if block, found := blocks[loose(strings.TrimPrefix(name, "In"))]; found && strings.HasPrefix(name, "In") {
		return charSet{block}
	}
	bare, prefixed := strings.CutPrefix(name, "Is")
	if table := unicode.Categories[bare]; table != nil {
		return tables(table)
	}
	bare, java := strings.CutPrefix(bare, "java")
	if prefixed || java || flags&UnicodeClasses != 0 {
		if set := unicodeProperty(loose(bare)); set != nil {
			return set
		}
	}
	for script, table := range unicode.Scripts {
		if prefixed && strings.EqualFold(script, bare) {
			return tables(table)
		}
	}
	return ranges(posixClasses[bare])
}

func unicodeProperty(name string) charSet {
	switch name {
	case "alphabetic", "alpha":
		return tables(unicode.L, unicode.Nl, unicode.Other_Alphabetic)
	case "alnum":
		return unicodeProperty("alpha").union(tables(unicode.Nd))
	case "word":
		return unicodeProperty("alnum").union(tables(unicode.M, unicode.Pc, unicode.Join_Control))
	case "letter":
		return tables(unicode.L)
	case "letterordigit":
		return tables(unicode.L, unicode.Nd)
	case "lowercase", "lower":
		return tables(unicode.Ll, unicode.Other_Lowercase)
	case "uppercase", "upper":
		return tables(unicode.Lu, unicode.Other_Uppercase)
	case "digit":
		return tables(unicode.Nd)
	case "punctuation", "punct":
		return tables(unicode.P)
	case "control", "cntrl", "isocontrol":
		return tables(unicode.Cc)
	case "whitespace", "space":
		return tables(unicode.White_Space)
	case "spacechar":
		return tables(unicode.Z)
	case "ideographic":
		return tables(unicode.Ideographic)
	}
	return nil
}

// shorthand returns the set of \d, \w and their like; nil for any other letter.
func shorthand(letter rune, flags Flags) charSet {
	var set charSet
	wide := ""
	switch unicode.ToLower(letter) {
	case 'd':
		set, wide = ranges("09"), "digit"
	case 's':
		set, wide = ranges(posixClasses["Space"]), "space"
	case 'w':
		set, wide = ranges("azAZ09__"), "word"
	case 'h':
		set = ranges("\t\t\u180e\u180e").union(tables(unicode.Zs))
	case 'v':
		set = ranges("\n\r\u0085\u0085\u2028\u2029")
	default:
		return nil
	}
	if wide != "" && flags&UnicodeClasses != 0 {
		set = unicodeProperty(wide)
	}
	if unicode.IsUpper(letter) {
		return set.complement()
	}
	return set
}

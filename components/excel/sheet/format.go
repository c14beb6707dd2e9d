package sheet

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Format is a number format, such as #,##0.00.
type Format struct {
	// Code is empty for General.
	Code   string
	IsDate bool
}

// Define returns the id of a format, and adds it to those that a workbook defines if it is not among them.
func Define(defined map[int]string, code string) (id int, isNew bool) {
	if code == "" {
		return 0, false
	}
	id = 164 // the lower ones are built in
	for _, other := range slices.Sorted(maps.Keys(defined)) {
		if defined[other] == code {
			return other, false
		}
		id = max(id, other+1)
	}
	defined[id] = code
	return id, true
}

var builtIn = [...]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: `"$"#,##0;("$"#,##0)`, 6: `"$"#,##0;("$"#,##0)`,
	7: `"$"#,##0.00;("$"#,##0.00)`, 8: `"$"#,##0.00;("$"#,##0.00)`, 9: "0%", 10: "0.00%", 11: "0.00E+00",
	14: "m/d/yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
}

// FormatOf returns the format with an id, given those that the workbook defines.
func FormatOf(id int, defined map[int]string) Format {
	code, found := defined[id]
	switch {
	case found:
	case id >= 27 && id <= 36 || id >= 50 && id <= 58: // the dates of East Asian locales
		code = "yyyy-mm-dd"
	case id >= 0 && id < len(builtIn):
		code = builtIn[id]
	}
	var symbols strings.Builder
	for piece, literal := range pieces(code) {
		if !literal {
			symbols.WriteString(strings.ToLower(piece))
		}
	}
	first, _, _ := strings.Cut(symbols.String(), ";")
	switch {
	case strings.Contains(first, "general"):
	case strings.ContainsAny(first, "ymdhs") && !strings.ContainsAny(first, "#?"):
		return Format{Code: code, IsDate: true}
	case strings.ContainsAny(first, "0#") && !strings.Contains(first, "/"):
		return Format{Code: code}
	}
	return Format{}
}

// pieces cuts a format into literal text and runs of one symbol. It leaves out colours, conditions and padding.
func pieces(code string) iter.Seq2[string, bool] {
	return func(yield func(piece string, literal bool) bool) {
		for rest := code; rest != ""; {
			first, size := utf8.DecodeRuneInString(rest)
			piece, literal := "", true
			switch after := rest[size:]; {
			case first == '"':
				piece, rest, _ = strings.Cut(after, `"`)
			case first == '\\' || first == '_' || first == '*':
				_, size = utf8.DecodeRuneInString(after)
				if rest = after[size:]; first == '\\' {
					piece = after[:size]
				}
			case first == '[':
				piece, rest, _ = strings.Cut(after, "]")
				if currency, found := strings.CutPrefix(piece, "$"); found {
					piece, _, _ = strings.Cut(currency, "-")
				} else if literal = strings.Trim(piece, "hmsHMS") != ""; literal {
					piece = ""
				}
			case len(rest) >= 5 && strings.EqualFold(rest[:5], "AM/PM"):
				piece, rest, literal = "a", rest[5:], false
			default:
				after = strings.TrimLeft(after, rest[:size])
				piece, rest, literal = rest[:len(rest)-len(after)], after, false
			}
			if piece != "" && !yield(piece, literal) {
				return
			}
		}
	}
}

// javaPattern builds a pattern in which literal text is quoted.
type javaPattern struct {
	strings.Builder
	quoted bool
}

func (p *javaPattern) add(text string, literal bool) {
	if literal != p.quoted {
		p.WriteByte('\'')
	}
	p.quoted = literal
	p.WriteString(strings.ReplaceAll(text, "'", "''"))
}

// Java returns the format as a pattern of SimpleDateFormat or DecimalFormat.
func (f Format) Java() string {
	var pattern javaPattern
	if f.IsDate {
		f.datePattern(&pattern)
	} else {
		f.numberPattern(&pattern)
	}
	pattern.add("", false)
	return pattern.String()
}

func (f Format) numberPattern(pattern *javaPattern) {
	previous, negative := "", false
	for piece, literal := range pieces(f.Code) {
		switch {
		case literal || !strings.ContainsAny(piece, "0#?.,%Ee+;"):
			pattern.add(piece, true)
		case piece[0] == ';' && negative:
			return
		case piece == "+" && strings.EqualFold(previous, "E"):
		default:
			negative = negative || piece[0] == ';'
			pattern.add(strings.ToUpper(strings.ReplaceAll(piece, "?", "#")), false)
		}
		previous = piece
	}
}

func (f Format) datePattern(pattern *javaPattern) {
	var fields []byte // the letter of each field, which tells months from minutes
	for piece, literal := range pieces(f.Code) {
		if letter := piece[0] | 0x20; !literal && strings.IndexByte("ymdhsa", letter) >= 0 {
			fields = append(fields, letter)
		}
	}
	order, at := " "+string(fields)+" ", 0
	for piece, literal := range pieces(f.Code) {
		letter, count := piece[0]|0x20, len(piece)
		switch {
		case literal:
		case piece[0] == ';':
			return
		case piece[0] == '0' && order[at] == 's':
			pattern.add("SSS", false)
			continue
		}
		if literal || strings.IndexByte("ymdhsa", letter) < 0 {
			pattern.add(piece, true)
			continue
		}
		switch at++; {
		case letter == 'm' && order[at-1] != 'h' && order[at+1] != 's':
			letter = 'M'
		case letter == 'h' && !strings.Contains(order, "a"):
			letter = 'H'
		case letter == 'd' && count > 2:
			letter = 'E'
		}
		pattern.add(strings.Repeat(string(letter), count), false)
	}
}

// DateFormat returns the number format that shows a date as a SimpleDateFormat pattern does, less its time zone.
func DateFormat(pattern string) string {
	var code strings.Builder
	for rest := pattern; rest != ""; {
		_, size := utf8.DecodeRuneInString(rest)
		after := strings.TrimLeft(rest, rest[:size])
		run := rest[:len(rest)-len(after)]
		switch letter := rest[0]; {
		case letter == '\'':
			run, after, _ = strings.Cut(rest[1:], "'")
			run = `"` + strings.ReplaceAll(run, `"`, "") + `"`
		case letter == 'S':
			run = strings.Repeat("0", min(len(run), 3))
		case letter == 'a':
			run = "AM/PM"
		case letter == 'E':
			run = "dddd"[:max(3, min(len(run), 4))]
		case letter == 'k' || letter == 'K':
			run = strings.Repeat("h", len(run))
		case strings.IndexByte("yYMdHhms -/:.,", letter) >= 0:
		case letter|0x20 >= 'a' && letter|0x20 <= 'z':
			run = ""
		default:
			run = strings.Repeat(`\`+rest[:size], len(run)/size)
		}
		code.WriteString(run)
		rest = after
	}
	return code.String()
}

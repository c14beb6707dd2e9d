package jobtest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// differenceInRows describes the first value that differs, or returns "". Both have the same columns.
func differenceInRows(got, want *Rows) string {
	for row := range min(len(got.Values), len(want.Values)) {
		for i, name := range want.Columns {
			// CSV cannot hold a CR before a line break.
			if have := got.Values[row][i]; strings.ReplaceAll(have, "\r\n", "\n") != want.Values[row][i] {
				return fmt.Sprintf("row %d, column %s: got %q, want %q", row+1, name, have, want.Values[row][i])
			}
		}
	}
	switch have, wanted := len(got.Values), len(want.Values); {
	case have > wanted:
		return fmt.Sprintf("got %d rows, want %d; row %d is %q", have, wanted, wanted+1, strings.Join(got.Values[wanted], ","))
	case have < wanted:
		return fmt.Sprintf("got %d rows, want %d; row %d should be %q", have, wanted, have+1, strings.Join(want.Values[have], ","))
	}
	return ""
}

// differenceInText describes the first line that differs, or returns "". If the text looks delimited, it names the field.
func differenceInText(got, want string) string {
	if got == want {
		return ""
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	if strings.ContainsRune(got+want, 0) {
		return fmt.Sprintf("byte %d differs; for a workbook or an archive, expect the rows of its link instead", at+1)
	}
	start := strings.LastIndexByte(want[:at], '\n') + 1
	line := strings.Count(want[:start], "\n") + 1
	if strings.ReplaceAll(got, "\r\n", "\n") == strings.ReplaceAll(want, "\r\n", "\n") {
		return fmt.Sprintf("row %d: only the line endings differ: got %s, want %s", line, ending(got[at]), ending(want[at]))
	}
	place := fmt.Sprintf("row %d, %s", line, columnAt(want, want[start:at]))
	return fmt.Sprintf("%s\n  got:  %s\n  want: %s", place, excerpt(got, start, at), excerpt(want, start, at))
}

func ending(first byte) string { return map[byte]string{'\r': "CR LF", '\n': "LF"}[first] }

// columnAt names the place after the start of a line: its field, by the separator that the text's first line has most of.
func columnAt(text, before string) string {
	header, _, _ := strings.Cut(text, "\n")
	separator := slices.MaxFunc([]string{";", ",", "\t", "|"}, func(a, b string) int { return strings.Count(header, a) - strings.Count(header, b) })
	character := fmt.Sprintf("character %d", utf8.RuneCountInString(before)+1)
	if !strings.Contains(header, separator) {
		return character
	}
	field := 1
	for i, part := range strings.Split(before, `"`) {
		if i%2 == 0 { // outside quotes
			field += strings.Count(part, separator)
		}
	}
	return fmt.Sprintf("column %d (%s)", field, character)
}

// excerptWidth is how much of a line is shown on each side of a difference.
const excerptWidth = 60

func excerpt(text string, lineStart, at int) string {
	if lineStart == len(text) {
		return "no more rows"
	}
	line, _, ended := strings.Cut(text[at:], "\n")
	shown := fmt.Sprintf("%q", text[max(lineStart, at-excerptWidth):at]+line[:min(len(line), excerptWidth)])
	if !ended && line == "" {
		shown += " and no line break"
	}
	return shown
}

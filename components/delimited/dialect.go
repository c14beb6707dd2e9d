// Package delimited reads and writes delimited files, with and without CSV quoting.
package delimited

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/text"
)

// Specs lists the family.
func Specs() []*component.Spec { return []*component.Spec{fileInput, fileOutput, fixedFlowInput} }

// Dialect says how text is cut into rows and fields, by Talend's rules.
type Dialect struct {
	// Field may be empty, for whole lines. The Row separator "\n" also matches CR LF and a lone CR.
	Field, Row string
	// Quote switches CSV quoting on. Inside quotes a quote is doubled, unless Backslash escapes it.
	Quote     byte
	Backslash bool
	// RowFirst tests for the row separator before the field separator.
	RowFirst  bool
	SkipEmpty bool
}

// CSV returns the dialect of Talend's CSV option, which uses only the first character of each separator.
func CSV(field, row, enclosure, escape string) (Dialect, error) {
	d := Dialect{Field: firstCharacter(field), Row: firstCharacter(row), Backslash: strings.HasPrefix(escape, `\`)}
	if d.Row == "\r" {
		d.Row = "\n"
	}
	switch {
	case field == "" || row == "":
		return d, errors.New("with CSV_OPTION the field and row separators cannot be empty")
	case enclosure != "" && enclosure[0] >= utf8.RuneSelf:
		return d, fmt.Errorf("TEXT_ENCLOSURE must be an ASCII character, not %q", enclosure)
	case enclosure != "":
		d.Quote = enclosure[0]
	}
	return d, nil
}

func firstCharacter(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

func (d *Dialect) anyNewline() bool { return d.Row == "\n" }

// The settings that reading and writing share.
var sharedSettings = []component.Setting{
	component.String("FIELDSEPARATOR", `";"`, "What stands between fields. With CSV_OPTION only its first character counts."),
	component.String("ROWSEPARATOR", `"\n"`, `What ends a row. When reading, "\n" also matches CR LF and a lone CR.`),
	component.Flag("CSV_OPTION", false, "Fields may be quoted. When writing, all are."),
	component.String("CSVROWSEPARATOR", `"\n"`, "Replaces ROWSEPARATOR under CSV_OPTION."),
	component.String("TEXT_ENCLOSURE", `"""`, "The quote character."),
	component.String("ESCAPE_CHAR", `"""`, "A backslash makes backslash the escape inside quotes; anything else means that quotes are doubled."),
	component.Encoding(),
	component.Flag("ADVANCED_SEPARATOR", false, "Numbers use the two separators below."),
	component.String("THOUSANDS_SEPARATOR", `","`, "Groups the digits of a number."),
	component.String("DECIMAL_SEPARATOR", `"."`, "Stands before the decimals."),
}

// format is those settings, checked.
type format struct {
	csv                       bool
	field, row, quote, escape component.Value[string]
	thousands, decimal        component.Value[string]
}

func checkFormat(n *component.Node) format {
	f := format{csv: n.Flag("CSV_OPTION"), field: n.String("FIELDSEPARATOR")}
	rowSetting := "ROWSEPARATOR"
	if f.csv {
		f.quote, f.escape = n.Quote("TEXT_ENCLOSURE"), n.Quote("ESCAPE_CHAR")
		// Items from before Talend 5 have only ROWSEPARATOR, and people who write scripts expect it to count.
		if n.Given("CSVROWSEPARATOR") || !n.Given("ROWSEPARATOR") {
			rowSetting = "CSVROWSEPARATOR"
		}
	}
	f.row = n.String(rowSetting)
	if n.Flag("ADVANCED_SEPARATOR") {
		f.thousands, f.decimal = n.String("THOUSANDS_SEPARATOR"), n.String("DECIMAL_SEPARATOR")
	}
	return f
}

func (f format) textOptions(r *component.Run) text.Options {
	return text.Options{Policy: r.Env.Policy, Thousands: firstCharacter(f.thousands.Get(r)), Decimal: firstCharacter(f.decimal.Get(r))}
}

// Package text turns text into column values and back, as Talend's file components and extractors do.
package text

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
	"github.com/jobscript/jobscript/interp/policy"
)

// Options are a component's settings that bear on a value's text. The zero value is Talend's default.
type Options struct {
	Policy policy.LikeTalend
	// Thousands and Decimal are the advanced separators; both are empty when that option is off.
	Thousands, Decimal string
	// Charset is that of byte[] values; nil is UTF-8.
	Charset *charset.Charset

	// StrictDates refuses impossible dates even like Talend. Decode reads 0x10 and 010 as hexadecimal and octal.
	StrictDates, Decode bool
	// ListSeparator is the regular expression between the items of [a;b].
	ListSeparator string
	// EmptyIsZero gives a primitive its type default for empty text, instead of an error.
	// EmptyIsNull gives a String null for empty text, instead of "".
	EmptyIsZero, EmptyIsNull bool

	// NoExponent prints floats as tLogRow does.
	NoExponent bool
}

// DefaultDatePattern is the pattern of a date column that has none.
const DefaultDatePattern = "dd-MM-yyyy"

// ErrEmpty is the error for empty text in a column that is neither nullable nor has a default.
var ErrEmpty = errors.New("the value is empty")

// Parser reads the values of one column. It is safe from several threads.
type Parser struct {
	Column *batch.Column
	// Default is the value for empty text, or nil.
	Default lang.Object

	options Options
	bits    int
	grouped bool
	pattern *dates.Pattern
	broken  error // why pattern is nil
}

// NewParser returns the parser of a column.
func NewParser(column *batch.Column, options Options) *Parser {
	kind := column.Type.Kind
	p := &Parser{Column: column, options: options}
	p.bits = [lang.KindObject + 1]int{lang.KindByte: 8, lang.KindShort: 16, lang.KindInt: 32, lang.KindLong: 64, lang.KindFloat: 32, lang.KindDouble: 64}[kind]
	p.grouped = options.Thousands+options.Decimal != "" && (p.bits > 0 || kind == lang.KindDecimal)
	if kind == lang.KindDate {
		p.pattern, p.broken = dates.Compile(cmp.Or(column.Pattern, DefaultDatePattern))
	}
	return p
}

// Parse stores the value of a text in a row. After an error the row holds the type default.
// A String is stored as the same view, not copied.
func (p *Parser) Parse(v *batch.Vector, row int, text string) error {
	if text == "" {
		return p.empty(v, row)
	}
	if p.grouped {
		text = p.ungroup(text)
	}
	v.Null[row] = false
	err := p.parse(v, row, text)
	if err != nil {
		v.SetDefault(row)
	}
	return err
}

// ParseAll is Parse for a whole column, which is faster. It calls bad for each row that fails.
func (p *Parser) ParseAll(v *batch.Vector, texts []string, bad func(row int, err error)) {
	v.Resize(len(texts))
	clear(v.Null)
	for row := p.parseCommon(v, texts, 0); row < len(texts); row = p.parseCommon(v, texts, row+1) {
		if err := p.Parse(v, row, texts[row]); err != nil {
			bad(row, err)
		}
	}
}

// parseCommon reads texts from a row on while they have their type's most common form, and returns where it stopped.
func (p *Parser) parseCommon(v *batch.Vector, texts []string, row int) int {
	switch kind := p.Column.Type.Kind; {
	case p.grouped:
	case (kind == lang.KindInt || kind == lang.KindLong) && !p.options.Decode:
		return row + lang.SmallIntegers(v.Ints[row:], texts[row:])
	case kind == lang.KindDecimal:
		return row + lang.SmallDecimals(v.Decimals[row:], texts[row:])
	case kind == lang.KindDate && p.pattern != nil:
		return row + p.pattern.ParseExact(texts[row:], time.Local, func(i int, millis int64) { v.Dates[row+i] = lang.Date{Millis: millis} })
	}
	return row
}

// KeepsText reports whether every text, even an empty one, is its own value.
func (p *Parser) KeepsText() bool {
	return p.Column.Type.Kind == lang.KindString && p.Default == nil && !p.options.EmptyIsNull
}

func (p *Parser) empty(v *batch.Vector, row int) error {
	switch t := p.Column.Type; {
	case p.Default != nil:
		v.Set(row, p.Default)
	case (t.Kind == lang.KindString || t.Class == lang.ObjectClass) && !p.options.EmptyIsNull:
		v.Set(row, "")
	default:
		if v.SetDefault(row); t.IsPrimitive() && !p.options.EmptyIsZero {
			return ErrEmpty
		}
	}
	return nil
}

func (p *Parser) ungroup(text string) string {
	if p.options.Thousands != "" {
		text = strings.ReplaceAll(text, p.options.Thousands, "")
	}
	if p.options.Decimal != "" {
		text = strings.ReplaceAll(text, p.options.Decimal, ".")
	}
	return text
}

func (p *Parser) parse(v *batch.Vector, row int, text string) error {
	var thrown *lang.Throwable
	switch kind := p.Column.Type.Kind; kind {
	case lang.KindString:
		v.Strings[row] = text
	case lang.KindBoolean:
		v.Ints[row] = batch.Bit(text == "1" || strings.EqualFold(text, "true"))
	case lang.KindChar:
		v.Ints[row] = int64(lang.Chars(text[:min(len(text), 4)])[0])
	case lang.KindByte, lang.KindShort, lang.KindInt, lang.KindLong:
		if p.options.Decode || kind == lang.KindByte {
			v.Ints[row], thrown = lang.DecodeInteger(text, p.bits)
		} else {
			v.Ints[row], thrown = lang.ParseInteger(text, 10, p.bits)
		}
	case lang.KindFloat, lang.KindDouble:
		v.Floats[row], thrown = lang.ParseFloat(text, p.bits)
	case lang.KindDecimal:
		var err error
		if v.Decimals[row], err = decimal.Parse(text); err != nil {
			thrown = lang.NewThrowable(lang.NumberFormat, "%v", err)
		}
	case lang.KindDate:
		return p.date(v, row, lang.Trim(text))
	default:
		return p.object(v, row, text)
	}
	if thrown != nil {
		return thrown
	}
	return nil
}

func (p *Parser) date(v *batch.Vector, row int, text string) error {
	switch {
	case text == "":
		v.SetDefault(row)
		return nil
	case p.broken != nil:
		return lang.NewThrowable(lang.IllegalArgument, "%v", p.broken)
	}
	millis, err := p.pattern.ParseField(text, time.Local, p.options.StrictDates)
	v.Dates[row] = lang.Date{Millis: millis}
	switch {
	case err == nil:
		return nil
	case !errors.Is(err, dates.ErrImpossible):
		return lang.NewThrowable(lang.RuntimeException, "%v", err)
	case p.options.Policy.Has(policy.Dates):
		return nil
	}
	return &policy.Strict{Case: policy.Dates, Err: lang.NewThrowable(lang.RuntimeException, "%q is no real date in the pattern %s", text, p.pattern)}
}

// ParseDocument is set by the package that defines the Document type.
var ParseDocument func(text string) (lang.Object, error)

func (p *Parser) object(v *batch.Vector, row int, text string) (err error) {
	switch t := p.Column.Type; {
	case t.Elem != nil && p.options.Charset != nil:
		v.Objects[row], _ = p.options.Charset.Encode([]byte{}, lang.Bytes(text))
	case t.Elem != nil:
		v.Objects[row] = []byte(text)
	case t.Class == lang.ListClass:
		v.Objects[row], err = p.list(strings.Clone(text))
	case t.Class == lang.DocumentClass && ParseDocument != nil:
		v.Objects[row], err = ParseDocument(strings.Clone(text))
	case t.Class == lang.ObjectClass:
		v.Objects[row] = text
	default:
		err = fmt.Errorf("%s cannot be read from text", p.Column.TypeID())
	}
	return err
}

func (p *Parser) list(text string) (lang.Object, error) {
	if len(text) < 2 || text[0] != '[' || text[len(text)-1] != ']' {
		return &lang.List{Items: []lang.Object{text}}, nil
	}
	separator, thrown := regex.Compile(cmp.Or(p.options.ListSeparator, ","), 0)
	if thrown != nil {
		return nil, thrown
	}
	return &lang.List{Items: lang.NewArray(lang.StringType, separator.Split(text[1:len(text)-1], -1)).Items}, nil
}

// BadValue is a field that could not be read.
type BadValue struct {
	Column *batch.Column
	Text   string
	// Link is the name of the component's main output, which Talend's message mentions.
	Link string
	Err  error
}

func (b *BadValue) Error() string {
	kind := strings.TrimPrefix(b.Column.TypeID(), "id_")
	switch _, strict := errors.AsType[*policy.Strict](b.Err); {
	case errors.Is(b.Err, ErrEmpty):
		return fmt.Sprintf("column %s is empty: make it nullable or give it a default", b.Column.Name)
	case lang.IsSecretName(b.Column.Name):
	case strict:
		return fmt.Sprintf("column %s: %s", b.Column.Name, strings.TrimPrefix(b.Err.Error(), lang.RuntimeException.Name+": "))
	case b.Column.Type.Kind == lang.KindDate:
		return fmt.Sprintf("column %s: %.80q does not fit the date pattern %s", b.Column.Name, b.Text, cmp.Or(b.Column.Pattern, DefaultDatePattern))
	default:
		return fmt.Sprintf("column %s: %.80q is not a valid %s%s", b.Column.Name, b.Text, kind, b.advice())
	}
	return fmt.Sprintf("column %s is not a valid %s", b.Column.Name, kind)
}

func (b *BadValue) advice() string {
	trimmed := lang.Trim(b.Text)
	switch {
	case strings.EqualFold(trimmed, b.Column.Name):
		return "; this looks like the header, so raise HEADER"
	case trimmed == "":
		return "; it holds only spaces, so trim the field"
	case trimmed != b.Text:
		return "; trim the field to drop the spaces"
	case strings.Contains(b.Text, ",") && strings.Trim(b.Text, "+-0123456789,. ") == "":
		return "; for a comma in a number, set ADVANCED_SEPARATOR"
	case strings.HasPrefix(b.Text, `"`):
		return "; for quoted fields, set CSV_OPTION"
	}
	return ""
}

// Unwrap gives the exception that Talend throws, whose message is what a reject row carries.
func (b *BadValue) Unwrap() []error {
	if errors.Is(b.Err, ErrEmpty) {
		return []error{lang.NewThrowable(lang.RuntimeException,
			"Value is empty for column : '%s' in '%s' connection, value is invalid or this column should be nullable or have a default value.", b.Column.Name, b.Link)}
	}
	return []error{lang.NewThrowable(lang.RuntimeException, "Couldn't parse value for column '%s' in '%s', value is '%s'. Details: %s",
		b.Column.Name, b.Link, b.Text, lang.AsThrowable(b.Err)), b.Err}
}

// Cause returns the bare exception behind a [BadValue], which is all that some components report, or else err.
func Cause(err error) error {
	if bad, ok := errors.AsType[*BadValue](err); ok {
		return bad.Err
	}
	return err
}

// RowParser reads whole rows.
type RowParser struct {
	Columns []*Parser
	Link    string
}

// NewRowParser returns the parsers of a schema. defaults, if not nil, has each column's default value or nil.
func NewRowParser(schema batch.Schema, defaults []lang.Object, link string, options Options) *RowParser {
	r := &RowParser{Link: link}
	for i := range schema {
		if r.Columns = append(r.Columns, NewParser(&schema[i], options)); defaults != nil {
			r.Columns[i].Default = defaults[i]
		}
	}
	return r
}

// Parse fills a row from its fields; missing ones are empty. It tries every column and returns the first *BadValue.
func (r *RowParser) Parse(b *batch.Batch, row int, fields []string) (first error) {
	for i, column := range r.Columns {
		text := ""
		if i < len(fields) {
			text = fields[i]
		}
		if err := column.Parse(b.Cols[i], row, text); err != nil && first == nil {
			first = &BadValue{Column: column.Column, Text: strings.Clone(text), Link: r.Link, Err: err}
		}
	}
	return first
}

package transform

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// The parts of tSchemaComplianceCheck's errorCode.
const (
	typeFault   = 2
	nullFault   = 4
	lengthFault = 8
	manyColumns = 16
)

// inspector holds rows to the demands of tSchemaComplianceCheck, on one lane.
type inspector struct {
	schema  batch.Schema
	demands []demand
	isDate  []func() bool
	cuts    bool
	measure *charset.Charset // nil to count characters

	scratch []byte
	code    int
	faults  []string
}

func newInspector(l *component.Lane, demands []demand, cuts bool, measure *charset.Charset) *inspector {
	p := &inspector{schema: l.Node.Schema, demands: demands, isDate: make([]func() bool, len(demands)), cuts: cuts, measure: measure}
	for i := range demands {
		if demands[i].isDate != nil {
			p.isDate[i] = lang.As[bool](l.Java.Expr(demands[i].isDate))
		}
	}
	return p
}

// inspect returns the errorCode and errorMessage of the lane's current row; the code is 0 for a good one.
func (p *inspector) inspect(in *batch.Batch, row int) (code int, message string) {
	for i := range p.demands {
		p.code, p.faults = 0, p.faults[:0]
		if p.inspectValue(&p.demands[i], in.Cols[i], row); p.code == 0 {
			continue
		}
		if code != 0 {
			p.code, message = manyColumns, message+";"
		}
		code, message = p.code, message+p.schema[i].Name+":"+strings.Join(p.faults, "|")
	}
	return code, message
}

func (p *inspector) fault(code int, what string) {
	p.code, p.faults = p.code+code, append(p.faults, what)
}

func (p *inspector) inspectValue(d *demand, values *batch.Vector, row int) {
	value, textual := "", p.schema[d.column].IsText()
	if values.Storage == batch.InStrings {
		value = values.Strings[row]
	} else if textual {
		value = lang.ToString(values.Get(row))
	}
	absent := values.Null[row] || textual && value == "" && d.emptyIsNull
	if absent && !d.nullable {
		p.fault(nullFault, "empty or null")
	}
	if d.wrongDate != "" {
		p.fault(typeFault, d.wrongDate)
	}
	if values.Null[row] || absent && d.nullable {
		return
	}
	if isDate := p.isDate[d.column]; isDate != nil {
		valid := false
		if lang.Try(func() { valid = isDate() }) != nil || !valid {
			p.fault(typeFault, wrongDate)
		}
	} else if textual && !spells(d.kind, value) {
		p.fault(typeFault, "wrong type")
	}
	if d.sized && d.length > 0 {
		p.inspectLength(d.length, values, row)
	}
	if d.kind == "BigDecimal" && d.precision != batch.Unset {
		p.inspectPrecision(p.text(values, row), d)
	}
}

// spells reports whether the valueOf method of a class accepts a text.
func spells(class, value string) bool {
	var thrown *lang.Throwable
	switch class {
	case "Boolean":
		return value == "true" || value == "false"
	case "Character":
		return lang.Length(value) == 1
	case "BigDecimal":
		_, err := decimal.Parse(value)
		return err == nil
	case "Byte":
		_, thrown = lang.ParseInteger(value, 10, 8)
	case "Short":
		_, thrown = lang.ParseInteger(value, 10, 16)
	case "Integer":
		_, thrown = lang.ParseInteger(value, 10, 32)
	case "Long":
		_, thrown = lang.ParseInteger(value, 10, 64)
	case "Float", "Double":
		_, thrown = lang.ParseFloat(value, 64)
	}
	return thrown == nil
}

// text returns a value as Java prints it, but without an exponent. It is valid until the next call.
func (p *inspector) text(values *batch.Vector, row int) string {
	switch values.Type.Kind {
	case lang.KindString:
		return values.Strings[row]
	case lang.KindInt, lang.KindLong:
		p.scratch = strconv.AppendInt(p.scratch[:0], values.Ints[row], 10)
	case lang.KindDecimal:
		p.scratch = values.Decimals[row].AppendPlain(p.scratch[:0])
	default:
		return lang.ToString(values.Get(row))
	}
	return lang.View(p.scratch)
}

func (p *inspector) inspectLength(limit int, values *batch.Vector, row int) {
	value, isString := p.text(values, row), values.Storage == batch.InStrings
	size := lang.Length(value)
	if p.measure != nil && isString {
		p.scratch, _ = p.measure.Encode(p.scratch[:0], lang.Bytes(value))
		size = len(p.scratch)
	}
	switch {
	case size <= limit:
	case !p.cuts || !isString:
		p.fault(lengthFault, "exceed max length")
	case p.measure == nil:
		values.Strings[row] = jdk.Substring(value, 0, int32(limit))
	default:
		for len(p.scratch) > limit {
			_, last := utf8.DecodeLastRuneInString(value)
			value = value[:len(value)-last]
			p.scratch, _ = p.measure.Encode(p.scratch[:0], lang.Bytes(value))
		}
		values.Strings[row] = value
	}
}

func (p *inspector) inspectPrecision(number string, d *demand) {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(number, "-"), "0"), ".")
	if len(strings.TrimRight(fraction, "0")) > d.precision {
		p.fault(lengthFault, "precision Non-matches")
	} else if len(whole)+d.precision > max(d.length, 0) {
		p.fault(lengthFault, "invalid Length setting is unsuitable for Precision")
	}
}

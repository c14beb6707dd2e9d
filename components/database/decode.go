package database

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// decoder sets a row of a vector from the text of a value that is not null, converting as JDBC's getters do.
type decoder func(v *batch.Vector, row int, text string) error

// reading says how one column of a result is read.
type reading struct {
	from resultColumn
	zone *time.Location
	trim bool
	// exact keeps what a java.sql.Timestamp has and a java.util.Date has not.
	exact bool
}

var (
	errNotANumber = errors.New("is not a number")
	errTooLarge   = errors.New("is out of range")
)

func (r reading) decoder(to *lang.Type) decoder {
	switch to.Kind {
	case lang.KindBoolean:
		return decodeBoolean
	case lang.KindByte:
		return r.integers(8)
	case lang.KindShort:
		return r.integers(16)
	case lang.KindInt:
		return r.integers(32)
	case lang.KindLong:
		return r.integers(64)
	case lang.KindChar:
		return decodeChar
	case lang.KindFloat:
		return floats(32)
	case lang.KindDouble:
		return floats(64)
	case lang.KindDecimal:
		return decodeDecimal
	case lang.KindDate:
		return r.decodeDate
	case lang.KindString:
		if r.trim {
			return func(v *batch.Vector, row int, text string) error { v.Strings[row] = lang.Trim(text); return nil }
		}
		return func(v *batch.Vector, row int, text string) error { v.Strings[row] = text; return nil }
	}
	if to.Same(lang.BytesType) {
		return r.decodeBytes
	}
	return r.objects()
}

func decodeBoolean(v *batch.Vector, row int, text string) error {
	switch strings.ToLower(lang.Trim(text)) {
	case "t", "1", "true", "y", "yes", "on":
		v.Ints[row] = 1
	case "f", "0", "false", "n", "no", "off", "":
		v.Ints[row] = 0
	default:
		number, err := strconv.ParseFloat(text, 64)
		if v.Ints[row] = batch.Bit(number != 0); err != nil {
			return errors.New("is not a Boolean")
		}
	}
	return nil
}

func (r reading) integers(bits int) decoder {
	if r.from.kind == boolKind {
		return decodeBoolean
	}
	return func(v *batch.Vector, row int, text string) (err error) {
		if v.Ints[row], err = strconv.ParseInt(text, 10, bits); err != nil {
			v.Ints[row], err = r.wholePart(text, bits)
		}
		return err
	}
}

func (r reading) wholePart(text string, bits int) (int64, error) {
	number, err := decimal.Parse(lang.Trim(text))
	if err != nil {
		return 0, errNotANumber
	}
	whole := number.BigInt()
	if r.exact && decimal.FromBig(whole, 0).Cmp(number) != 0 {
		return 0, errors.New("is not a whole number")
	}
	if limit := new(big.Int).Lsh(big.NewInt(1), uint(bits-1)); whole.Cmp(limit) >= 0 || whole.Cmp(limit.Neg(limit)) < 0 {
		return 0, errTooLarge
	}
	return whole.Int64(), nil
}

func decodeChar(v *batch.Vector, row int, text string) error {
	if v.Ints[row] = 0; text != "" {
		_, size := utf8.DecodeRuneInString(text)
		v.Ints[row] = int64(lang.Chars(text[:size])[0])
	}
	return nil
}

func floats(bits int) decoder {
	return func(v *batch.Vector, row int, text string) error {
		number, thrown := lang.ParseFloat(text, bits)
		if v.Floats[row] = number; thrown != nil {
			return errNotANumber
		}
		return nil
	}
}

func decodeDecimal(v *batch.Vector, row int, text string) (err error) {
	if v.Decimals[row], err = decimal.Parse(lang.Trim(text)); err != nil {
		return errNotANumber
	}
	return nil
}

func (r reading) decodeDate(v *batch.Vector, row int, text string) error {
	if strings.HasPrefix(text, "0000-00-00") { // MySQL's zero date
		v.SetDefault(row)
		return nil
	}
	date, err := parseTimestamp(text, r.zone)
	switch {
	case !r.exact:
		date.Nanos = 0
	case len(text) == len(dayPattern) && text[4] == '-':
		date.Flavor = lang.SQLDate
	case strings.Contains(text, ":"):
		date.Flavor = lang.Timestamp
	}
	v.Dates[row] = date
	return err
}

func (r reading) decodeBytes(v *batch.Vector, row int, text string) (err error) {
	if r.from.kind != hexKind {
		v.Objects[row] = append([]byte{}, text...)
		return nil
	}
	digits, isHex := strings.CutPrefix(text, `\x`)
	if v.Objects[row], err = hex.AppendDecode([]byte{}, lang.Bytes(digits)); err != nil || !isHex {
		return errors.New("is not in hexadecimal; set bytea_output to hex")
	}
	return nil
}

// objects boxes a value as the column's own type.
func (r reading) objects() decoder {
	natural := batch.NewVector(r.from.kind.javaType())
	natural.Resize(1)
	r.exact = true
	decode := r.decoder(natural.Type)
	return func(v *batch.Vector, row int, text string) error {
		natural.Null[0] = false
		err := decode(natural, 0, text)
		v.Objects[row] = lang.Detach(natural.Get(0))
		v.Null[row] = v.Objects[row] == nil
		return err
	}
}

// target is where a column of a result goes.
type target struct {
	vector *batch.Vector
	name   string
	decode decoder
}

func (t *target) set(row int, text string, null bool) error {
	switch v := t.vector; {
	case null && v.Type.IsPrimitive():
		return lang.NewThrowable(lang.RuntimeException, "Null value in non-Nullable column %s", t.name)
	case null:
		v.SetDefault(row)
	default:
		v.Null[row] = false
		if err := t.decode(v, row, text); err != nil {
			return lang.NewThrowable(lang.SQLException, "the column %s is a %s, and %s %v", t.name, v.Type.Boxed(), excerpt(text), err)
		}
	}
	return nil
}

func excerpt(text string) string {
	const longest = 80
	if len(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return strconv.Quote(text)
}

package excel

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/excel/sheet"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// readingStyle is one of Talend's three readers, each of which turns a cell into text in its own way.
type readingStyle uint8

const (
	userStyle   readingStyle = iota // .xlsx: numbers in full, and dates as Java prints them
	eventStyle                      // .xlsx: as the cell's format shows it
	legacyStyle                     // .xls: likewise, but with three decimals for General
)

// renderer turns cells into text and dates.
type renderer struct {
	book       *sheet.Book
	style      readingStyle
	realValues bool
	// rounded says that the last number lost digits to its format, until the user is warned.
	rounded, warned bool

	numberFormats map[string]*jdk.DecimalFormat
	datePatterns  map[string]*dates.Pattern
	rawOffset     int64
	arena         lang.Arena
}

func newRenderer(book *sheet.Book) *renderer {
	return &renderer{book: book, numberFormats: map[string]*jdk.DecimalFormat{}, datePatterns: map[string]*dates.Pattern{}, rawOffset: dates.RawOffset(time.Local)}
}

func (r *renderer) format(cell *sheet.Cell) sheet.Format {
	if int(cell.Style) < len(r.book.Formats) {
		return r.book.Formats[cell.Style]
	}
	return sheet.Format{}
}

func (r *renderer) isDate(cell *sheet.Cell) bool {
	return cell.Kind == sheet.Date || cell.Kind == sheet.Number && r.format(cell).IsDate
}

func valueOf(cell *sheet.Cell) float64 {
	value, _ := strconv.ParseFloat(cell.Text, 64) // the reader has checked it
	return value
}

// wall returns the time that a date cell shows.
func (r *renderer) wall(cell *sheet.Cell) (millis int64, isDate bool) {
	if !r.isDate(cell) {
		return 0, false
	}
	serial := valueOf(cell)
	if millis, isDate = r.book.Epoch.Wall(serial); r.style == legacyStyle {
		seconds, _ := dates.FloorDiv(millis+500, 1000)
		if millis = seconds * 1000; serial < 1 && r.book.Epoch == sheet.From1900 {
			millis -= sheet.DayMillis // a time of day is on 30 December 1899
		}
	}
	return millis, isDate
}

// date returns the moment at which the process's zone shows what a date cell does.
func (r *renderer) date(cell *sheet.Cell) (millis int64, isDate bool) {
	wall, isDate := r.wall(cell)
	if !isDate {
		return 0, false
	}
	guess := wall - dates.Offset(time.Local, wall-r.rawOffset)
	return wall - dates.Offset(time.Local, guess), true
}

// render returns a cell as text. pattern, if not nil, is for a date in USER_MODE.
func (r *renderer) render(cell *sheet.Cell, pattern *dates.Pattern) string {
	switch cell.Kind {
	case sheet.Boolean:
		value := strconv.FormatBool(cell.Text == "1")
		if r.style == eventStyle {
			return strings.ToUpper(value)
		}
		return value
	case sheet.Fault:
		if r.style == eventStyle && cell.Text != "" {
			return "ERROR:" + cell.Text
		}
		return ""
	case sheet.Number, sheet.Date:
		return r.dateText(cell, pattern)
	}
	return cell.Text
}

func (r *renderer) dateText(cell *sheet.Cell, pattern *dates.Pattern) string {
	millis, isDate := r.date(cell)
	switch format := r.format(cell); {
	case !isDate:
		return r.number(cell)
	case r.style != userStyle && format.IsDate:
		if pattern = r.datePatterns[format.Code]; pattern == nil {
			pattern = dates.MustCompile(format.Java())
			r.datePatterns[format.Code] = pattern
		}
		wall, _ := r.wall(cell)
		return r.arena.Keep(pattern.Append(r.arena.Text(), wall, time.UTC))
	case pattern != nil:
		return r.arena.Keep(pattern.Append(r.arena.Text(), millis, time.Local))
	}
	return lang.ToString(lang.Date{Millis: millis})
}

func (r *renderer) number(cell *sheet.Cell) string {
	format, inFull := r.format(cell), r.style == userStyle || r.realValues && !cell.Formula
	if format.IsDate {
		format = sheet.Format{}
	}
	if sheet.IsPlainNumber(cell.Text) && (inFull || format.Code == "" && len(cell.Text) <= 10 && !strings.Contains(cell.Text, ".")) {
		return cell.Text
	}
	value := valueOf(cell)
	if inFull {
		if cell.Formula {
			value = roundDigits(value, 15)
		}
		return r.arena.Keep(strconv.AppendFloat(r.arena.Text(), value, 'f', -1, 64))
	}
	shown := r.arena.Keep(r.appendShown(r.arena.Text(), value, format))
	if !r.warned {
		read, err := strconv.ParseFloat(strings.ReplaceAll(shown, ",", ""), 64)
		r.rounded = err == nil && math.Abs(read-value) > math.Abs(value)*1e-14
	}
	return shown
}

func roundDigits(value float64, digits int) float64 {
	var text [32]byte
	rounded, _ := strconv.ParseFloat(string(strconv.AppendFloat(text[:0], value, 'e', digits-1, 64)), 64)
	return rounded
}

func (r *renderer) appendShown(dst []byte, value float64, format sheet.Format) []byte {
	if r.style == legacyStyle {
		return r.numberFormat(format, "#.###").AppendDouble(dst, value)
	}
	const scientificFrom = 1e11
	switch size := math.Abs(value); {
	case format.Code != "":
		value = math.Nextafter(value, value*2) // rounds halves up, as Excel does
	case size >= scientificFrom || size > 0 && size <= 1e-10:
		return strconv.AppendFloat(dst, roundDigits(value, 6), 'E', -1, 64)
	case size < 1e10:
		value = roundDigits(value, 10)
	default:
		value = math.Round(value)
	}
	return r.numberFormat(format, "#.##########").AppendDouble(dst, value)
}

// numberFormat returns Java's counterpart of a format, or general if there is none.
func (r *renderer) numberFormat(format sheet.Format, general string) *jdk.DecimalFormat {
	compiled := r.numberFormats[format.Code]
	if compiled == nil {
		if format.Code == "" || lang.Try(func() { compiled = jdk.NewDecimalFormat(format.Java()) }) != nil {
			compiled = jdk.NewDecimalFormat(general)
		}
		r.numberFormats[format.Code] = compiled
	}
	return compiled
}

package dates

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Pattern is a compiled SimpleDateFormat pattern. It is immutable.
type Pattern struct {
	source    string
	elements  []element
	locale    *Locale
	layout    *layout // set if every field is a number of fixed width
	separated bool    // every field is a number that a separator ends
	// positional is set for the two patterns that Talend reads at fixed offsets.
	positional bool
	// loneMonth is set if the month is the only field, which changes its name in some languages.
	loneMonth bool
}

// element is a run of one pattern letter, or literal text if letter is 0.
type element struct {
	letter byte
	count  int
	text   string
	field  Field
	// abuts is set if a number follows at once, so that this field may take only count characters.
	abuts bool
}

const (
	patternLetters = "GyMdkHmsSEDFwWahKzZYuXL"
	maxPatterns    = 1024
)

// letterFields gives the field of each of patternLetters.
var letterFields = [len(patternLetters)]Field{
	Era, Year, Month, DayOfMonth, HourOfDay, HourOfDay, MinuteOfHour, SecondOfMinute, Millisecond, DayOfWeek, DayOfYear,
	DayOfWeekInMonth, WeekOfYear, WeekOfMonth, AmPm, HourOfHalfDay, HourOfHalfDay, ZoneOffset, ZoneOffset, Year, DayOfWeek,
	ZoneOffset, Month,
}

func (e *element) isNumber() bool {
	switch e.letter {
	case 0, 'G', 'E', 'a', 'z', 'Z', 'X':
		return false
	case 'M', 'L':
		return e.count <= 2
	}
	return true
}

var patterns boundedCache[string, *Pattern]

// Compile returns the pattern in the default locale. The error has the text of Java's IllegalArgumentException.
func Compile(pattern string) (*Pattern, error) {
	if p, found := patterns.get(pattern); found {
		return p, nil
	}
	p := &Pattern{source: strings.Clone(pattern), locale: US()}
	if err := p.split(); err != nil {
		return nil, err
	}
	fields := 0
	for i := range p.elements {
		e := &p.elements[i]
		e.abuts = i+1 < len(p.elements) && p.elements[i+1].isNumber()
		if e.letter != 0 {
			fields++
			p.loneMonth = fields == 1 && e.letter == 'M'
		}
	}
	p.layout, p.separated = newLayout(p.elements), isSeparated(p.elements)
	p.positional = pattern == "yyyy-MM-dd" || pattern == "yyyy-MM-dd HH:mm:ss"
	patterns.put(p.source, p, maxPatterns)
	return p, nil
}

// MustCompile is Compile for a pattern that is known to be right.
func MustCompile(pattern string) *Pattern {
	p, err := Compile(pattern)
	if err != nil {
		panic(err)
	}
	return p
}

func (p *Pattern) split() error {
	var literal []byte
	flush := func() {
		if len(literal) > 0 {
			p.elements, literal = append(p.elements, element{text: string(literal)}), nil
		}
	}
	quoted := false
	for rest := p.source; rest != ""; {
		c, size := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			literal, size = append(literal, c), 2
		case c == '\'':
			quoted = !quoted
		case quoted || c|0x20 < 'a' || c|0x20 > 'z':
			literal = append(literal, c)
		default:
			index := strings.IndexByte(patternLetters, c)
			if size = len(rest) - len(strings.TrimLeft(rest, rest[:1])); index < 0 {
				return fmt.Errorf("Illegal pattern character '%c'", c) //nolint:staticcheck // Java's text
			} else if c == 'X' && size > 3 {
				return fmt.Errorf("invalid ISO 8601 format: length=%d", size)
			}
			flush()
			p.elements = append(p.elements, element{letter: c, count: size, field: letterFields[index]})
		}
		rest = rest[size:]
	}
	if quoted {
		return errors.New("Unterminated quote") //nolint:staticcheck // Java's text
	}
	flush()
	return nil
}

// In returns the same pattern with the words and week rules of a locale.
func (p *Pattern) In(locale *Locale) *Pattern {
	if locale == p.locale {
		return p
	}
	localized := *p
	localized.locale = locale
	return &localized
}

// String returns the pattern as it was written.
func (p *Pattern) String() string { return p.source }

// Positional reports whether the pattern is one of the two that Talend reads at fixed offsets.
func (p *Pattern) Positional() bool { return p.positional }

// Locale returns the pattern's locale.
func (p *Pattern) Locale() *Locale { return p.locale }

// HasWords reports whether the pattern's text depends on the language.
func (p *Pattern) HasWords() bool {
	for _, e := range p.elements {
		if e.letter != 0 && !e.isNumber() && e.field != ZoneOffset {
			return true
		}
	}
	return false
}

// Uses reports whether the pattern has a field with that letter.
func (p *Pattern) Uses(letter byte) bool {
	return slices.ContainsFunc(p.elements, func(e element) bool { return e.letter == letter })
}

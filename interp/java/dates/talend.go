package dates

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// ErrImpossible accompanies a date, such as 31 February, that Talend accepts only by rolling it over.
var ErrImpossible = errors.New("no such date")

// Unparsable returns the error that Java gives for a text that is not a date.
func Unparsable(text string) error { return errors.New(`Unparseable date: "` + text + `"`) }

// ParseField reads a trimmed text as Talend reads a date column: all of it must be the date. Unless strict, an
// impossible date is returned rolled over, together with [ErrImpossible].
func (p *Pattern) ParseField(text string, zone *time.Location, strict bool) (millis int64, err error) {
	if p.layout != nil {
		if millis, ok := p.layout.parse(text, tableOf(zone)); ok {
			return millis, nil
		}
	}
	if head, special := strings.CutSuffix(text, "000Z"); special && p.source == "yyyy-MM-dd'T'HH:mm:ss'000Z'" {
		return MustCompile("yyyy-MM-dd'T'HH:mm:ss").ParseField(head, zone, strict)
	}
	result, ok := p.ParseLikeTalend(text, zone, strict)
	switch {
	case !ok || result.Length != len(text):
		return 0, Unparsable(text)
	case result.RolledOver:
		return result.Millis, ErrImpossible
	}
	return result.Millis, nil
}

// ParseLikeTalend is [Pattern.Parse], except that yyyy-MM-dd and yyyy-MM-dd HH:mm:ss take their numbers from fixed
// offsets, whatever stands between and after them.
func (p *Pattern) ParseLikeTalend(text string, zone *time.Location, strict bool) (result Parsed, ok bool) {
	if !p.positional {
		return p.Parse(text, zone, strict)
	}
	if millis, ok := p.layout.parse(text[:min(len(text), len(p.source))], tableOf(zone)); ok {
		return Parsed{Millis: millis, Length: len(text)}, true
	}
	c, at := Calendar{Zone: zone, Weeks: p.locale.Weeks}, 0
	for i := 0; i < len(p.elements); i += 2 {
		e := &p.elements[i]
		if at+e.count > len(text) {
			return Parsed{Length: min(at, len(text))}, false
		}
		value, err := strconv.Atoi(text[at : at+e.count])
		if err != nil {
			return Parsed{Length: at}, false
		}
		if e.field == Month {
			value--
		}
		c.Set(e.field, int32(value))
		at += e.count + 1
	}
	c.resolve()
	return Parsed{Millis: c.millis, Length: len(text), RolledOver: c.rolled}, !strict || !c.rolled
}

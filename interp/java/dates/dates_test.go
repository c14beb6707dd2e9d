package dates_test

import (
	"errors"
	"testing"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
)

func zone(id string) *time.Location {
	location, _ := dates.Zone(id)
	return location
}

func TestParseField(t *testing.T) {
	const unparsable, impossible = "unparsable", "impossible"
	shown := dates.MustCompile("yyyy-MM-dd HH:mm:ss.SSS Z")
	for _, c := range []struct{ pattern, text, want, problem string }{
		{"dd-MM-yyyy", "29-02-2020", "2020-02-29 00:00:00.000 +0100", ""},
		{"dd-MM-yyyy", "31-02-2020", "2020-03-02 00:00:00.000 +0100", impossible},
		{"dd-MM-yyyy", "1-2-20", "0020-02-01 00:00:00.000 +0100", ""},
		{"dd-MM-yyyy", "01-02-2020x", "", unparsable},
		{"dd-MM-yyyy", "01/02/2020", "", unparsable},
		{"yyyy-MM-dd", "2020/02/28xyz", "2020-02-28 00:00:00.000 +0100", ""},
		{"yyyy-MM-dd", "2020-1-5", "", unparsable},
		{"yyyy-MM-dd", "0000-00-00", "0002-11-30 00:00:00.000 +0100", impossible},
		{"yyyy-MM-dd", "1582-10-10", "1582-10-20 00:00:00.000 +0100", impossible},
		{"yyyy-MM-dd HH:mm:ss", "2020-07-05T10:11:12.345Z", "2020-07-05 10:11:12.000 +0200", ""},
		{"yyyy-MM-dd HH:mm:ss", "2021-03-28 02:30:00", "2021-03-28 03:30:00.000 +0200", impossible},
		{"yyyy-MM-dd HH:mm:ss", "2021-10-31 02:30:00", "2021-10-31 02:30:00.000 +0100", ""},
		{"yyyy-MM-dd'T'HH:mm:ss'000Z'", "2020-01-05T10:11:12000Z", "2020-01-05 10:11:12.000 +0100", ""},
		{"yyyyMMddHHmmssSSS", "20200105101112345", "2020-01-05 10:11:12.345 +0100", ""},
		{"d MMM yyyy h:mm a z", "5 JANUARY 2020 1:02 pm PST", "2020-01-05 22:02:00.000 +0100", ""},
	} {
		for _, strict := range []bool{false, true} {
			millis, err := dates.MustCompile(c.pattern).ParseField(c.text, zone("Europe/Paris"), strict)
			if c.problem == unparsable || c.problem == impossible && strict {
				if err == nil || err.Error() != `Unparseable date: "`+c.text+`"` {
					t.Errorf("%q as %s, strict %v: error %v", c.text, c.pattern, strict, err)
				}
				continue
			}
			got := shown.Format(millis, zone("Europe/Paris"))
			if got != c.want || (err != nil) != (c.problem == impossible) || err != nil && !errors.Is(err, dates.ErrImpossible) {
				t.Errorf("%q as %s, strict %v: got %s, %v; want %s", c.text, c.pattern, strict, got, err, c.want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for pattern, want := range map[string]string{
		"yyyy-MM-ddTHH": "Illegal pattern character 'T'",
		"yyyy 'at":      "Unterminated quote",
		"XXXX":          "invalid ISO 8601 format: length=4",
	} {
		if _, err := dates.Compile(pattern); err == nil || err.Error() != want {
			t.Errorf("%s: error %v, want %s", pattern, err, want)
		}
	}
	if _, err := dates.LocaleOf("ja", "JP"); err == nil {
		t.Error("a language without names was accepted")
	}
}

func TestNumericPatternsDoNotAllocate(t *testing.T) {
	buffer, paris := make([]byte, 0, 64), zone("Europe/Paris")
	for _, pattern := range []string{"yyyy-MM-dd HH:mm:ss", "M/d/yy"} {
		p := dates.MustCompile(pattern)
		text := p.Format(1700000000000, paris)
		if n := testing.AllocsPerRun(10, func() {
			millis, _ := p.ParseField(text, paris, false)
			p.Append(buffer, millis, paris)
		}); n != 0 {
			t.Errorf("%s: %v allocations", pattern, n)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("yyyy-MM-dd", "2020-02-30")
	f.Add("yyyy-MM-dd", "2020")
	f.Add("EEE, d MMM yy hh:mm a zzz", "Tue, 14 Nov 23 10:13 PM GMT+1:00")
	f.Add("YYYYwwu'T'kXXX G F W D", "2020531T24+05:30 BC -1 9 99999999999999999999")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		p, err := dates.Compile(pattern)
		if err != nil {
			return
		}
		paris := zone("Europe/Paris")
		lenient, ok := p.ParseLikeTalend(text, paris, false)
		if lenient.Length > len(text) {
			t.Fatalf("read %d of %d bytes", lenient.Length, len(text))
		}
		if strict, strictOK := p.ParseLikeTalend(text, paris, true); strictOK && (!ok || strict != lenient) {
			t.Fatalf("strict gives %v, lenient %v", strict, lenient)
		}
		p.Format(lenient.Millis, paris)
	})
}

func BenchmarkNumeric(b *testing.B) {
	for _, id := range []string{"UTC", "Europe/Paris"} {
		for _, pattern := range []string{"yyyy-MM-dd", "dd/MM/yyyy HH:mm:ss", "M/d/yyyy"} {
			p, buffer := dates.MustCompile(pattern), make([]byte, 0, 64)
			local := time.Local
			time.Local = zone(id)
			text := p.Format(1700000000000, time.Local)
			b.Run("parse "+pattern+" "+id, func(b *testing.B) {
				for b.Loop() {
					_, _ = p.ParseField(text, time.Local, false)
				}
			})
			b.Run("format "+pattern+" "+id, func(b *testing.B) {
				for b.Loop() {
					p.Append(buffer, 1700000000000, time.Local)
				}
			})
			time.Local = local
		}
	}
}

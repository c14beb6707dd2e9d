package sheet

import (
	"testing"
	"time"
)

func TestFormats(t *testing.T) {
	for code, want := range map[string]string{
		`General`: "", `@`: "", `# ?/?`: "",
		`[$-409]d\ mmm\ yyyy;@`:     "date d' 'MMM' 'yyyy",
		`h:mm:ss.000 AM/PM`:         "date h':'mm':'ss'.'SSS' 'a",
		`[mm]:ss`:                   "date mm':'ss",
		`dddd "o'clock" hh`:         "date EEEE' o''clock 'HH",
		`0.0 "days"`:                "0.0' days'",
		`[$€-407]#,##0_);[Red](0);`: "'€'#,##0;'('0')'",
		`0.00E+00`:                  "0.00E00",
	} {
		format := FormatOf(200, map[int]string{200: code})
		got := format.Java()
		if format.IsDate {
			got = "date " + got
		}
		if got != want {
			t.Errorf("%s is %s, want %s", code, got, want)
		}
	}
	if got := DateFormat("EEE yyyy-MM-dd'T'HH:mm:ss.SSSZ"); got != `ddd yyyy-MM-dd"T"HH:mm:ss.000` {
		t.Error(got)
	}
}

func TestSerialDates(t *testing.T) {
	for _, c := range []struct {
		epoch  Epoch
		serial float64
		want   string
	}{
		{From1900, 1, "1900-01-01 00:00:00"}, {From1900, 59, "1900-02-28 00:00:00"}, {From1900, 61, "1900-03-01 00:00:00"},
		{From1900, 45292.75, "2024-01-01 18:00:00"}, {From1904, 0, "1904-01-01 00:00:00"},
	} {
		wall, _ := c.epoch.Wall(c.serial)
		if back, _ := c.epoch.Serial(wall); time.UnixMilli(wall).UTC().Format(time.DateTime) != c.want || back != c.serial {
			t.Errorf("%v is %v and then %v, want %s", c.serial, time.UnixMilli(wall).UTC(), back, c.want)
		}
	}
}

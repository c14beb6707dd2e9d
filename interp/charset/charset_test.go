package charset_test

import (
	"testing"

	"github.com/jobscript/jobscript/interp/charset"
)

func lookup(t *testing.T, name string) *charset.Charset {
	t.Helper()
	c, err := charset.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestJavaNames(t *testing.T) {
	for alias, want := range map[string]string{
		"UTF8": "UTF-8", "utf-8": "UTF-8", "Cp1252": "windows-1252", "ISO8859_15": "ISO-8859-15", "latin1": "ISO-8859-1",
		"8859_1": "ISO-8859-1", "ASCII": "US-ASCII", "UTF_16": "UTF-16", "Cp850": "IBM850", "cp037": "IBM037",
		"SJIS": "Shift_JIS", "Cp936": "GBK", "UnicodeLittleUnmarked": "UTF-16LE", "UTF-32": "UTF-32",
	} {
		if got := lookup(t, alias); got.Name != want || got != lookup(t, want) {
			t.Errorf("%s is %s, want %s", alias, got.Name, want)
		}
	}
	for _, name := range []string{"", "UTF-9", "ISO-8859-99"} {
		if _, err := charset.Lookup(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

type conversion struct {
	name, from, to string
	firstBad       int
}

func TestDecode(t *testing.T) {
	for _, c := range []conversion{
		{"ISO-8859-15", "12345678\xa4\x85", ">12345678€\u0085", -1},
		{"windows-1252", "\x80\x81", ">€\uFFFD", 4},
		{"US-ASCII", "a\xe9", ">a\uFFFD", 2},
		{"IBM037", "\xc1\xf1", ">A1", -1},
		{"UTF-8", "a\xe2\x82b\xff\xed\xa0\x80é\xf0\x9f\x98", ">a\uFFFDb\uFFFD\uFFFDé\uFFFD", 2},
		{"UTF-16", "\xff\xfea\x00\x3d\xd8\x00\xde", ">a😀", -1},
		{"UTF-16BE", "\x00a\x00", ">a\uFFFD", 2},
		{"Shift_JIS", "\x82\xa0", ">あ", -1},
	} {
		if got, bad := lookup(t, c.name).Decode([]byte(">"), []byte(c.from)); string(got) != c.to || bad != c.firstBad {
			t.Errorf("%+v: got %q, %d", c, got, bad)
		}
	}
}

func TestEncode(t *testing.T) {
	for _, c := range []conversion{
		{"ISO-8859-1", "é€😀z", ">\xe9??z", 2},
		{"IBM037", "A€", ">\xc1\x6f", 1},
		{"UTF-8", "é\xed\xa0\xbd", ">é?", 2},
		{"UTF-16", "a😀", ">\x00a\xd8\x3d\xde\x00", -1},
		{"Shift_JIS", "あé", ">\x82\xa0?", 3},
	} {
		if got, bad := lookup(t, c.name).Encode([]byte(">"), []byte(c.from)); string(got) != c.to || bad != c.firstBad {
			t.Errorf("%+v: got %q, %d", c, got, bad)
		}
	}
}

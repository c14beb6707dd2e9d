// Package charset converts between UTF-8 and the character sets that Java names.
package charset

import (
	"fmt"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Charset is one character set. It is safe from several threads, and each exists once.
type Charset struct {
	Name string // Java's canonical name

	encoding encoding.Encoding
	table    *byteTable // set for a single-byte set
}

// aliases maps Java's historical names, without punctuation, to registered ones.
var aliases = map[string]string{
	"UTF8": "UTF-8", "UTF16": "UTF-16", "UNICODE": "UTF-16", "UNICODEBIG": "UTF-16",
	"UTF16BE": "UTF-16BE", "UNICODEBIGUNMARKED": "UTF-16BE", "UTF16LE": "UTF-16LE", "UNICODELITTLEUNMARKED": "UTF-16LE",
	"UTF32": "UTF-32", "UTF32BE": "UTF-32BE", "UTF32LE": "UTF-32LE", "ASCII": "US-ASCII", "USASCII": "US-ASCII",
	"LATIN0": "ISO-8859-15", "LATIN9": "ISO-8859-15", "L9": "ISO-8859-15", "ISO885915FDIS": "ISO-8859-15",
	"SJIS": "Shift_JIS", "SHIFTJIS": "Shift_JIS", "MS932": "Shift_JIS", "WINDOWS31J": "Shift_JIS", "EUCJP": "EUC-JP",
	"EUCKR": "EUC-KR", "MS949": "EUC-KR", "GB2312": "GBK", "EUCCN": "GBK", "MS950": "Big5", "KOI8R": "KOI8-R",
	"KOI8U": "KOI8-U", "MACROMAN": "macintosh", "XMACROMAN": "macintosh", "MS874": "windows-874", "TIS620": "windows-874",
	"CP858": "IBM00858", "IBM858": "IBM00858", "CP1140": "IBM01140", "IBM1140": "IBM01140", "ISO2022JP": "ISO-2022-JP",
}

// families maps the prefix of a numbered name, without punctuation, to the registered prefix.
var families = [...][2]string{
	{"ISO8859", "ISO-8859-"}, {"8859", "ISO-8859-"}, {"CP125", "windows-125"}, {"WINDOWS", "windows-"}, {"CP", "IBM"}, {"IBM", "IBM"},
}

var known sync.Map // by the name asked for and by canonical name

// Lookup finds a character set by any of its Java names, such as UTF8, Cp1252 or ISO8859_15.
func Lookup(javaName string) (*Charset, error) {
	if c, found := known.Load(javaName); found {
		return c.(*Charset), nil
	}
	c := find(registeredName(javaName))
	if c == nil {
		c = find(javaName)
	}
	if c == nil {
		return nil, fmt.Errorf("the encoding %q is not supported: use a name such as UTF-8, ISO-8859-15 or windows-1252", javaName)
	}
	first, _ := known.LoadOrStore(c.Name, c)
	known.Store(strings.Clone(javaName), first)
	return first.(*Charset), nil
}

func registeredName(javaName string) string {
	bare := strings.ToUpper(strings.ReplaceAll(strings.ReplaceAll(javaName, "-", ""), "_", ""))
	if name, found := aliases[bare]; found {
		return name
	}
	for _, family := range families {
		if number, found := strings.CutPrefix(bare, family[0]); found {
			return family[1] + number
		}
	}
	return javaName
}

func find(name string) *Charset {
	switch name {
	case "UTF-32", "UTF-32BE":
		return &Charset{Name: name, encoding: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}
	case "UTF-32LE":
		return &Charset{Name: name, encoding: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}
	}
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		return nil
	}
	c := &Charset{encoding: found}
	if c.Name, err = ianaindex.MIME.Name(found); err != nil {
		return nil
	}
	if _, single := found.(*charmap.Charmap); single || c.Name == "US-ASCII" {
		c.table = newByteTable(c)
	}
	return c
}

// IsUTF8 reports whether text needs no conversion.
func (c *Charset) IsUTF8() bool { return c.encoding == unicode.UTF8 }

// SingleByte reports whether each byte is one character, so that input may be cut anywhere.
func (c *Charset) SingleByte() bool { return c.table != nil }

// KeepsASCII reports whether the bytes below 128 are ASCII wherever they stand.
func (c *Charset) KeepsASCII() bool { return c.IsUTF8() || c.table != nil && c.table.keepsASCII }

// Encoding returns the set for use with streams. For UTF-16 it reads and writes a byte order mark.
func (c *Charset) Encoding() encoding.Encoding { return c.encoding }

// BOM returns the bytes that Java writes before any text.
func (c *Charset) BOM() []byte {
	if c.Name == "UTF-16" {
		return []byte{0xFE, 0xFF}
	}
	return nil
}

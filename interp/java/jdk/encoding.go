package jdk

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	charsetClass = lang.DeclareImmutable("java.nio.charset.Charset")
	encoderClass = lang.DeclareImmutable("java.util.Base64.Encoder")
	decoderClass = lang.DeclareImmutable("java.util.Base64.Decoder")
	_            = declareEnum(lang.DeclareImmutable("java.text.Normalizer.Form", "Enum"), "NFD NFC NFKD NFKC")
)

// encodingParams are the two ways in which methods take a character set; charsetOf accepts both.
var encodingParams = [...]string{"String charsetName", "Charset charset"}

type charsetValue struct{ *charset.Charset }

func (charsetValue) JavaClass() *lang.Class { return charsetClass }
func (c charsetValue) String() string       { return c.Name }

func namedCharset(name string, failure *lang.Class) *charset.Charset {
	c, err := charset.Lookup(name)
	if err != nil {
		lang.Throw(failure, "%s", name)
	}
	return c
}

var defaultCharset = sync.OnceValue(func() *charset.Charset { return charsetOf("UTF-8") })

func charsetOf(o lang.Object) *charset.Charset {
	if name, ok := o.(string); ok {
		return namedCharset(name, UnsupportedEncoding)
	}
	return lang.Cast[charsetValue](o).Charset
}

func decodeText(data []byte, c *charset.Charset) string {
	text, _ := c.Decode(nil, data)
	return lang.View(text)
}

func encodeText(text string, c *charset.Charset) []byte {
	if text == "" {
		return []byte{}
	}
	data, _ := c.Encode(c.BOM(), lang.Bytes(text))
	return data
}

func init() {
	charsetClass.Define(func(m *lang.Members) {
		m.Static("Charset forName(String name)", lang.Fn1(func(name string) charsetValue { return charsetValue{namedCharset(name, unsupportedCharset)} }))
		m.Static("Charset defaultCharset()", lang.Fn0(func() charsetValue { return charsetValue{defaultCharset()} })).Describe("Always UTF-8.")
		m.Static("boolean isSupported(String name)", lang.Fn1(func(name string) bool { _, err := charset.Lookup(name); return err == nil }))
		m.Method("String name()", lang.Fn1(charsetValue.String))
		m.Method("String displayName()", lang.Fn1(charsetValue.String))
	})
	lang.Declare("java.nio.charset.StandardCharsets").Define(func(m *lang.Members) {
		for name := range strings.FieldsSeq("UTF_8 ISO_8859_1 US_ASCII UTF_16 UTF_16BE UTF_16LE") {
			m.Constant("Charset "+name, charsetValue{charsetOf(name)})
		}
	})
	lang.Declare("java.text.Normalizer").Define(func(m *lang.Members) {
		form := func(e *lang.Enum) norm.Form {
			return [...]norm.Form{norm.NFD, norm.NFC, norm.NFKD, norm.NFKC}[e.Ordinal]
		}
		m.Static("String normalize(CharSequence text, Form form)", lang.Fn2(func(text notNull, e *lang.Enum) string { return form(e).String(lang.ToString(text)) })).
			Describe("The text in a Unicode normal form; NFD separates accents from their letters.")
		m.Static("boolean isNormalized(CharSequence text, Form form)", lang.Fn2(func(text notNull, e *lang.Enum) bool { return form(e).IsNormalString(lang.ToString(text)) }))
	})
	lang.Declare("java.net.URLEncoder").Define(func(m *lang.Members) { defineURLCoder(m, "encode", urlEncode) })
	lang.Declare("java.net.URLDecoder").Define(func(m *lang.Members) { defineURLCoder(m, "decode", urlDecode) })
	lang.Declare("java.util.Base64").Define(func(m *lang.Members) {
		for name, coder := range map[string]base64Coder{"": {base64.StdEncoding, false}, "Url": {base64.URLEncoding, false}, "Mime": {base64.StdEncoding, true}} {
			m.Static("Encoder get"+name+"Encoder()", lang.Fn0(func() base64Encoder { return base64Encoder(coder) }))
			m.Static("Decoder get"+name+"Decoder()", lang.Fn0(func() base64Decoder { return base64Decoder(coder) }))
		}
	})
	encoderClass.Define(func(m *lang.Members) {
		m.Method("byte[] encode(byte[] data)", lang.Fn2(base64Encoder.encode))
		m.Method("String encodeToString(byte[] data)", lang.Fn2(func(e base64Encoder, data []byte) string { return lang.View(e.encode(data)) }))
		m.Method("Encoder withoutPadding()", lang.Fn1(func(e base64Encoder) base64Encoder {
			return base64Encoder{e.alphabet.WithPadding(base64.NoPadding), e.mime}
		}))
	})
	decoderClass.Define(func(m *lang.Members) {
		m.Method("byte[] decode(byte[] text)", lang.Fn2(base64Decoder.decode))
		m.Method("byte[] decode(String text)", lang.Fn2(func(d base64Decoder, text string) []byte { return d.decode(lang.Bytes(text)) }))
	})
}

func defineURLCoder(m *lang.Members, name string, convert func(string, *charset.Charset) string) {
	m.Static("String "+name+"(String text)", lang.Fn1(func(text string) string { return convert(text, defaultCharset()) }))
	for _, encoding := range encodingParams {
		m.Static("String "+name+"(String text, "+encoding+")", lang.Fn2(func(text string, c notNull) string { return convert(text, charsetOf(c)) }))
	}
}

func isAlphanumeric(c rune) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

func urlEncode(text string, c *charset.Charset) string {
	var out []byte
	for text != "" {
		plain := strings.IndexFunc(text+".", func(c rune) bool { return isAlphanumeric(c) || strings.ContainsRune(" .-*_", c) })
		for _, b := range encodeText(text[:plain], c) {
			out = fmt.Appendf(out, "%%%02X", b)
		}
		if text = text[plain:]; text != "" {
			out, text = append(out, text[0]), text[1:]
		}
	}
	return strings.ReplaceAll(lang.View(out), " ", "+")
}

func urlDecode(text string, c *charset.Charset) string {
	var out []byte
	for text = strings.ReplaceAll(text, "+", " "); text != ""; {
		var escaped []byte
		for ; strings.HasPrefix(text, "%"); text = text[3:] {
			if len(text) < 3 {
				lang.Throw(lang.IllegalArgument, "URLDecoder: Incomplete trailing escape (%%) pattern")
			}
			var err error
			if escaped, err = hex.AppendDecode(escaped, lang.Bytes(text[1:3])); err != nil {
				lang.Throw(lang.IllegalArgument, "URLDecoder: Illegal hex characters in escape (%%) pattern - %s", text[:3])
			}
		}
		plain, _, _ := strings.Cut(text, "%")
		out, text = append(append(out, decodeText(escaped, c)...), plain...), text[len(plain):]
	}
	return lang.View(out)
}

type base64Coder struct {
	alphabet *base64.Encoding
	mime     bool
}

type (
	base64Encoder base64Coder
	base64Decoder base64Coder
)

func (base64Encoder) JavaClass() *lang.Class { return encoderClass }
func (base64Decoder) JavaClass() *lang.Class { return decoderClass }

const mimeLineLength = 76

func (e base64Encoder) encode(data []byte) []byte {
	text := e.alphabet.AppendEncode([]byte{}, data)
	if e.mime {
		return bytes.Join(slices.Collect(slices.Chunk(text, mimeLineLength)), []byte("\r\n"))
	}
	return text
}

func (d base64Decoder) decode(text []byte) []byte {
	foreign := func(c byte) bool {
		if d.alphabet == base64.URLEncoding {
			return !isAlphanumeric(rune(c)) && c != '=' && c != '-' && c != '_'
		}
		return !isAlphanumeric(rune(c)) && c != '=' && c != '+' && c != '/'
	}
	if d.mime {
		text = slices.DeleteFunc(slices.Clone(text), foreign)
	} else if i := slices.IndexFunc(text, foreign); i >= 0 {
		lang.Throw(lang.IllegalArgument, "Illegal base64 character %x", int8(text[i]))
	}
	alphabet := d.alphabet
	if !slices.Contains(text, '=') {
		alphabet = alphabet.WithPadding(base64.NoPadding)
	}
	data, err := alphabet.AppendDecode([]byte{}, text)
	if at, corrupt := errors.AsType[base64.CorruptInputError](err); corrupt {
		lang.Throw(lang.IllegalArgument, "Input byte array has incorrect ending byte at %d", int64(at))
	}
	return data
}

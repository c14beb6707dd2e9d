package jdk

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func init() {
	lang.Declare("javax.xml.bind.DatatypeConverter").Define(func(m *lang.Members) {
		m.Static("String printHexBinary(byte[] data)", lang.Fn1(func(data []byte) string { return strings.ToUpper(hex.EncodeToString(data)) }))
		m.Static("byte[] parseHexBinary(String text)", lang.Fn1(parseHexBinary))
		m.Static("String printBase64Binary(byte[] data)", lang.Fn1(base64.StdEncoding.EncodeToString))
		m.Static("byte[] parseBase64Binary(String text)", lang.Fn1(parseBase64Binary)).
			Describe("Passes over characters that are not Base64, and over a last group of fewer than four.")
	})
}

func parseHexBinary(text string) []byte {
	if len(text)%2 != 0 {
		lang.Throw(lang.IllegalArgument, "hexBinary needs to be even-length: %s", text)
	}
	data, err := hex.DecodeString(text)
	if err != nil {
		lang.Throw(lang.IllegalArgument, "contains illegal character for hexBinary: %s", text)
	}
	return data
}

func parseBase64Binary(text string) []byte {
	text = strings.Map(func(c rune) rune {
		if isAlphanumeric(c) || strings.ContainsRune("+/=", c) {
			return c
		}
		return -1
	}, text)
	return base64Decoder{alphabet: base64.StdEncoding}.decode([]byte(text[:len(text)/4*4]))
}

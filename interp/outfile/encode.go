package outfile

import (
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

// Encode converts whole characters of UTF-8 to an output's character set; scratch is reused for the result.
// A character that the set lacks is an error, or like Talend a question mark.
func Encode(scratch *[]byte, text []byte, set *charset.Charset, like policy.LikeTalend) ([]byte, error) {
	if IsAlreadyEncoded(text, set) {
		return text, nil
	}
	var bad int
	if *scratch, bad = set.Encode((*scratch)[:0], text); bad >= 0 && !like.Has(policy.Encoding) {
		r, _ := utf8.DecodeRune(text[bad:])
		return nil, policy.Refuse(policy.Encoding, `%s cannot hold the character %q: set ENCODING to "UTF-8"`, set.Name, r)
	}
	return *scratch, nil
}

// IsAlreadyEncoded reports whether Encode would leave text as it is.
func IsAlreadyEncoded(text []byte, set *charset.Charset) bool {
	if set.IsUTF8() {
		return charset.IsValidUTF8(text) // Java can make half a surrogate pair
	}
	return set.KeepsASCII() && lang.IsASCII(lang.View(text))
}

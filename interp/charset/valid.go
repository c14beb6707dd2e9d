package charset

import "github.com/segmentio/asm/utf8"

// IsValidUTF8 is the standard library's utf8.Valid, several times as fast on long text that is not ASCII.
func IsValidUTF8(text []byte) bool { return utf8.Valid(text) }

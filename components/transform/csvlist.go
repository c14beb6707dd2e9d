package transform

import (
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// csvList reads a value as the first row of a CSV file.
type csvList struct {
	separator, quote string
	backslash        bool
}

// split appends the items. clean is false if Talend would lose text: after a closing quote or a line break, or for
// want of a closing quote.
func (c *csvList) split(items []string, list string, arena *lang.Arena) (_ []string, clean bool) {
	for clean = true; ; {
		inside, quoted := strings.CutPrefix(list, c.quote)
		item, closed := "", true
		if quoted = quoted && c.quote != ""; quoted {
			item, list, closed = c.unquote(inside, arena)
		}
		end := 0
		for end < len(list) && list[end] != '\n' && list[end] != '\r' && !strings.HasPrefix(list[end:], c.separator) {
			end++
		}
		if !quoted {
			item = list[:end]
		}
		items, clean = append(items, item), clean && closed && (!quoted || end == 0)
		var more bool
		if list, more = strings.CutPrefix(list[end:], c.separator); !more {
			return items, clean && strings.Trim(list, "\r\n") == ""
		}
	}
}

// unquote reads up to the closing quote.
func (c *csvList) unquote(inside string, arena *lang.Arena) (item, rest string, closed bool) {
	value := arena.Text()
	for rest = inside; rest != ""; {
		after, isQuote := strings.CutPrefix(rest, c.quote)
		switch {
		case c.backslash && rest[0] == '\\' && len(rest) > 1:
			escaped := rest[1]
			if i := strings.IndexByte("nrtbfeva", escaped); i >= 0 {
				escaped = "\n\r\t\b\f\x1b\v\a"[i]
			}
			value, rest = append(value, escaped), rest[2:]
		case !isQuote:
			value, rest = append(value, rest[0]), rest[1:]
		case c.backslash || !strings.HasPrefix(after, c.quote):
			return arena.Keep(value), after, true
		default:
			value, rest = append(value, c.quote...), after[len(c.quote):]
		}
	}
	return arena.Keep(value), "", false
}

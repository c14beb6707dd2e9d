package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

// ContextDatePattern is the pattern of a context Date whose text does not start with "pattern;".
const ContextDatePattern = "yyyy-MM-dd HH:mm:ss"

// ParseContext reads the value of a context variable. Empty text is no error. With an error comes the value that
// Talend would carry on with.
func ParseContext(t *lang.Type, text string) (lang.Object, error) {
	switch {
	case t.Kind == lang.KindString || t.Class == lang.ObjectClass:
		return text, nil
	case t.Kind == lang.KindBoolean:
		value := text == "1" || strings.EqualFold(text, "true")
		if !value && text != "" && text != "0" && text != "null" && !strings.EqualFold(text, "false") {
			return false, fmt.Errorf("%q is neither true nor false", text)
		}
		return value, nil
	case t.Kind == lang.KindChar && text == "":
		return lang.Char(0xFFFF), nil
	case text == "" || text == "null":
		return nil, nil
	case t.Kind == lang.KindDate:
		return contextDate(text)
	}
	v := batch.NewVector(t)
	v.Resize(1)
	err := NewParser(&batch.Column{Type: t}, Options{Policy: policy.All}).Parse(v, 0, text)
	return v.Get(0), err
}

func contextDate(text string) (lang.Object, error) {
	pattern, value, found := strings.Cut(text, ";")
	if !found {
		pattern, value = ContextDatePattern, text
	}
	if lang.Trim(value) == "" {
		return nil, nil
	}
	if format, err := dates.Compile(pattern); err == nil {
		if parsed, ok := format.Parse(value, time.Local, false); ok {
			return lang.Date{Millis: parsed.Millis}, nil
		}
	}
	if millis, err := strconv.ParseInt(value, 10, 64); err == nil {
		return lang.Date{Millis: millis}, nil
	}
	return nil, dates.Unparsable(value)
}

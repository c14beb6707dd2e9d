package fixedwidth

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jobscript/jobscript/interp/component"
)

// Pattern declares PATTERN, for the components that read.
func Pattern() component.Setting {
	return component.String("PATTERN", `"5,4,5"`, "The widths of the fields, separated by commas. `*` takes the rest.").Needed()
}

// Formats declares the table FORMATS, whose first cell names the column.
func Formats(column component.Setting, more ...component.Setting) component.Setting {
	return component.Table("FORMATS", "The format of each field.", append([]component.Setting{
		column,
		component.Int("SIZE", "10", "The width. When reading, `*` takes the rest.").Needed(),
		component.String("PADDING_CHAR", "' '", "The character that fills the field."),
		component.Plain("ALIGN", "'L'", "The side that the value keeps to: `'L'`, `'C'` or `'R'`, which may also be written -1, 0 and 1."),
	}, more...)...)
}

// Format is a row of FORMATS that has been checked.
type Format struct {
	// Keep is for the components that write to set.
	Keep    Side
	align   Side
	width   component.Value[int]
	padding component.Value[string]
}

// CheckFormat reads a row of FORMATS.
func CheckFormat(cells component.Settings) Format {
	f := Format{padding: component.Parsed(cells, "PADDING_CHAR", func(padding string) (string, error) {
		if utf8.RuneCountInString(padding) != 1 {
			return "", fmt.Errorf("%q is not one character", padding)
		}
		return padding, nil
	})}
	if strings.TrimSpace(cells.Plain("SIZE")) != "*" {
		f.width = component.Parsed(cells, "SIZE", ParseWidth)
	}
	switch align := strings.Trim(cells.Plain("ALIGN"), `'" `); align {
	case "L", "-1":
		f.align = Left
	case "C", "0":
		f.align = Centre
	case "R", "1":
		f.align = Right
	default:
		cells.Invalid("ALIGN", "%s is not one of 'L', 'C' and 'R'", align)
	}
	return f
}

// Fields evaluates formats.
func Fields(r *component.Run, formats []Format) []Field {
	fields := make([]Field, len(formats))
	for i, f := range formats {
		fields[i] = Field{Width: f.width.Or(r, Rest), Padding: f.padding.Or(r, " "), Align: f.align, Keep: f.Keep}
	}
	return fields
}

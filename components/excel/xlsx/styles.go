package xlsx

import (
	"fmt"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

// styles is the styles part.
type styles struct {
	doc     string
	defined map[int]string
	fonts   []string // the markup of each
	cells   []cellStyle
}

type cellStyle struct {
	format, font int
	markup       string
}

func (w *workbook) readStyles() (*styles, error) {
	st := &styles{defined: map[int]string{}}
	part, list, start := w.linked("styles"), "", 0
	if part == "" {
		return st, nil
	}
	return st, w.scan(part, func(s *scanner) {
		switch st.doc = s.doc; {
		case s.name == "numFmts" || s.name == "fonts" || s.name == "cellXfs":
			if list = s.name; s.closes(list) {
				list = ""
			}
		case list == "numFmts" && s.opens("numFmt"):
			st.defined[s.number("numFmtId")] = s.get("formatCode")
		case list == "cellXfs" && s.opens("xf"):
			st.cells = append(st.cells, cellStyle{format: s.number("numFmtId"), markup: s.doc[s.start:s.end]})
		case list == "fonts" && s.name == "font":
			if !s.closing {
				start = s.start
			}
			if s.closes("font") {
				st.fonts = append(st.fonts, s.doc[start:s.end])
			}
		}
	})
}

func (st *styles) formats() []sheet.Format {
	formats := make([]sheet.Format, len(st.cells))
	for i, style := range st.cells {
		formats[i] = sheet.FormatOf(style.format, st.defined)
	}
	return formats
}

// add returns the index of a style, which is one that an earlier run added if there is such a one.
func (st *styles) add(code, font string) (int, error) {
	if code == "" && font == "" {
		return 0, nil
	}
	var style cellStyle
	var err error
	if style.font, err = st.addFont(font); err != nil {
		return 0, err
	}
	if style.format, err = st.addFormat(code); err != nil {
		return 0, err
	}
	style.markup = fmt.Sprintf(`<xf numFmtId="%d" fontId="%d" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`, style.format, style.font)
	for i, other := range st.cells {
		if other.markup == style.markup {
			return i, nil
		}
	}
	st.cells = append(st.cells, style)
	return addChild(&st.doc, "cellXfs", style.markup)
}

func (st *styles) addFont(name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	markup := `<font><sz val="11"/><name val="` + escaped(name) + `"/></font>`
	for i, other := range st.fonts {
		if other == markup {
			return i, nil
		}
	}
	st.fonts = append(st.fonts, markup)
	return addChild(&st.doc, "fonts", markup)
}

func (st *styles) addFormat(code string) (int, error) {
	id, isNew := sheet.Define(st.defined, code)
	if !isNew {
		return id, nil
	}
	st.doc = ensure(st.doc, "numFmts", "fonts")
	_, err := addChild(&st.doc, "numFmts", fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, id, escaped(code)))
	return id, err
}

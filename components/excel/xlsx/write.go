package xlsx

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

const (
	declaration   = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas       = "http://schemas.openxmlformats.org/"
	mainNamespace = schemas + "spreadsheetml/2006/main"
	linkKinds     = schemas + "officeDocument/2006/relationships"
	partKinds     = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	typesPart     = "[Content_Types].xml"

	linksStart  = declaration + `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	blankSheet  = declaration + `<worksheet xmlns="` + mainNamespace + `"><dimension ref="A1"/><sheetData/></worksheet>`
	blankStyles = declaration + `<styleSheet xmlns="` + mainNamespace + `"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
)

// blankWorkbook returns a workbook without sheets, so that writing a new one is the same as adding to an old one.
func blankWorkbook() *bytes.Reader {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range [][2]string{
		{typesPart, declaration + `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + partKinds + `sheet.main+xml"/></Types>`},
		{"_rels/.rels", linksStart + `<Relationship Id="rId1" Type="` + linkKinds + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", declaration + `<workbook xmlns="` + mainNamespace + `" xmlns:r="` + linkKinds + `"><bookViews><workbookView/></bookViews><sheets/></workbook>`},
		{"xl/_rels/workbook.xml.rels", linksStart + `</Relationships>`},
	} {
		content, _ := archive.CreateHeader(partHeader(part[0], zip.Store)) // writing to memory cannot fail
		_, _ = io.WriteString(content, part[1])
	}
	_ = archive.Close()
	return bytes.NewReader(file.Bytes())
}

// partHeader has a fixed time, so that the same rows give the same bytes.
func partHeader(name string, method uint16) *zip.FileHeader {
	return &zip.FileHeader{Name: name, Method: method, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
}

// revision is a workbook with the changes to its small parts.
type revision struct {
	*workbook
	types, list, linkList string
	dropped               []string
}

// Write writes a workbook that is previous, if size is not 0, with a table added. The other parts are copied as they are.
func Write(out io.Writer, previous io.ReaderAt, size int64, table *sheet.Table) error {
	if size == 0 {
		blank := blankWorkbook()
		previous, size = blank, blank.Size()
	}
	w, err := openWorkbook(previous, size)
	if err != nil {
		return err
	}
	r := &revision{workbook: w}
	for part, doc := range r.smallParts() {
		if *doc, err = w.read(part); err != nil {
			return err
		}
	}
	writer := &sheetWriter{table: table, epoch: w.epoch}
	part, doc, err := r.sheetFor(table)
	if err != nil {
		return err
	}
	if err := writer.load(doc); err != nil {
		return damaged(part, err)
	}
	stylesDoc, err := r.style(writer)
	if err != nil {
		return err
	}
	r.resetCalculation(table.Recalculates)
	changed := r.smallParts()
	changed[r.linked("styles")] = &stylesDoc
	r.dropped = append(r.dropped, part)
	archive := zip.NewWriter(out)
	if err := r.copyTo(archive, changed); err != nil {
		return err
	}
	content, err := archive.CreateHeader(partHeader(part, zip.Deflate))
	if err != nil {
		return err
	}
	return cmp.Or(writer.write(content), archive.Close())
}

func (r *revision) smallParts() map[string]*string {
	return map[string]*string{typesPart: &r.types, r.main: &r.list, linksPart(r.main): &r.linkList}
}

func (r *revision) copyTo(archive *zip.Writer, changed map[string]*string) error {
	var deflater *flate.Writer
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (_ io.WriteCloser, err error) {
		if deflater == nil {
			deflater, err = flate.NewWriter(w, flate.BestSpeed)
		}
		deflater.Reset(w)
		return deflater, err
	})
	for _, part := range slices.Sorted(maps.Keys(changed)) {
		content, err := archive.CreateHeader(partHeader(part, zip.Deflate))
		if err != nil {
			return err
		}
		if _, err := io.WriteString(content, *changed[part]); err != nil {
			return err
		}
		r.dropped = append(r.dropped, part)
	}
	for _, file := range r.archive.File {
		if !slices.ContainsFunc(r.dropped, func(part string) bool { return isPart(file, part) }) && !file.Mode().IsDir() {
			if err := archive.Copy(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// addPart links a new part to the workbook. name has %d for a number that makes it unique.
func (r *revision) addPart(kind, name string) (link, error) {
	var added link
	var target string
	for n := 1; added.kind == "" || slices.ContainsFunc(r.archive.File, func(f *zip.File) bool { return isPart(f, added.part) }); n++ {
		target = strings.Replace(fmt.Sprintf(name, n), "styles1.", "styles.", 1)
		added = link{kind: kind, part: path.Join(path.Dir(r.main), target)}
	}
	for n := 1; added.id == "" || slices.ContainsFunc(r.links, func(l link) bool { return l.id == added.id }); n++ {
		added.id = fmt.Sprintf("rId%d", n)
	}
	r.links = append(r.links, added)
	_, typeErr := addChild(&r.types, "Types", fmt.Sprintf(`<Override PartName="/%s" ContentType="%s%s+xml"/>`, escaped(added.part), partKinds, kind))
	_, linkErr := addChild(&r.linkList, "Relationships", fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"/>`, added.id, linkKinds, kind, target))
	return added, cmp.Or(typeErr, linkErr)
}

// sheetFor returns the part that the table goes to, and what is to stay in it.
func (r *revision) sheetFor(table *sheet.Table) (part, doc string, err error) {
	id := 1
	for _, entry := range r.sheets {
		switch id = max(id, entry.id+1); {
		case !strings.EqualFold(entry.name, table.Sheet):
		case !slices.ContainsFunc(r.links, func(l link) bool { return l.part == entry.part && l.kind == "worksheet" }):
			return "", "", fmt.Errorf("the sheet %q is a chart: choose another SHEETNAME", entry.name)
		case table.KeepsSheet:
			doc, err = r.read(entry.part)
			return entry.part, doc, err
		default:
			r.dropped = append(r.dropped, linksPart(entry.part))
			return entry.part, blankSheet, nil
		}
	}
	added, err := r.addPart("worksheet", "worksheets/sheet%d.xml")
	if err == nil {
		_, err = addChild(&r.list, "sheets", fmt.Sprintf(`<sheet xmlns:r="%s" name="%s" sheetId="%d" r:id="%s"/>`, linkKinds, escaped(table.Sheet), id, added.id))
	}
	return added.part, blankSheet, err
}

// style tells the writer its styles, and returns the part that has them.
func (r *revision) style(writer *sheetWriter) (string, error) {
	st, err := r.readStyles()
	if err == nil && r.linked("styles") == "" {
		st.doc = blankStyles
		st.fonts, st.cells = []string{""}, []cellStyle{{}}
		_, err = r.addPart("styles", "styles%d.xml")
	}
	if err != nil {
		return "", err
	}
	writer.dateStyles = make([]int, len(writer.table.Columns))
	writer.style, err = st.add("", writer.table.Font)
	for i := 0; i < len(writer.dateStyles) && err == nil; i++ {
		writer.dateStyles[i], err = st.add(writer.table.Columns[i].Format, writer.table.Font)
	}
	return st.doc, err
}

// resetCalculation drops the list of cells with formulas, which may no longer be right and which Excel rebuilds.
func (r *revision) resetCalculation(recalculate bool) {
	if part := r.linked("calcChain"); part != "" {
		r.dropped = append(r.dropped, part)
		r.types = without(r.types, "Override", func(s *scanner) bool { return s.get("PartName") == "/"+part })
		r.linkList = without(r.linkList, "Relationship", func(s *scanner) bool { return path.Base(s.get("Type")) == "calcChain" })
	}
	if recalculate {
		r.list = ensure(r.list, "calcPr", "oleSize", "customWorkbookViews", "pivotCaches", "smartTagPr", "smartTagTypes",
			"webPublishing", "fileRecoveryPr", "webPublishObjects", "extLst", "workbook")
		if e, found := find(r.list, "calcPr", nil); found {
			r.list = r.list[:e.start] + withAttribute(r.list[e.start:e.inner], "fullCalcOnLoad", "1") + r.list[e.inner:]
		}
	}
}

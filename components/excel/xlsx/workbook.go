// Package xlsx reads and writes Office Open XML workbooks, a row at a time.
package xlsx

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

// Signature is how such a file starts.
const Signature = "PK"

// Limits is the size of a sheet.
var Limits = sheet.Limits{Format: ".xlsx", Rows: 1 << 20, Columns: 1 << 14}

// maxPart bounds a part that is held in memory: the shared strings, or a sheet that is added to.
const maxPart = 1 << 30

// workbook is a zip file of XML parts that refer to each other.
type workbook struct {
	archive *zip.Reader
	// main is the part that lists the sheets.
	main   string
	links  []link
	sheets []sheetEntry
	epoch  sheet.Epoch
}

type link struct{ id, kind, part string }

type sheetEntry struct {
	name, part string
	id         int
}

func openWorkbook(file io.ReaderAt, size int64) (*workbook, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the workbook is damaged or cut short at byte %d, where its table of contents should end: %w", size, err)
	}
	w := &workbook{archive: archive, epoch: sheet.From1900}
	if w.links, err = w.linksOf(""); err == nil {
		w.main = w.linked("officeDocument")
	}
	if path.Ext(w.main) != ".xml" {
		return nil, errors.New("this zip file is no .xlsx workbook: if it is .ods, .xlsb or .numbers, save it as .xlsx")
	}
	if w.links, err = w.linksOf(w.main); err != nil {
		return nil, err
	}
	return w, w.scan(w.main, func(s *scanner) {
		switch {
		case s.opens("workbookPr") && (s.get("date1904") == "1" || s.get("date1904") == "true"):
			w.epoch = sheet.From1904
		case s.opens("sheet"):
			entry := sheetEntry{name: unescapeUnits(s.get("name")), id: s.number("sheetId")}
			for _, l := range w.links {
				if l.id == s.get("id") {
					entry.part = l.part
				}
			}
			w.sheets = append(w.sheets, entry)
		}
	})
}

func isPart(file *zip.File, part string) bool {
	return strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), part)
}

func (w *workbook) open(part string) (io.ReadCloser, int64, error) {
	for _, file := range w.archive.File {
		if isPart(file, part) {
			content, err := file.Open()
			return content, int64(min(file.UncompressedSize64, maxPart+1)), damaged(part, err)
		}
	}
	return nil, 0, damaged(part, errors.New("it is missing"))
}

func damaged(part string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the workbook is damaged in its part %s: %w", part, err)
}

var errCutShort = errors.New("the XML is cut short or malformed")

func (w *workbook) read(part string) (string, error) {
	content, size, err := w.open(part)
	if err != nil {
		return "", err
	}
	if size > maxPart {
		return "", fmt.Errorf("the part %s is larger than %d MiB: split the workbook", part, maxPart>>20)
	}
	var text strings.Builder
	text.Grow(int(min(size, 64<<20)))
	_, err = io.Copy(&text, content)
	return text.String(), damaged(part, errors.Join(err, content.Close()))
}

// scan calls visit for each tag of a part; visit may move on to the end of the element.
func (w *workbook) scan(part string, visit func(*scanner)) error {
	doc, err := w.read(part)
	if err != nil {
		return err
	}
	s := &scanner{doc: doc}
	for root := ""; s.next(); visit(s) {
		if root == "" {
			root = s.name
		}
		if s.closes(root) {
			return nil
		}
	}
	return damaged(part, fmt.Errorf("%w after byte %d", errCutShort, s.end))
}

func linksPart(part string) string {
	folder, name := path.Split(part)
	return folder + "_rels/" + name + ".rels"
}

func (w *workbook) linksOf(part string) (links []link, err error) {
	err = w.scan(linksPart(part), func(s *scanner) {
		if s.opens("Relationship") {
			target, absolute := strings.CutPrefix(s.get("Target"), "/")
			if !absolute {
				target = path.Join(path.Dir(part), target)
			}
			links = append(links, link{id: s.get("Id"), kind: path.Base(s.get("Type")), part: target})
		}
	})
	return links, err
}

// linked returns the part of a kind that the workbook has only one of, or "".
func (w *workbook) linked(kind string) string {
	for _, l := range w.links {
		if l.kind == kind {
			return l.part
		}
	}
	return ""
}

// Open reads what the sheets of a workbook share. phonetic adds the reading aids of Japanese text to it.
func Open(file io.ReaderAt, size int64, phonetic bool) (*sheet.Book, error) {
	w, err := openWorkbook(file, size)
	if err != nil {
		return nil, err
	}
	var shared []string
	if part := w.linked("sharedStrings"); part != "" {
		err = w.scan(part, func(s *scanner) {
			if s.opens("si") {
				text, _ := s.richText(phonetic)
				shared = append(shared, text)
			}
		})
	}
	styles, stylesErr := w.readStyles()
	if err := errors.Join(err, stylesErr); err != nil {
		return nil, err
	}
	book := &sheet.Book{Epoch: w.epoch, Formats: styles.formats()}
	for _, entry := range w.sheets {
		book.Sheets = append(book.Sheets, sheet.Sheet{Name: entry.name, Open: func() (sheet.Fill, error) {
			content, size, err := w.open(entry.part)
			r := &sheetReader{content: content, part: entry.part, window: int(min(size+1, windowBytes)), shared: shared, phonetic: phonetic, epoch: w.epoch}
			return r.fill, err
		}})
	}
	return book, nil
}

package excel

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/jobscript/jobscript/components/excel/sheet"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
)

// reader is a running tFileInputExcel. A row's origin is its sheet's position, then its index in rowBits.
type reader struct {
	*inputSettings
	run     *component.Run
	name    string
	file    *infile.File
	sheets  []sheet.Sheet
	decoder *decoder
	out     *component.Emitter
	rejects *component.Rejects

	good, seen int
	metEmpty   bool
}

const rowBits = 20

func (w *reader) Locate(origin int64) string {
	if origin < 0 || origin>>rowBits >= int64(len(w.sheets)) {
		return w.name
	}
	return fmt.Sprintf("%s[%s]:%d", w.name, w.sheets[origin>>rowBits].Name, origin&(1<<rowBits-1)+1)
}

func (w *reader) End() error {
	if w.file != nil {
		w.run.SetGlobal("NB_LINE", int32(w.good))
	}
	return w.file.Close()
}

func (w *reader) Abort() { _ = w.file.Close() }

func (w *reader) Produce() error {
	book, legacy, err := w.load()
	if book == nil {
		return err
	}
	if w.sheets, err = w.choose(book.Sheets); err != nil {
		return err
	}
	if w.decoder, err = newDecoder(w, book, legacy); err != nil {
		return err
	}
	w.out, w.rejects = w.run.Main.Emitter(), w.run.Rejects(w.run.Node.Schema, w.die)
	ends, err := w.ends()
	if err != nil {
		return err
	}
	header, limit := w.header.Get(w.run), w.limit.Or(w.run, -1)
	for i, s := range w.sheets {
		w.run.Flush()
		w.run.SetGlobal("CURRENT_SHEET", s.Name)
		if w.eachSheet {
			header = w.header.Get(w.run)
		}
		for row, err := range w.rows(s) {
			switch {
			case err != nil:
				return err
			case w.good == limit:
				return nil
			case row.Index >= ends[i]:
			case header > 0:
				if header--; header == 0 {
					w.decoder.name(w.out.Batch, row.Cells)
					if err := infile.CheckOrder(w.run, w.name+"["+s.Name+"]", w.decoder.headings(row.Cells)); err != nil {
						return err
					}
				}
			default:
				if more, err := w.emit(int64(i)<<rowBits|int64(row.Index), row.Cells); !more {
					return err
				}
			}
		}
	}
	return nil
}

// ends returns where the footer starts in each sheet. Finding one takes a pass of its own.
func (w *reader) ends() ([]int, error) {
	ends, footer := make([]int, len(w.sheets)), w.footer.Get(w.run)
	for i := len(ends) - 1; i >= 0; i-- {
		if ends[i] = math.MaxInt; footer <= 0 {
			continue
		}
		count := 0
		for _, err := range w.rows(w.sheets[i]) {
			if count++; err != nil {
				return nil, err
			}
		}
		if ends[i] = count - footer; !w.eachSheet {
			footer -= count
		}
	}
	return ends, nil
}

func (w *reader) emit(origin int64, cells []sheet.Cell) (more bool, err error) {
	row := w.out.Add(origin)
	empty, bad := w.decoder.decode(w.out.Batch, row, cells)
	if w.seen++; bad != nil {
		message := fmt.Sprintf("%s column: %s (No. %d)", component.AtLine(bad.cause, int64(w.seen-1)), bad.name, bad.column+1)
		err := w.rejects.Add(w.out.Batch, row, bad, "", message)
		return err == nil && !w.run.Stopped(), err
	}
	if w.good++; empty && w.stopsAtEmpty {
		return false, nil
	}
	if lost := w.decoder.lost; lost != nil {
		w.run.Drop(origin, component.LostPart{Err: lost})
	} else if empty && !w.metEmpty {
		w.metEmpty = true
		w.run.Noticef("%s is empty; as in Talend, such a row goes on as nulls, unless STOPREAD_ON_EMPTYROW or a filter stops it", w.Locate(origin))
	}
	return w.out.Emit(), nil
}

// rows yields a sheet's rows, with an empty one for each that the file leaves out, except in EVENT_MODE.
// The next block is decompressed and parsed meanwhile.
func (w *reader) rows(s sheet.Sheet) iter.Seq2[sheet.Row, error] {
	return func(yield func(sheet.Row, error) bool) {
		fill, err := s.Open()
		var current, ahead sheet.Block
		if err == nil {
			err = fill(&ahead)
		}
		filled, busy := make(chan error, 1), false
		defer func() {
			if busy {
				<-filled
			}
		}()
		for next := 0; ; err, busy = <-filled, false {
			current, ahead = ahead, sheet.Block{Rows: current.Rows[:0], Cells: current.Cells[:0]}
			if err = cmp.Or(err, w.run.Context().Err()); err == nil {
				busy = true
				go func() { filled <- fill(&ahead) }()
			}
			for _, row := range current.Rows {
				for ; next < row.Index && w.decoder.style != eventStyle; next++ {
					if !yield(sheet.Row{Index: next}, nil) {
						return
					}
				}
				if next++; !yield(row, nil) {
					return
				}
			}
			if err != nil {
				if err != io.EOF {
					yield(sheet.Row{}, fmt.Errorf("%s[%s]: %w", w.name, s.Name, err))
				}
				return
			}
		}
	}
}

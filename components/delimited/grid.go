package delimited

import "bytes"

// findGrid recognises the commonest chunk: rows of one width, with one kind of line ending and no quotes. The marks are
// then the bounds of the fields as they stand, so none needs to be looked at.
func (t *tokens) findGrid(d *Dialect) bool {
	text, marks := t.text, t.marks
	if !bytes.HasSuffix(text, []byte{'\n'}) || d.Quote != 0 && bytes.IndexByte(text, d.Quote) >= 0 {
		return false
	}
	rows, returns := bytes.Count(text, []byte{'\n'}), 0
	if bytes.IndexByte(text, '\r') >= 0 {
		returns = bytes.Count(text, []byte{'\r'})
	}
	stride := (len(marks) - 1) / rows
	width := stride - returns/rows
	if stride*rows != len(marks)-1 || width < 2 || returns != 0 && returns != rows {
		return false
	}
	first, starts := append(t.firstField[:0], 0), append(t.starts[:0], 0)
	for at := stride; at < len(marks); at += stride {
		end := marks[at]
		if text[end] != '\n' || returns != 0 && text[end-1] != '\r' {
			return false
		}
		first, starts = append(first, int32(len(first)*width)), append(starts, end+1)
	}
	t.firstField, t.starts, t.stride, t.ended = first, starts, stride, true
	return true
}

// gridFields fills texts with the fields that follow a mark and every step-th one after it.
func (t *tokens) gridFields(texts []string, mark, step int) {
	text, marks := t.text, t.marks
	for i := range texts {
		bounds := marks[mark : mark+2 : mark+2]
		texts[i], mark = span{bounds[0] + 1, bounds[1]}.in(text), mark+step
	}
}

// Package xls reads and writes Excel 97-2003 workbooks: BIFF8 records in a compound file.
package xls

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf16"

	"github.com/jobscript/jobscript/components/excel/sheet"
)

// Signature is how such a file starts.
const Signature = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"

// Limits is the size of a sheet.
var Limits = sheet.Limits{Format: ".xls", Rows: 1 << 16, Columns: 1 << 8}

var little = binary.LittleEndian

// The types of record, by their names in Microsoft's specification.
const (
	recFormula    = 0x0006
	recEOF        = 0x000A
	recDate1904   = 0x0022
	recFilePass   = 0x002F
	recFont       = 0x0031
	recContinue   = 0x003C
	recWindow1    = 0x003D
	recCodePage   = 0x0042
	recColInfo    = 0x007D
	recBoundSheet = 0x0085
	recMulRK      = 0x00BD
	recMulBlank   = 0x00BE
	recRString    = 0x00D6
	recDBCell     = 0x00D7
	recXF         = 0x00E0
	recSST        = 0x00FC
	recLabelSST   = 0x00FD
	recExtSST     = 0x00FF
	recTabID      = 0x013D
	recDimensions = 0x0200
	recBlank      = 0x0201
	recNumber     = 0x0203
	recLabel      = 0x0204
	recBoolErr    = 0x0205
	recString     = 0x0207
	recRow        = 0x0208
	recIndex      = 0x020B
	recArray      = 0x0221
	recTable      = 0x0236
	recWindow2    = 0x023E
	recRK         = 0x027E
	recStyle      = 0x0293
	recFormat     = 0x041E
	recShrFmla    = 0x04BC
	recBOF        = 0x0809
	recXFCRC      = 0x087C
)

const (
	biff8         = 0x0600
	maxRecordData = 8224
)

// record is a record with the data of the Continue records after it.
type record struct {
	kind uint16
	data []byte
	more [][]byte
}

func newRecord(kind uint16, fields ...uint16) record {
	r := record{kind: kind, data: make([]byte, 0, 2*len(fields)+8)}
	for _, field := range fields {
		r.data = little.AppendUint16(r.data, field)
	}
	return r
}

// field returns the nth 16-bit number of the data.
func (r record) field(n int) int { return int(little.Uint16(r.data[2*n:])) }

func (r record) appendTo(stream []byte) []byte {
	stream = append(little.AppendUint16(little.AppendUint16(stream, r.kind), uint16(len(r.data))), r.data...)
	for _, data := range r.more {
		stream = record{kind: recContinue, data: data}.appendTo(stream)
	}
	return stream
}

// leastSize is how much data the fields that this package reads take.
func leastSize(kind uint16) int {
	switch kind {
	case recDate1904, recBOF, recFormat, recRow:
		return 2
	case recXF, recBlank, recMulBlank, recMulRK, recLabel, recRString:
		return 6
	case recBoundSheet, recSST, recBoolErr:
		return 8
	case recRK, recLabelSST, recColInfo:
		return 10
	case recNumber, recFormula:
		return 14
	}
	return 0
}

func damaged(offset int) error {
	return fmt.Errorf("the workbook is damaged or cut short at byte %d of its Workbook stream", offset)
}

// substream returns the records from the BOF at an offset to its EOF.
func substream(stream []byte, offset int) (records []record, err error) {
	for depth := 0; offset >= 0 && offset+4 <= len(stream); {
		kind, end := little.Uint16(stream[offset:]), offset+4+int(little.Uint16(stream[offset+2:]))
		if end > len(stream) || end-offset-4 < leastSize(kind) || depth == 0 && kind != recBOF {
			break
		}
		data := stream[offset+4 : end : end]
		if offset = end; kind == recContinue {
			records[len(records)-1].more = append(records[len(records)-1].more, data)
			continue
		}
		switch records = append(records, record{kind: kind, data: data}); kind {
		case recFilePass:
			return nil, errEncrypted
		case recBOF:
			depth++
		case recEOF:
			if depth--; depth == 0 {
				return records, nil
			}
		}
	}
	return nil, damaged(offset)
}

var errEncrypted = errors.New("the workbook is encrypted, which is not supported: save it without a password")

// cursor reads fields that may go on in Continue records.
type cursor struct {
	data  []byte
	more  [][]byte
	short bool
}

func (r record) from(offset int) *cursor { return &cursor{data: r.data[offset:], more: r.more} }

// refill moves to the next record if this one is used up.
func (c *cursor) refill() bool {
	for len(c.data) == 0 && len(c.more) > 0 {
		c.data, c.more = c.more[0], c.more[1:]
	}
	c.short = c.short || len(c.data) == 0
	return !c.short
}

func (c *cursor) number(size int) (n int) {
	for i := 0; i < size && c.refill(); i++ {
		n, c.data = n|int(c.data[0])<<(8*i), c.data[1:]
	}
	return n
}

// The flags of a string.
const wideText, phoneticText, richText = 1, 4, 8

// text reads a string whose length takes that many bytes.
func (c *cursor) text(lengthSize int) string {
	length, flags, extra := c.number(lengthSize), c.number(1), 0
	if flags&richText != 0 {
		extra += 4 * c.number(2)
	}
	if flags&phoneticText != 0 {
		extra += c.number(4)
	}
	units := make([]uint16, 0, 64)
	for len(units) < length && !c.short {
		if len(c.data) == 0 { // each piece says anew how wide its characters are
			flags = c.number(1)
		} else {
			units = append(units, uint16(c.number(1+flags&wideText)))
		}
	}
	for extra > 0 && c.refill() {
		skip := min(extra, len(c.data))
		c.data, extra = c.data[skip:], extra-skip
	}
	return string(utf16.Decode(units))
}

// withText adds a short string whose length takes that many bytes.
func (r record) withText(text string, lengthSize int) record {
	units := utf16.Encode([]rune(text))
	r.data = append(append(r.data, little.AppendUint16(nil, uint16(len(units)))[:lengthSize]...), wideText)
	for _, unit := range units {
		r.data = little.AppendUint16(r.data, unit)
	}
	return r
}

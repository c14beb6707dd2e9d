package xls

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"
)

// stream is a file within a compound file.
type stream struct {
	name string
	data []byte
}

// container is what a compound file holds.
type container struct {
	workbook []byte
	// properties are the streams with the author, title and so on.
	properties []stream
	// foreign names something else in the file, such as macros.
	foreign string
}

func readContainer(file io.ReaderAt, size int64) (*container, error) {
	compound, err := mscfb.New(file)
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged or cut short in its table of contents: %w", err)
	}
	c, missing := &container{}, errors.New("this Office file is no workbook")
	for _, entry := range compound.File[1:] {
		isBook := strings.EqualFold(entry.Name, "Workbook")
		switch {
		case len(entry.Path) > 0 || entry.Name == "CompObj" || entry.Name == "Ole":
		case isBook || strings.HasSuffix(entry.Name, "SummaryInformation"):
			data := make([]byte, max(0, min(entry.Size, size)))
			if n, err := io.ReadFull(entry, data); err != nil {
				return nil, damaged(n)
			}
			if isBook {
				c.workbook = data
			} else {
				c.properties = append(c.properties, stream{"\x05" + entry.Name, data})
			}
		case entry.Name == "EncryptedPackage":
			return nil, errEncrypted
		case strings.EqualFold(entry.Name, "Book"):
			missing = errExcel95
		default:
			c.foreign = entry.Name
		}
	}
	if c.workbook == nil {
		return nil, missing
	}
	return c, nil
}

var errExcel95 = errors.New("the workbook is from Excel 95 or earlier: save it as .xlsx or as Excel 97-2003")

const (
	sectorSize    = 512
	perSector     = sectorSize / 4
	inHeader      = 109  // how many sectors of the allocation table the header lists
	leastStream   = 4096 // shorter streams would need an allocation table of their own
	entrySize     = 128
	listSector    = 0xFFFFFFFC
	tableSector   = 0xFFFFFFFD
	endOfChain    = 0xFFFFFFFE
	nothing       = 0xFFFFFFFF
	streamEntry   = 2
	rootEntry     = 5
	maxProperties = 2
)

// write lays the file out as the streams, the directory, the allocation table, and the list of that table's sectors.
func (c *container) write(out io.Writer) error {
	streams := append([]stream{{"Workbook", c.workbook}}, c.properties[:min(len(c.properties), maxProperties)]...)
	slices.SortFunc(streams, func(a, b stream) int { return len(a.name) - len(b.name) })
	var table []uint32
	var body [][]byte
	chain := func(data []byte, least int) (first, size int) {
		first, size = len(table), (max(len(data), least)+sectorSize-1)/sectorSize*sectorSize
		for range size/sectorSize - 1 {
			table = append(table, uint32(len(table)+1))
		}
		table, body = append(table, endOfChain), append(body, data, make([]byte, size-len(data)))
		return first, size
	}
	directory := appendEntry(nil, "Root Entry", rootEntry, nothing, 1, endOfChain, 0)
	for i, s := range streams {
		first, size := chain(s.data, leastStream)
		next := uint32(i + 2)
		if i == len(streams)-1 {
			next = nothing
		}
		directory = appendEntry(directory, s.name, streamEntry, next, nothing, uint32(first), uint32(size))
	}
	for len(directory) < sectorSize {
		directory = appendEntry(directory, "", 0, nothing, nothing, 0, 0)
	}
	directoryAt, _ := chain(directory, 0)

	tables, lists := 0, 0
	for tables*perSector < len(table)+tables+lists {
		tables++
		lists = (max(0, tables-inHeader) + perSector - 2) / (perSector - 1)
	}
	places := slices.Repeat([]uint32{nothing}, inHeader+lists*(perSector-1))
	for i := range tables {
		places[i], table = uint32(len(table)), append(table, tableSector)
	}
	listAt := func(i int) uint32 {
		if i == lists {
			return endOfChain
		}
		return places[0] + uint32(tables+i)
	}
	table = append(table, slices.Repeat([]uint32{listSector}, lists)...)
	table = append(table, slices.Repeat([]uint32{nothing}, tables*perSector-len(table))...)
	for i := range lists {
		table = append(append(table, places[inHeader+i*(perSector-1):][:perSector-1]...), listAt(i+1))
	}

	header := append([]byte(Signature), make([]byte, 16)...)
	header = append(header, newRecord(0, 0x3E, 3, 0xFFFE, 9, 6, 0, 0, 0).data...) // version, byte order, sector sizes
	header = appendWords(header, 0, uint32(tables), uint32(directoryAt), 0, leastStream, endOfChain, 0, listAt(0), uint32(lists))
	for _, piece := range slices.Concat([][]byte{appendWords(header, places[:inHeader]...)}, body, [][]byte{appendWords(nil, table...)}) {
		if _, err := out.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func appendWords(dst []byte, words ...uint32) []byte {
	for _, word := range words {
		dst = little.AppendUint32(dst, word)
	}
	return dst
}

func appendEntry(directory []byte, name string, kind byte, next, child, first, size uint32) []byte {
	entry := make([]byte, entrySize)
	for i := range len(name) {
		entry[2*i] = name[i]
	}
	if name != "" {
		entry[64], entry[66], entry[67] = byte(2*len(name)+2), kind, 1
	}
	appendWords(entry[:68], nothing, next, child)
	appendWords(entry[:116], first, size)
	return append(directory, entry...)
}

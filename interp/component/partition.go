package component

import (
	"io"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// Partitioning says how several processes can share a component's work, each with some of the rows. Its whole-number
// globals must be counts that add up. The planner judges the component's Java itself.
type Partitioning struct {
	Kind PartitionKind
	// Why says what keeps a Whole component in one process, if its settings do.
	Why string
	// NewKey, for ByKey and ByOrder, makes the key function of one lane.
	NewKey func(*Lane) KeyFunc
	// Joins lists the lookups that a RowWise component only probes by key, so that a process needs just some rows of them.
	Joins []Join
	// Stat describes the input of a Split source.
	Stat func(*Run) (InputFile, error)
	// Divide cuts the input of a Split source into at most that many pieces. Its error says why it cannot.
	Divide func(r *Run, most int) ([]Piece, error)
	// Format opens an Assembled sink that only writes the text of its rows.
	Format func(r *Run, text io.Writer) (Operator, error)
}

// PartitionKind is a way to share out a component's rows.
type PartitionKind uint8

// The kinds. The zero value is the safe one.
const (
	// Whole needs every row in one process.
	Whole PartitionKind = iota
	// Split is a source whose operator is a [PieceReader].
	Split
	// RowWise treats each row alone, whatever its position.
	RowWise
	// ByKey needs the rows that have one key together, in their order.
	ByKey
	// ByOrder sorts by its key, as bytes, so each process takes a range of keys.
	ByOrder
	// Assembled is a sink whose operator is an [Assembler].
	Assembled
)

// EachRow is the Partitioning of a RowWise component.
var EachRow = &Partitioning{Kind: RowWise}

// KeyFunc appends the key of a row, given as the component receives it.
type KeyFunc func(key []byte, in *batch.Batch, row int) []byte

// Join says which rows of a lookup a main row can match: those whose Columns equal its Keys.
type Join struct {
	Link    *Link
	Columns []int
	// Keys read only the main row, and have the types of Schema.
	Keys   []*typed.Unit
	Schema batch.Schema
}

// InputFile tells whether two processes see the same file.
type InputFile struct {
	Path    string
	Size    int64
	Version string
	// Variables names the environment variables that it takes to read it.
	Variables []string
}

// Piece is a range of the bytes of a file.
type Piece struct {
	Path           string
	Size, From, To int64
	// Before is the sum of the Extents of the earlier pieces.
	Before Extent
}

// Extent is how much a piece holds.
type Extent struct{ Lines, Rows int64 }

// PieceReader is a source that can read one piece of its input. One of its methods is called, before any row is read.
type PieceReader interface {
	// Measure fails if the piece, which is taken to begin with a row, does not end with one.
	Measure(Piece) (Extent, error)
	// Confine makes the source send the rows of the piece alone.
	Confine(Piece) error
}

// Assembler is a sink that takes, in order, the files that other processes made with [Partitioning.Format].
type Assembler interface {
	// Assemble may move the file away.
	Assemble(path string) error
}

package batch

// Batch is some consecutive rows of a flow. The sender reuses it, so a receiver neither changes it nor keeps it.
type Batch struct {
	Cols []*Vector
	// Origin has an item for each row: which row of the flow's source it came from. It never decreases, and lets
	// the engine name the input line of a failure and withhold the rows after it.
	Origin []int64
}

// New returns an empty batch.
func New(schema Schema) *Batch {
	b := &Batch{Cols: make([]*Vector, len(schema))}
	for i := range schema {
		b.Cols[i] = NewVector(schema[i].Type)
	}
	return b
}

// Len is the number of rows.
func (b *Batch) Len() int { return len(b.Origin) }

// Resize sets the number of rows. Existing rows stay; added ones hold stale values until they are set.
func (b *Batch) Resize(n int) {
	b.Origin = Resized(b.Origin, n)
	for _, col := range b.Cols {
		col.Resize(n)
	}
}

// AddRow appends a row of type defaults and returns its index.
func (b *Batch) AddRow(origin int64) int {
	row := b.Len()
	b.Resize(row + 1)
	b.Origin[row] = origin
	for _, col := range b.Cols {
		col.SetDefault(row)
	}
	return row
}

// CopyRow sets the leading columns of a row to those of a row of another batch.
func (b *Batch) CopyRow(row int, from *Batch, fromRow int) {
	for i := range min(len(b.Cols), len(from.Cols)) {
		b.Cols[i].Copy(row, from.Cols[i], fromRow)
	}
}

// Gather makes b the given rows of from, in that order. Columns that from lacks are only resized.
func (b *Batch) Gather(from *Batch, rows []int32) {
	b.Origin = Gathered(b.Origin, from.Origin, rows)
	for i, col := range b.Cols {
		if i < len(from.Cols) {
			col.Gather(from.Cols[i], rows)
		} else {
			col.Resize(len(rows))
		}
	}
}

// Slice returns rows lo to hi as a batch that shares b's memory.
func (b *Batch) Slice(lo, hi int) *Batch {
	view := &Batch{}
	view.View(b, lo, hi)
	return view
}

// View is Slice into a batch that is only ever used for that, which spares the allocations.
func (b *Batch) View(of *Batch, lo, hi int) {
	b.Cols, b.Origin = viewAll(b.Cols, of.Cols, lo, hi), of.Origin[lo:hi:hi]
}

func viewAll(views, vectors []*Vector, lo, hi int) []*Vector {
	for len(views) < len(vectors) {
		views = append(views, &Vector{})
	}
	for i, v := range vectors {
		views[i].View(v, lo, hi)
	}
	return views[:len(vectors)]
}

// View makes v rows lo to hi of another vector, sharing its memory.
func (v *Vector) View(of *Vector, lo, hi int) {
	if v.Type != of.Type {
		*v = Vector{Type: of.Type, Storage: of.Storage}
	}
	switch v.Null = slice(of.Null, lo, hi); v.Storage {
	case InInts:
		v.Ints = slice(of.Ints, lo, hi)
	case InFloats:
		v.Floats = slice(of.Floats, lo, hi)
	case InStrings:
		v.Strings = slice(of.Strings, lo, hi)
	case InDates:
		v.Dates = slice(of.Dates, lo, hi)
	case InDecimals:
		v.Decimals = slice(of.Decimals, lo, hi)
	case InObjects:
		v.Objects = slice(of.Objects, lo, hi)
	case InFields:
		v.Layout, v.Fields = of.Layout, viewAll(v.Fields, of.Fields, lo, hi)
	}
}

func slice[T any](s []T, lo, hi int) []T {
	if len(s) == 0 {
		return nil
	}
	return s[lo:hi:hi]
}

// Flatten returns the columns of a batch with a Dynamic column replaced by its fields.
func Flatten(schema Schema, b *Batch) (Schema, []*Vector) {
	at := schema.Dynamic()
	if at < 0 {
		return schema, b.Cols
	}
	dynamic := b.Cols[at]
	return append(append(schema[:at:at], dynamic.Layout...), schema[at+1:]...),
		append(append(b.Cols[:at:at], dynamic.Fields...), b.Cols[at+1:]...)
}

// Cursor is the row that Java sees under a name such as row1.
type Cursor struct {
	Cols []*Vector
	// Row points to the index of the row, so that cursors on parallel batches can move together.
	Row *int
}

// NewCursor returns a cursor on a single row of type defaults.
func NewCursor(schema Schema) *Cursor {
	b := New(schema)
	b.AddRow(0)
	return &Cursor{Cols: b.Cols, Row: new(0)}
}

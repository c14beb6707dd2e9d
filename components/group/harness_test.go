package group

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/decimal"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// The columns of the rows that the tests make up.
const columns = "id:Integer word small:Integer wide:Long real:Double exact:BigDecimal day:Date"

const (
	idColumn = iota
	wordColumn
	smallColumn
	wideColumn
	realColumn
	exactColumn
	dayColumn
)

type record []lang.Object

func randomRecords(seed uint64, n, variety int) []record {
	random := rand.New(rand.NewPCG(seed, 0))
	// Aa and BB have the same hash code. The last two sort differently in UTF-16 and UTF-8.
	pieces := []string{"", "a", "A", "Aa", "BB", "\x00", "\x01", "é", "a rather long beginning ", "\uFF21", "\U0001F600"}
	records := make([]record, n)
	for i := range records {
		var word strings.Builder
		for v := random.IntN(variety); v > 0; v /= len(pieces) {
			word.WriteString(pieces[v%len(pieces)])
		}
		signed := func() int64 { return int64(random.IntN(variety) - variety/2) }
		exact := decimal.New(signed(), random.Int32N(4))
		if random.IntN(10) == 0 {
			exact = decimal.FromBig(new(big.Int).Add(new(big.Int).Lsh(big.NewInt(signed()), 70), big.NewInt(signed())), 20)
		}
		records[i] = record{
			int32(i), word.String(), int32(random.IntN(7)), signed() << (random.IntN(3) * 26),
			float64(signed()) / []float64{1, 100, 100, 3, 1e-9, 1e7}[random.IntN(6)], exact, lang.Date{Millis: signed() * 86_400_000},
		}
		if column := random.IntN(40); column > idColumn && column <= dayColumn {
			records[i][column] = nil
		} else if column == idColumn {
			records[i][realColumn] = math.Copysign(0, -1)
		}
	}
	return records
}

// feeder sends records in chunks, on all threads.
type feeder struct {
	component.NoEnd
	rest []record
}

type feederReader struct {
	*feeder
	lane    *component.Lane
	claimed []record
}

func (f *feeder) NewReader(l *component.Lane) component.ChunkReader {
	return &feederReader{feeder: f, lane: l}
}

func (r *feederReader) Claim() (bool, error) {
	n := min(len(r.rest), 50)
	r.claimed, r.rest = r.rest[:n], r.rest[n:]
	return n > 0, nil
}

func (r *feederReader) Emit() error {
	b := batch.New(r.lane.Node.Schema)
	for i, values := range r.claimed {
		row := b.AddRow(int64(i))
		for column, value := range values {
			b.Cols[column].Set(row, value)
		}
	}
	r.lane.LastBatch()
	r.lane.Main.Send(b)
	return nil
}

// process takes records through one component.
func process(t *testing.T, records []record, step example.Step, limits component.Limits) (out []record) {
	t.Helper()
	catalog := component.Catalog{}
	catalog.Add("", Specs()...)
	catalog.Add("", &component.Spec{
		Name: "feed", Outputs: []component.Connector{component.Flow}, Traits: component.Traits{Mode: component.Parallel},
		Check: func(*component.Node) component.Opener {
			return func(*component.Run) (component.Operator, error) { return &feeder{rest: records}, nil }
		},
	}, &component.Spec{
		Name: "keep", Input: component.Rows, Traits: component.Traits{Mode: component.InOrder},
		Check: func(*component.Node) component.Opener {
			keep := component.ProcessFunc(func(in *batch.Batch) error {
				for row := range in.Len() {
					var values record
					for _, v := range in.Cols {
						values = append(values, v.Get(row))
					}
					out = append(out, values)
				}
				return nil
			})
			return func(*component.Run) (component.Operator, error) { return keep, nil }
		},
	})
	script := example.Script(example.Step{Type: "feed", Columns: columns}, step, example.Step{Type: "keep"})
	var stderr strings.Builder
	result, err := interp.Check(&source.File{Name: "test.job", Text: script}, interp.Options{Catalog: catalog}).
		Run(t.Context(), interp.RunOptions{Stderr: &stderr, Limits: limits})
	if err != nil || result.ExitCode != 0 {
		t.Fatalf("under %+v: %v\n%s", limits, err, &stderr)
	}
	return out
}

// expect holds a component to the same rows for several threads, batch sizes and budgets.
func expect(t *testing.T, records []record, step example.Step, want []record) {
	t.Helper()
	for _, limits := range []component.Limits{
		{Threads: 1}, {Threads: 3, BatchRows: 7}, {Threads: 1, BatchRows: 1, Memory: 1}, {Threads: 2, Memory: 1}, {Threads: 3, Memory: 60 << 10},
	} {
		got := process(t, records, step, limits)
		if len(got) != len(want) {
			t.Fatalf("%s under %+v: %d rows, want %d", step.Settings, limits, len(got), len(want))
		}
		for i := range got {
			if a, b := (&lang.List{Items: got[i]}), (&lang.List{Items: want[i]}); !a.Equals(b) {
				t.Fatalf("%s under %+v: row %d is %q, want %q", step.Settings, limits, i, a, b)
			}
		}
	}
}

package spill

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// randomKeys returns keys of which none starts another, with long common starts and many repeats.
func randomKeys(random *rand.Rand, n int) [][]byte {
	stems := []string{"", "a", "customer-000000", strings.Repeat("x", 31), strings.Repeat("y", 300), strings.Repeat("\xff", 17)}
	stems, letters := stems[:1+random.IntN(len(stems))], 1+random.IntN(255)
	keys := make([][]byte, n)
	for i := range keys {
		keys[i] = []byte(stems[random.IntN(len(stems))])
		for range random.IntN(4) {
			keys[i] = append(keys[i], byte(1+random.IntN(letters)))
		}
		keys[i] = append(keys[i], 0)
	}
	return keys
}

func sortKeys(space *Space, keys [][]byte) (order []int) {
	sorter := space.NewSorter()
	var records Records
	for i, key := range keys {
		value := binary.AppendUvarint(nil, uint64(i))
		if i%997 == 0 {
			value = append(value, make([]byte, 5000)...)
		}
		if records.Append(key, value); i%10 == 0 || i == len(keys)-1 {
			sorter.Add(&records)
		}
	}
	var c Chunk
	for source := sorter.Sorted(); source.Claim(&c); {
		c.Load()
		for _, value := range c.Values {
			i, _ := binary.Uvarint(value)
			order = append(order, int(i))
		}
	}
	return order
}

func TestSorterIsStableUnderEveryBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 2, 23, 24, 100, 1000, 5000, 5000, 150_000} {
		keys, want := randomKeys(random, n), make([]int, n)
		for i := range want {
			want[i] = i
		}
		slices.SortStableFunc(want, func(a, b int) int { return bytes.Compare(keys[a], keys[b]) })
		for _, limits := range []component.Limits{{Threads: 1}, {Threads: 3}, {Threads: 2, Memory: 1 + int64(n/100*n/100)}, {Threads: 2, Memory: 1 << 20}} {
			space := Open(t.Context(), limits)
			if got := sortKeys(space, keys); !slices.Equal(got, want) {
				t.Errorf("%d keys under %+v are in the wrong order", n, limits)
			}
			space.Close()
		}
	}
	if held.Load() != 0 {
		t.Errorf("%d bytes are still charged", held.Load())
	}
}

func halts(f func()) (message string) {
	defer func() {
		if halt, ok := recover().(lang.Halt); ok {
			message = fmt.Sprint(halt.Err)
		}
	}()
	f()
	return ""
}

func TestTemporaryFiles(t *testing.T) {
	folder, keys := t.TempDir(), randomKeys(rand.New(rand.NewPCG(3, 4)), 100)
	sortIn := func(ctx context.Context, folder string) string {
		t.Setenv("TMPDIR", folder)
		space := Open(ctx, component.Limits{Memory: 1})
		t.Cleanup(space.Close)
		return halts(func() { sortKeys(space, keys) })
	}
	if message := sortIn(t.Context(), folder); message != "" {
		t.Fatal(message)
	}
	if names, err := os.ReadDir(folder); err != nil || len(names) > 0 {
		t.Errorf("an open temporary file has a name: %v, %v", names, err)
	}
	if message := sortIn(t.Context(), filepath.Join(folder, "missing")); !strings.Contains(message, "set TMPDIR") {
		t.Errorf("a missing folder gives %q", message)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if message := sortIn(cancelled, folder); message != "interrupted" {
		t.Errorf("Ctrl-C gives %q", message)
	}
}

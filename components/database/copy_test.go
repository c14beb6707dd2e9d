package database_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBinaryCopyStoresWhatTextDoes(t *testing.T) {
	onEach(t, "Postgresql", func(t *testing.T, db testDB) {
		const count, date = 2000, ":Date=yyyy-MM-dd_HH:mm:ss.SSS"
		random := rand.New(rand.NewPCG(7, 7))
		digits := func(most int) string {
			return fmt.Sprintf("%018d%018d", random.Int64N(1e18), random.Int64N(1e3))[:random.IntN(most)]
		}
		var text strings.Builder
		for id := range count {
			number := fmt.Sprintf("%s0%s.%s", "-"[:random.IntN(2)], digits(20), digits(36))
			at := fmt.Sprintf("%04d-%02d-%02d_%02d:59:58.%03d", 1000+random.IntN(1500), 1+random.IntN(12), 1+random.IntN(28), 4+random.IntN(20), random.IntN(1000))
			fields := []string{
				fmt.Sprint(int16(random.Int())), fmt.Sprint(int32(random.Int())), fmt.Sprint(-random.Int64()), fmt.Sprint(random.IntN(2)),
				number, number, number + fmt.Sprint("E", random.IntN(9)-4), number, "é\t\\" + digits(30), at, at,
			}
			fields[random.IntN(len(fields))] = ""
			fmt.Fprintf(&text, "%d;%s\n", id, strings.Join(fields, ";"))
		}
		path := filepath.Join(t.TempDir(), "values.csv")
		if err := os.WriteFile(path, []byte(text.String()), 0o666); err != nil {
			t.Fatal(err)
		}
		// An id that the server has to convert makes the second table take text.
		for table, id := range map[string]string{"exact": "id:Integer", "converted": "id"} {
			db.exec("CREATE TABLE " + table + " (id INT8, s INT2, i INT4, l INT8, ok BOOL, f FLOAT4, d FLOAT8, n NUMERIC, cents NUMERIC(30,2), " +
				"name VARCHAR(40), at TIMESTAMP, day DATE)")
			source := step{
				Type: "tFileInputDelimited", Settings: fmt.Sprintf("FILENAME: «%q»", path),
				Columns: id + " s:Short i:Integer l:Long ok:Boolean f:Float d:Double n:BigDecimal cents:BigDecimal name at" + date + " day" + date,
			}
			run(t, source, db.step("Output", fmt.Sprintf("TABLE: «%q»", table), "")).Exits(0)
		}
		db.read("SELECT count(*) FROM exact e JOIN converted c ON e::text = c::text").Prints(fmt.Sprint(count))
	})
}

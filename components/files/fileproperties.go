package files

import (
	"os"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func fileProperties() *component.Spec {
	return &component.Spec{
		Name: "tFileProperties",
		Doc: "Sends one row that describes a file.\n\nIts columns are abs_path, dirname, basename, mode_string, size, mtime, mtime_string " +
			"and, on request, md5. For a missing file they are all null.",
		Settings: []component.Setting{component.Path("FILENAME", "The file or folder."), component.Flag("MD5", false, "Adds the MD5 sum.")},
		Outputs:  []component.Connector{component.Flow},
		Traits:   component.Traits{Mode: component.InOrder},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileProperties", Columns: "basename size:Long", Settings: `FILENAME: "\"in.csv\""`}, example.Log),
			Files:  map[string]string{"in.csv": "a;b\n"},
			Prints: "in.csv|4\n",
		},
		DefaultSchema: propertyColumns,
		Check:         checkFileProperties,
	}
}

func propertyColumns(n *component.Node) batch.Schema {
	textual, long := lang.StringType, lang.LongType.Boxed()
	columns := batch.Schema{
		batch.NewColumn("abs_path", textual), batch.NewColumn("dirname", textual), batch.NewColumn("basename", textual),
		batch.NewColumn("mode_string", textual), batch.NewColumn("size", long), batch.NewColumn("mtime", long), batch.NewColumn("mtime_string", textual),
	}
	if n.Flag("MD5") {
		columns = append(columns, batch.NewColumn("md5", textual))
	}
	return columns
}

func checkFileProperties(n *component.Node) component.Opener {
	name, sums := pathSetting(n, "FILENAME"), n.Flag("MD5")
	return func(r *component.Run) (component.Operator, error) {
		return component.ProduceFunc(func() error {
			values, err := describe(r, name(r), sums)
			if err == nil {
				r.Main.SendNamed(0, values)
			}
			return err
		}), nil
	}
}

func describe(r *component.Run, file place, sums bool) (values map[string]lang.Object, err error) {
	info, missing := os.Stat(file.local)
	if missing != nil {
		r.Noticef("%v; the row is all null", missing)
		return values, nil
	}
	mode, changed := []byte("--"), info.ModTime().UnixMilli()
	if info.Mode()&0o444 != 0 {
		mode[0] = 'r'
	}
	if info.Mode()&0o222 != 0 {
		mode[1] = 'w'
	}
	values = map[string]lang.Object{
		"abs_path": file.Absolute(r.Env).String(), "dirname": file.Parent().Object(), "basename": file.Name(), "mode_string": string(mode),
		"size": info.Size(), "mtime": changed, "mtime_string": lang.ToString(lang.Date{Millis: changed}),
	}
	if sums {
		values["md5"], err = md5Of(r, file.local)
	}
	return values, err
}

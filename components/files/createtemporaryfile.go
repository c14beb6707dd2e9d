package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

func createTemporaryFile() *component.Spec {
	return action(&component.Spec{
		Name: "tCreateTemporaryFile",
		Doc:  "Creates an empty file with a random name, and by default deletes it when the job ends.",
		Settings: []component.Setting{
			component.Flag("REMOVE", true, "Deletes the file at the end."),
			component.Flag("USE_DEFAULT_DIR", false, "Uses the system's folder for temporary files."),
			component.Path("DIRECTORY", "Otherwise, the folder."),
			component.String("TEMPLATE", `"talend_XXXX"`, "The name, in which XXXX stands for four random characters."),
			component.String("SUFFIX", `"tmp"`, "The extension."),
			component.Inert("INFO_RANGE"),
		},
		Globals: []component.Global{component.TextGlobal("FILEPATH", "The absolute path of the file.")},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tCreateTemporaryFile", Link: "SUBJOB_OK", Settings: `DIRECTORY: "\"work\""`},
				example.Step{Type: "tFileExist", Link: "SUBJOB_OK", Settings: `FILE_NAME: "(String) globalMap.get(\"tCreateTemporaryFile_1_FILEPATH\")"`},
				example.Print("tFileExist_1_EXISTS")),
			Prints: "true\n",
		},
	}, checkCreateTemporaryFile)
}

// temporary is a file to delete at the end.
type temporary string

func (t temporary) Close() error {
	if err := os.Remove(string(t)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func checkCreateTemporaryFile(n *component.Node) func(*component.Run) error {
	folder := func(r *component.Run) place { return locate(r, os.TempDir()) }
	if !n.Flag("USE_DEFAULT_DIR") {
		folder = pathSetting(n, "DIRECTORY")
	}
	template, suffix, removes := n.String("TEMPLATE"), n.String("SUFFIX"), n.Flag("REMOVE")
	return func(r *component.Run) error {
		const attempts = 100
		parent, name := folder(r), template.Get(r)+"."+cmp.Or(strings.ReplaceAll(suffix.Get(r), ".", ""), "tmp")
		for range attempts {
			file := parent.child(strings.ReplaceAll(name, "XXXX", fmt.Sprintf("%04X", rand.N(1<<16))))
			if !r.Env.DryRun {
				switch err := createEmpty(file.local, true); {
				case errors.Is(err, fs.ErrExist) && strings.Contains(name, "XXXX"):
					continue
				case errors.Is(err, fs.ErrExist): // a fixed name: the file is not ours to delete
				case err != nil:
					return err
				case removes:
					r.Keep("temporary file "+file.local, temporary(file.local))
				}
			}
			r.SetGlobal("FILEPATH", file.Canonical(r.Env).String())
			return nil
		}
		return fmt.Errorf("found no free name like %s in %s: clear the folder", name, parent.local)
	}
}

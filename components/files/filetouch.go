package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

func fileTouch() *component.Spec {
	return action(&component.Spec{
		Name: "tFileTouch",
		Doc:  "Creates an empty file, or sets the time of an existing one to now.",
		Settings: []component.Setting{
			component.Path("FILENAME", "The file."),
			component.Flag("CREATEDIR", false, "Creates its folder if that is missing."),
		},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileTouch", Link: "SUBJOB_OK", Settings: `FILENAME: "\"done.flag\""`},
				example.Step{Type: "tFileExist", Link: "SUBJOB_OK", Settings: `FILE_NAME: "\"done.flag\""`}, example.Print("tFileExist_1_EXISTS")),
			Prints: "true\n",
		},
	}, func(n *component.Node) func(*component.Run) error {
		name, makeFolder := pathSetting(n, "FILENAME"), n.Flag("CREATEDIR")
		return func(r *component.Run) error {
			local := name(r).local
			if r.Env.DryRun {
				return nil
			}
			err := createEmpty(local, makeFolder)
			if errors.Is(err, fs.ErrExist) {
				return os.Chtimes(local, time.Time{}, time.Now())
			}
			return err
		}
	})
}

// createEmpty fails with [fs.ErrExist] rather than touch a file that is there.
func createEmpty(local string, makeFolder bool) error {
	if makeFolder {
		if err := os.MkdirAll(filepath.Dir(local), 0o777); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func fileDelete() *component.Spec {
	return action(&component.Spec{
		Name: "tFileDelete",
		Doc:  "Deletes a file, or a folder with all that is in it. A symbolic link is deleted, never what it points to.",
		Settings: []component.Setting{
			component.Path("FILENAME", "The file."),
			component.Flag("FOLDER", false, "Deletes DIRECTORY instead."),
			component.Path("DIRECTORY", "The folder."),
			component.Flag("FOLDER_FILE", false, "Deletes PATH instead."),
			component.Path("PATH", "The file or folder."),
			component.Flag("FAILON", true, "Fails if it is missing or cannot be deleted."),
		},
		Globals: []component.Global{
			component.TextGlobal("DELETE_PATH", "The path."),
			component.TextGlobal("CURRENT_STATUS", "What happened, such as `File deleted.`"),
		},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileDelete", Link: "SUBJOB_OK", Settings: `FILENAME: "\"old.csv\""`},
				example.Print("tFileDelete_1_CURRENT_STATUS")),
			Files:  map[string]string{"old.csv": "1\n"},
			Prints: "File deleted.\n",
		},
	}, checkFileDelete)
}

func checkFileDelete(n *component.Node) func(*component.Run) error {
	setting, wanted := "FILENAME", "File"
	if n.Flag("FOLDER_FILE") {
		setting, wanted = "PATH", "File or path"
	} else if n.Flag("FOLDER") {
		setting, wanted = "DIRECTORY", "Path"
	}
	name, failOn := pathSetting(n, setting), n.Flag("FAILON")
	return func(r *component.Run) error {
		target, found := name(r), "File"
		r.SetGlobal("DELETE_PATH", target.given)
		info, err := os.Stat(target.local)
		if err == nil && info.IsDir() {
			found = "Path"
		}
		if err != nil || setting != "PATH" && found != wanted {
			status := wanted + " does not exist or is invalid."
			if r.SetGlobal("CURRENT_STATUS", status); failOn {
				return fmt.Errorf("%s: %w", target.local, lang.NewThrowable(lang.RuntimeException, "%s", status))
			}
			return nil
		}
		if err := remove(r, target.local); err != nil {
			r.SetGlobal("CURRENT_STATUS", "No "+strings.ToLower(found)+" deleted.")
			return failure(r, failOn, err)
		}
		r.SetGlobal("CURRENT_STATUS", found+" deleted.")
		return nil
	}
}

func remove(r *component.Run, local string) error {
	absolute, err := filepath.Abs(local)
	switch {
	case err != nil:
		return err
	case absolute == filepath.Dir(absolute):
		return fmt.Errorf("%s is the root of the file system, which is never deleted: is a context variable empty?", local)
	case r.Env.DryRun:
		return nil
	}
	return os.RemoveAll(absolute)
}

package files

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/outfile"
)

func fileCopy() *component.Spec {
	return action(&component.Spec{
		Name: "tFileCopy",
		Doc:  "Copies or moves a file, or copies a folder, into another folder. A copy that fails leaves the file it would have replaced intact.",
		Settings: []component.Setting{
			component.Path("FILENAME", "The file."),
			component.Flag("ENABLE_COPY_DIRECTORY", false, "Copies SOURCE_DERECTORY instead, as a folder inside DESTINATION."),
			component.Path("SOURCE_DERECTORY", "The folder (so spelled)."),
			component.Path("DESTINATION", "The folder to copy into."),
			component.Flag("RENAME", false, "Gives the copy another name."),
			component.String("DESTINATION_RENAME", `"NewName.temp"`, "That name."),
			component.Flag("REMOVE_FILE", false, "Moves the file."),
			component.Flag("REPLACE_FILE", true, "Replaces a file of that name. Otherwise nothing is done."),
			component.Flag("CREATE_DIRECTORY", true, "Creates DESTINATION if it is missing."),
			component.Flag("FAILON", true, "Fails on an error, instead of printing it."),
			component.Flag("FORCE_COPY_DELETE", false, "Moves by copying and deleting, even where renaming would do."),
			component.Flag("PRESERVE_LAST_MODIFIED_TIME", false, "Gives the copy the time of the original."),
		},
		Globals: []component.Global{
			component.TextGlobal("DESTINATION_FILENAME", "The name of the copy."), component.TextGlobal("DESTINATION_FILEPATH", "The path of the copy."),
			component.TextGlobal("SOURCE_DIRECTORY", "The folder of the original."), component.TextGlobal("DESTINATION_DIRECTORY", "The folder of the copy."),
		},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileCopy", Link: "SUBJOB_OK", Settings: `FILENAME: "\"in.csv\"", DESTINATION: "\"done\"", REMOVE_FILE: "true"`},
				example.Print("tFileCopy_1_DESTINATION_FILEPATH")),
			Files:  map[string]string{"in.csv": "1\n"},
			Prints: "done/in.csv\n",
		},
	}, checkFileCopy)
}

// copier is a checked tFileCopy.
type copier struct {
	from, into                            func(*component.Run) place
	newName                               component.Value[string]
	moves, renames, replaces, makesFolder bool
	keepsTime, failOn                     bool
}

func checkFileCopy(n *component.Node) func(*component.Run) error {
	c := &copier{into: pathSetting(n, "DESTINATION"), failOn: n.Flag("FAILON"), keepsTime: n.Flag("PRESERVE_LAST_MODIFIED_TIME")}
	if n.Flag("ENABLE_COPY_DIRECTORY") {
		c.from, c.makesFolder = pathSetting(n, "SOURCE_DERECTORY"), true
		return func(r *component.Run) error { return failure(r, c.failOn, c.folder(r)) }
	}
	c.from, c.moves, c.replaces, c.makesFolder = pathSetting(n, "FILENAME"), n.Flag("REMOVE_FILE"), n.Flag("REPLACE_FILE"), n.Flag("CREATE_DIRECTORY")
	if c.renames = c.moves && !n.Flag("FORCE_COPY_DELETE"); n.Flag("RENAME") {
		c.newName = n.String("DESTINATION_RENAME")
	}
	return func(r *component.Run) error { return failure(r, c.failOn, c.file(r)) }
}

func (c *copier) file(r *component.Run) error {
	from := c.from(r)
	name := c.newName.Or(r, from.Name())
	if lang.Trim(name) == "" {
		name = "NewName.temp"
	}
	to := c.into(r).child(name)
	r.SetGlobal("DESTINATION_FILEPATH", to.String())
	r.SetGlobal("DESTINATION_FILENAME", to.Name())
	r.SetGlobal("SOURCE_DIRECTORY", from.Parent().Object())
	r.SetGlobal("DESTINATION_DIRECTORY", to.Parent().Object())
	original, err := os.Stat(from.local)
	if errors.Is(err, fs.ErrNotExist) && r.Env.DryRun { // an earlier component would have written it
		return nil
	}
	if err != nil || !original.Mode().IsRegular() {
		return lang.NewThrowable(lang.RuntimeException, `The source File "%s" does not exist or is not a file.`, from.local)
	}
	if existing, err := os.Stat(to.local); r.Env.DryRun || err == nil && (!c.replaces || os.SameFile(original, existing)) {
		return nil
	}
	return c.transfer(r, from.local, to.local)
}

func isLink(local string) bool {
	info, err := os.Lstat(local)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func (c *copier) transfer(r *component.Run, from, to string) error {
	if c.makesFolder {
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
	}
	// Renaming would break a relative link, and cannot cross from one file system to another.
	if c.renames && !isLink(from) && !isLink(to) && os.Rename(from, to) == nil {
		return nil
	}
	original, err := os.Stat(from)
	if err == nil {
		err = outfile.Replace(r, to, outfile.Options{}, func(out io.Writer) error { return copyFrom(r, out, from) })
	}
	if err == nil && c.keepsTime {
		err = os.Chtimes(to, time.Time{}, original.ModTime())
	}
	if err == nil && c.moves {
		err = os.Remove(from)
	}
	return err
}

func (c *copier) folder(r *component.Run) error {
	from, into := c.from(r), c.into(r)
	r.SetGlobal("SOURCE_DIRECTORY", from.given)
	r.SetGlobal("DESTINATION_DIRECTORY", into.given)
	found, err := walk(from.local, true)
	if err != nil || r.Env.DryRun {
		return err
	}
	to := into.child(from.Name())
	err = os.MkdirAll(to.local, 0o777)
	for _, e := range found {
		if e.isFolder {
			err = errors.Join(err, os.MkdirAll(to.child(e.relative).local, 0o777))
		} else if r.Context().Err() == nil {
			err = errors.Join(err, c.transfer(r, from.child(e.relative).local, to.child(e.relative).local))
		}
	}
	return cmp.Or(r.Context().Err(), err)
}

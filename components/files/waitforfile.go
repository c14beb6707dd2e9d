package files

import (
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

func waitForFile() *component.Spec {
	return &component.Spec{
		Name: "tWaitForFile",
		Doc: "Watches a folder, and sends a row or runs its iterate links when a file is created, changed or deleted.\n\n" +
			"Each look reports at most one file. The row's columns are the global variables.",
		Settings: []component.Setting{
			component.Path("DIRECTORY", "The folder."),
			component.String("FILEMASK", `"*.txt"`, "A regular expression for the start of the name, in which `*` stands for any text."),
			component.Flag("INCLUDE_SUBDIR", false, "Watches the folders below too."),
			component.Flag("CASE_SENSITIVE", true, "The mask tells upper case from lower."),
			component.Flag("INCLUDE_PRESENT", false, "First reports the files that are already there."),
			component.Choice("ACTION_ON", "The event to wait for.", "filecreated", "filedeleted", "fileupdated", "fileall"),
			component.Choice("THEN", "Whether to go on after an event.", "continue", "exitloop"),
			component.Int("WAIT", "1", "The seconds between two looks."),
			component.Int("MAX_ITERATIONS", "", "The most looks; blank for no limit."),
			component.Flag("WAIT_RELEASE", false, "Passes over a file that is still being written."),
			component.Int("INTERVAL_CHECK", "500", "The milliseconds for which it must stay unchanged."),
			component.Flag("NON_UPDATE", false, "With fileupdated, waits instead for a file that has not changed, and then ends."),
		},
		Outputs: []component.Connector{component.Flow},
		Globals: watchGlobals(),
		Example: component.Example{
			Script: example.Script(example.Step{
				Type: "tWaitForFile", Link: "ITERATE", Settings: `DIRECTORY: "\".\"", FILEMASK: "\"*.csv\"", INCLUDE_PRESENT: "true", THEN: "exitloop"`,
			}, example.Print("tWaitForFile_1_FILENAME")),
			Files:  map[string]string{"orders.csv": "1\n"},
			Prints: "orders.csv\n",
		},
		DefaultSchema: watchColumns,
		Check:         checkWaitForFile,
	}
}

func watchGlobals() []component.Global {
	return []component.Global{
		{Name: "CURRENT_ITERATION", Type: lang.IntegerClass.Type(), Doc: "The number of looks so far."},
		component.TextGlobal("PRESENT_FILE", "The path of a file that was there at the start."),
		component.TextGlobal("DELETED_FILE", "The path of the file that was deleted."),
		component.TextGlobal("CREATED_FILE", "The path of the file that was created."),
		component.TextGlobal("UPDATED_FILE", "The path of the file whose content changed."),
		component.TextGlobal("FILENAME", "The name of the file."),
		component.TextGlobal("NOT_UPDATED_FILE", "The path of the file that did not change."),
	}
}

// watch is a tWaitForFile that has begun.
type watch struct {
	run    *component.Run
	folder place
	mask   *regex.Pattern
	events string
	settle time.Duration
	known  map[string]version

	deep, unchanged bool
}

// version tells one content of a file from another.
type version struct {
	changed time.Time
	sum     string
}

func watchColumns(n *component.Node) batch.Schema {
	var columns batch.Schema
	for _, global := range n.Spec.Globals {
		columns = append(columns, batch.NewColumn(global.Name, global.Type))
	}
	return columns
}

func checkWaitForFile(n *component.Node) component.Opener {
	folder, mask, wait, limit := pathSetting(n, "DIRECTORY"), n.String("FILEMASK"), n.Int("WAIT"), n.Int("MAX_ITERATIONS")
	model := watch{events: n.Choice("ACTION_ON"), deep: n.Flag("INCLUDE_SUBDIR")}
	model.unchanged = model.events == "fileupdated" && n.Flag("NON_UPDATE")
	ignoreCase, withPresent, once := !n.Flag("CASE_SENSITIVE"), n.Flag("INCLUDE_PRESENT"), n.Choice("THEN") == "exitloop" || model.unchanged
	var settle component.Value[int]
	if n.Flag("WAIT_RELEASE") {
		settle = n.Int("INTERVAL_CHECK")
	}
	return func(r *component.Run) (component.Operator, error) {
		w := model
		w.run, w.folder, w.settle, w.known = r, folder(r), time.Duration(settle.Get(r))*time.Millisecond, map[string]version{}
		w.mask = compileMasks([]string{"^" + strings.ReplaceAll(mask.Get(r), "*", ".*")}, false, ignoreCase)[0]
		return component.ProduceFunc(func() error {
			present := w.list()
			for _, name := range present {
				w.note(name)
			}
			if !withPresent {
				present = nil
			}
			w.loop(present, limit.Or(r, math.MaxInt), time.Duration(wait.Get(r))*time.Second, once)
			return r.Context().Err()
		}), nil
	}
}

func (w *watch) loop(present []string, limit int, pause time.Duration, once bool) {
	r := w.run
	for look := 0; look < limit && !r.Stopped(); look++ {
		if look > 0 {
			w.sleep(pause)
		}
		var event, name string
		if look < len(present) {
			event, name = "PRESENT_FILE", present[look]
		} else {
			event, name = w.look()
		}
		if r.SetGlobal("CURRENT_ITERATION", int32(look+1)); name == "" {
			continue
		}
		r.SetGlobal("FILENAME", path.Base(name))
		r.SetGlobal(event, w.folder.Absolute(r.Env).Child(name).String())
		values := map[string]lang.Object{}
		for _, column := range r.Main.Schema {
			values[column.Name] = r.Env.Globals.Value(r.Node.Name + "_" + column.Name)
		}
		if r.Main.SendNamed(0, values); once {
			return
		}
	}
}

func (w *watch) sleep(pause time.Duration) {
	select {
	case <-time.After(pause):
	case <-w.run.Context().Done():
	}
}

// list returns the files that match. The folder may not be there yet.
func (w *watch) list() (names []string) {
	found, _ := walk(w.folder.local, w.deep)
	for _, e := range found {
		if !e.isFolder && w.mask.Find(e.name) {
			names = append(names, e.relative)
		}
	}
	return names
}

func (w *watch) wants(event string) bool { return w.events == event || w.events == "fileall" }

func (w *watch) changeTime(name string) time.Time {
	if info, err := os.Stat(w.folder.child(name).local); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// note records the present version of a file, and reports whether its content differs from the last.
func (w *watch) note(name string) bool {
	last := w.known[name]
	now := version{w.changeTime(name), last.sum}
	if w.wants("fileupdated") && !now.changed.Equal(last.changed) {
		now.sum, _ = md5Of(w.run, w.folder.child(name).local) // a file that cannot be read has no content yet
	}
	w.known[name] = now
	return now.sum != last.sum
}

func (w *watch) isSettled(name string) bool {
	before := w.changeTime(name)
	w.sleep(w.settle)
	return w.settle == 0 || before.Equal(w.changeTime(name))
}

// look returns the next event, as the name of its global variable, and its file; the name is empty if there is none.
func (w *watch) look() (event, name string) {
	names := w.list()
	if w.wants("filedeleted") {
		for _, name := range slices.Sorted(maps.Keys(w.known)) {
			if _, err := os.Lstat(w.folder.child(name).local); errors.Is(err, fs.ErrNotExist) {
				delete(w.known, name)
				return "DELETED_FILE", name
			}
		}
	}
	for _, name := range names {
		_, known := w.known[name]
		switch {
		case known && !w.wants("fileupdated"), w.events == "filedeleted", !w.isSettled(name):
		case !known:
			if w.note(name); w.wants("filecreated") {
				return "CREATED_FILE", name
			}
		case w.unchanged:
			if !w.note(name) {
				return "NOT_UPDATED_FILE", name
			}
		case w.note(name):
			return "UPDATED_FILE", name
		}
	}
	return "", ""
}

package files

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

func fileList() *component.Spec {
	return &component.Spec{
		Name: "tFileList",
		Doc: "Runs its iterate links once for each file or folder in a folder.\n\n" +
			"The list is fixed before the first iteration. By default it is in order of full path; the other orders put folders first. " +
			"A missing folder counts as empty, with a notice.",
		Settings: []component.Setting{
			component.Path("DIRECTORY", "The folder."),
			component.Choice("LIST_MODE", "What to list.", "FILES", "DIRECTORIES", "BOTH"),
			component.Flag("INCLUDSUBDIR", false, "Looks in the folders below too."),
			component.Choice("CASE_SENSITIVE", "Whether masks tell upper case from lower.", "YES", "NO"),
			component.Flag("GLOBEXPRESSIONS", true, "Masks use `*`, `?` and `[a-z]`. Otherwise they are regular expressions."),
			component.Table("FILES", "The names to list; all if there are none.", component.String("FILEMASK", "", "A mask for the whole name.")),
			component.Flag("IFEXCLUDE", false, "Applies EXCLUDEFILEMASK."),
			component.String("EXCLUDEFILEMASK", `"*.txt"`, "The names to leave out: masks separated by commas."),
			component.Flag("ERROR", false, "Fails if nothing is found."),
			component.Flag("ORDER_BY_NOTHING", true, "Orders by full path, always ascending."),
			component.Flag("ORDER_BY_FILENAME", false, "Orders by name."),
			component.Flag("ORDER_BY_FILESIZE", false, "Orders by size."),
			component.Flag("ORDER_BY_MODIFIEDDATE", false, "Orders by time of last change."),
			component.Flag("ORDER_ACTION_ASC", true, "Smallest first."),
			component.Flag("ORDER_ACTION_DESC", false, "Largest first."),
			component.Flag("FORMAT_FILEPATH_TO_SLASH", false, "Turns the backslashes of the paths into slashes."),
		},
		Globals: []component.Global{
			component.TextGlobal("CURRENT_FILE", "The name."),
			component.TextGlobal("CURRENT_FILEPATH", "The absolute path."),
			component.TextGlobal("CURRENT_FILEDIRECTORY", "The folder, spelled as in DIRECTORY."),
			component.TextGlobal("CURRENT_FILEEXTENSION", "The extension without its dot, or an empty text."),
			{Name: "NB_FILE", Type: lang.IntegerClass.Type(), Doc: "The number of files so far."},
		},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileList", Link: "ITERATE", Settings: `DIRECTORY: "\".\"", FILES { FILEMASK: "\"*.csv\"" }`},
				example.Print("tFileList_1_CURRENT_FILE")),
			Files:  map[string]string{"jan.csv": "1\n", "feb.csv": "2\n"},
			Prints: "feb.csv\njan.csv\n",
		},
		Check: checkFileList,
	}
}

// listing is a checked tFileList.
type listing struct {
	folder                          func(*component.Run) place
	included                        func(*component.Run) []string
	excluded                        component.Value[string]
	mode, order                     string
	deep, glob, ignoreCase          bool
	descending, mustFind, toSlashes bool
}

func checkFileList(n *component.Node) component.Opener {
	l := &listing{
		folder: pathSetting(n, "DIRECTORY"), included: maskTable(n, "FILES"), mode: n.Choice("LIST_MODE"), deep: n.Flag("INCLUDSUBDIR"),
		glob: n.Flag("GLOBEXPRESSIONS"), ignoreCase: n.Choice("CASE_SENSITIVE") == "NO", mustFind: n.Flag("ERROR"),
		descending: n.Flag("ORDER_ACTION_DESC") || !n.Flag("ORDER_ACTION_ASC"), toSlashes: n.Flag("FORMAT_FILEPATH_TO_SLASH"),
	}
	if n.Flag("IFEXCLUDE") {
		l.excluded = n.String("EXCLUDEFILEMASK")
	}
	for _, order := range []string{"ORDER_BY_MODIFIEDDATE", "ORDER_BY_FILESIZE", "ORDER_BY_FILENAME"} {
		if n.Flag(order) && (!n.Given("ORDER_BY_NOTHING") || !n.Flag("ORDER_BY_NOTHING")) {
			l.order = order
		}
	}
	return func(r *component.Run) (component.Operator, error) {
		return component.ProduceFunc(func() error { return l.run(r) }), nil
	}
}

func (l *listing) run(r *component.Run) error {
	folder := l.folder(r)
	found, err := l.find(r, folder)
	if err != nil {
		return err
	}
	absolute := folder.Absolute(r.Env)
	for i, e := range found {
		full, parent, extension := absolute.Child(e.relative).String(), folder.Child(e.relative).Parent().V, ""
		if !e.isFolder {
			extension = strings.TrimPrefix(path.Ext(e.name), ".")
		}
		if l.toSlashes {
			full, parent = strings.ReplaceAll(full, `\`, "/"), strings.ReplaceAll(parent, `\`, "/")
		}
		r.SetGlobal("CURRENT_FILE", e.name)
		r.SetGlobal("CURRENT_FILEPATH", full)
		r.SetGlobal("CURRENT_FILEDIRECTORY", parent)
		r.SetGlobal("CURRENT_FILEEXTENSION", extension)
		if r.SetGlobal("NB_FILE", int32(i+1)); !iterate(r, i) {
			return nil
		}
	}
	if r.SetGlobal("NB_FILE", int32(len(found))); len(found) == 0 && l.mustFind {
		return lang.NewThrowable(lang.RuntimeException, "No file found in directory %s", folder.given)
	}
	return nil
}

func (l *listing) find(r *component.Run, folder place) ([]entry, error) {
	included := compileMasks(l.included(r), l.glob, l.ignoreCase)
	excluded := compileMasks(strings.FieldsFunc(l.excluded.Get(r), func(c rune) bool { return c == ',' }), l.glob, l.ignoreCase)
	if !isFolder(folder.local) {
		r.Noticef("there is no folder %q, so nothing is listed", folder.local)
		return nil, nil
	}
	found, err := walk(folder.local, l.deep)
	if err != nil && !r.LikeTalend(policy.MissingFile) {
		return nil, &policy.Strict{Case: policy.MissingFile, Err: err}
	}
	found = slices.DeleteFunc(found, func(e entry) bool {
		return l.mode != "BOTH" && e.isFolder != (l.mode == "DIRECTORIES") || len(included) > 0 && !included.match(e.name) || excluded.match(e.name)
	})
	if l.order != "" {
		l.sort(found, folder.local)
	}
	return found, nil
}

func (l *listing) sort(found []entry, root string) {
	keys, direction := map[string]int64{}, 1
	if l.descending {
		direction = -1
	}
	for _, e := range found {
		if l.order == "ORDER_BY_FILENAME" || l.order == "ORDER_BY_FILESIZE" && e.isFolder {
			continue
		}
		if info, err := os.Stat(filepath.Join(root, e.relative)); err == nil && l.order == "ORDER_BY_FILESIZE" {
			keys[e.relative] = info.Size()
		} else if err == nil {
			keys[e.relative] = info.ModTime().UnixMilli()
		}
	}
	slices.SortStableFunc(found, func(a, b entry) int {
		foldersFirst := int(batch.Bit(b.isFolder) - batch.Bit(a.isFolder))
		return direction * cmp.Or(foldersFirst, cmp.Compare(keys[a.relative], keys[b.relative]), int(lang.CompareStrings(a.name, b.name)))
	})
}

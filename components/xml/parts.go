package xml

import (
	"errors"

	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/components/tree"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/outfile"
)

func outputSettings(own ...component.Setting) []component.Setting {
	return append(append([]component.Setting{
		component.Path("FILENAME", "The file to write."),
		component.Encoding(),
		component.Flag("CREATE", true, "Makes the folders that lead to the file."),
		component.Flag("DELETE_EMPTYFILE", false, "Leaves no file if there are no rows."),
		component.Flag("SPLIT", false, "Writes out0.xml, out1.xml and so on."),
		component.Int("SPLIT_EVERY", "1000", "The number of rows in each of them.").Needed(),
	}, own...), separators.Settings()...)
}

// destination is where a component's documents go.
type destination struct {
	path        component.Value[string]
	encoding    component.Value[tree.Encoding]
	every       component.Value[int]
	options     outfile.Options
	deleteEmpty bool
}

func checkDestination(n *component.Node, maySplit bool) destination {
	d := destination{
		path: n.Path("FILENAME"), encoding: tree.CheckEncoding(n), options: outfile.Options{CreateFolders: n.Flag("CREATE")},
		deleteEmpty: n.Flag("DELETE_EMPTYFILE"),
	}
	if maySplit && n.Flag("SPLIT") {
		d.every = n.Int("SPLIT_EVERY")
	}
	return d
}

// parts is the file, or the series of files, of one run.
type parts struct {
	*tree.Sink
	path        string
	every       int // 0 if the output is not split
	deleteEmpty bool
	rows, count int
}

func (d destination) open(r *component.Run) (*parts, error) {
	p := &parts{Sink: tree.NewSink(r, d.encoding, d.options), path: d.path.Get(r), every: d.every.Get(r), deleteEmpty: d.deleteEmpty}
	if d.every.IsSet() && p.every < 1 {
		return nil, errors.New("SPLIT_EVERY must be at least 1")
	}
	return p, nil
}

func (p *parts) openNext() error {
	if p.count++; p.every == 0 {
		return p.Open(p.path)
	}
	return p.Open(tree.PartName(p.path, p.count-1))
}

// addRow counts a row, and reports whether it is the last of its file.
func (p *parts) addRow() bool {
	p.rows++
	return p.every > 0 && p.rows%p.every == 0
}

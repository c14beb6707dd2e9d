package cratedb

import (
	"fmt"
	"slices"

	"github.com/jobscript/jobscript/components/database"
	"github.com/jobscript/jobscript/components/s3"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
)

func streamSettings() []component.Setting {
	return []component.Setting{
		component.String("STREAM_TO_FILE", "", "COPY mode: the file to stream the rows to, as the server sees it: an absolute path, or s3://bucket/key."),
		component.Path("LOCAL_FOLDER", "COPY mode: where the folder of STREAM_TO_FILE is on this machine, if the server sees it under another name.").Optional(),
		component.Flag("KEEP_FILE", false, "COPY mode: keeps the streamed file. It is always kept unless every row is accounted for."),
	}
}

func copySettings() []component.Setting {
	return slices.Concat(streamSettings(), []component.Setting{
		component.String("READ_FROM_FILE", "", "COPY mode: an existing comma-separated file to load instead of rows, as the server sees it. * matches several."),
		component.Flag("HEADER", false, "COPY mode: says that the first line of READ_FROM_FILE names the columns."),
		component.Flag("EMPTY_AS_NULL", true, "COPY mode: loads the empty fields of READ_FROM_FILE as null."),
		component.Flag("SHARED", true, "COPY mode: says that every node sees the file, so one reads it. false has each node read its own disk."),
	}, s3Settings(), connectionSettings())
}

// copyPlan is a COPY FROM.
type copyPlan struct {
	*loadPlan
	source  *database.Source
	file    component.Value[location]
	s3      func(*component.Run) (s3.Config, error)
	options []string
}

func checkCopyMode(n *component.Node, shared *loadPlan) component.Opener {
	n.Traits = component.Traits{Mode: component.InOrder, Forgets: true}
	if link := n.Output(component.Flow.Name); link != nil {
		n.Errorf(link.Span, "bad-link", "in COPY mode only rejects leave %s: copy the rows with tReplicate", n.Name)
	}
	plan := &copyPlan{loadPlan: shared, source: dialect().Source(n), s3: checkS3(n, shared), options: []string{fmt.Sprint("shared = ", n.Flag("SHARED"))}}
	existing := store.Address(n.Settings, "READ_FROM_FILE", parseLocation)
	if existing.IsSet() {
		return checkReadFromFile(n, plan, existing)
	}
	return checkStreamToFile(n, plan)
}

func checkReadFromFile(n *component.Node, plan *copyPlan, file component.Value[location]) component.Opener {
	exclude(n, streamSettings(), "it is for streaming rows, and READ_FROM_FILE is set")
	if n.Input != nil {
		n.Errorf(n.Input.Span, "bad-link", "%s loads READ_FROM_FILE and would lose these rows: start it with a trigger, or use STREAM_TO_FILE", n.Name)
	}
	plan.file = file
	plan.options = append(plan.options, "format = 'csv'", fmt.Sprint("header = ", n.Flag("HEADER")), fmt.Sprint("empty_string_as_null = ", n.Flag("EMPTY_AS_NULL")))
	return func(r *component.Run) (component.Operator, error) {
		c, err := plan.open(r)
		if err != nil {
			return nil, err
		}
		for _, m := range plan.mappings {
			c.columns = append(c.columns, m.to)
		}
		return fileLoader{c}, nil
	}
}

func checkStreamToFile(n *component.Node, plan *copyPlan) component.Opener {
	plan.file = store.Address(n.Settings, "STREAM_TO_FILE", parseStagingLocation)
	// CrateDB's CSV reader breaks at a line break in a value, trims spaces, and cannot tell "" from null.
	plan.options = append(plan.options, "format = 'json'")
	folder, keep := n.Path("LOCAL_FOLDER"), n.Flag("KEEP_FILE")
	switch {
	case !plan.file.IsSet():
		n.Errorf(n.Span, "missing-setting", "%s needs STREAM_TO_FILE or READ_FROM_FILE, or else USE_HTTP_ENDPOINT", n.Name)
	case n.Input == nil:
		n.Errorf(n.Span, "missing-link", "%s needs an input link", n.Name)
	}
	return func(r *component.Run) (component.Operator, error) {
		c, err := plan.open(r)
		if err != nil {
			return nil, err
		}
		l := &streamLoader{copier: c, encoder: &rowEncoder{schema: n.Schema, mappings: plan.mappings, objects: true}, keep: keep}
		if err := l.begin(folder.Get(r)); err != nil {
			l.release()
			return nil, err
		}
		return l, nil
	}
}

// open connects first, so that a wrong password is found before the rows are staged.
func (p *copyPlan) open(r *component.Run) (c *copier, err error) {
	c = &copier{Ledger: store.NewLedger(r, r.Node.Schema, p.dieOnError), run: r, table: p.table(r), file: p.file.Get(r), options: slices.Clone(p.options)}
	if c.file.onS3() {
		if c.s3, err = p.s3(r); err != nil {
			return nil, err
		}
		if c.s3.Endpoint != nil {
			c.options = append(c.options, "protocol = "+literal(c.s3.Endpoint.Scheme))
		}
	}
	if !r.Env.DryRun {
		c.conn, err = p.source.Open(r)
	}
	return c, err
}

package migrate

import (
	"cmp"
	_ "embed"

	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jobscript/jobscript/cmd/jobscript/internal/graph"
)

// Report is the outcome of a migration. Its paths start at the output folder, or for items at the workspace.
type Report struct {
	Workspace string    `json:"workspace"`
	Totals    Totals    `json:"totals"`
	Jobs      []*Job    `json:"jobs"`
	Causes    []*Ranked `json:"blockers"`
	Paths     []*Folder `json:"paths"`
	Secrets   []*Secret `json:"secrets"`

	Joblets      []string  `json:"joblets"`
	Routines     []string  `json:"routines"`
	ContextFiles []string  `json:"contextFiles"`
	LeftOut      []LeftOut `json:"leftOut"`
	// Damaged lists the items that could not be read, and so have no script.
	Damaged []string `json:"damaged"`
}

// Totals counts the jobs.
type Totals struct {
	Jobs      int `json:"jobs"`
	Ready     int `json:"ready"`
	Blocked   int `json:"blocked"`
	Broken    int `json:"broken"`
	Different int `json:"different"`
}

func (t *Totals) count(job *Job) {
	t.Jobs++
	*map[Status]*int{Ready: &t.Ready, Blocked: &t.Blocked, Broken: &t.Broken}[job.Status]++
	if len(job.Differences) > 0 {
		t.Different++
	}
}

// Status says whether a job can run.
type Status string

// A Blocked job needs something that jobscript lacks. A Broken one would not build in Talend either.
const (
	Ready   Status = "ready"
	Blocked Status = "blocked"
	Broken  Status = "broken"
)

// Job is one migrated job.
type Job struct {
	Name     string    `json:"name"`
	Version  string    `json:"version"`
	Item     string    `json:"item"`
	Script   string    `json:"script"`
	Status   Status    `json:"status"`
	Blockers []Blocker `json:"blockers"`
	Calls    []string  `json:"calls"`
	// Differences names what the script does otherwise than the item. Any is a fault in the migration.
	Differences []string `json:"differences"`
	Anchor      string   `json:"-"`

	paths   []string
	picture *graph.Graph
}

// Cause is what the blockers that one repair would clear have in common.
type Cause struct {
	Rule        string `json:"rule"`
	Subject     string `json:"subject"`
	InTalendToo bool   `json:"inTalendToo"`
}

// Blocker is an error in a script.
type Blocker struct {
	Cause
	Message string `json:"message"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
}

// Ranked is a cause with the jobs that it blocks, and how many of them nothing else blocks.
type Ranked struct {
	Cause
	Frees int      `json:"frees"`
	Jobs  []string `json:"jobs"`
}

// Folder is a prefix that needs --map-path, unless it exists where the jobs will run.
type Folder struct {
	Prefix string   `json:"prefix"`
	Jobs   []string `json:"jobs"`
}

// Secret is an environment variable that stands for a password.
type Secret struct {
	Variable string `json:"variable"`
	Uses     []Use  `json:"uses"`
}

// Use is a setting or a context variable that takes a Secret.
type Use struct {
	File string `json:"file"`
	At   string `json:"at"`
}

// LeftOut is an item that was not migrated.
type LeftOut struct {
	Item   string `json:"item"`
	Reason string `json:"reason"`
}

// IsFaithful reports whether every job was read, and has a script that checks to the same job.
func (r *Report) IsFaithful() bool { return r.Totals.Different == 0 && len(r.Damaged) == 0 }

// shownRows is the length of each list on the terminal.
const shownRows = 10

// Summarize writes the few lines for a terminal.
func (r *Report) Summarize(w io.Writer, output string) error {
	table, t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), r.Totals
	line := func(format string, args ...any) { fmt.Fprintf(table, format+"\n", args...) }
	line("jobs: %d (%d ready, %d blocked, %d broken in Talend too)", t.Jobs, t.Ready, t.Blocked, t.Broken)
	line("joblets: %d, routines: %d, context files: %d, items left out: %d", len(r.Joblets), len(r.Routines), len(r.ContextFiles), len(r.LeftOut))
	line("scripts that check to the same job as their item: %d of %d", t.Jobs-t.Different, t.Jobs)
	for _, job := range r.Jobs {
		if len(job.Differences) > 0 {
			line("  %s differs in %s: run the item instead", job.Script, job.Differences[0])
		}
	}
	for _, path := range r.Damaged {
		line("  %s is damaged, and has no script: export it again", path)
	}
	for i, cause := range r.Causes[:min(len(r.Causes), shownRows)] {
		if i == 0 {
			line("\nfrees\tblocks\tblocker")
		}
		line("%d\t%d\t%s%s", cause.Frees, len(cause.Jobs), strings.TrimSpace(cause.Rule+" "+cause.Subject), map[bool]string{true: " (in Talend too)"}[cause.InTalendToo])
	}
	for i, folder := range r.Paths[:min(len(r.Paths), shownRows)] {
		if i == 0 {
			line("\njobs\tpath for --map-path")
		}
		line("%d\t%s", len(folder.Jobs), folder.Prefix)
	}
	for i, secret := range r.Secrets[:min(len(r.Secrets), shownRows)] {
		if i == 0 {
			line("\nuses\tpassword to set in the environment (%d in all)", len(r.Secrets))
		}
		line("%d\t%s", len(secret.Uses), secret.Variable)
	}
	line("\nThe whole report is in %s", filepath.Join(output, PageFile))
	return table.Flush()
}

//go:embed report.html
var page string

func (r *Report) files() (map[string]string, error) {
	byScript := r.byScript()
	layout := template.Must(template.New(PageFile).Funcs(template.FuncMap{
		"job":     func(script string) *Job { return byScript[script] },
		"picture": func(job *Job) template.HTML { return svg(job.picture) },
		"calls":   func() template.HTML { return svg(r.callGraph()) },
	}).Parse(page))
	var html strings.Builder
	data, err := json.Marshal(r, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err := cmp.Or(err, layout.Execute(&html, r)); err != nil {
		return nil, err
	}
	return map[string]string{PageFile: html.String(), JSONFile: string(data) + "\n"}, nil
}

func svg(g *graph.Graph) template.HTML {
	var text strings.Builder
	if len(g.Nodes) > 0 {
		_ = graph.SVG(&text, g) // into memory
	}
	return template.HTML(text.String()) //nolint:gosec // graph escapes every text
}

// callGraph has the jobs that call or are called.
func (r *Report) callGraph() *graph.Graph {
	g, indexes, byScript := &graph.Graph{Title: "Calls"}, map[*Job]int{}, r.byScript()
	index := func(job *Job) int {
		if _, added := indexes[job]; !added {
			n := &graph.Node{Name: job.Name, Glyph: job.Version, Anchor: job.Anchor}
			if job.Status != Ready {
				n.State = graph.Faulty
			}
			indexes[job], g.Nodes = len(g.Nodes), append(g.Nodes, n)
		}
		return indexes[job]
	}
	for _, job := range r.Jobs {
		for _, script := range job.Calls {
			if called := byScript[script]; called != nil {
				g.Edges = append(g.Edges, graph.Edge{From: index(job), To: index(called)})
			}
		}
	}
	return g
}

package migrate

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/workspace"
	"github.com/jobscript/jobscript/parser"
)

// parameters returns the job-wide settings, with what Studio keeps outside the job's own file.
func (c converter) parameters() []*grammar.Node {
	if c.joblet {
		return nil
	}
	own := c.job.Parameters
	project, id := c.job.Identity()
	entries := []*grammar.Node{entry(check.StudioParameter, "true"), entry(check.ProjectParameter, project)}
	if id != "" {
		entries = append(entries, entry(check.IDParameter, id))
	}
	if _, named := workspace.NameOf(c.output); named != c.version {
		entries = append(entries, entry(check.VersionParameter, c.version))
	}
	if entries = append(entries, kept(own, check.PolicyParameter)...); c.job.MultiThreaded {
		entries = append(entries, entry(check.MultiThreadParameter, "true"))
	}
	if own != nil {
		needed := slices.DeleteFunc(slices.Clone(own.Children), func(e *grammar.Node) bool {
			return !c.hasErrorAt(e.KeySpan, "unsupported-setting") && !c.hasErrorAt(e.Value.Span, "unsupported-setting")
		})
		for _, name := range slices.Sorted(maps.Keys(c.Catalog)) {
			if spec := c.Catalog[name]; spec.Implied != nil && spec.Name == name {
				needed = append(needed, c.implying(spec.Implied)...)
			}
		}
		siblings := block("", needed...)
		for _, e := range needed {
			if siblings.Child(e.Key) == e {
				entries = append(entries, c.value("job", siblings, nil, e))
			}
		}
	}
	return []*grammar.Node{block("addParameters", block("addElementParameters", entries...))}
}

func (c converter) hasErrorAt(at source.Span, rule string) bool {
	return slices.ContainsFunc(errorsOf(c.job), func(d *source.Diagnostic) bool { return d.Rule == rule && d.Span == at })
}

// implying returns the fewest parameters that stand for the same components as all of them do, the project's included.
func (c converter) implying(implied *component.Implied) []*grammar.Node {
	entries := slices.Clone(c.job.Parameters.Children)
	if isTrue(c.job.Parameters, implied.Switch) {
		settings, _ := c.disk.Around(filepath.Dir(c.path)).Project().Settings(implied.Section) // the check has reported a failure
		for _, p := range settings {
			entries = append(entries, entry(p.Name, p.Value))
		}
	}
	expand := func(entries []*grammar.Node) string {
		e := &component.Expansion{Node: block("", entries...), Catalog: c.Catalog}
		if implied.Expand(e); e.TimeEverything {
			e.Functions = append(e.Functions, block("timed"))
		}
		return parser.Print(block("", e.Functions...))
	}
	whole := expand(entries)
	if strings.TrimSpace(whole) == "" {
		return nil
	}
	for i := 0; i < len(entries); {
		if fewer := slices.Delete(slices.Clone(entries), i, i+1); expand(fewer) == whole {
			entries = fewer
		} else {
			i++
		}
	}
	return entries
}

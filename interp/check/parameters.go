package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/java"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
)

// The job parameters that let a script keep what Studio stores outside the job's own file.
const (
	ProjectParameter = "PROJECT_NAME"
	IDParameter      = "JOB_ID"
	VersionParameter = "JOB_VERSION"
	// StudioParameter sets [component.Job.FromStudio].
	StudioParameter = "FROM_STUDIO"
)

// MultiThreadParameter runs the independent chains of a job at the same time.
const MultiThreadParameter = "MULTI_THREAD_EXECATION" // Talend's spelling

// inertFlags are the job's check boxes that cannot change a result.
var inertFlags = []string{
	"JOB_RUN_VM_ARGUMENTS_OPTION", "UPDATE_COMPONENTS", "STATS_DEFAULT_PROJECTSETTING", "IMPLICT_DEFAULT_PROJECTSETTING", "STARTABLE",
	"LOG4J_ACTIVATE", "LOG4J_RUN_ACTIVATE", "LOG4J2_ACTIVATE", "OOZIE_ENABLE_KERBEROS", "OOZIE_USE_KEYTAB", "OOZIE_ENABLE_OO_KERBEROS",
	"HEADER_ENABLED", "FOOTER_ENABLED", // what matters is their code
}

func isTrue(function *grammar.Node, key string) bool {
	return strings.EqualFold(function.Get(key), "true")
}

// parameters adds the components that job parameters stand for, and reports those that are on but do nothing here.
func (c *checker) parameters() {
	own := c.job.Parameters
	c.job.MultiThreaded = isTrue(own, MultiThreadParameter)
	around, path := c.Workspace, c.job.Document.File.Name
	c.job.Identity = func() (project, id string) {
		return cmp.Or(own.Get(ProjectParameter), around.Project().Name), cmp.Or(own.Get(IDParameter), around.Properties(path).ID)
	}
	if own == nil {
		return
	}
	known := append([]string{MultiThreadParameter, PolicyParameter, StudioParameter}, inertFlags...)
	implying := slices.DeleteFunc(slices.Collect(maps.Values(c.Catalog)), func(s *component.Spec) bool { return s.Implied == nil })
	slices.SortFunc(implying, func(a, b *component.Spec) int { return strings.Compare(a.Name, b.Name) })
	for _, spec := range slices.Compact(implying) {
		known = append(append(known, spec.Implied.Switch), spec.Implied.Flags...)
		e := &component.Expansion{Node: c.withProjectValues(spec.Implied), Catalog: c.Catalog}
		if spec.Implied.Expand(e); spec.Implied.Early && len(e.Functions) > 0 {
			c.early = e.Functions[0]
		}
		c.implied, c.timeEverything = append(c.implied, e.Functions...), c.timeEverything || e.TimeEverything
	}
	c.root = c.root.With(c.implied...)
	for _, entry := range own.Children {
		if isTrue(own, entry.Key) && !slices.Contains(known, entry.Key) && !component.IsStudioState(entry) {
			c.diags.Errorf(entry.KeySpan, "unsupported-setting", "the job parameter %s is not supported", entry.Key).Suggest(entry.Key, known)
		}
	}
	for _, part := range []string{"HEADER", "FOOTER"} {
		if code := own.Text(part + "_CODE"); !isFalse(own, part+"_ENABLED") && !java.IsBlank(code.Value) {
			c.diags.Errorf(code.Span, "unsupported-setting", "the job parameter %s_CODE is not supported: move the code to a subjob that runs before or after the job", part).
				About(part + "_CODE")
		}
	}
}

// withProjectValues returns the job's parameters, overridden by the project's if the job says so. Studio also saves a
// copy in the job, which serves where there is no talend.project.
func (c *checker) withProjectValues(implied *component.Implied) *grammar.Node {
	merged := *c.job.Parameters
	if !isTrue(&merged, implied.Switch) {
		return &merged
	}
	at := merged.Child(implied.Switch).KeySpan
	settings, err := c.Workspace.Project().Settings(implied.Section)
	if err != nil {
		c.diags.Errorf(at, "unreadable", "the job uses the project's settings, but talend.project cannot be read: %v", err)
	}
	merged.Children = slices.Clip(merged.Children)
	for _, p := range settings {
		merged.Children = append(merged.Children, grammar.NewEntry(p.Name, source.At(at, p.Value)))
	}
	return &merged
}

func (c *checker) isTimed(n *component.Node) bool {
	if n.Spec == dummy || n.Spec == port || slices.Contains(c.implied, n.Syntax) {
		return false
	}
	return n.Flag("TSTATCATCHER_STATS") || c.timeEverything
}

// threads reads how many iterations of a link may run at once.
func (c *checker) threads(link *component.Link) {
	if link.Kind != component.IterateLink || !isTrue(link.Syntax, "ENABLE_PARALLEL") {
		return
	}
	if link.Streams() || link.To.Joins() != nil || joinsMerge(link.To) {
		c.diags.Warnf(link.Span, "bad-link", "these iterations all feed one flow, so they will run one after another")
		return
	}
	const setting = "NUMBER_PARALLEL"
	link.Threads = link.From.SettingsIn(link.Syntax, []component.Setting{component.Int(setting, "2", "").Needed()}).Int(setting)
}

func joinsMerge(n *component.Node) bool {
	return slices.ContainsFunc(n.Out, func(l *component.Link) bool {
		return l.Kind == component.MergeLink || !l.Kind.IsTrigger() && joinsMerge(l.To)
	})
}

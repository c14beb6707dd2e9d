package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/check"
)

// converter builds the script of one item.
type converter struct {
	*migration
	*item
}

func (m *migration) convert(it *item) *grammar.Node {
	c := converter{m, it}
	from := it.job.Document.Root
	root := block("")
	if kind := from.Get("JobType"); kind != "" && !strings.EqualFold(kind, "Standard") {
		root.Children = kept(from, "JobType", "Framework")
	}
	root.Children = slices.Concat(root.Children, c.contexts(), c.parameters())
	for syntax := range from.All("addComponent") {
		root.Children = append(root.Children, c.component(syntax))
	}
	for syntax := range from.All("addConnection") {
		root.Children = append(root.Children, c.connection(syntax))
	}
	if comments := c.notes(); len(root.Children) == 0 {
		root.EndComments = comments
	} else {
		root.Children[0].Comments = append(comments, root.Children[0].Comments...)
	}
	return root
}

func entry(key, value string) *grammar.Node { return grammar.NewEntry(key, source.Text{Value: value}) }

func block(key string, children ...*grammar.Node) *grammar.Node {
	return grammar.NewBlock(key, source.Span{}, children...)
}

// unlessEmpty returns a function as a list of one, or none if it would hold nothing.
func unlessEmpty(key string, children []*grammar.Node) []*grammar.Node {
	if len(children) == 0 {
		return nil
	}
	return []*grammar.Node{block(key, children...)}
}

// kept copies those of the named entries that are not blank.
func kept(function *grammar.Node, keys ...string) (entries []*grammar.Node) {
	for _, key := range keys {
		if value := function.Text(key); !value.IsBlank() {
			entries = append(entries, entry(key, value.Value))
		}
	}
	return entries
}

func isTrue(function *grammar.Node, key string) bool {
	return strings.EqualFold(function.Get(key), "true")
}

// notes returns the job's description and notes as paragraphs of comments.
func (c converter) notes() (comments []string) {
	texts := slices.Compact([]string{c.Purpose, c.Description})
	for note := range c.job.Document.Root.All("addNote") {
		texts = append(texts, note.Get("text"))
	}
	for _, text := range texts {
		if lines := c.comment(text); len(lines) > 0 {
			comments = append(append(comments, lines...), "")
		}
	}
	return comments
}

func (c converter) comment(text string) (lines []string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(text))
	for line := range strings.Lines(c.vault.maskProse(text)) {
		lines = append(lines, strings.TrimSpace("// "+line))
	}
	return lines
}

func (c converter) component(syntax *grammar.Node) *grammar.Node {
	definition, settings := syntax.Child("setComponentDefinition"), syntax.Child("setSettings")
	name := definition.Get("NAME")
	n := c.job.Node(name) // nil if it is deactivated, or a joblet
	if n != nil {
		settings = n.Values // where a component has unpacked what Studio saves as one document
	}
	schemas, mapping := c.schemas(syntax, n)
	converted := block("addComponent", slices.Concat(
		[]*grammar.Node{block(definition.Key, kept(definition, "TYPE", "NAME", "POSITION")...)},
		unlessEmpty("setSettings", c.settings(name, c.Catalog[definition.Get("TYPE")], settings)), schemas, mapping)...)
	for subjob := range c.job.Document.Root.All("addSubjob") {
		if subjob.Get("NAME") == name {
			converted.Comments = c.comment(subjob.Get("SUBJOB_TITLE"))
		}
	}
	converted.Comments = append(converted.Comments, c.comment(settings.Get("COMMENT"))...)
	return converted
}

func (c converter) connection(syntax *grammar.Node) *grammar.Node {
	keys := []string{"TYPE", "NAME", "SOURCE", "TARGET"}
	keepIf := func(wanted bool, more ...string) {
		if wanted {
			keys = append(keys, more...)
		}
	}
	_, isNamedByType := check.LinkTypes[syntax.Get("TYPE")]
	keepIf(!isNamedByType && syntax.Get("LINESTYLE") != "0", "LINESTYLE")
	from, schema := c.job.Node(syntax.Get("SOURCE")), syntax.Get("METANAME")
	keepIf(!isNamedByType && schema != syntax.Get("NAME") && (from == nil || from.Spec.Check == nil || hasNamedOutputs(from.Spec)), "METANAME")
	for _, order := range []string{"OUTPUTID", "MERGEORDER"} {
		keepIf(cmp.Or(syntax.Get(order), "0")[0] > '0', order)
	}
	keepIf(strings.EqualFold(syntax.Get("ACTIVATE"), "false"), "ACTIVATE")
	keepIf(isTrue(syntax, "ENABLE_PARALLEL"), "ENABLE_PARALLEL", "NUMBER_PARALLEL")
	keepIf(isTrue(syntax, "MONITOR_CONNECTION"), "MONITOR_CONNECTION")
	link := block(syntax.Key, kept(syntax, keys...)...)
	for _, child := range syntax.Children {
		isRead := len(c.reads[child.KeySpan]) > 0 && !slices.Contains(keys, child.Key)
		if isRead || child.Key == "CONDITION" && !child.Value.IsBlank() {
			link.Children = append(link.Children, c.verbatim(syntax.Get("NAME"), child))
		}
	}
	return link
}

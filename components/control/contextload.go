package control

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/interp/text"
)

var levels = []string{"Warning", "Error", "Info"}

var contextLoad = &component.Spec{
	Name: "tContextLoad",
	Doc: "Sets context variables from rows whose first two columns are a name and a value. Names are trimmed, and those " +
		"that start with `#` or `!` are skipped.",
	Settings: []component.Setting{
		component.Choice("LOAD_NEW_VARIABLE", "The level at which to report a name that the context lacks.", levels...),
		component.Choice("NOT_LOAD_OLD_VARIABLE", "The level at which to report a variable that no row sets.", levels...),
		component.Flag("DISABLE_ERROR", false, "Reports nothing at the level Error."),
		component.Flag("DISABLE_WARNINGS", true, "Reports nothing at the level Warning."),
		component.Flag("DISABLE_INFO", true, "Reports nothing at the level Info."),
		component.Flag("DIEONERROR", false, "Fails on a report at the level Error."),
		component.Flag("PRINT_OPERATIONS", false, "Prints each name and value. Secrets are masked."),
	},
	Input:   component.Rows,
	Outputs: flow,
	Globals: []component.Global{
		{Name: "NB_LINE", Type: lang.IntegerClass.Type(), Doc: "The number of names read."},
		{Name: "KEY_NOT_INCONTEXT", Type: lang.StringType, Doc: "The names that the context lacked, with commas between."},
		{Name: "KEY_NOT_LOADED", Type: lang.StringType, Doc: "The variables that no row set, with commas between."},
	},
	Implied: implicitContext,
	Example: component.Example{
		Script: `ContextType { NAME: Default addContextParameter { NAME: limit, TYPE: id_Integer, VALUE: "1" } }
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "pair" }
  setSettings { CODE: 'row1.key = "limit"; row1.value = "20";' }
  addSchema { addColumn { NAME: "key", TYPE: "id_String" } addColumn { NAME: "value", TYPE: "id_String" } }
}
addComponent { setComponentDefinition { TYPE: "tContextLoad", NAME: "load" } }
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "show" }
  setSettings { CODE: 'System.out.println(context.limit + 1);' }
}
addConnection { TYPE: "FLOW", NAME: "row1", SOURCE: "pair", TARGET: "load" }
addConnection { TYPE: "SUBJOB_OK", SOURCE: "pair", TARGET: "show" }
`,
		Prints: "21\n",
	},
	Check: checkContextLoad,
}

type contextLoader struct {
	// newLevel and unsetLevel are blank if such names are not reported.
	newLevel, unsetLevel string
	formats              []text.Formatter
	die, print           bool

	run             *component.Run
	carrier         *component.Carrier
	assigned, added []string
	lines           int32
}

func checkContextLoad(n *component.Node) component.Opener {
	if len(n.Input.Schema) < 2 {
		n.Errorf(n.Span, "schema-mismatch", "%s needs two columns, a name and a value", n.Name)
	}
	disabled := map[string]bool{"Error": n.Flag("DISABLE_ERROR"), "Warning": n.Flag("DISABLE_WARNINGS"), "Info": n.Flag("DISABLE_INFO")}
	level := func(setting string) string {
		if chosen := n.Choice(setting); !disabled[chosen] {
			return chosen
		}
		return ""
	}
	settings := contextLoader{
		formats:  text.Formatters(n.Input.Schema, text.Options{}),
		newLevel: level("LOAD_NEW_VARIABLE"), unsetLevel: level("NOT_LOAD_OLD_VARIABLE"), die: n.Flag("DIEONERROR"), print: n.Flag("PRINT_OPERATIONS"),
	}
	carry := n.CarryByName(n.Input.Schema, n.Schema)
	return func(r *component.Run) (component.Operator, error) {
		loader := settings
		loader.run, loader.carrier = r, carry.For(r.Lane)
		return &loader, nil
	}
}

func (l *contextLoader) cell(in *batch.Batch, column int) lang.Opt[string] {
	if in.Cols[column].Null[0] {
		return lang.Opt[string]{}
	}
	return lang.Some(string(l.formats[column](nil, in.Cols[column], 0)))
}

func (l *contextLoader) Process(in *batch.Batch) error {
	err := l.load(in)
	if err == nil {
		l.carrier.Send(l.run.Main, in)
	}
	return err
}

func (l *contextLoader) load(in *batch.Batch) error {
	context, key, value := l.run.Env.Context, l.cell(in, 0), l.cell(in, 1)
	name := lang.Trim(key.Or("null"))
	slot := context.Slot(name)
	shown := value.Or("null")
	if lang.IsSecretName(name) || slot >= 0 && context.Variables[slot].Secret {
		l.run.Hide(value.V)
		shown = "****"
	}
	if l.print {
		_, _ = fmt.Fprintf(l.run.Env.Out, "%s set key \"%s\" with value \"%s\"\n", l.run.Node.Name, name, shown) // reported when the job ends
	}
	if !key.Valid || strings.HasPrefix(name, "#") || strings.HasPrefix(name, "!") {
		return nil
	}
	if l.lines++; slot >= 0 {
		parsed, err := l.parse(context.Variables[slot], value)
		if err != nil && value.V != "" && !l.run.LikeTalend(policy.Context) {
			return policy.Refuse(policy.Context, "context.%s: %q is not a valid %s", name, shown, context.Variables[slot].Type)
		} else if err != nil {
			l.run.Swallow(fmt.Errorf("Setting a value for the key \"%s\" has failed. Error message: %s", name, component.Message(err))) //nolint:staticcheck // Talend's words
			return nil
		}
		context.Set(slot, parsed)
	}
	if context.Properties.Set(name, value.V) != nil {
		l.assigned = append(l.assigned, name)
	} else {
		l.added = append(l.added, name)
	}
	return nil
}

// parse differs from the start of a job: 1 is false, a date has no pattern of its own, and an empty number is refused.
func (l *contextLoader) parse(v lang.ContextVariable, value lang.Opt[string]) (lang.Object, error) {
	switch kind := v.Type.Kind; {
	case kind == lang.KindString || v.Type.Class == lang.ObjectClass:
		return value.Object(), nil
	case kind == lang.KindBoolean:
		return strings.EqualFold(value.V, "true"), nil
	case value.V == "" && kind != lang.KindChar:
		return nil, lang.NewThrowable(lang.NumberFormat, `For input string: ""`)
	case kind == lang.KindDate:
		current, _ := l.run.Env.Context.Properties.Value(v.Name).(string)
		if pattern, _, found := strings.Cut(current, ";"); found && !strings.Contains(value.V, ";") {
			value.V = pattern + ";" + value.V
		}
	}
	return text.ParseContext(v.Type, value.V)
}

func (l *contextLoader) End() error {
	var unset []string
	for name := range jdk.ContextTexts(l.run.Env.Context) {
		if !slices.Contains(l.assigned, name) && !slices.Contains(l.added, name) {
			unset = append(unset, name)
		}
	}
	if err := l.report(l.newLevel, l.added, "is a new parameter of"); err != nil {
		return err
	}
	if err := l.report(l.unsetLevel, unset, "has not been set by"); err != nil {
		return err
	}
	l.run.SetGlobal("KEY_NOT_INCONTEXT", strings.Join(l.added, ", "))
	l.run.SetGlobal("KEY_NOT_LOADED", strings.Join(unset, ", "))
	l.run.SetGlobal("NB_LINE", l.lines)
	return nil
}

func (l *contextLoader) report(level string, names []string, what string) error {
	stream := l.run.Env.Out
	switch level {
	case "":
		return nil
	case "Error":
		stream = l.run.Env.Err
	}
	for _, name := range names {
		message := fmt.Sprintf(`%s: Parameter "%s" %s %s`, level, name, what, l.run.Node.Name)
		if _, _ = fmt.Fprintln(stream, message); level == "Error" && l.die {
			return lang.NewThrowable(lang.RuntimeException, "%s", message)
		}
	}
	return nil
}

package control

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jobscript/jobscript/components/memory"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

const (
	childID      = "PROCESS:PROCESS_TYPE_PROCESS"
	childContext = "PROCESS:PROCESS_TYPE_CONTEXT"
	childVersion = "PROCESS:PROCESS_TYPE_VERSION"
)

var runJob = &component.Spec{
	Name: "tRunJob",
	Doc: "Runs another job: once, or for each input row. Its output is the rows of the child's tBufferOutput, read by " +
		"position; a child without one gives one row that holds its exit code.",
	Settings: []component.Setting{
		component.JobName("PROCESS", "The child's name, or its path from this job's folder."),
		component.Plain(childID, "", "Its id in a Studio project.").Also("PROCESS_TYPE_PROCESS"),
		component.Plain(childVersion, "Latest", "Its version.").Also("PROCESS_TYPE_VERSION"),
		component.Plain(childContext, "", "The context that it loads; blank for its default. `--context` does not reach a child.").Also("PROCESS_TYPE_CONTEXT"),
		component.Flag("USE_DYNAMIC_CONTEXT", false, "Takes the name of that context from `DYNAMIC_CONTEXT`."),
		component.String("DYNAMIC_CONTEXT", "", "The name of the context.").Needed(),
		component.Flag("DIE_ON_CHILD_ERROR", true, "Fails if the child does, with its exit code."),
		component.Flag("TRANSMIT_WHOLE_CONTEXT", false, "Passes the current value of every context variable."),
		component.Table("CONTEXTPARAMS", "Values for the child's context variables.",
			component.Plain("PARAM_NAME_COLUMN", "", "The variable.").Needed(), component.Java("PARAM_VALUE_COLUMN", "", "The value, of its type.").Needed()),
		component.Flag("TRANSMIT_ORIGINAL_CONTEXT", true, "Passes values as they are. Otherwise they are written as text and parsed again."),
		component.Flag("PROPAGATE_CHILD_RESULT", false, "With an input link, sends the child's rows instead of the input's."),
		component.Flag("USE_INDEPENDENT_PROCESS", false, "Gives the child its own sequences and static fields. It gets text only, and returns no rows."),
		component.Flag("USE_DYNAMIC_JOB", false, "Makes `PROCESS` a list with `;` between the names. The child is independent."),
		component.String("CONTEXT_JOB", "", "Which job of that list to run.").Needed(),
		component.Plain("CONTEXT_NAME", "", "The context that it loads."),
		component.Flag("PRINT_PARAMETER", false, "Prints what is passed. Secrets are masked."),
		component.Unsupported("LOAD_CONTEXT_FROM_FILE", "Read the file with tContextLoad, and pass the whole context."),
		component.Inert("USE_CHILD_JVM_SETTING", "USE_CUSTOM_JVM_SETTING", "JVM_ARGUMENTS", "USE_EXTRA_CLASSPATH", "EXTRA_CLASSPATH", "USE_BASE64", "COPY_CHILD_SCHEMA"),
	},
	Input:   component.MaybeRows,
	Outputs: flow,
	Globals: []component.Global{
		{Name: "CHILD_RETURN_CODE", Type: lang.IntegerClass.Type(), Doc: "The child's exit code."},
		{Name: "CHILD_EXCEPTION_STACKTRACE", Type: lang.StringType, Doc: "Its last exception, and where that was thrown."},
	},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tRunJob", NAME: "call" }
  setSettings { PROCESS: "greet", CONTEXTPARAMS { PARAM_NAME_COLUMN: "name", PARAM_VALUE_COLUMN: '"Ada"' } }
}
`,
		Files: map[string]string{"greet.job": `ContextType { NAME: Default addContextParameter { NAME: name, TYPE: id_String } }
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "hello" }
  setSettings { CODE: 'System.out.println("Hello, " + context.name);' }
}
`},
		Prints: "Hello, Ada\n",
	},
	Check: checkRunJob,
}

type argument struct {
	name  string
	at    source.Span
	value component.Value[lang.Object]
}

type jobCall struct {
	children []*component.Child
	chosen   component.Value[string] // of a dynamic call
	context  string
	// dynamicContext overrides context.
	dynamicContext component.Value[string]
	arguments      []argument

	wholeContext, typed, independent, die, print bool
	// The output is the child's rows if readsRows is set, and otherwise the input through carry.
	readsRows bool
	carry     *component.Carry
}

func checkRunJob(n *component.Node) component.Opener {
	dynamic := n.Flag("USE_DYNAMIC_JOB")
	c := &jobCall{
		context: n.Plain(childContext), independent: dynamic || n.Flag("USE_INDEPENDENT_PROCESS"),
		wholeContext: n.Flag("TRANSMIT_WHOLE_CONTEXT"), die: n.Flag("DIE_ON_CHILD_ERROR"), print: n.Flag("PRINT_PARAMETER"),
	}
	c.typed = n.Flag("TRANSMIT_ORIGINAL_CONTEXT") && !c.independent
	c.readsRows = !c.independent && n.Output(component.Flow.Name) != nil && (n.Input == nil || n.Flag("PROPAGATE_CHILD_RESULT"))
	if c.carry = n.CarryByName(nil, n.Schema); n.Input != nil && n.Input.Schema.Matches(n.Schema) {
		c.carry = n.CarryByName(n.Input.Schema, n.Schema)
	}
	if dynamic {
		c.chosen, c.context = n.String("CONTEXT_JOB"), strings.Trim(n.Plain("CONTEXT_NAME"), `"`)
	}
	if n.Flag("USE_DYNAMIC_CONTEXT") {
		c.dynamicContext = n.String("DYNAMIC_CONTEXT")
	}
	for _, row := range n.Table("CONTEXTPARAMS") {
		c.arguments = append(c.arguments, argument{row.Plain("PARAM_NAME_COLUMN"), row.At("PARAM_NAME_COLUMN"), row.Object("PARAM_VALUE_COLUMN", nil)})
	}
	n.ReadsContext = c.wholeContext
	c.findChildren(n)
	return c.open
}

func (c *jobCall) findChildren(n *component.Node) {
	names, ids := strings.Split(strings.Trim(n.Plain("PROCESS"), `"`), ";"), strings.Split(n.Plain(childID), ";")
	if count := max(len(names), len(ids)); count > 1 && !c.chosen.IsSet() {
		n.Invalid("PROCESS", "a list of jobs needs USE_DYNAMIC_JOB")
	} else {
		names, ids = batch.Resized(names, count), batch.Resized(ids, count)
	}
	for i := range min(len(names), len(ids)) {
		if names[i] == "" && ids[i] == "" {
			n.Errorf(n.At("PROCESS"), "missing-setting", "%s needs PROCESS", n.Name).About("tRunJob.PROCESS")
		} else if child := n.Child(source.At(n.At("PROCESS"), strings.TrimSpace(names[i])), ids[i], n.Plain(childVersion)); child != nil {
			child.Verify = func(job *component.Job) { c.verify(n, job) }
			c.children = append(c.children, child)
		}
	}
}

// verify warns of what Studio lets through, and Talend then ignores or fails on.
func (c *jobCall) verify(n *component.Node, child *component.Job) {
	known := slices.ContainsFunc(child.Contexts, func(own *component.Context) bool { return own.Name == c.context })
	if !known && !c.dynamicContext.IsSet() && c.context != "" && c.context != child.DefaultContext {
		n.Warnf(n.At(childContext), "child-context", "%s has no context %s, so this call will fail", child.Name, c.context)
	}
	var names []string
	for _, v := range child.Variables {
		names = append(names, v.Name)
	}
	for _, a := range c.arguments {
		slot := slices.Index(names, a.name)
		switch {
		case slot < 0 && len(c.children) == 1:
			n.Warnf(a.at, "child-context", "%s has no context variable %s", child.Name, a.name).Suggest(a.name, names)
		case slot >= 0 && c.typed && a.value.IsSet() && !a.value.Unit.Invalid:
			have, want := a.value.Unit.Expr.Info().Type, child.Variables[slot].Type
			if have.Kind != want.Kind && have.Kind < lang.KindObject && want.Kind < lang.KindObject {
				n.Warnf(a.at, "child-context", "%s is %s in %s but is given %s, so this call will fail", a.name, want, child.Name, have)
			}
		}
	}
}

func (c *jobCall) open(r *component.Run) (component.Operator, error) {
	carrier := c.carry.For(r.Lane)
	var reader *memory.BufferReader
	if c.readsRows {
		reader = memory.NewBufferReader(r)
	}
	return component.ProcessFunc(func(in *batch.Batch) error {
		returned := &memory.Buffer{}
		job, outcome, err := c.call(r, returned)
		switch {
		case err != nil:
			return err
		case !c.readsRows:
			carrier.Send(r.Main, in)
			return nil
		case r.Node.Input == nil && !memory.FillsBuffer(job):
			returned.Add([]lang.Opt[string]{lang.Some(strconv.Itoa(outcome.ExitCode))})
		}
		return reader.Send(returned, func(int) int64 { return in.Origin[0] })
	}), nil
}

func (c *jobCall) call(r *component.Run, returned *memory.Buffer) (*component.Job, component.Outcome, error) {
	wanted := c.chosen.Or(r, c.children[0].Name)
	i := slices.IndexFunc(c.children, func(child *component.Child) bool { return child.Name == wanted })
	if i < 0 {
		return nil, component.Outcome{}, lang.NewThrowable(lang.RuntimeException, "The child job named %s is not in the job list.", wanted)
	}
	call := component.Call{
		Job: c.children[i].Job(), Context: c.dynamicContext.Or(r, c.context), Independent: c.independent,
		Resources: map[string]component.Resource{memory.BufferKey: returned},
	}
	if c.passContext(r, &call); c.print {
		printCall(r, call)
	}
	outcome, err := r.Call(call)
	if err != nil {
		return nil, outcome, err
	}
	if r.SetGlobal("CHILD_RETURN_CODE", int32(outcome.ExitCode)); outcome.Exception != nil {
		r.SetGlobal("CHILD_EXCEPTION_STACKTRACE", outcome.Trace)
	}
	return call.Job, outcome, c.failure(outcome)
}

func (c *jobCall) passContext(r *component.Run, call *component.Call) {
	values := map[string]lang.Object{}
	if context := r.Env.Context; c.wholeContext {
		jdk.SynchronizeContext(r.Env, context)
		for name, text := range jdk.ContextTexts(context) {
			call.Texts = append(call.Texts, component.Param{Name: name, Value: text})
		}
		for slot, v := range context.Variables {
			if values[v.Name] = context.Get(slot); values[v.Name] == nil {
				call.Texts = append(call.Texts, component.Param{Name: v.Name, Value: component.NullParam})
			}
		}
	}
	for _, a := range c.arguments {
		values[a.name] = a.value.Get(r)
		call.Texts = append(call.Texts, component.Param{Name: a.name, Value: parameterText(values[a.name])})
	}
	if c.typed {
		call.Values = values
	}
}

func parameterText(value lang.Object) string {
	switch value := value.(type) {
	case nil:
		return component.NullParam
	case lang.Date:
		return dates.MustCompile("yyyy-MM-dd HH:mm:ss").Format(value.Millis, time.Local)
	}
	return strings.Clone(lang.ToString(value))
}

func printCall(r *component.Run, call component.Call) {
	words := []string{
		"--father_pid=" + r.Env.Job.PID, "--root_pid=" + r.Env.Job.RootPID, "--father_node=" + r.Node.Name,
		"--context=" + cmp.Or(call.Context, call.Job.DefaultContext),
	}
	variables := slices.Concat(call.Job.Variables, r.Node.Job.Variables)
	for _, p := range call.Texts {
		if lang.IsSecretName(p.Name) || slices.ContainsFunc(variables, func(v lang.ContextVariable) bool { return v.Secret && v.Name == p.Name }) {
			p.Value = "****"
		}
		words = append(words, "--context_param "+p.Name+"="+p.Value)
	}
	_, _ = fmt.Fprintf(r.Env.Out, "%s in %s call %s with:\n\n[%s]\n\n", r.Node.Name, r.Env.Job.Name, call.Job.Name, strings.Join(words, ", ")) // reported when the job ends
}

func (c *jobCall) failure(outcome component.Outcome) error {
	switch {
	case !c.die || !outcome.Failed || c.independent && outcome.ExitCode == 0:
		return nil
	case c.independent:
		return lang.NewThrowable(lang.RuntimeException, "Child job returns %d. It doesn't terminate normally.", outcome.ExitCode)
	}
	message := "Child job running failed.\n"
	if thrown := outcome.Exception; thrown != nil {
		message += thrown.Class.Name + ": " + thrown.Message.Or("null")
	}
	return &component.Coded{Code: outcome.ExitCode, Err: lang.NewThrowable(lang.RuntimeException, "%s", message)}
}

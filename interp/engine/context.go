package engine

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/policy"
	"github.com/jobscript/jobscript/interp/text"
)

// loadContext gives the context variables their values: the chosen context's, then params, then a parent job's values.
func (j *jobRun) loadContext(name string, params []Param, values map[string]lang.Object) error {
	name = cmp.Or(name, j.job.DefaultContext)
	j.env.Job.ContextName = name
	lenient, context := j.job.Policy.Has(policy.Context), j.env.Context
	var names []string
	for _, c := range j.job.Contexts {
		if names = append(names, c.Name); c.Name == name {
			for variable, value := range c.Values {
				context.Properties.Set(variable, component.ContextText(value.Value))
			}
		}
	}
	if !slices.Contains(names, name) && name != j.job.DefaultContext {
		if !lenient {
			return policy.Refuse(policy.Context, "the job has no context %s; it has %s", name, cmp.Or(strings.Join(names, ", "), "none"))
		}
		j.printf("Could not find the context %s\n", name)
	}
	j.loadEnvironment(params)
	for _, param := range params {
		context.Properties.Set(param.Name, param.Value)
		if context.Slot(param.Name) < 0 && j.depth == 0 {
			j.warnUndeclared(param.Name)
		}
	}
	for slot, v := range context.Variables {
		raw, _ := context.Properties.Value(v.Name).(string)
		if v.Secret && raw != component.NullParam {
			j.secrets.add(raw)
		}
		if value, passed := values[v.Name]; passed {
			if err := j.assign(slot, value); err != nil {
				return err
			}
			continue
		}
		if context.Properties.Value(v.Name) == nil || raw == component.NullParam {
			continue
		}
		value, err := text.ParseContext(v.Type, raw)
		if err != nil && !lenient {
			return policy.Refuse(policy.Context, "%s", j.secrets.hide(fmt.Sprintf("context.%s: %q is not a valid %s", v.Name, raw, v.Type)))
		} else if err != nil {
			j.printf("Null value will be used for context parameter %s: %s\n", v.Name, component.Message(err))
		}
		context.Set(slot, value)
	}
	return nil
}

// loadEnvironment sets the variables that have an ENV, and warns of one that the job needs and nothing supplies.
func (j *jobRun) loadEnvironment(params []Param) {
	properties := j.env.Context.Properties
	for slot, v := range j.job.Variables {
		if v.Env == "" {
			continue
		}
		if value, set := os.LookupEnv(v.Env); set {
			properties.Set(v.Name, value)
			continue
		}
		fallback, _ := properties.Value(v.Name).(string)
		if fallback != "" || slices.ContainsFunc(params, func(p Param) bool { return p.Name == v.Name }) || !readsVariable(j.job, slot) {
			continue
		}
		if _, warned := j.unsetVariables.LoadOrStore(v.Env, true); !warned {
			j.printf("warning: %s is not set in the environment, so context.%s of %s starts empty\n", v.Env, v.Name, j.job.Name)
		}
	}
}

func readsVariable(job *component.Job, slot int) (reads bool) {
	for _, snippet := range job.Java {
		snippet.Walk(func(e typed.Expr) {
			v, ok := e.(*typed.ContextVar)
			reads = reads || ok && v.Slot == slot
		})
	}
	return reads
}

// warnUndeclared speaks up only for a likely misspelling: schedulers pass one list of parameters to many jobs.
func (j *jobRun) warnUndeclared(name string) {
	var names []string
	for _, v := range j.job.Variables {
		names = append(names, v.Name)
	}
	if meant := source.Closest(name, names); meant != "" {
		j.printf("warning: the job has no context variable %s; did you mean %s?\n", name, meant)
	}
}

// UnescapeParam converts the escapes in a --context_param value as Talend does: it takes the kinds in a fixed order
// and never looks back, so in a\tb\nc only \n is converted.
func UnescapeParam(value string) string {
	var done strings.Builder
	for i, escape := range []string{`\\`, `\n`, `\'`, `\r`, `\f`, `\b`, `\t`} {
		for {
			before, after, found := strings.Cut(value, escape)
			if !found {
				break
			}
			done.WriteString(before + "\\\n'\r\f\b\t"[i:i+1])
			value = after
		}
	}
	return done.String() + value
}

package engine

import (
	"context"
	"fmt"
	"maps"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// maxJobDepth is how deeply jobs may call each other.
const maxJobDepth = 200

var errRunaway = fmt.Errorf("jobs call each other more than %d deep: put a condition on the call that recurses", maxJobDepth)

func (st *stage) Call(call component.Call) (component.Outcome, error) {
	if st.depth == maxJobDepth {
		return component.Outcome{}, errRunaway
	}
	jvm, halt := st.env.Process, st.halt
	if call.Independent {
		var ctx context.Context
		ctx, halt = context.WithCancelCause(st.Ctx)
		defer halt(nil)
		jvm = jvm.Spawn(ctx)
		defer jvm.Finish()
	}
	child := st.newJob(jvm, halt, call.Job)
	child.depth = st.depth + 1
	child.env.Job.RootPID, child.env.Job.FatherPID = st.env.Job.RootPID, st.env.Job.PID
	if err := child.loadContext(call.Context, call.Texts, call.Values); err != nil {
		return component.Outcome{}, fmt.Errorf("%s: %w", call.Job.Name, err)
	}
	maps.Copy(child.resources, call.Resources)
	return child.run(), st.Ctx.Err()
}

// assign gives a context variable a value from a parent job, which is cast and not converted.
func (j *jobRun) assign(slot int, value lang.Object) error {
	v := j.env.Context.Variables[slot]
	if have := lang.TypeOf(value); value != nil && v.Type.Class != lang.ObjectClass && (have.Class == nil || v.Type.Class == nil || !have.Class.Extends(v.Type.Class)) {
		return lang.NewThrowable(lang.ClassCast, "class %s cannot be cast to class %s, the type of context.%s",
			lang.RuntimeName(have), lang.RuntimeName(v.Type), v.Name)
	}
	j.env.Context.Set(slot, lang.Detach(value))
	return nil
}

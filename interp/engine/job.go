package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

// jobState is what the threads of one run of one job share.
type jobState struct {
	job   *component.Job
	depth int // how many jobs are above this one
	// halt ends the job, and those in the same JVM, at once. Its cause is the Failure.
	halt context.CancelCauseFunc
	// threads are those that the job must wait for before its post-job.
	threads sync.WaitGroup
	// catchers are run by one thread at a time, under catcherTurn.
	catchers    []*component.Node
	catcherTurn sync.Mutex

	mu        sync.Mutex
	resources map[string]component.Resource
	posted    map[*component.Node][]component.Event
	rowsAlong map[*component.Link]int64
	failed    bool
	exception *Failure
}

// jobRun is one thread of one run of one job.
type jobRun struct {
	*process
	*jobState
	env *lang.Env
	// Ctx is cancelled by Ctrl-C and by halt.
	Ctx context.Context

	errorCode *int // a Die's, until the thread starts its next chain or handler
	// catching lists the catchers whose subjobs the thread is in, and caught is the events of the innermost.
	catching []*component.Node
	caught   []component.Event
}

func (p *process) newJob(jvm *lang.Process, halt context.CancelCauseFunc, job *component.Job) *jobRun {
	env := lang.NewEnv(jvm)
	env.Policy, env.Context = job.Policy, lang.NewContext(job.Variables)
	pid := newPID()
	project, id := job.Identity()
	env.Job = lang.Job{Name: job.Name, Version: job.Version, Project: project, ID: id, PID: pid, RootPID: pid, FatherPID: pid, Started: time.Now()}
	state := &jobState{
		job: job, halt: halt, resources: map[string]component.Resource{},
		posted: map[*component.Node][]component.Event{}, rowsAlong: map[*component.Link]int64{},
	}
	for _, n := range job.Nodes {
		if n.Catches != 0 && n.Open != nil {
			state.catchers = append(state.catchers, n)
		}
	}
	return &jobRun{process: p, jobState: state, env: env, Ctx: jvm.Ctx}
}

func newPID() string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	pid := make([]byte, 6)
	for i := range pid {
		pid[i] = alphabet[rand.IntN(len(alphabet))]
	}
	return string(pid)
}

// run runs the chains in Talend's order. A failure stops only its own chain.
func (j *jobRun) run() component.Outcome {
	defer j.closeResources()
	j.post(component.Event{Kind: component.Timed})
	if refused := j.refusedData.Load(); j.job.First != nil && j.chain(j.job.First) && !refused && j.refusedData.Load() {
		return j.outcome() // rather than work with a context that was meant to be replaced
	}
	j.chains(component.Prejob)
	j.settle(j.deliver(component.Timed))
	if j.job.MultiThreaded {
		j.together(j.starts(component.Ordinary), true)
	} else {
		j.chains(component.Ordinary)
	}
	j.threads.Wait()
	j.chains(component.Postjob)
	j.threads.Wait()
	j.settle(j.announce(component.Event{Kind: component.Timed, Ended: true, Failed: j.failed, Took: time.Since(j.env.Job.Started)}))
	return j.outcome()
}

func (j *jobRun) outcome() component.Outcome {
	outcome := component.Outcome{Failed: true, ExitCode: ExitFailed}
	if j.exception != nil {
		outcome.Exception, outcome.Trace = j.thrown(j.exception), j.secrets.hide(j.exception.Error())
	}
	exit, exited := errors.AsType[*lang.Exit](context.Cause(j.Ctx))
	switch {
	case exited:
		outcome.ExitCode, outcome.Failed = exit.Code, exit.Code != ExitOK
	case j.halted():
	case j.errorCode != nil:
		outcome.ExitCode = *j.errorCode
	case !j.failed:
		outcome.ExitCode, outcome.Failed = ExitOK, false
	}
	return outcome
}

func (j *jobRun) halted() bool { return j.Ctx.Err() != nil }

func (j *jobRun) starts(role component.Role) []*component.Node {
	return slices.DeleteFunc(slices.Clone(j.job.Nodes), func(n *component.Node) bool {
		own := n.Spec.Role
		if own == component.Forking {
			own = component.Ordinary
		}
		return own != role || n.Subjob != n || len(n.In) > 0 || n.Open == nil || n == j.job.First
	})
}

func (j *jobRun) chains(role component.Role) {
	for _, start := range j.starts(role) {
		j.chain(start)
	}
}

// chain runs a subjob and all that it triggers, then deals with its failure, if any.
func (j *jobRun) chain(start *component.Node) (failed bool) {
	if j.halted() {
		return true
	}
	j.errorCode = nil
	failure := j.subjob(start)
	if failure != nil {
		j.env.Globals.Set(start.Name+"_SUBPROCESS_STATE", int32(-1))
		j.handle(failure)
	}
	return failure != nil
}

// subjob runs a subjob, then its OnSubjobOk links.
func (j *jobRun) subjob(start *component.Node) *Failure {
	state := start.Name + "_SUBPROCESS_STATE"
	j.env.Globals.Set(state, int32(0))
	if failure := newSubjob(j).run(start); failure != nil {
		return failure
	}
	if failure := j.deliver(component.Metered); failure != nil {
		return failure
	}
	for _, link := range start.Out {
		if link.Kind == component.SubjobOk {
			if failure := j.subjob(link.To.Subjob); failure != nil {
				return failure
			}
		}
	}
	j.env.Globals.Set(state, int32(1))
	return nil
}

// handle deals with a failure once its chain has unwound: error triggers first, then the catchers of exceptions.
func (j *jobRun) handle(failure *Failure) {
	n := failure.Node
	handlers := slices.Concat(targets(n, component.ComponentError), targets(n.Subjob, component.SubjobError))
	if j.record(failure, len(handlers) > 0); j.halted() {
		return
	}
	_, died := errors.AsType[*component.Die](failure)
	thrown := j.thrown(failure)
	if !died {
		j.env.Globals.Set(n.Name+"_ERROR_MESSAGE", thrown.CauseMessage())
		if len(handlers) == 0 {
			j.settle(j.announce(component.Event{Kind: component.Unhandled, Origin: n, Err: thrown}))
		}
		if n.Timed {
			j.settle(j.announce(component.Event{Kind: component.Timed, Origin: n, Ended: true, Failed: true, Took: failure.took}))
		}
	}
	for _, handler := range handlers {
		j.chain(handler)
	}
	if !died {
		j.settle(j.announce(component.Event{Kind: component.Thrown, Origin: n, Err: thrown}))
	}
}

// thrown returns a failure as the job's Java may see it.
func (j *jobRun) thrown(failure *Failure) *lang.Throwable {
	thrown := *lang.AsThrowable(failure.Err)
	thrown.Message.V = j.secrets.hide(thrown.Message.V)
	return &thrown
}

// settle records the failure of a catcher that the job itself ran. Handling it could call the catcher again.
func (j *jobRun) settle(failure *Failure) {
	if failure != nil {
		j.record(failure, false)
	}
}

// record reports a failure and lets it count toward the exit code.
func (j *jobRun) record(failure *Failure, handled bool) {
	_, exited := errors.AsType[*lang.Exit](failure)
	switch {
	case j.halted():
		if _, byJob := errors.AsType[*Failure](context.Cause(j.Ctx)); !byJob {
			j.interrupted.Do(func() { j.report(failure) })
		}
		return
	case exited:
		j.halt(failure)
		return
	}
	j.report(failure)
	if errors.Is(failure, errRunaway) {
		j.haltAll(failure)
	} else if lang.AsThrowable(failure).Class.Extends(lang.ErrorClass) {
		j.halt(failure)
	}
	if _, strict := errors.AsType[*policy.Strict](failure); strict {
		j.refusedData.Store(true)
	}
	if coded, ok := errors.AsType[*component.Coded](failure); ok {
		j.errorCode = &coded.Code
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if die, died := errors.AsType[*component.Die](failure); died {
		j.errorCode, j.failed = &die.Code, true
	} else {
		j.exception, j.failed = failure, j.failed || !handled
	}
}

// targets lists the subjobs that a component's links of one kind start.
func targets(n *component.Node, kind component.LinkKind) (starts []*component.Node) {
	for _, link := range n.Out {
		if link.Kind == kind {
			starts = append(starts, link.To.Subjob)
		}
	}
	return starts
}

func (j *jobRun) resource(key string) component.Resource {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.resources[key]
}

func (j *jobRun) keep(key string, r component.Resource) {
	j.mu.Lock()
	previous := j.resources[key]
	if j.resources[key] = r; r == nil {
		delete(j.resources, key)
	}
	j.mu.Unlock()
	if previous != nil && previous != r {
		if err := previous.Close(); err != nil {
			j.printf("%s: %v\n", key, err)
		}
	}
}

func (j *jobRun) closeResources() {
	for key := range j.resources {
		j.keep(key, nil)
	}
}

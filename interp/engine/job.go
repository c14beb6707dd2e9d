package engine

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

// jobRun is one run of one job.
type jobRun struct {
	*process
	job *component.Job
	env *lang.Env

	mu        sync.Mutex
	resources map[string]component.Resource
	failed    bool
	errorCode *int // a tDie's, until the next chain or handler starts
	halted    bool
}

func (p *process) newJob(job *component.Job, contextName string, params []Param) (*jobRun, error) {
	env := lang.NewEnv(p.Process)
	env.Policy, env.Context = job.Policy, lang.NewContext(job.Variables)
	pid := newPID()
	env.Job = lang.Job{Name: job.Name, Version: job.Version, PID: pid, RootPID: pid, FatherPID: pid, Started: time.Now()}
	j := &jobRun{process: p, job: job, env: env, resources: map[string]component.Resource{}}
	return j, j.loadContext(contextName, params)
}

func newPID() string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	pid := make([]byte, 6)
	for i := range pid {
		pid[i] = alphabet[rand.IntN(len(alphabet))]
	}
	return string(pid)
}

// run returns Talend's exit code. A failure stops only its own chain.
func (j *jobRun) run() int {
	defer j.closeResources()
	for _, role := range []component.Role{component.Prejob, component.Ordinary, component.Postjob} {
		for _, n := range j.job.Nodes {
			if n.Spec.Role == role && startsChain(n) && !j.halted {
				j.chain(n)
			}
		}
	}
	switch {
	case j.errorCode != nil:
		return *j.errorCode
	case j.failed:
		return ExitFailed
	}
	return ExitOK
}

func startsChain(n *component.Node) bool { return n.Subjob == n && len(n.In) == 0 && n.Open != nil }

// chain runs a subjob and all that it triggers, then deals with its failure, if any.
func (j *jobRun) chain(start *component.Node) {
	j.errorCode = nil
	if failure := j.subjob(start, j.env); failure != nil {
		j.env.Globals.Set(start.Name+"_SUBPROCESS_STATE", int32(-1))
		j.handle(failure)
	}
}

// subjob runs a subjob, then its OnSubjobOk links.
func (j *jobRun) subjob(start *component.Node, env *lang.Env) *Failure {
	env.Globals.Set(start.Name+"_SUBPROCESS_STATE", int32(0))
	if failure := newSubjob(j, env).run(start); failure != nil {
		return failure
	}
	for _, link := range start.Out {
		if link.Kind == component.SubjobOk {
			if failure := j.subjob(link.To.Subjob, env); failure != nil {
				return failure
			}
		}
	}
	env.Globals.Set(start.Name+"_SUBPROCESS_STATE", int32(1))
	return nil
}

// handle reports a failure once its chain has unwound, and runs the error triggers.
func (j *jobRun) handle(failure *Failure) {
	if exit, ok := errors.AsType[*lang.Exit](failure); ok {
		j.halted, j.errorCode = true, &exit.Code
		return
	}
	n := failure.Node
	j.report(failure)
	if j.Ctx.Err() != nil || lang.AsThrowable(failure).Class.Extends(lang.ErrorClass) {
		j.halted, j.failed = true, true
		return
	}
	handlers := slices.Concat(linksOfKind(n, component.ComponentError), linksOfKind(n.Subjob, component.SubjobError))
	die, died := errors.AsType[*component.Die](failure)
	_, strict := errors.AsType[*policy.Strict](failure)
	if j.failed = j.failed || died || strict || len(handlers) == 0; died {
		j.errorCode = &die.Code
	}
	j.env.Globals.Set(n.Name+"_ERROR_MESSAGE", j.secrets.hide(component.Message(failure.Err)))
	for _, link := range handlers {
		if !j.halted {
			j.chain(link.To.Subjob)
		}
	}
}

func linksOfKind(n *component.Node, kind component.LinkKind) []*component.Link {
	return slices.DeleteFunc(slices.Clone(n.Out), func(l *component.Link) bool { return l.Kind != kind })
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

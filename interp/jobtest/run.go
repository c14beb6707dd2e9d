package jobtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
)

// Options configure the tests.
type Options struct {
	Catalog component.Catalog
	// Update rewrites the expected output, files and rows where they differ.
	Update bool
}

// oneAtATime guards the process's working directory and environment.
var oneAtATime sync.Mutex

// RunFile runs the tests in a file. While one runs, the whole process is in its temporary folder and has its environment.
func RunFile(ctx context.Context, path string, options Options) (results []Result) {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()
	file, err := readTestFile(path)
	if err != nil {
		return []Result{{File: path, Problems: []string{err.Error()}}}
	}
	for i := 0; i < len(file.cases) && ctx.Err() == nil; i++ {
		t, started := &test{Options: options, file: file, testCase: &file.cases[i], found: map[string]bool{}}, time.Now()
		t.result = Result{File: path, Name: cmp.Or(t.Name, fmt.Sprint("test ", i+1))}
		if err := errors.Join(t.run(ctx), t.box.leave()); err != nil {
			t.result.Problems = append(t.result.Problems, err.Error())
		}
		t.result.Took = time.Since(started)
		results = append(results, t.result)
	}
	if file.changed {
		if err := file.save(); err != nil {
			results = append(results, Result{File: path, Problems: []string{err.Error()}})
		}
	}
	return results
}

// test is one run of one case.
type test struct {
	Options
	*testCase
	file   *testFile
	box    sandbox
	result Result
	// found holds the names of the components that were stood in for.
	found map[string]bool
	// hide masks the run's secrets.
	hide func(string) string
}

// run returns an error if the job did not get as far as having output to compare.
func (t *test) run(ctx context.Context) error {
	job, err := t.load()
	if err != nil {
		return err
	}
	links, err := t.expectedLinks(job.Job)
	if err != nil {
		return err
	}
	if err := t.prepareFiles(); err != nil {
		return err
	}
	var stdout, stderr strings.Builder
	wanted := slices.Collect(maps.Values(links))
	recorder := Recorder{Wanted: func(link *component.Link) bool { return slices.Contains(wanted, link) }}
	options := interp.RunOptions{Context: t.Context, Paths: t.box.paths, Stdout: &stdout, Stderr: &stderr, Observe: recorder.Observe}
	for _, name := range slices.Sorted(maps.Keys(t.Params)) {
		options.Params = append(options.Params, component.Param{Name: name, Value: t.Params[name]})
	}
	outcome, err := job.Run(ctx, options)
	if err != nil {
		return err
	}
	if t.hide = outcome.Hide; outcome.ExitCode != t.Expect.Exit {
		return errors.New(strings.TrimSpace(fmt.Sprintf("the job exited %d, want %d\n%s", outcome.ExitCode, t.Expect.Exit, &stderr)))
	}
	for _, name := range slices.Sorted(maps.Keys(links)) {
		t.compareRows(name, cmp.Or(recorder.Rows(links[name]), &Rows{Columns: links[name].Schema.Names()}))
	}
	for _, path := range slices.Sorted(maps.Keys(t.Expect.Files)) {
		place, _ := t.box.place(path) // prepareFiles has accepted it
		if written, err := os.ReadFile(place); err != nil {
			t.result.Problems = append(t.result.Problems, path+": the job did not write it")
		} else {
			t.compareText(path, t.Expect.Files[path], string(written))
		}
	}
	if t.Expect.Stdout != nil {
		t.compareText("stdout", *t.Expect.Stdout, stdout.String())
	}
	return nil
}

// load checks the job with its stand-ins.
func (t *test) load() (*interp.Job, error) {
	path, err := t.file.jobOf(t.testCase)
	like, badList := policy.Parse(map[bool]string{true: "all", false: t.LikeTalend}[t.LikeTalend == "true"])
	if err := cmp.Or(err, badList); err != nil {
		return nil, err
	}
	given := map[string]*Rows{}
	for name, c := range t.Rows {
		text, err := t.file.read(c)
		if err == nil {
			given[name], err = parseRows(text)
		}
		if err != nil {
			return nil, fmt.Errorf("the rows for %s: %w", name, err)
		}
	}
	top := ""
	job, err := interp.Load(path, interp.Options{Catalog: t.Catalog, Policy: like, EveryColumn: true,
		StandIn: func(job, name string, original *component.Spec) *component.Spec {
			if top = cmp.Or(top, job); job != top {
				name = job + "/" + name
			}
			if t.found[name] = true; given[name] != nil {
				return sourceOf(given[name], original)
			} else if slices.Contains(t.Skip, name) {
				return skipped(original)
			}
			return nil
		}})
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(t.Rows)), t.Skip) {
		if !t.found[name] { // running on would reach the real source or target
			return nil, missing("component", name, slices.Collect(maps.Keys(t.found)))
		}
	}
	for _, d := range job.Diagnostics {
		if d.Severity == source.Error {
			err = errors.Join(err, errors.New(d.String()))
		}
	}
	return job, err
}

func missing(kind, name string, names []string) error {
	if meant := source.Closest(name, names); meant != "" {
		return fmt.Errorf("the job has no %s %s; did you mean %s?", kind, name, meant)
	}
	return fmt.Errorf("the job has no %s %s", kind, name)
}

// expectedLinks finds each link whose rows are expected, by its name or by that of the component that it leads to.
func (t *test) expectedLinks(top *component.Job) (map[string]*component.Link, error) {
	all, jobs := map[string]*component.Link{}, []*component.Job{top}
	for i := 0; i < len(jobs); i++ {
		prefix := map[bool]string{true: jobs[i].Name + "/"}[i > 0]
		for _, link := range jobs[i].Links {
			if link.Kind.CarriesRows() {
				all[prefix+link.Name] = link
			}
			if link.Kind == component.MainLink && all[prefix+link.To.Name] == nil {
				all[prefix+link.To.Name] = link
			}
		}
		for _, child := range jobs[i].Children {
			if !slices.Contains(jobs, child.Job()) {
				jobs = append(jobs, child.Job())
			}
		}
	}
	links := map[string]*component.Link{}
	for name := range t.Expect.Rows {
		if links[name] = all[name]; links[name] == nil {
			return nil, missing("link", name, slices.Collect(maps.Keys(all)))
		}
	}
	return links, nil
}

func (t *test) prepareFiles() error {
	if err := t.box.enter(t.Env); err != nil {
		return err
	}
	for path := range t.Expect.Files {
		if _, err := t.box.place(path); err != nil {
			return err
		}
	}
	for path, c := range t.Files {
		text, unread := t.file.read(c)
		place, err := t.box.place(path)
		if err := cmp.Or(unread, err); err != nil {
			return err
		}
		if err := os.WriteFile(place, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func (t *test) compareText(what string, expected content, got string) {
	if want, err := t.file.read(expected); err != nil {
		t.settle(what, expected, got, err.Error())
	} else if got != want {
		t.settle(what, expected, got, cmp.Or(differenceInText(t.hide(got), t.hide(want)), "a secret differs"))
	}
}

func (t *test) compareRows(name string, got *Rows) {
	expected := t.Expect.Rows[name]
	text, err := t.file.read(expected)
	want, malformed := parseRows(text)
	if err := cmp.Or(err, malformed); err != nil {
		t.settle(name, expected, got.String(), err.Error())
	} else if picked, err := got.only(want.Columns); err != nil {
		t.settle(name, expected, got.String(), err.Error())
	} else if difference := differenceInRows(picked, want); difference != "" {
		t.settle(name, expected, picked.String(), difference)
	}
}

// settle reports a difference, or updates the expectation.
func (t *test) settle(what string, expected content, got, difference string) {
	switch {
	case !t.Update:
	case expected.evidence:
		difference += "\nTalend wrote " + expected.path + ", so --update leaves it alone"
	case t.hide(got) != got:
		difference += "\nit holds a secret, so --update leaves it alone"
	default:
		err := t.file.update(expected, got)
		if err == nil {
			t.result.Updated = append(t.result.Updated, what)
			return
		}
		difference = err.Error()
	}
	t.result.Problems = append(t.result.Problems, what+": "+t.hide(difference))
}

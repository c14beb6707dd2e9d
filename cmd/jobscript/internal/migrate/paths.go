package migrate

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/setting"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/paths"
	"github.com/jobscript/jobscript/interp/text"
)

// foreignPaths lists the absolute paths that a job's settings come to in its default context, and the Windows paths
// anywhere in its Java and contexts.
func foreignPaths(job *component.Job) (found []string) {
	env := lang.NewEnv(lang.NewProcess(context.Background(), io.Discard, io.Discard))
	env.Context = lang.NewContext(job.Variables)
	add := func(value lang.Object, isPath bool) {
		path, _ := value.(string)
		isWindows := paths.IsWindows(path) && len(path) > 2 && (path[1] == ':' && strings.ContainsAny(path[2:3], `/\`) || isPath)
		if isWindows || isPath && strings.HasPrefix(path, "/") {
			found = append(found, strings.ReplaceAll(path, `\`, "/"))
		}
	}
	for _, c := range job.Contexts {
		for slot, v := range job.Variables {
			value, _ := text.ParseContext(v.Type, component.ContextText(c.Values[v.Name].Value)) // a run reports a bad one
			if add(value, false); c.Name == job.DefaultContext {
				env.Context.Set(slot, value)
			}
		}
	}
	for _, snippet := range job.Java {
		usesBlank := false
		snippet.Walk(func(e typed.Expr) {
			switch e := e.(type) {
			case *typed.Const:
				add(e.Value, false)
			case *typed.ContextVar:
				usesBlank = usesBlank || env.Context.Get(e.Slot) == ""
			}
		})
		if snippet.Setting == nil || !snippet.Setting.Path || snippet.Invalid || snippet.Expr == nil || usesBlank {
			continue
		}
		if program := setting.Lower(snippet.Expr); program != nil && !snippet.Effects.Has(lang.Volatile) {
			value, _ := program.Run(env, func(*typed.Column) lang.Object { return nil }) // one that fails is known only in a run
			add(value, true)
		}
	}
	return found
}

// leadingFolders is how many parts two paths must share, as in C:/Users/ada, for one rule to be proposed for both.
const leadingFolders = 3

// foreignFolders proposes few prefixes that cover all the jobs' paths.
func foreignFolders(jobs []*Job) []*Folder {
	folders, shared := map[string]*Folder{}, map[string][]string{}
	for _, job := range jobs {
		for _, path := range job.paths {
			parts := strings.Split(path, "/")
			parts = parts[:len(parts)-1]
			key := strings.Join(parts[:min(len(parts), leadingFolders)], "/")
			if folders[key] == nil {
				folders[key], shared[key] = &Folder{}, parts
			}
			for len(shared[key]) > len(parts) || !slices.Equal(shared[key], parts[:len(shared[key])]) {
				shared[key] = shared[key][:len(shared[key])-1]
			}
			if folders[key].Prefix = strings.Join(shared[key], "/") + "/"; !slices.Contains(folders[key].Jobs, job.Script) {
				folders[key].Jobs = append(folders[key].Jobs, job.Script)
			}
		}
	}
	return slices.SortedFunc(maps.Values(folders), func(a, b *Folder) int {
		return cmp.Or(cmp.Compare(len(b.Jobs), len(a.Jobs)), cmp.Compare(a.Prefix, b.Prefix))
	})
}

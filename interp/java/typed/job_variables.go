package typed

import (
	"maps"
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
)

// GlobalMap is the function that the name globalMap calls.
var GlobalMap = operator("globalMap", lang.MapClass.Of(lang.StringType, lang.ObjectType),
	lang.EnvFn0(func(env *lang.Env) *lang.Globals { return env.Globals })).With(lang.ReadsShared)

var contextFunc = operator("context", lang.ContextClass.Type(),
	lang.EnvFn0(func(env *lang.Env) *lang.Context { return env.Context })).With(lang.ReadsShared)

// jobFields are the fields of Talend's generated job class that jobs read.
var jobFields = map[string]func(*lang.Job) string{
	"jobName":     func(j *lang.Job) string { return j.Name },
	"jobVersion":  func(j *lang.Job) string { return j.Version },
	"projectName": func(j *lang.Job) string { return j.Project },
	"contextStr":  func(j *lang.Job) string { return j.ContextName },
	"pid":         func(j *lang.Job) string { return j.PID },
	"rootPid":     func(j *lang.Job) string { return j.RootPID },
	"fatherPid":   func(j *lang.Job) string { return j.FatherPID },
}

// JobVariables lists the names that every job has.
func JobVariables() []string {
	return append(slices.Sorted(maps.Keys(jobFields)), "context", "globalMap", "log", "startTime", "currentComponent", "isChildJob")
}

func (c *checker) jobVariable(name string, at Range) Expr {
	field := func(t *lang.Type, impl lang.Impl) Expr { return call(operator(name, t, impl).With(lang.Volatile), at) }
	switch name {
	case "globalMap":
		return call(GlobalMap, at)
	case "currentComponent":
		return constant(c.scope.Component, at)
	case "startTime":
		return field(lang.LongType, lang.EnvFn0(func(env *lang.Env) int64 { return env.Job.Started.UnixMilli() }))
	case "isChildJob":
		return field(lang.BooleanType, lang.EnvFn0(func(env *lang.Env) bool { return env.Job.PID != env.Job.RootPID }))
	case "log":
		if logger := lang.LookupClass("org.apache.log4j.Logger"); logger != nil {
			return c.staticField(logger, name, at)
		}
	}
	if get := jobFields[name]; get != nil {
		return field(lang.StringType, lang.EnvFn0(func(env *lang.Env) string { return get(&env.Job) }))
	}
	return nil
}

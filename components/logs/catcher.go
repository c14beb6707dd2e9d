package logs

import (
	"maps"
	"os"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// row is the values of a catcher's columns, by name.
type row = map[string]lang.Object

// columns returns the schema of a catcher. A column of one name is the same in all of them.
func columns(names string) func(*component.Node) batch.Schema {
	return func(*component.Node) (schema batch.Schema) {
		for name := range strings.FieldsSeq(names) {
			column := batch.NewColumn(name, lang.StringType)
			switch name {
			case "moment":
				column.Type, column.Pattern = lang.DateType, "yyyy-MM-dd HH:mm:ss"
			case "priority", "code", "count", "reference":
				column.Type = lang.IntegerClass.Type()
			case "system_pid", "duration":
				column.Type = lang.LongClass.Type()
			case "exception":
				column.Type = lang.ObjectType
			default:
				column.Length = 255
			}
			schema = append(schema, column)
		}
		return schema
	}
}

// catch makes a catcher send a row for each event. describe fills in what the job and the event's Columns do not.
func catch(n *component.Node, kinds component.EventKind, describe func(*component.Run, component.Event) row) component.Opener {
	n.Catches = kinds
	carry := n.CarryByName(n.Spec.DefaultSchema(n), n.Schema)
	return func(r *component.Run) (component.Operator, error) {
		rows, job := batch.New(carry.From), r.Env.Job
		for i, event := range r.Caught() {
			values := row{
				"moment": lang.Date{Millis: event.Moment.UnixMilli()}, "pid": job.PID, "root_pid": job.RootPID, "father_pid": job.FatherPID,
				"system_pid": int64(os.Getpid()), "project": job.Project, "job": job.Name, "job_repository_id": job.ID,
				"job_version": job.Version, "context": job.ContextName, "language": "java",
			}
			if event.Origin != nil {
				values["origin"] = event.Origin.Name
			}
			maps.Copy(values, event.Columns)
			maps.Copy(values, describe(r, event))
			rows.AddRow(int64(i))
			for c, column := range carry.From {
				rows.Cols[c].Set(i, values[column.Name])
			}
		}
		return component.ProduceFunc(func() error { carry.For(r.Lane).Send(r.Main, rows); return nil }), nil
	}
}

// wanted returns kind if a check box is ticked.
func wanted(n *component.Node, setting string, kind component.EventKind) component.EventKind {
	if n.Flag(setting) {
		return kind
	}
	return 0
}

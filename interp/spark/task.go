package spark

import (
	"crypto/sha256"
	"fmt"
	"runtime/debug"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/check"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
	"github.com/jobscript/jobscript/interp/paths"
	"github.com/jobscript/jobscript/interp/policy"
)

// purpose is why workers are run.
type purpose string

const (
	running   purpose = "run"
	measuring purpose = "measure" // only count the lines and rows of each piece
	sampling  purpose = "sample"  // only collect some of the keys of a sort
	// A partitioned lookup takes three steps before its stage runs: see lookup.go.
	asking   purpose = "ask"
	offering purpose = "offer"
	matching purpose = "match"
)

// task is what all workers of one step are told. It holds secrets, so it travels on standard input only.
// It names a link by its index in the job.
type task struct {
	Version               string
	Directory, WorkFolder string
	JobPath               string
	JobDigest             []byte
	Policy                policy.LikeTalend
	Set                   []check.Override
	Paths                 paths.Map
	Zone                  zone
	Memory                int64

	Subjob  string
	Context map[string][]byte
	// Inputs has the file of each source, as the driver sees it.
	Inputs      map[string]component.InputFile
	Environment map[string]string
	Partitions  int

	// Head is the first component of the stage.
	Head    string
	Purpose purpose
	Pieces  []component.Piece
	// Target is the link of the sort or the lookup that the step prepares for.
	Target int
	// Partitioned lists the lookups whose rows come on the first channels. The stage's own come on the next.
	Partitioned []int
	// Bounds has, for each link into a sort, the least key of each partition but the first.
	Bounds map[int][][]byte
}

// report is what one worker has done.
type report struct {
	// Failure is the job's own, which another attempt would meet again.
	Failure string
	Extent  component.Extent
	Samples [][]byte
	Sent    map[int]int64
	// Files are by the name of the component that is to get them.
	Files   map[string]string
	Dropped []dropCount
	// Counts and Messages are entries of globalMap.
	Counts   map[string]int32
	Messages map[string]string
}

type dropCount struct {
	Component string
	Rows      int64
	First     []string
	Partly    bool
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}

// encodeContext takes only the variables that workers read, so that other secrets stay on the driver.
func encodeContext(p *plan, context *lang.Context) map[string][]byte {
	values := map[string][]byte{}
	for _, n := range p.distributed() {
		walkJava(n, func(e typed.Expr) {
			if read, ok := e.(*typed.ContextVar); ok {
				variable := context.Variables[read.Slot]
				v := oneValue(variable.Type)
				v.Set(0, context.Get(read.Slot))
				values[variable.Name] = plainValues.AppendValue(nil, v, 0)
			}
		})
	}
	return values
}

func decodeContext(job *component.Job, encoded map[string][]byte) map[string]lang.Object {
	values := map[string]lang.Object{}
	for _, variable := range job.Variables {
		if values[variable.Name] = nil; encoded[variable.Name] != nil {
			v := oneValue(variable.Type)
			plainValues.ReadValue(encoded[variable.Name], v, 0)
			values[variable.Name] = v.Get(0)
		}
	}
	return values
}

func oneValue(t *lang.Type) *batch.Vector {
	v := batch.NewVector(t.Boxed())
	v.Resize(1)
	return v
}

// digest covers the job's file, and the joblets and routines that its components come from or call.
func digest(job *component.Job) []byte {
	hash, seen := sha256.New(), map[*source.File]bool{nil: true}
	add := func(file *source.File) {
		if !seen[file] {
			seen[file] = true
			hash.Write([]byte(file.Text))
		}
	}
	add(job.Document.File)
	for _, n := range job.Nodes {
		add(n.Span.File)
		walkJava(n, func(e typed.Expr) {
			switch e := e.(type) {
			case *typed.Invoke:
				add(e.Method.Declared.Span().File)
			case *typed.Const: // a routine's constant leaves no other trace
				fmt.Fprint(hash, lang.ToString(e.Value))
			}
		})
	}
	return hash.Sum(nil)
}

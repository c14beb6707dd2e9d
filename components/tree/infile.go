package tree

import (
	"errors"
	"fmt"
	"io"

	"github.com/jobscript/jobscript/components/internal/separators"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/infile"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/policy"
)

// FileSettings declares what [CheckFile] and [CheckFileName] read, apart from ENCODING.
func FileSettings() []component.Setting {
	return append(separators.Settings(),
		component.Path("FILENAME", "The file, or an InputStream."),
		component.Flag("DIE_ON_ERROR", false, "Fails at the first bad row."),
		component.Flag("CHECK_DATE", false, "Refuses impossible dates even with --like-talend."),
	)
}

// Origin opens what a component reads, and names it for messages. Without input or error there are no rows.
type Origin func(*component.Run) (input io.ReadCloser, name string, err error)

// CheckFileName reads FILENAME.
func CheckFileName(n *component.Node) Origin {
	path, die := n.Path("FILENAME"), n.Flag("DIE_ON_ERROR")
	var stream component.Value[lang.Object]
	if unit := path.Unit; unit != nil && !unit.Invalid && unit.Expr.Info().Type.Kind == lang.KindObject {
		stream = n.Object("FILENAME", nil)
	} else {
		n.Preflight = infile.Preflight(path)
	}
	return func(r *component.Run) (io.ReadCloser, string, error) {
		if input, ok := stream.Get(r).(io.Reader); ok {
			return io.NopCloser(input), "the stream", nil
		}
		name := path.Get(r)
		file, err := infile.Open(r, name, die)
		if file == nil {
			return nil, name, err
		}
		return file, name, nil
	}
}

// CheckFile is the Check of a Parallel source that extracts from one document.
func CheckFile(n *component.Node, open Origin, options Options) component.Opener {
	options.Schema, options.Separators = n.Schema, separators.Check(n)
	options.DieOnError, options.StrictDates = n.Flag("DIE_ON_ERROR"), n.Flag("CHECK_DATE")
	mapping, encoding := CheckMapping(n, options), n.Charset("ENCODING")
	return func(r *component.Run) (component.Operator, error) {
		f := &fileSource{Extraction: mapping.Open(r), charset: encoding.Get(r)}
		var err error
		f.input, f.name, err = open(r)
		return f, err
	}
}

type fileSource struct {
	*Extraction
	input   io.ReadCloser
	name    string
	charset *charset.Charset
	next    itemSource
	drained bool
}

func (f *fileSource) End() error {
	f.Abort()
	return f.Extraction.End()
}

func (f *fileSource) Abort() {
	if f.input != nil {
		_ = f.input.Close() // it was only read
		f.input = nil
	}
}

func (f *fileSource) fromStart() itemSource {
	return f.compiled().items(infile.Text(f.input, f.name, f.charset, f.run.Env.Policy))
}

// carriesOn reports whether a malformed document only means no rows, as in Talend.
func (f *fileSource) carriesOn() bool { return !f.DieOnError && f.run.LikeTalend(policy.DroppedRows) }

func (f *fileSource) begin() error {
	// Talend sends no row of a document that goes wrong later on, so a long file is read twice to match it.
	if file, ok := f.input.(*infile.File); ok && f.carriesOn() && file.Size() > chunkBytes {
		var nodes arena
		for next, more := f.fromStart(), true; more; nodes.reset() {
			var err error
			if _, more, err = next(nil, &nodes); err != nil {
				return err
			}
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	f.next = f.fromStart()
	return nil
}

func (f *fileSource) failed(err error) error {
	if _, strict := errors.AsType[*policy.Strict](err); strict {
		return err
	} else if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		// Talend's JSON parsers forgive much, such as a trailing comma, so sending no rows would not match them.
		if syntax.File = f.name; syntax.Language == "JSON" && syntax.Reason != endsEarly && syntax.Reason != isEmpty {
			return err
		}
	} else {
		err = fmt.Errorf("%s: %w", f.name, err)
	}
	switch {
	case f.DieOnError:
		return err
	case !f.carriesOn():
		return &policy.Strict{Case: policy.DroppedRows, Err: err}
	}
	f.run.Swallow(err)
	return nil
}

func (f *fileSource) NewReader(l *component.Lane) component.ChunkReader {
	return &chunkReader{file: f, extractor: f.For(l)}
}

type chunkReader struct {
	file      *fileSource
	extractor *Extractor
	nodes     arena
	items     []*Node
	before    int64 // the number of items in earlier chunks
}

func (c *chunkReader) Claim() (found bool, err error) {
	f := c.file
	if f.drained || f.input == nil {
		return false, nil
	} else if f.next == nil {
		err = f.begin()
	}
	more := false
	if c.nodes.reset(); err == nil {
		c.items, more, err = f.next(c.items[:0], &c.nodes)
	}
	if f.drained = !more; err != nil {
		return false, f.failed(err)
	}
	c.before = f.items.Load()
	if room := f.limit - c.before; room <= int64(len(c.items)) {
		c.items, f.drained = c.items[:room], true
	}
	if f.items.Add(int64(len(c.items))) == 0 && f.drained && f.limit > 0 {
		f.run.Noticef("the loop query finds nothing in %s", f.name)
	}
	return true, nil
}

func (c *chunkReader) Emit() error {
	x, noDocument := c.extractor, func() string { return "" }
	x.handled = c.before
	for i, item := range c.items {
		x.lane.Place(int64(i))
		if err := x.send(item, int64(i), nil, 0, noDocument); err != nil {
			return err
		}
	}
	return nil
}

func (c *chunkReader) Locate(origin int64) string {
	if origin >= int64(len(c.items)) {
		return c.file.name
	}
	for n := c.items[origin]; n != nil; n = n.parent {
		if n.line > 0 {
			return fmt.Sprintf("%s:%d", c.file.name, n.line)
		}
	}
	return fmt.Sprintf("%s, item %d", c.file.name, c.before+origin+1)
}

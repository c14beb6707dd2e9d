// Package infile reads input files as UTF-8, whatever their character set.
package infile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/paths"
	"github.com/jobscript/jobscript/interp/policy"
)

// File is an open input. Reading it fails if the file shrinks meanwhile, and stops on Ctrl-C.
type File struct {
	*os.File
	size, read int64
	stop       func() bool
}

// Open opens an input. It returns nil and no error if the file is missing and the component is to carry on with no rows.
func Open(r *component.Run, path string, dieOnError bool) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, r.MissingFile(path, err, dieOnError)
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = syscall.EISDIR
	}
	if err != nil {
		_ = file.Close()
		return nil, r.MissingFile(path, err, dieOnError)
	}
	f := &File{File: file, stop: func() bool { return false }}
	if info.Mode().IsRegular() {
		f.size = info.Size()
	} else {
		f.stop = context.AfterFunc(r.Context(), func() { _ = file.Close() }) // a pipe may never end
	}
	return f, nil
}

// Preflight returns a [component.Node.Preflight] that fails if the input is missing. path must have no side effects.
func Preflight(path component.Value[string]) func(*component.Run) error {
	if path.Unit == nil || path.Unit.Effects&^lang.ReadsShared != 0 {
		return nil
	}
	return func(r *component.Run) error {
		if r.LikeTalend(policy.MissingFile) {
			return nil
		}
		name := path.Get(r)
		if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) && !paths.IsS3(name) {
			return r.MissingFile(name, err, r.Node.Spec.Setting("DIE_ON_ERROR") != nil && r.Node.Flag("DIE_ON_ERROR"))
		}
		return nil
	}
}

// Size is the length of a regular file when it was opened, and 0 for anything else.
func (f *File) Size() int64 { return f.size }

func (f *File) Read(p []byte) (int, error) {
	// What is appended meanwhile is not read, or a job that appends to its own input would never end.
	if f.size > 0 {
		if f.read >= f.size {
			return 0, io.EOF
		}
		p = p[:min(int64(len(p)), f.size-f.read)]
	}
	n, err := f.File.Read(p)
	if f.read += int64(n); errors.Is(err, io.EOF) && f.read < f.size {
		if now, _ := f.Stat(); now != nil && now.Size() < f.size {
			return n, lang.NewThrowable(lang.IOException, "%s was cut from %d to %d bytes while it was being read", f.Name(), f.size, now.Size())
		}
	}
	return n, err
}

// Seek implements [io.Seeker].
func (f *File) Seek(offset int64, whence int) (int64, error) {
	position, err := f.File.Seek(offset, whence)
	if err == nil {
		f.read = position
	}
	return position, err
}

// WriteTo hides os.File's, which would bypass Read.
func (f *File) WriteTo(w io.Writer) (int64, error) { return io.Copy(w, struct{ io.Reader }{f}) }

// Close does nothing on a nil File.
func (f *File) Close() error {
	if f == nil {
		return nil
	}
	f.stop()
	return f.File.Close()
}

var marks = []struct{ bytes, charset string }{
	{"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE\x00\x00", "UTF-32LE"}, {"\x00\x00\xFE\xFF", "UTF-32BE"}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"},
}

// Raw removes a byte order mark, which overrides the character set as it does in Talend. The result can be cut after
// any ASCII byte and passed to [Decode] with the returned set: other multi-byte sets are converted to UTF-8 here.
func Raw(r io.Reader, set *charset.Charset, like policy.LikeTalend) (io.Reader, *charset.Charset) {
	buffered := bufio.NewReaderSize(r, 1<<10)
	start, _ := buffered.Peek(4) // an error comes again with the first read
	for _, mark := range marks {
		if marked, err := charset.Lookup(mark.charset); bytes.HasPrefix(start, []byte(mark.bytes)) && err == nil {
			_, _ = buffered.Discard(len(mark.bytes))
			set = marked
			break
		}
	}
	if set.KeepsASCII() {
		return buffered, set
	}
	var decoder transform.Transformer = set.Encoding().NewDecoder()
	if !like.Has(policy.Encoding) {
		decoder = transform.Chain(decoder, spoil{})
	}
	utf, _ := charset.Lookup("UTF-8")
	return transform.NewReader(buffered, decoder), utf
}

// IsUnconverted reports whether a stream from [Raw] has the file's own bytes.
func IsUnconverted(raw io.Reader) bool {
	_, converts := raw.(*transform.Reader)
	return !converts
}

// spoil makes each replacement character invalid UTF-8 again, so that Decode reports it with its line.
type spoil struct{ transform.NopResetter }

func (spoil) Transform(dst, src []byte, _ bool) (nDst, nSrc int, err error) {
	n := min(len(dst), len(src))
	for n > 0 && n < len(src) && !utf8.RuneStart(src[n]) {
		n--
	}
	if copy(dst, bytes.ReplaceAll(src[:n], []byte("\uFFFD"), []byte("\xFF\xFF\xFF"))); n < len(src) {
		err = transform.ErrShortDst
	}
	return n, n, err
}

// Decode converts a piece of a Raw stream to UTF-8; scratch is reused for the result. bad is the offset in text of
// the first character that did not decode, or -1, as it always is like Talend.
func Decode(scratch *[]byte, raw []byte, set *charset.Charset, like policy.LikeTalend) (text []byte, bad int) {
	if set.IsUTF8() && charset.IsValidUTF8(raw) || lang.IsASCII(lang.View(raw)) {
		return raw, -1
	}
	if *scratch, bad = set.Decode((*scratch)[:0], raw); like.Has(policy.Encoding) {
		bad = -1
	}
	return *scratch, bad
}

// NotDecodable is the error for bytes that are not in the character set.
func NotDecodable(set *charset.Charset) error {
	return policy.Refuse(policy.Encoding, `these bytes are not %s: set ENCODING to the file's own, such as "UTF-8" or "windows-1252"`, set.Name)
}

// Text returns a stream as UTF-8 without its byte order mark. It fails, naming the line, at bytes that do not decode.
func Text(r io.Reader, name string, set *charset.Charset, like policy.LikeTalend) io.Reader {
	raw, set := Raw(bufio.NewReaderSize(r, 64<<10), set, like) // the transformer asks for only 4 KiB at a time
	return transform.NewReader(raw, &decoder{name: name, set: set, like: like})
}

type decoder struct {
	transform.NopResetter
	name    string
	set     *charset.Charset
	like    policy.LikeTalend
	lines   int
	scratch []byte
}

// maxGrowth is how many bytes of UTF-8 one byte can become.
const maxGrowth = 3

func (d *decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	n := min(len(src), len(dst)/maxGrowth)
	if n < len(src) {
		err = transform.ErrShortDst
	}
	if d.set.IsUTF8() && (n < len(src) || !atEOF) {
		for start := n - 1; start >= max(n-3, 0); start-- {
			if utf8.RuneStart(src[start]) && !utf8.FullRune(src[start:n]) {
				if n = start; err == nil {
					err = transform.ErrShortSrc
				}
			}
		}
	}
	text, bad := Decode(&d.scratch, src[:n], d.set, d.like)
	if bad >= 0 {
		text = text[:bad]
	}
	if d.lines += bytes.Count(text, []byte{'\n'}); bad >= 0 {
		err = fmt.Errorf("%s:%d: %w", d.name, d.lines+1, NotDecodable(d.set))
	}
	return copy(dst, text), n, err
}

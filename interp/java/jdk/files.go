package jdk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	_ = declareEnum(lang.DeclareImmutable("java.nio.file.StandardOpenOption", "Enum"), "READ WRITE APPEND TRUNCATE_EXISTING CREATE CREATE_NEW")
	_ = declareEnum(lang.DeclareImmutable("java.nio.file.StandardCopyOption", "Enum"), "REPLACE_EXISTING")
)

func openForWriting(env *lang.Env, local string, flags int) (*os.File, error) {
	if env.DryRun {
		local, flags = os.DevNull, 0
	}
	return os.OpenFile(local, os.O_WRONLY|flags, 0o666)
}

func openSink(env *lang.Env, class *lang.Class, file lang.Object, appends bool, encoding *charset.Charset) *sink {
	local, flags := localPath(env, file), os.O_CREATE|os.O_TRUNC
	if appends {
		flags = os.O_CREATE | os.O_APPEND
	}
	opened, err := openForWriting(env, local, flags)
	if err != nil {
		panic(notFound(local, err))
	}
	return newSink(class, opened, encoding)
}

func init() {
	for _, class := range []*lang.Class{fileOutputClass, fileWriterClass, printStreamClass, printWriterClass} {
		class.Define(func(m *lang.Members) { defineFileSink(m, class) })
	}
	files := lang.Declare("java.nio.file.Files")
	files.Define(defineFileOperations)
	files.Define(defineFileContents)
}

func defineFileSink(m *lang.Members, class *lang.Class) {
	var standard *charset.Charset
	if class.Extends(writerClass) {
		standard = defaultCharset()
	}
	for _, file := range fileParams {
		add := func(more string, impl lang.Impl) { m.New("("+file+more+")", impl).With(lang.External) }
		encoded := lang.EnvFn2(func(env *lang.Env, file, c notNull) *sink { return openSink(env, class, file, false, charsetOf(c)) })
		add("", lang.EnvFn1(func(env *lang.Env, file notNull) *sink { return openSink(env, class, file, false, standard) }))
		if class == printStreamClass || class == printWriterClass {
			add(", String charsetName", encoded)
		} else {
			add(", boolean append", lang.EnvFn2(func(env *lang.Env, file notNull, appends bool) *sink {
				return openSink(env, class, file, appends, standard)
			}))
		}
		if class != fileOutputClass {
			add(", Charset charset", encoded)
		}
		if class == fileWriterClass {
			add(", Charset charset, boolean append", lang.EnvFn3(func(env *lang.Env, file, c notNull, appends bool) *sink {
				return openSink(env, class, file, appends, charsetOf(c))
			}))
		}
	}
}

// fileFailure is the exception of java.nio.file.
func fileFailure(local string, err error) *lang.Throwable {
	switch {
	case errors.Is(err, syscall.ENOTEMPTY):
		return lang.NewThrowable(directoryNotEmpty, "%s", local)
	case errors.Is(err, fs.ErrNotExist):
		return lang.NewThrowable(noSuchFile, "%s", local)
	case errors.Is(err, fs.ErrExist):
		return lang.NewThrowable(fileAlreadyExists, "%s", local)
	case errors.Is(err, fs.ErrPermission):
		return lang.NewThrowable(accessDenied, "%s", local)
	}
	return lang.NewThrowable(fileSystemFailure, "%s: %s", local, reason(err))
}

func checkFile(local string, err error) {
	if err != nil {
		panic(fileFailure(local, err))
	}
}

func statFile(local string) fs.FileInfo {
	info, err := os.Stat(local)
	checkFile(local, err)
	return info
}

func changeFile(env *lang.Env, p *filePath, apply func(local string) error) *filePath {
	local := localPath(env, p)
	checkFile(local, change(env, func() error { return apply(local) }))
	return p
}

func copyFile(from, to string) error {
	info := statFile(from)
	if info.IsDir() {
		return makeFolder(to)
	}
	in, err := os.Open(from)
	checkFile(from, err)
	defer func() { _ = in.Close() }() // it was only read
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

func moveFile(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, syscall.EXDEV) || statFile(from).IsDir() {
		return err
	}
	if err := copyFile(from, to); err != nil {
		return err
	}
	return os.Remove(from)
}

func transfer(apply func(from, to string) error) lang.Impl {
	return lang.EnvFn3(func(env *lang.Env, source, target *filePath, options *lang.Array) *filePath {
		return changeFile(env, target, func(to string) error {
			from := localPath(env, source)
			switch existing, err := os.Stat(to); {
			case os.SameFile(statFile(from), existing):
				return nil
			case err == nil && len(options.Items) == 0:
				return fs.ErrExist
			}
			return apply(from, to)
		})
	})
}

func defineFileOperations(m *lang.Members) {
	changing := func(apply func(string) error) lang.Impl {
		return lang.EnvFn1(func(env *lang.Env, p *filePath) *filePath { return changeFile(env, p, apply) })
	}
	for signature, impl := range map[string]lang.Impl{
		"boolean exists(Path path)":                                          fromStat(isPresent),
		"boolean isDirectory(Path path)":                                     fromStat(fs.FileInfo.IsDir),
		"boolean isRegularFile(Path path)":                                   fromStat(isRegular),
		"Path createDirectory(Path path)":                                    changing(makeFolder),
		"Path createDirectories(Path path)":                                  changing(makeFolders),
		"Path copy(Path source, Path target, StandardCopyOption... options)": transfer(copyFile),
		"Path move(Path source, Path target, StandardCopyOption... options)": transfer(moveFile),
		"void delete(Path path)":                                             lang.Do1(func(env *lang.Env, p *filePath) { changeFile(env, p, os.Remove) }),
		"long size(Path path)":                                               lang.EnvFn1(func(env *lang.Env, p *filePath) int64 { return statFile(localPath(env, p)).Size() }),
		"boolean notExists(Path path)": lang.EnvFn1(func(env *lang.Env, p *filePath) bool {
			_, err := os.Stat(localPath(env, p))
			return errors.Is(err, fs.ErrNotExist)
		}),
		"boolean deleteIfExists(Path path)": lang.EnvFn1(func(env *lang.Env, p *filePath) bool {
			_, err := os.Lstat(localPath(env, p))
			return !errors.Is(err, fs.ErrNotExist) && changeFile(env, p, os.Remove) != nil
		}),
		"Path createFile(Path path)": lang.EnvFn1(func(env *lang.Env, p *filePath) *filePath {
			return changeFile(env, p, func(local string) error { return createEmpty(env, local) })
		}),
		"Path createTempFile(String prefix, String suffix)": lang.EnvFn2(func(env *lang.Env, prefix, suffix lang.Opt[string]) *filePath {
			return createTemporary(env, pathClass, prefix, suffix)
		}),
	} {
		m.Static(signature, impl).With(lang.External)
	}
}

func readFile(env *lang.Env, p *filePath) []byte {
	local := localPath(env, p)
	data, err := os.ReadFile(local)
	checkFile(local, err)
	return data
}

func readFileText(env *lang.Env, p *filePath, c charsetValue) string {
	text, firstBad := c.Decode(nil, readFile(env, p))
	if firstBad >= 0 {
		lang.Throw(malformedInput, "Input length = 1")
	}
	return lang.View(text)
}

func readFileLines(env *lang.Env, p *filePath, c charsetValue) *lang.List {
	lines, reader := &lang.List{}, newStringReader(readFileText(env, p, c))
	for line := reader.readLine(); line.Valid; line = reader.readLine() {
		lines.Items = append(lines.Items, line.V)
	}
	return lines
}

func openWithOptions(env *lang.Env, p *filePath, options *lang.Array) *os.File {
	flags := 0
	if len(options.Items) == 0 {
		flags = os.O_CREATE | os.O_TRUNC
	}
	for _, option := range valuesOf[*lang.Enum](options) {
		flags |= [...]int{0, 0, os.O_APPEND, os.O_TRUNC, os.O_CREATE, os.O_CREATE | os.O_EXCL}[option.Ordinal]
	}
	local := localPath(env, p)
	file, err := openForWriting(env, local, flags)
	checkFile(local, err)
	return file
}

func writeFile(env *lang.Env, p *filePath, data []byte, options *lang.Array) *filePath {
	file := openWithOptions(env, p, options)
	_, err := file.Write(data)
	checkIO(errors.Join(err, file.Close()))
	return p
}

func writeFileText(env *lang.Env, p *filePath, text notNull, c charsetValue, options *lang.Array) *filePath {
	data, firstBad := c.Encode(c.BOM(), lang.Bytes(lang.ToString(text)))
	if firstBad >= 0 {
		lang.Throw(unmappableCharacter, "Input length = 1")
	}
	return writeFile(env, p, data, options)
}

func writeFileLines(env *lang.Env, p *filePath, lines notNull, c charsetValue, options *lang.Array) *filePath {
	return writeFileText(env, p, joinTexts("\n", slices.Values(append(itemsOf(lang.Cast[lang.Iterable](lines)), ""))), c, options)
}

func defineTextReading[R any](m *lang.Members, head string, read func(*lang.Env, *filePath, charsetValue) R) {
	m.Static(head+"(Path path, Charset charset)", lang.EnvFn2(read)).With(lang.External)
	m.Static(head+"(Path path)", lang.EnvFn1(func(env *lang.Env, p *filePath) R { return read(env, p, charsetValue{defaultCharset()}) })).With(lang.External)
}

func defineFileContents(m *lang.Members) {
	const options = "StandardOpenOption... options)"
	add := func(signature string, impl lang.Impl) { m.Static(signature, impl).With(lang.External) }
	standard := charsetValue{defaultCharset()}
	defineTextReading(m, "String readString", readFileText)
	defineTextReading(m, "List<String> readAllLines", readFileLines)
	defineTextReading(m, "BufferedReader newBufferedReader", func(env *lang.Env, p *filePath, c charsetValue) *source {
		return openSource(env, p, fileFailure).decoded(bufferedReaderClass, c.Charset)
	})
	add("byte[] readAllBytes(Path path)", lang.EnvFn1(readFile))
	add("InputStream newInputStream(Path path)", lang.EnvFn1(func(env *lang.Env, p *filePath) *source { return openSource(env, p, fileFailure) }))
	add("Path write(Path path, byte[] data, "+options, lang.EnvFn3(writeFile))
	for head, write := range map[string]func(*lang.Env, *filePath, notNull, charsetValue, *lang.Array) *filePath{
		"Path writeString(Path path, CharSequence text, ": writeFileText, "Path write(Path path, Iterable lines, ": writeFileLines,
	} {
		add(head+"Charset charset, "+options, lang.EnvFn4(write))
		add(head+options, lang.EnvFn3(func(env *lang.Env, p *filePath, content notNull, o *lang.Array) *filePath {
			return write(env, p, content, standard, o)
		}))
	}
	newWriter := func(env *lang.Env, p *filePath, c charsetValue, o *lang.Array) *sink {
		return newSink(bufferedWriterClass, openWithOptions(env, p, o), c.Charset)
	}
	add("BufferedWriter newBufferedWriter(Path path, Charset charset, "+options, lang.EnvFn3(newWriter))
	add("BufferedWriter newBufferedWriter(Path path, "+options, lang.EnvFn2(func(env *lang.Env, p *filePath, o *lang.Array) *sink { return newWriter(env, p, standard, o) }))
	add("OutputStream newOutputStream(Path path, "+options, lang.EnvFn2(func(env *lang.Env, p *filePath, o *lang.Array) *sink {
		return newSink(fileOutputClass, openWithOptions(env, p, o), nil)
	}))
}

package jdk

import (
	"cmp"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/paths"
)

var (
	fileClass = lang.DeclareImmutable("java.io.File", "Comparable<File>")
	pathClass = lang.DeclareImmutable("java.nio.file.Path", "Comparable<Path>")
)

// filePath is a File or a Path. It holds the path as the job wrote it: --map-path applies at each use.
type filePath struct {
	class *lang.Class
	text  string
}

func newFilePath(class *lang.Class, parts ...string) *filePath {
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
	for strings.Contains(text, "//") {
		text = strings.ReplaceAll(text, "//", "/")
	}
	if text != "/" {
		text = strings.TrimSuffix(text, "/")
	}
	return &filePath{class, strings.Clone(text)}
}

func (p *filePath) JavaClass() *lang.Class { return p.class }
func (p *filePath) String() string         { return p.text }
func (p *filePath) HashCode() int32        { return lang.HashString(p.text) ^ 1234321 }

func (p *filePath) Equals(other lang.Object) bool {
	q, ok := other.(*filePath)
	return ok && *p == *q
}

func (p *filePath) CompareTo(other lang.Object) int32 {
	return lang.CompareStrings(p.text, lang.Cast[*filePath](other).text)
}

func (p *filePath) isAbsolute() bool {
	return strings.HasPrefix(p.text, "/") || paths.IsWindows(p.text)
}

// lastSeparator also counts the backslashes of a Windows path, as the machine that the job was written for does.
func (p *filePath) lastSeparator() int {
	if paths.IsWindows(p.text) {
		return strings.LastIndexAny(p.text, `/\`)
	}
	return strings.LastIndexByte(p.text, '/')
}

func (p *filePath) name() string { return p.text[p.lastSeparator()+1:] }

func (p *filePath) parent() *filePath {
	if p.lastSeparator() < 0 || p.text == "/" {
		return nil
	}
	return &filePath{p.class, p.text[:max(p.lastSeparator(), 1)]}
}

func (p *filePath) child(name string) *filePath { return newFilePath(p.class, p.text, name) }

func (p *filePath) resolve(other lang.Object) *filePath {
	if q := newFilePath(p.class, lang.ToString(other)); q.isAbsolute() {
		return q
	}
	return p.child(lang.ToString(other))
}

func absolutePath(env *lang.Env, p *filePath) *filePath {
	if p.isAbsolute() {
		return p
	}
	folder, err := os.Getwd()
	checkIO(err)
	return newFilePath(p.class, folder).resolve(env.Path(p.text))
}

func canonicalPath(env *lang.Env, p *filePath) *filePath {
	p = absolutePath(env, p)
	// A mapped path keeps the job's spelling, or it would be mapped twice.
	if target, err := filepath.EvalSymlinks(p.text); err == nil && env.Path(p.text) == p.text {
		return newFilePath(p.class, target)
	}
	return newFilePath(p.class, path.Clean(p.text))
}

// localPath is where a String, File or Path is on this machine.
func localPath(env *lang.Env, file lang.Object) string { return env.Path(lang.ToString(file)) }

// fromStat makes a function of a file's details, which gives the zero value for a missing file.
func fromStat[T any](detail func(fs.FileInfo) T) lang.Impl {
	return lang.EnvFn1(func(env *lang.Env, p *filePath) (result T) {
		if info, err := os.Stat(localPath(env, p)); err == nil {
			result = detail(info)
		}
		return result
	})
}

func isPresent(fs.FileInfo) bool      { return true }
func isRegular(info fs.FileInfo) bool { return info.Mode().IsRegular() }

// change makes a change to the file system, unless the run is dry.
func change(env *lang.Env, apply func() error) error {
	if env.DryRun {
		return nil
	}
	return apply()
}

func createEmpty(env *lang.Env, local string) error {
	file, err := openForWriting(env, local, os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	return file.Close()
}

func createTemporary(env *lang.Env, class *lang.Class, prefix, suffix lang.Opt[string]) *filePath {
	folder := property(SystemProperties(env.Process), "java.io.tmpdir", lang.Opt[string]{}).V
	p := newFilePath(class, folder, prefix.V+lang.ToString(rand.Int64())+suffix.Or(".tmp"))
	checkIO(change(env, func() error {
		file, err := os.OpenFile(localPath(env, p), os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		return file.Close()
	}))
	return p
}

func listFolder(elem *lang.Type, item func(folder *filePath, name string) lang.Object) lang.Impl {
	return lang.EnvFn1(func(env *lang.Env, p *filePath) *lang.Array {
		entries, err := os.ReadDir(localPath(env, p))
		if err != nil {
			return nil
		}
		list := &lang.Array{Elem: elem}
		for _, entry := range entries {
			list.Items = append(list.Items, item(p, entry.Name()))
		}
		return list
	})
}

func init() {
	fileClass.Define(defineFileNames)
	fileClass.Define(defineFileAccess)
	pathClass.Define(definePath)
	lang.Declare("java.nio.file.Paths").Define(func(m *lang.Members) {
		m.Static("Path get(String first, String... more)", lang.Fn2(joinedPath)).Describe("The path made of these parts.")
	})
}

func joinedPath(first string, more *lang.Array) *filePath {
	return newFilePath(pathClass, append([]string{first}, valuesOf[string](more)...)...)
}

func defineFileNames(m *lang.Members) {
	within := lang.Fn2(func(parent lang.Object, name string) *filePath {
		if parent == nil {
			return newFilePath(fileClass, name)
		}
		return newFilePath(fileClass, lang.ToString(parent)+"/", name)
	})
	m.New("(String path)", lang.Fn1(func(text string) *filePath { return newFilePath(fileClass, text) }))
	m.New("(String parent, String name)", within)
	m.New("(File parent, String name)", within)
	m.Constant("String separator", "/")
	m.Constant("char separatorChar", lang.Char('/'))
	m.Constant("String pathSeparator", string(os.PathListSeparator))
	m.Method("String getPath()", lang.Fn1((*filePath).String))
	m.Method("String getName()", lang.Fn1((*filePath).name)).Describe("The last part of the path.")
	m.Method("File getParentFile()", lang.Fn1((*filePath).parent))
	m.Method("String getParent()", lang.Fn1(func(p *filePath) (text lang.Opt[string]) {
		if parent := p.parent(); parent != nil {
			text = lang.Some(parent.text)
		}
		return text
	})).Describe("The path without its last part, or null.")
	m.Method("boolean isAbsolute()", lang.Fn1((*filePath).isAbsolute))
	m.Method("boolean isHidden()", lang.Fn1(func(p *filePath) bool { return strings.HasPrefix(p.name(), ".") }))
	m.Method("Path toPath()", lang.Fn1(func(p *filePath) *filePath { return &filePath{pathClass, p.text} }))
	m.Method("File getAbsoluteFile()", lang.EnvFn1(absolutePath)).With(lang.Volatile)
	m.Method("String getAbsolutePath()", lang.EnvFn1(func(env *lang.Env, p *filePath) string { return absolutePath(env, p).text })).With(lang.Volatile)
}

func defineFileAccess(m *lang.Members) {
	succeeds := func(apply func(local string) error) lang.Impl {
		return lang.EnvFn1(func(env *lang.Env, p *filePath) bool {
			local := localPath(env, p)
			return change(env, func() error { return apply(local) }) == nil
		})
	}
	m.Static("File createTempFile(String prefix, String suffix)", lang.EnvFn2(func(env *lang.Env, prefix, suffix lang.Opt[string]) *filePath {
		return createTemporary(env, fileClass, prefix, suffix)
	})).With(lang.External)
	defineEffectful(m, lang.External, map[string]lang.Impl{
		"File getCanonicalFile()":   lang.EnvFn1(canonicalPath),
		"String getCanonicalPath()": lang.EnvFn1(func(env *lang.Env, p *filePath) string { return canonicalPath(env, p).text }),
		"boolean exists()":          fromStat(isPresent),
		"boolean isFile()":          fromStat(isRegular),
		"boolean isDirectory()":     fromStat(fs.FileInfo.IsDir),
		"long length()":             fromStat(fs.FileInfo.Size),
		"long lastModified()":       fromStat(func(info fs.FileInfo) int64 { return info.ModTime().UnixMilli() }),
		"String[] list()":           listFolder(lang.StringType, func(_ *filePath, name string) lang.Object { return name }),
		"File[] listFiles()":        listFolder(fileClass.Type(), func(folder *filePath, name string) lang.Object { return folder.child(name) }),
		"boolean delete()":          succeeds(os.Remove),
		"boolean mkdir()":           succeeds(makeFolder),
		"boolean mkdirs()": succeeds(func(local string) error {
			if _, err := os.Stat(local); err == nil {
				return fs.ErrExist
			}
			return makeFolders(local)
		}),
		"boolean canRead()": lang.EnvFn1(func(env *lang.Env, p *filePath) bool {
			file, err := os.Open(localPath(env, p))
			return err == nil && file.Close() == nil
		}),
		"boolean renameTo(File target)": lang.EnvFn2(func(env *lang.Env, p, target *filePath) bool {
			from, to := localPath(env, p), localPath(env, target)
			return change(env, func() error { return os.Rename(from, to) }) == nil
		}),
		"boolean createNewFile()": lang.EnvFn1(func(env *lang.Env, p *filePath) bool {
			err := createEmpty(env, localPath(env, p))
			if err != nil && !errors.Is(err, fs.ErrExist) {
				lang.Throw(lang.IOException, "%s", reason(err))
			}
			return err == nil
		}),
	})
}

func makeFolder(local string) error  { return os.Mkdir(local, 0o777) }
func makeFolders(local string) error { return os.MkdirAll(local, 0o777) }

// reason is the system's own text for an error, as Java prints it.
func reason(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

func definePath(m *lang.Members) {
	m.Static("Path of(String first, String... more)", lang.Fn2(joinedPath))
	m.Method("Path getFileName()", lang.Fn1(func(p *filePath) *filePath {
		if p.text == "/" {
			return nil
		}
		return &filePath{pathClass, p.name()}
	})).Describe("The last part of the path.")
	m.Method("Path getParent()", lang.Fn1((*filePath).parent))
	m.Method("boolean isAbsolute()", lang.Fn1((*filePath).isAbsolute))
	m.Method("Path toAbsolutePath()", lang.EnvFn1(absolutePath)).With(lang.Volatile)
	m.Method("File toFile()", lang.Fn1(func(p *filePath) *filePath { return &filePath{fileClass, p.text} }))
	m.Method("Path normalize()", lang.Fn1(func(p *filePath) *filePath {
		if clean := path.Clean(p.text); clean != "." {
			return &filePath{pathClass, clean}
		}
		return &filePath{pathClass, ""}
	}))
	for _, other := range []string{"String", "Path"} {
		m.Method("Path resolve("+other+" other)", lang.Fn2(func(p *filePath, other notNull) *filePath { return p.resolve(other) }))
		m.Method("Path resolveSibling("+other+" other)", lang.Fn2(func(p *filePath, other notNull) *filePath {
			return cmp.Or(p.parent(), &filePath{class: pathClass}).resolve(other)
		}))
	}
}

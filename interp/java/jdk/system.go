package jdk

import (
	"fmt"
	"io"
	"os"
	"os/user"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	loggerClass = lang.DeclareImmutable("org.apache.log4j.Logger")
	started     = time.Now()
)

func init() {
	system := lang.Declare("java.lang.System")
	system.Define(defineSystem)
	system.Define(defineSystemProperties)
	loggerClass.Define(defineLogger)
	lang.Declare("java.lang.Thread").Define(func(m *lang.Members) {
		m.Static("void sleep(long millis)", lang.Do1(sleep)).With(lang.External).Describe("Waits that many milliseconds.")
	})
}

func sleep(env *lang.Env, millis int64) {
	if millis < 0 {
		lang.Throw(lang.IllegalArgument, "timeout value is negative")
	}
	const century = 100 * 365 * 24 * 3600 * 1000
	select {
	case <-time.After(time.Duration(min(millis, century)) * time.Millisecond):
	case <-env.Ctx.Done():
		panic(lang.Halt{Err: env.Ctx.Err()})
	}
}

// firstTargets remembers where the standard streams led before any was redirected.
type firstTargets struct {
	once sync.Once
	of   map[*sink]io.Writer
}

func redirect(standard *sink) lang.Impl {
	return lang.Do1(func(env *lang.Env, to *sink) {
		first := lang.Static[firstTargets](env.Process)
		first.once.Do(func() {
			first.of = map[*sink]io.Writer{standardOutput: env.Out.Target(), standardError: env.Err.Target()}
		})
		stream := standard.standardStream(env)
		var target io.Writer = to
		switch {
		case to == standardOutput && standard == standardError:
			target = env.Out.Target()
		case first.of[to] != nil:
			target = first.of[to]
		}
		// A sink that was built on a standard stream keeps leading to where that stream led.
		for link := to; link != nil; link, _ = link.target.(*sink) {
			if inner, ok := link.target.(*lang.Stream); ok {
				link.target = inner.Target()
				if link.buffer != nil {
					checkIO(link.buffer.Flush())
					link.buffer.Reset(link.target)
				}
			}
		}
		checkIO(stream.Redirect(target))
	})
}

func defineSystem(m *lang.Members) {
	m.Constant("PrintStream out", standardOutput)
	m.Constant("PrintStream err", standardError)
	m.Static("void setOut(PrintStream out)", redirect(standardOutput)).With(lang.Prints | lang.External)
	m.Static("void setErr(PrintStream err)", redirect(standardError)).With(lang.Prints | lang.External)
	m.Static("long currentTimeMillis()", lang.Fn0(func() int64 { return time.Now().UnixMilli() })).With(lang.Volatile).Describe("Milliseconds since 1970.")
	m.Static("long nanoTime()", lang.Fn0(func() int64 { return int64(time.Since(started)) })).With(lang.Volatile)
	m.Static("String lineSeparator()", lang.Fn0(func() string { return "\n" }))
	m.Static("void exit(int code)", lang.Do1(func(_ *lang.Env, code int32) { panic(lang.Halt{Err: &lang.Exit{Code: int(code)}}) })).
		With(lang.External).Describe("Ends the process at once.")
	m.Static("void gc()", lang.Do0(func(*lang.Env) { runtime.GC() })).With(lang.Volatile)
	m.Static("void arraycopy(Object source, int from, Object target, int to, int length)", lang.Fn5(arrayCopy)).With(lang.Mutates)
	m.Static("String getenv(String name)", lang.Fn1(func(name string) lang.Opt[string] { return optionalText(os.LookupEnv(name)) })).
		With(lang.Volatile).Describe("An environment variable, or null.")
	m.Static("Map<String,String> getenv()", lang.Fn0(func() lang.Map {
		variables := NewHashMap()
		for _, variable := range os.Environ() {
			name, value, _ := strings.Cut(variable, "=")
			variables.Put(name, value)
		}
		return frozenMap{variables}
	})).With(lang.Volatile)
}

type systemProperties struct {
	once   sync.Once
	values *Map
}

// SystemProperties returns those of a process, which a job shares with its children.
func SystemProperties(p *lang.Process) *Map {
	properties := lang.Static[systemProperties](p)
	properties.once.Do(func() {
		folder, _ := os.Getwd()
		home, _ := os.UserHomeDir()
		name := "?"
		if current, err := user.Current(); err == nil {
			name = current.Username
		}
		properties.values = newProperties()
		for key, value := range map[string]string{
			"user.dir": folder, "user.home": home, "user.name": name, "user.language": "en", "user.country": "US",
			"line.separator": "\n", "file.separator": string(os.PathSeparator), "path.separator": string(os.PathListSeparator),
			"file.encoding": "UTF-8", "java.io.tmpdir": os.TempDir(), "java.version": "17", "os.arch": runtime.GOARCH,
			"os.name": strings.NewReplacer("linux", "Linux", "darwin", "Mac OS X", "windows", "Windows").Replace(runtime.GOOS),
		} {
			properties.values.Put(key, value)
		}
	})
	return properties.values
}

func defineSystemProperties(m *lang.Members) {
	m.Static("String getProperty(String key)", lang.EnvFn1(func(env *lang.Env, key string) lang.Opt[string] {
		return property(SystemProperties(env.Process), key, lang.Opt[string]{})
	})).With(lang.Volatile | lang.ReadsShared).Describe("A system property such as user.dir, or null.")
	m.Static("String getProperty(String key, String fallback)", lang.EnvFn2(func(env *lang.Env, key string, fallback lang.Opt[string]) lang.Opt[string] {
		return property(SystemProperties(env.Process), key, fallback)
	})).With(lang.Volatile | lang.ReadsShared)
	m.Static("String setProperty(String key, String value)", lang.EnvFn2(func(env *lang.Env, key, value string) lang.Opt[string] {
		return asText(SystemProperties(env.Process).Put(key, value))
	})).With(lang.WritesShared)
	m.Static("String clearProperty(String key)", lang.EnvFn1(func(env *lang.Env, key string) lang.Opt[string] {
		return asText(SystemProperties(env.Process).Remove(key))
	})).With(lang.WritesShared)
	m.Static("Properties getProperties()", lang.EnvFn0(func(env *lang.Env) *Map { return SystemProperties(env.Process) })).With(lang.Volatile | lang.WritesShared)
}

type logger struct{}

func (logger) JavaClass() *lang.Class { return loggerClass }

// defineLogger adds log4j at Talend's default level, WARN.
func defineLogger(m *lang.Members) {
	m.Constant("Logger log", logger{})
	m.Static("Logger getLogger(Object name)", lang.Fn1(func(notNull) logger { return logger{} }))
	for i, level := range []string{"Trace", "Debug", "Info", "Warn", "Error", "Fatal"} {
		enabled, name := i >= 3, strings.ToLower(level)
		write := func(env *lang.Env, _ logger, message, cause lang.Object) {
			if !enabled {
				return
			}
			text := fmt.Sprintf("[%-5s] %s\n", strings.ToUpper(level), lang.ToString(message))
			if thrown, ok := cause.(*lang.Throwable); ok {
				text += stackTrace(thrown)
			}
			standardError.print(env, text)
		}
		effects, doc := lang.Volatile, "Prints nothing: the level is WARN."
		if enabled {
			effects, doc = lang.Prints, "Prints a line to standard error."
		}
		m.Method("void "+name+"(Object message)", lang.Do2(func(env *lang.Env, l logger, message lang.Object) { write(env, l, message, nil) })).With(effects).Describe(doc)
		m.Method("void "+name+"(Object message, Throwable cause)", lang.Do3(write)).With(effects).Describe(doc)
		m.Method("boolean is"+level+"Enabled()", lang.Fn1(func(logger) bool { return enabled }))
	}
}

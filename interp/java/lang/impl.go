package lang

import "reflect"

// Impl is the Go function behind a Func, ready to be wired to the Code of its arguments.
//
// The Go parameter types say how null is handled: a string, int32, Date or pointer parameter throws
// NullPointerException on null, while an [Opt] or [Object] parameter receives it. A nil pointer result is null.
// String arguments may be views into a buffer that is reused: clone one before keeping it in a cache.
type Impl struct {
	GoType reflect.Type // lets a test hold each function to its Java signature
	Bind   func(env *Env, args []Code) Code
	// Lift, if set, wires the function to whole columns.
	Lift func(env *Env, args []Lifted) Lifted
}

// Call runs the function on boxed arguments.
func (i Impl) Call(env *Env, args ...Object) Object {
	codes := make([]Code, len(args))
	for n, arg := range args {
		codes[n] = objectRep{}.Constant(arg)
	}
	return i.Bind(env, codes).boxed()()
}

// Fn0 wraps a function of no arguments.
func Fn0[R any](f func() R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(_ *Env, _ []Code) Code {
		return Eval[R](func() R { return f() })
	}}
}

// EnvFn0 wraps a function of the environment and no arguments.
func EnvFn0[R any](f func(*Env) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(env *Env, _ []Code) Code {
		return Eval[R](func() R { return f(env) })
	}}
}

// Do0 wraps a void function of the environment and no arguments.
func Do0(f func(*Env)) Impl {
	return EnvFn0(func(env *Env) Void { f(env); return Void{} })
}

// Fn1 wraps a function of one argument.
func Fn1[A, R any](f func(A) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(_ *Env, args []Code) Code {
		a := As[A](args[0])
		return Eval[R](func() R { return f(a()) })
	}, Lift: func(_ *Env, args []Lifted) Lifted {
		a := Each[A](args[0])
		return filling(func(out []R) {
			as := a(len(out))
			for i := range out {
				out[i] = f(as[i])
			}
		})
	}}
}

// EnvFn1 wraps a function of the environment and one argument.
func EnvFn1[A, R any](f func(*Env, A) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(env *Env, args []Code) Code {
		a := As[A](args[0])
		return Eval[R](func() R { return f(env, a()) })
	}, Lift: func(env *Env, args []Lifted) Lifted {
		a := Each[A](args[0])
		return filling(func(out []R) {
			as := a(len(out))
			for i := range out {
				out[i] = f(env, as[i])
			}
		})
	}}
}

// Do1 wraps a void function of the environment and one argument.
func Do1[A any](f func(*Env, A)) Impl {
	return EnvFn1(func(env *Env, a A) Void { f(env, a); return Void{} })
}

// Site1 makes a function of one argument for each call site and thread, so that it can keep a compiled pattern.
func Site1[A, R any](prepare func(*Env) func(A) R) Impl {
	return Impl{GoType: reflect.TypeFor[func(A) R](), Bind: func(env *Env, args []Code) Code {
		return Fn1(prepare(env)).Bind(env, args)
	}, Lift: func(env *Env, args []Lifted) Lifted { return Fn1(prepare(env)).Lift(env, args) }}
}

// Fn2 wraps a function of two arguments.
func Fn2[A, B, R any](f func(A, B) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(_ *Env, args []Code) Code {
		a, b := As[A](args[0]), As[B](args[1])
		return Eval[R](func() R { return f(a(), b()) })
	}, Lift: func(_ *Env, args []Lifted) Lifted {
		a, b := Each[A](args[0]), Each[B](args[1])
		return filling(func(out []R) {
			as, bs := a(len(out)), b(len(out))
			for i := range out {
				out[i] = f(as[i], bs[i])
			}
		})
	}}
}

// EnvFn2 wraps a function of the environment and two arguments.
func EnvFn2[A, B, R any](f func(*Env, A, B) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(env *Env, args []Code) Code {
		a, b := As[A](args[0]), As[B](args[1])
		return Eval[R](func() R { return f(env, a(), b()) })
	}, Lift: func(env *Env, args []Lifted) Lifted {
		a, b := Each[A](args[0]), Each[B](args[1])
		return filling(func(out []R) {
			as, bs := a(len(out)), b(len(out))
			for i := range out {
				out[i] = f(env, as[i], bs[i])
			}
		})
	}}
}

// Do2 wraps a void function of the environment and two arguments.
func Do2[A, B any](f func(*Env, A, B)) Impl {
	return EnvFn2(func(env *Env, a A, b B) Void { f(env, a, b); return Void{} })
}

// Site2 makes a function of two arguments for each call site and thread, so that it can keep a compiled pattern.
func Site2[A, B, R any](prepare func(*Env) func(A, B) R) Impl {
	return Impl{GoType: reflect.TypeFor[func(A, B) R](), Bind: func(env *Env, args []Code) Code {
		return Fn2(prepare(env)).Bind(env, args)
	}, Lift: func(env *Env, args []Lifted) Lifted { return Fn2(prepare(env)).Lift(env, args) }}
}

// Fn3 wraps a function of three arguments.
func Fn3[A, B, C, R any](f func(A, B, C) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(_ *Env, args []Code) Code {
		a, b, c := As[A](args[0]), As[B](args[1]), As[C](args[2])
		return Eval[R](func() R { return f(a(), b(), c()) })
	}, Lift: func(_ *Env, args []Lifted) Lifted {
		a, b, c := Each[A](args[0]), Each[B](args[1]), Each[C](args[2])
		return filling(func(out []R) {
			as, bs, cs := a(len(out)), b(len(out)), c(len(out))
			for i := range out {
				out[i] = f(as[i], bs[i], cs[i])
			}
		})
	}}
}

// EnvFn3 wraps a function of the environment and three arguments.
func EnvFn3[A, B, C, R any](f func(*Env, A, B, C) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(env *Env, args []Code) Code {
		a, b, c := As[A](args[0]), As[B](args[1]), As[C](args[2])
		return Eval[R](func() R { return f(env, a(), b(), c()) })
	}, Lift: func(env *Env, args []Lifted) Lifted {
		a, b, c := Each[A](args[0]), Each[B](args[1]), Each[C](args[2])
		return filling(func(out []R) {
			as, bs, cs := a(len(out)), b(len(out)), c(len(out))
			for i := range out {
				out[i] = f(env, as[i], bs[i], cs[i])
			}
		})
	}}
}

// Do3 wraps a void function of the environment and three arguments.
func Do3[A, B, C any](f func(*Env, A, B, C)) Impl {
	return EnvFn3(func(env *Env, a A, b B, c C) Void { f(env, a, b, c); return Void{} })
}

// Site3 makes a function of three arguments for each call site and thread, so that it can keep a compiled pattern.
func Site3[A, B, C, R any](prepare func(*Env) func(A, B, C) R) Impl {
	return Impl{GoType: reflect.TypeFor[func(A, B, C) R](), Bind: func(env *Env, args []Code) Code {
		return Fn3(prepare(env)).Bind(env, args)
	}, Lift: func(env *Env, args []Lifted) Lifted { return Fn3(prepare(env)).Lift(env, args) }}
}

// Fn4 wraps a function of four arguments.
func Fn4[A, B, C, D, R any](f func(A, B, C, D) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(_ *Env, args []Code) Code {
		a, b, c, d := As[A](args[0]), As[B](args[1]), As[C](args[2]), As[D](args[3])
		return Eval[R](func() R { return f(a(), b(), c(), d()) })
	}}
}

// EnvFn4 wraps a function of the environment and four arguments.
func EnvFn4[A, B, C, D, R any](f func(*Env, A, B, C, D) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(env *Env, args []Code) Code {
		a, b, c, d := As[A](args[0]), As[B](args[1]), As[C](args[2]), As[D](args[3])
		return Eval[R](func() R { return f(env, a(), b(), c(), d()) })
	}}
}

// Do4 wraps a void function of the environment and four arguments.
func Do4[A, B, C, D any](f func(*Env, A, B, C, D)) Impl {
	return EnvFn4(func(env *Env, a A, b B, c C, d D) Void { f(env, a, b, c, d); return Void{} })
}

// Site4 makes a function of four arguments for each call site and thread, so that it can keep a compiled pattern.
func Site4[A, B, C, D, R any](prepare func(*Env) func(A, B, C, D) R) Impl {
	return Impl{GoType: reflect.TypeFor[func(A, B, C, D) R](), Bind: func(env *Env, args []Code) Code {
		return Fn4(prepare(env)).Bind(env, args)
	}}
}

// Fn5 wraps a function of five arguments.
func Fn5[A, B, C, D, E, R any](f func(A, B, C, D, E) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(_ *Env, args []Code) Code {
		a, b, c, d, e := As[A](args[0]), As[B](args[1]), As[C](args[2]), As[D](args[3]), As[E](args[4])
		return Eval[R](func() R { return f(a(), b(), c(), d(), e()) })
	}}
}

// EnvFn5 wraps a function of the environment and five arguments.
func EnvFn5[A, B, C, D, E, R any](f func(*Env, A, B, C, D, E) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(env *Env, args []Code) Code {
		a, b, c, d, e := As[A](args[0]), As[B](args[1]), As[C](args[2]), As[D](args[3]), As[E](args[4])
		return Eval[R](func() R { return f(env, a(), b(), c(), d(), e()) })
	}}
}

// Fn6 wraps a function of six arguments.
func Fn6[A, B, C, D, E, F, R any](f func(A, B, C, D, E, F) R) Impl {
	return Impl{GoType: reflect.TypeOf(f), Bind: func(_ *Env, args []Code) Code {
		a, b, c, d, e, g := As[A](args[0]), As[B](args[1]), As[C](args[2]), As[D](args[3]), As[E](args[4]), As[F](args[5])
		return Eval[R](func() R { return f(a(), b(), c(), d(), e(), g()) })
	}}
}

func filling[R any](fill func(out []R)) Values[R] {
	var out []R
	return func(n int) ([]R, []bool) {
		out = sized(out, n)
		fill(out)
		return out, nil
	}
}

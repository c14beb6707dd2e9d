// Package routines holds Talend's system routines, with their quirks. Importing it registers them as classes.
package routines

import "github.com/jobscript/jobscript/interp/java/lang"

type (
	maybeText = lang.Opt[string]
	maybeDate = lang.Opt[lang.Date]
	maybeInt  = lang.Opt[int32]
)

// vacant reports whether a text is null or empty, which many routines treat alike.
func vacant(text maybeText) bool { return !text.Valid || text.V == "" }

// must returns the value of a function that reports its exception instead of throwing it.
func must[T any](value T, thrown *lang.Throwable) T {
	if thrown != nil {
		panic(thrown)
	}
	return value
}

func flag(set bool) int32 {
	if set {
		return 1
	}
	return 0
}

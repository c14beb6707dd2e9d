package jdk

import "github.com/jobscript/jobscript/interp/java/lang"

// File is a java.io.File for components. It keeps the job's spelling, so that a path which goes through globalMap
// meets --map-path only once.
type File struct{ path *filePath }

// NewFile is new File(text).
func NewFile(text string) File { return File{newFilePath(fileClass, text)} }

// String is getPath.
func (f File) String() string { return f.path.text }

// Name is getName.
func (f File) Name() string { return f.path.name() }

// Parent is getParent.
func (f File) Parent() lang.Opt[string] {
	if parent := f.path.parent(); parent != nil {
		return lang.Some(parent.text)
	}
	return lang.Opt[string]{}
}

// Child is new File(f, name).
func (f File) Child(name string) File { return File{f.path.child(name)} }

// Absolute is getAbsoluteFile.
func (f File) Absolute(env *lang.Env) File { return File{absolutePath(env, f.path)} }

// Canonical is getCanonicalFile.
func (f File) Canonical(env *lang.Env) File { return File{canonicalPath(env, f.path)} }

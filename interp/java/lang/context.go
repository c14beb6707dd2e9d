package lang

import (
	"slices"
	"strings"
	"sync/atomic"
)

// ContextVariable is the declaration of one context variable.
type ContextVariable struct {
	Name   string
	Type   *Type
	Secret bool
	// Env names the environment variable that overrides the value in every context.
	Env string
}

// Context holds a job's context variables. As in Talend it is also a java.util.Properties, whose texts change
// independently of the typed variables.
type Context struct {
	Variables  []ContextVariable
	Properties *Globals
	values     []atomic.Pointer[Object]
}

// NewContext returns a context whose variables are all null.
func NewContext(variables []ContextVariable) *Context {
	return &Context{Variables: variables, Properties: NewGlobals(), values: make([]atomic.Pointer[Object], len(variables))}
}

// JavaClass implements [Instance].
func (c *Context) JavaClass() *Class { return ContextClass }

// Slot returns the index of a variable, or -1.
func (c *Context) Slot(name string) int {
	return slices.IndexFunc(c.Variables, func(v ContextVariable) bool { return v.Name == name })
}

// Get returns the value of the variable in a slot.
func (c *Context) Get(slot int) Object {
	if value := c.values[slot].Load(); value != nil {
		return *value
	}
	return nil
}

// Set assigns the variable in a slot. The value must have the variable's type.
func (c *Context) Set(slot int, value Object) { c.values[slot].Store(&value) }

// IsSecretName reports whether a variable or column of that name probably holds a secret.
func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "pass") || slices.ContainsFunc(
		[]string{"password", "passwd", "pwd", "secret", "token", "apikey", "api_key", "passphrase"},
		func(word string) bool { return strings.Contains(name, word) })
}

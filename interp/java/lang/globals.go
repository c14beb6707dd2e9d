package lang

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Globals is a job's globalMap. It is safe from several threads.
type Globals struct {
	mu     sync.RWMutex
	values map[string]Object
	parent *Globals
}

// NewGlobals returns an empty globalMap.
func NewGlobals() *Globals { return &Globals{values: map[string]Object{}} }

// Branch returns the globalMap of one parallel iteration: it reads a private snapshot and writes to both maps.
func (g *Globals) Branch() *Globals {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return &Globals{values: maps.Clone(g.values), parent: g}
}

// Value returns the value under key, or null.
func (g *Globals) Value(key string) Object {
	value, _ := g.Get(key)
	return value
}

// Set stores a value.
func (g *Globals) Set(key string, value Object) (previous Object) {
	if g.parent != nil {
		g.parent.Set(key, value)
	}
	value = Detach(value)
	g.mu.Lock()
	defer g.mu.Unlock()
	previous = g.values[key]
	g.values[strings.Clone(key)] = value
	return previous
}

// JavaClass implements [Instance].
func (g *Globals) JavaClass() *Class { return MapClass }

// Len implements [Map].
func (g *Globals) Len() int {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return len(g.values)
}

// Get implements [Map].
func (g *Globals) Get(key Object) (Object, bool) {
	name, isText := key.(string)
	g.mu.RLock()
	defer g.mu.RUnlock()
	value, found := g.values[name]
	if !isText {
		return nil, false
	}
	return value, found
}

// Put implements [Map].
func (g *Globals) Put(key, value Object) Object { return g.Set(ToString(key), value) }

// Remove implements [Map].
func (g *Globals) Remove(key Object) Object {
	if g.parent != nil {
		g.parent.Remove(key)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	previous := g.values[ToString(key)]
	delete(g.values, ToString(key))
	return previous
}

// Entries implements [Map], in order of key.
func (g *Globals) Entries() iter.Seq2[Object, Object] {
	snapshot := g.Branch().values
	return func(yield func(Object, Object) bool) {
		for _, key := range slices.Sorted(maps.Keys(snapshot)) {
			if !yield(key, snapshot[key]) {
				return
			}
		}
	}
}

package store

import (
	"fmt"

	"github.com/jobscript/jobscript/interp/component"
)

// Shared is the name of the component whose connection another one uses.
type Shared string

// CheckShared reads CONNECTION, which must name a component of the given type.
func CheckShared(n *component.Node, kind string) Shared {
	other := n.Component("CONNECTION")
	if other == nil {
		return ""
	}
	if other.Spec.Name != kind {
		n.Invalid("CONNECTION", "%s is a %s, not a %s", other.Name, other.Type, kind)
	}
	return Shared(other.Name)
}

// Share keeps the running component's connection until it is closed or the job ends.
func Share(r *component.Run, connection component.Resource) { r.Keep(r.Node.Name, connection) }

// Opened returns a shared connection.
func Opened[T component.Resource](r *component.Run, s Shared) (T, error) {
	connection, ok := r.Resource(string(s)).(T)
	if !ok {
		return connection, fmt.Errorf("%s is not open: run it first, with a trigger or under tPrejob", s)
	}
	return connection, nil
}

// Close closes the connection, if it is open. Closing one twice must be harmless.
func (s Shared) Close(r *component.Run) (err error) {
	if connection := r.Resource(string(s)); connection != nil {
		err = connection.Close()
	}
	r.Keep(string(s), nil)
	return err
}

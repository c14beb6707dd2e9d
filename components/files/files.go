// Package files holds the components that list, copy, pack and delete files.
package files

import (
	"path/filepath"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// Specs returns the components of the family.
func Specs() []*component.Spec {
	return []*component.Spec{
		fileList(), fileExist(), fileCopy(), fileDelete(), fileTouch(), fileProperties(), fileRowCount(), fileCompare(),
		fileArchive(), fileUnarchive(), createTemporaryFile(), waitForFile(),
	}
}

// place is a file or folder, both as the job spells it and as it is on this machine.
type place struct {
	jdk.File
	given, local string
}

func locate(r *component.Run, given string) place {
	return place{jdk.NewFile(given), given, r.Env.Path(given)}
}

func (p place) child(name string) place {
	file := p.Child(name)
	return place{file, file.String(), filepath.Join(p.local, name)}
}

// pathSetting reads a setting that names a file or folder.
func pathSetting(n *component.Node, name string) func(*component.Run) place {
	value := n.String(name)
	return func(r *component.Run) place { return locate(r, value.Get(r)) }
}

// action completes the Spec of a component that acts once, or for each row that passes through it.
func action(spec *component.Spec, check func(*component.Node) func(*component.Run) error) *component.Spec {
	spec.Input, spec.Outputs = component.MaybeRows|component.ByName, []component.Connector{component.Flow}
	spec.Traits.Effects = lang.External | lang.WritesShared
	spec.Check = func(n *component.Node) component.Opener { return component.Action(check(n)) }
	return spec
}

// iterate runs the component's iterate links once. It returns false if the loop is to stop.
func iterate(r *component.Run, number int) bool {
	r.Main.Send(&batch.Batch{Origin: []int64{int64(number)}})
	return !r.Stopped()
}

// failure returns an error to fail with, or reports it and returns nil if the component is to carry on.
func failure(r *component.Run, failOn bool, err error) error {
	if err != nil && !failOn {
		r.Skip(err)
		return nil
	}
	return err
}

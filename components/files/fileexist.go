package files

import (
	"os"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func fileExist() *component.Spec {
	return action(&component.Spec{
		Name:     "tFileExist",
		Doc:      "Tests whether a file or folder exists. Act on the answer with a RunIf link.",
		Settings: []component.Setting{component.Path("FILE_NAME", "The file or folder.")},
		Globals: []component.Global{
			{Name: "EXISTS", Type: lang.BooleanType.Boxed(), Doc: "The answer."},
			component.TextGlobal("FILENAME", "The path that was tested."),
		},
		Example: component.Example{
			Script: example.Script(example.Step{Type: "tFileExist", Link: "SUBJOB_OK", Settings: `FILE_NAME: "\"in.csv\""`}, example.Print("tFileExist_1_EXISTS")),
			Prints: "false\n",
		},
	}, func(n *component.Node) func(*component.Run) error {
		name := pathSetting(n, "FILE_NAME")
		return func(r *component.Run) error {
			file := name(r)
			_, err := os.Stat(file.local)
			r.SetGlobal("EXISTS", err == nil)
			r.SetGlobal("FILENAME", file.given)
			return nil
		}
	})
}

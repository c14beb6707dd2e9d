package code

import "github.com/jobscript/jobscript/interp/component"

var libraryLoad = &component.Spec{
	Name: "tLibraryLoad",
	Doc: "Declares imports. No jar is loaded: the job runs if its Java uses only classes that jobscript has, and any other " +
		"class is an error where it is used.",
	Settings: []component.Setting{component.Imports("IMPORT"), component.Inert("LIBRARY", "HOTLIBS")},
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tLibraryLoad", NAME: "imports" }
  setSettings { IMPORT: "import static java.lang.Math.max;" }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "larger" }
  setSettings { CODE: "System.out.println(max(2, 3));" }
}
addConnection { TYPE: "SUBJOB_OK", SOURCE: "imports", TARGET: "larger" }
`,
		Prints: "3\n",
	},
	Check: component.DoNothing,
}

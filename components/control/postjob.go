package control

import "github.com/jobscript/jobscript/interp/component"

var postjob = &component.Spec{
	Name: "tPostjob",
	Doc:  "Starts a chain that runs after the others, even if they failed. Only `System.exit`, `EXIT_JVM` and Ctrl-C skip it.",
	Role: component.Postjob,
	Example: component.Example{
		Script: `addComponent { setComponentDefinition { TYPE: "tPostjob", NAME: "after" } }
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "tidy" }
  setSettings { CODE: 'System.out.println("tidy");' }
}
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "work" }
  setSettings { CODE: 'System.out.println("work");' }
}
addConnection { TYPE: "COMPONENT_OK", SOURCE: "after", TARGET: "tidy" }
`,
		Prints: "work\ntidy\n",
	},
	Check: component.DoNothing,
}

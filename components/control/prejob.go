package control

import "github.com/jobscript/jobscript/interp/component"

var prejob = &component.Spec{
	Name: "tPrejob",
	Doc:  "Starts a chain that runs before the others. They run even if it fails.",
	Role: component.Prejob,
	Example: component.Example{
		Script: `addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "work" }
  setSettings { CODE: 'System.out.println("work");' }
}
addComponent { setComponentDefinition { TYPE: "tPrejob", NAME: "before" } }
addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "prepare" }
  setSettings { CODE: 'System.out.println("prepare");' }
}
addConnection { TYPE: "COMPONENT_OK", SOURCE: "before", TARGET: "prepare" }
`,
		Prints: "prepare\nwork\n",
	},
	Check: component.DoNothing,
}

// Package reference describes components and Java in Markdown, from their declarations.
package reference

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

// families lists the components of each family, in order of name.
func families(catalog component.Catalog) (names []string, specs map[string][]*component.Spec) {
	specs = map[string][]*component.Spec{}
	for _, name := range catalog.Names() {
		if spec := catalog[name]; spec.Name == name {
			specs[spec.Family] = append(specs[spec.Family], spec)
		}
	}
	return slices.Sorted(maps.Keys(specs)), specs
}

// Summary returns the first sentence of a doc text.
func Summary(doc string) string {
	paragraph, _, _ := strings.Cut(doc, "\n\n")
	sentence, _, _ := strings.Cut(oneLine(paragraph), ". ")
	return strings.TrimSuffix(sentence, ".") + "."
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// List names every component with its summary.
func List(catalog component.Catalog) string {
	var text strings.Builder
	names, specs := families(catalog)
	for _, family := range names {
		fmt.Fprintln(&text, family)
		for _, spec := range specs[family] {
			fmt.Fprintf(&text, "  %-28s %s\n", spec.Name, Summary(spec.Doc))
		}
	}
	return text.String()
}

const generatedNote = "<!-- Generated from the components' declarations by `go generate ./cmd/jobscript`. Do not edit. -->\n\n"

// Pages returns the files of the component reference: an index, and a page for each family.
func Pages(catalog component.Catalog) map[string]string {
	pages := map[string]string{}
	index := generatedNote + "# Components\n\n`jobscript doc NAME` prints the same text. Defaults are shown as they are typed in Studio; " +
		"in a script, each is inside another pair of quotes.\n\n## Settings of every component\n\n" + settingsTable(component.Common)
	names, specs := families(catalog)
	for _, family := range names {
		file := strings.Join(strings.FieldsFunc(strings.ToLower(family), func(r rune) bool { return r == ' ' || r == ',' || r == '/' }), "-") + ".md"
		index += "\n## " + family + "\n\n| Component | What it does |\n|---|---|\n"
		pages[file] = generatedNote + "# " + family + "\n"
		for _, spec := range specs[family] {
			index += row(fmt.Sprintf("[%s](%s#%s)", spec.Name, file, strings.ToLower(spec.Name)), Summary(spec.Doc))
			pages[file] += "\n" + Component(spec) + example(spec.Example)
		}
	}
	pages["README.md"] = index
	return pages
}

// Describe documents COMPONENT, COMPONENT.SETTING, CLASS or CLASS.METHOD.
func Describe(catalog component.Catalog, name string) (string, error) {
	if spec := catalog[name]; spec != nil {
		return Component(spec) + example(spec.Example), nil
	}
	scope := &typed.Scope{}
	if class := scope.Class(name); class != nil {
		return Class(scope, class), nil
	}
	known := append(catalog.Names(), scope.ClassNames()...)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		if members := membersOf(catalog, name[:dot]); members[name] != "" {
			return members[name], nil
		} else if len(members) > 0 {
			known = slices.Collect(maps.Keys(members))
		}
	}
	advice := "jobscript doc lists the components"
	if closest := source.Closest(name, known); closest != "" {
		advice = "did you mean " + closest + "?"
	}
	return "", fmt.Errorf("nothing is named %s; %s", name, advice)
}

// membersOf documents each setting of a component, or method of a class, under its qualified name.
func membersOf(catalog component.Catalog, owner string) map[string]string {
	members, scope := map[string]string{}, &typed.Scope{}
	if spec := catalog[owner]; spec != nil {
		for _, setting := range slices.Concat(component.Common, spec.Settings) {
			for _, name := range append([]string{setting.Name}, setting.Aliases...) {
				members[owner+"."+name] = Setting(&setting)
			}
		}
	} else if class := scope.Class(owner); class != nil {
		for _, f := range scope.Methods(class) {
			members[owner+"."+f.Name] += Func(f)
		}
	}
	return members
}

// Class lists the methods and constants that jobscript has of a class.
func Class(scope *typed.Scope, class *lang.Class) string {
	text := "## " + class.Name + "\n\n"
	for _, f := range slices.Concat(class.Members().Funcs[lang.Constructor], scope.Methods(class)) {
		if f.Owner != lang.ObjectClass || class == lang.ObjectClass {
			text += strings.TrimSpace("- "+code(signature(f))+" "+f.Doc) + "\n"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(class.Members().Fields)) {
		text += "- " + code(fmt.Sprintf("static %s %s", class.Members().Fields[name].Type, name)) + "\n"
	}
	return text
}

func signature(f *lang.Func) string {
	if f.Static && f.Name != lang.Constructor {
		return "static " + f.String()
	}
	return f.String()
}

// Func documents one method.
func Func(f *lang.Func) string {
	return strings.TrimSpace(Fenced("java", signature(f))+f.Doc) + "\n"
}

// Fenced returns a block of code, in a fence that is longer than any in the text.
func Fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + cmp.Or(language, "text") + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

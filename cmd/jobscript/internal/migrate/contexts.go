package migrate

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/parser"
)

// group is a context group of the repository, which jobs share.
type group struct {
	*item
	environments []environment
}

type environment struct {
	Name      string `xml:"name,attr"`
	Variables []struct {
		Name  string `xml:"name,attr"`
		Type  string `xml:"type,attr"`
		Value string `xml:"value,attr"`
	} `xml:"contextParameter"`
}

// addGroup passes over an item of any other kind.
func (m *migration) addGroup(it *item) {
	var root struct {
		XMLName xml.Name
		environment
		Several []environment `xml:"ContextType"`
	}
	file, err := parser.ReadFile(it.path)
	if err != nil || it.ID == "" || !strings.Contains(file.Text, "contextParameter") || xml.Unmarshal([]byte(file.Text), &root) != nil {
		return
	}
	if root.XMLName.Local == "ContextType" {
		root.Several = append(root.Several, root.environment)
	}
	m.groups = append(m.groups, &group{it, root.Several})
}

// groupOf returns the latest version of the group that a variable came from, in the job's own project if it has one.
func (c converter) groupOf(parameter *grammar.Node) (found *group) {
	project, id, qualified := strings.Cut(parameter.Get("REPOSITORYCONTEXTID"), ":")
	if !qualified {
		id = project
	}
	root := c.disk.Around(filepath.Dir(c.path)).Project().Root
	for _, g := range c.groups {
		if g.ID == id && !c.joblet && (qualified || root != "" && strings.HasPrefix(g.path, root+string(filepath.Separator))) {
			found = g
		}
	}
	return found
}

// share writes a group's values for one environment, if it has that one, and returns the file and what is in it.
func (m *migration) share(g *group, name string) (file string, values map[string]string) {
	i := slices.IndexFunc(g.environments, func(e environment) bool { return e.Name == name })
	if i < 0 || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return "", nil
	}
	values = map[string]string{}
	var text strings.Builder
	for _, v := range g.environments[i].Variables {
		if value := component.ContextText(v.Value); !m.isSecretVariable(v.Name, v.Type) && !m.vault.holdsSecret(value) {
			values[v.Name] = value
			fmt.Fprintf(&text, "%s=%s\n", strings.NewReplacer("=", `\=`, ":", `\:`, " ", `\ `).Replace(v.Name), escapeProperty(value))
		}
	}
	if len(values) == 0 {
		return "", nil
	}
	file = filepath.Join(filepath.Dir(m.relative(g.path, "context")), g.name, name+".properties")
	if earlier, written := m.files[file]; !written {
		m.files[file], m.report.ContextFiles = text.String(), append(m.report.ContextFiles, filepath.ToSlash(file))
	} else if earlier != text.String() { // two groups of one name
		return "", nil
	}
	return file, values
}

func escapeProperty(value string) string {
	value = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\f", `\f`).Replace(value)
	if strings.HasPrefix(value, " ") {
		return `\` + value
	}
	return value
}

func (c converter) contexts() (functions []*grammar.Node) {
	contexts := slices.Collect(c.job.Document.Root.All("ContextType"))
	if len(contexts) == 0 || len(contexts) == 1 && contexts[0].Get("NAME") == "Default" && contexts[0].Child("addContextParameter") == nil && c.joblet {
		return nil
	}
	if c.job.DefaultContext != "Default" {
		functions = append(functions, entry("DEFAULT_CONTEXT", c.job.DefaultContext))
	}
	fromEnvironment, declared := c.secretsOf(contexts), map[string]bool{}
	for _, syntax := range contexts {
		files, shared := c.filesOf(syntax)
		context := block(syntax.Key, append(kept(syntax, "NAME"), files...)...)
		for parameter := range syntax.All("addContextParameter") {
			name, value := parameter.Get("NAME"), parameter.Get("VALUE")
			converted := block(parameter.Key, entry("NAME", name))
			if !declared[name] {
				converted.Children = kept(parameter, "NAME", "TYPE")
				converted.Comments = c.comment(parameter.Get("COMMENT"))
			}
			sharedValue, isShared := shared[name]
			switch isShared = isShared && sharedValue == component.ContextText(value); {
			case fromEnvironment[name] != "" && !declared[name]:
				converted.Children = append(converted.Children, entry("ENV", fromEnvironment[name]))
			case fromEnvironment[name] != "":
			case isShared && declared[name]:
				continue
			case !isShared && (value != "" || sharedValue != ""):
				converted.Children = append(converted.Children, entry("VALUE", value))
			}
			declared[name], context.Children = true, append(context.Children, converted)
		}
		functions = append(functions, context)
	}
	return functions
}

// filesOf returns the FILE entries of a context, and the values that they give together.
func (c converter) filesOf(context *grammar.Node) (files []*grammar.Node, shared map[string]string) {
	shared = map[string]string{}
	var groups []*group
	present := map[string]bool{}
	for parameter := range context.All("addContextParameter") {
		if present[parameter.Get("NAME")] = true; c.groupOf(parameter) != nil && !slices.Contains(groups, c.groupOf(parameter)) {
			groups = append(groups, c.groupOf(parameter))
		}
	}
	for _, g := range groups {
		file, values := c.share(g, context.Get("NAME"))
		addsValue := slices.ContainsFunc(c.job.Variables, func(v lang.ContextVariable) bool {
			_, inFile := values[v.Name]
			return inFile && !present[v.Name]
		})
		if file != "" && !addsValue {
			files = append(files, entry("FILE", pathFrom(c.output, file)))
			maps.Copy(shared, values)
		}
	}
	return files, shared
}

// secretsOf names the environment variable of each context variable that holds a secret in some context.
func (c converter) secretsOf(contexts []*grammar.Node) map[string]string {
	names := map[string]string{}
	for _, context := range contexts {
		for parameter := range context.All("addContextParameter") {
			name, value := parameter.Get("NAME"), component.ContextText(parameter.Get("VALUE"))
			isSecret := c.isSecretVariable(name, parameter.Get("TYPE")) || c.vault.holdsSecret(value)
			if names[name] != "" || !isSecret || strings.TrimSpace(value) == "" || value == "null" {
				continue
			}
			place := secretPlace{file: c.output, at: "context." + name, words: []string{c.name, name}}
			if g := c.groupOf(parameter); g != nil {
				place.words[0], place.identity = g.name, g.identity+" "+name
			}
			if strings.HasPrefix(strings.ToLower(name), strings.ToLower(place.words[0])) {
				place.words = place.words[1:]
			}
			place.identity = cmp.Or(place.identity, c.output+" "+name)
			names[name] = c.vault.variable(place, value)
		}
	}
	return names
}

func (m *migration) isSecretVariable(name, kind string) bool {
	isText := slices.Contains([]string{"id_String", "String", "id_Object", ""}, kind)
	return strings.HasSuffix(kind, "Password") || m.secretVariables[name] || isText && lang.IsSecretName(name)
}

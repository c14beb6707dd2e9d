package workspace

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
)

// ProjectFile marks the root of a project.
const ProjectFile = "talend.project"

// Project is the Studio project, or the folder of scripts, that a job belongs to.
type Project struct {
	// Root is the folder that holds talend.project or process; "" if the job is in no project.
	Root, Name string

	text []byte
	err  error
}

// Parameter is one project-wide setting.
type Parameter struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// Project returns the project of the folder.
func (w *Workspace) Project() *Project {
	return Remember(w.Disk, w.folder, func() *Project {
		if path := w.nearest(ProjectFile); path != "" {
			return readProject(path)
		}
		absolute, _ := filepath.Abs(w.folder)
		for folder := w.folder; absolute != filepath.Dir(absolute); folder, absolute = filepath.Join(folder, ".."), filepath.Dir(absolute) {
			if name := filepath.Base(absolute); name == "process" || name == "joblets" {
				return &Project{Root: filepath.Join(folder, ".."), Name: filepath.Base(filepath.Dir(absolute))}
			}
		}
		return &Project{Name: defaultProject}
	})
}

// defaultProject is the name that Studio proposes.
const defaultProject = "LOCAL_PROJECT"

// readProject decodes only the elements that it needs, since the file is mostly the state of Studio's palette.
func readProject(path string) *Project {
	text, err := os.ReadFile(path)
	p := &Project{Root: filepath.Dir(path), Name: defaultProject, text: text, err: err}
	for decoder := xml.NewDecoder(bytes.NewReader(text)); ; {
		token, err := decoder.RawToken()
		if err != nil {
			return p
		}
		if tag, ok := token.(xml.StartElement); ok && tag.Name.Local == "Project" {
			p.Name = cmp.Or(attribute(tag.Attr, "technicalLabel"), p.Name)
			return p
		}
	}
}

// Settings returns the project-wide values of job parameters that one element of talend.project holds.
func (p *Project) Settings(element string) ([]Parameter, error) {
	at := bytes.Index(p.text, []byte("<"+element))
	if at < 0 {
		return nil, p.err
	}
	var section struct {
		Parameters []Parameter `xml:"parameters>elementParameter"`
	}
	err := xml.Unmarshal(p.text[at:], &section)
	return section.Parameters, err
}

// attribute ignores those with a prefix, such as xmi:id.
func attribute(attributes []xml.Attr, name string) string {
	for _, a := range attributes {
		if a.Name == (xml.Name{Local: name}) {
			return a.Value
		}
	}
	return ""
}

// Properties is what Studio keeps about an item in the file beside it. A script has none.
type Properties struct {
	ID, Purpose, Description string
	Deleted                  bool
}

// Properties returns those of the item in a file.
func (d *Disk) Properties(path string) Properties {
	stem, isItem := strings.CutSuffix(path, ".item")
	if !isItem {
		return Properties{}
	}
	return Remember(d, path, func() Properties {
		var file struct {
			Property struct {
				Attributes []xml.Attr `xml:",any,attr"`
			}
			ItemState struct {
				Deleted bool `xml:"deleted,attr"`
			}
		}
		// Without the file, the item is still found by its name.
		if text, err := os.ReadFile(stem + ".properties"); err != nil || xml.Unmarshal(text, &file) != nil {
			return Properties{}
		}
		get := func(name string) string { return attribute(file.Property.Attributes, name) }
		return Properties{ID: get("id"), Purpose: get("purpose"), Description: get("description"), Deleted: file.ItemState.Deleted}
	})
}

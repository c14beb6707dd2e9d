package workspace

import (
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
	// Settings holds the project-wide values of job parameters, by the element of talend.project that they are in.
	Settings map[string][]Parameter
	// Err says that talend.project cannot be read.
	Err error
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

func readProject(path string) *Project {
	var file struct {
		Project struct {
			Name     string `xml:"technicalLabel,attr"`
			Sections []struct {
				XMLName    xml.Name
				Parameters []Parameter `xml:"parameters>elementParameter"`
			} `xml:",any"`
		}
	}
	p := &Project{Root: filepath.Dir(path), Settings: map[string][]Parameter{}, Err: readXML(path, &file)}
	p.Name = cmp.Or(file.Project.Name, defaultProject)
	for _, section := range file.Project.Sections {
		if len(section.Parameters) > 0 {
			p.Settings[section.XMLName.Local] = section.Parameters
		}
	}
	return p
}

// readXML takes an empty file as one that says nothing.
func readXML[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil || strings.TrimSpace(string(text)) == "" {
		return err
	}
	return xml.Unmarshal(text, into)
}

// Properties is what Studio keeps about an item in the file beside it. A script has none.
type Properties struct {
	ID      string
	Deleted bool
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
		_ = readXML(stem+".properties", &file) // without it, the item is still found by its name
		properties := Properties{Deleted: file.ItemState.Deleted}
		for _, attribute := range file.Property.Attributes {
			if attribute.Name == (xml.Name{Local: "id"}) { // not xmi:id
				properties.ID = attribute.Value
			}
		}
		return properties
	})
}

// Package migrate turns a Studio workspace into job scripts, proves that each checks to the same job as its item, and
// reports what runs and what blocks the rest.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/workspace"
	"github.com/jobscript/jobscript/parser"
)

// Options configure a migration.
type Options struct {
	Catalog component.Catalog
	// Source is a folder, a zip or one item. Output is a folder outside it.
	Source, Output string
	// Force replaces files that exist. All also takes older versions, deleted jobs and the copies in builds.
	Force, All bool
}

// The report's files, in the output folder.
const (
	PageFile = "migration-report.html"
	JSONFile = "migration-report.json"
)

type migration struct {
	Options
	root string // the absolute folder of the items
	disk workspace.Disk

	items  []*item // jobs and joblets, in the order of their paths
	byPath map[string]*item
	groups []*group
	// secretVariables names the context variables that some job uses as a password.
	secretVariables map[string]bool
	vault           vault
	// lookups lists what each value that held a password has become, both without the white space around them.
	lookups map[string][]string
	// files holds what is to be written, by its path in the output folder.
	files  map[string]string
	report Report
}

// Run migrates a workspace. It writes nothing unless it can write everything without replacing a file.
func Run(ctx context.Context, options Options) (*Report, error) {
	m := &migration{Options: options, byPath: map[string]*item{}, secretVariables: map[string]bool{}, files: map[string]string{}}
	m.lookups, m.vault.routineArguments = map[string][]string{}, map[argument]bool{}
	paths, cleanUp, err := m.open()
	defer cleanUp()
	if err != nil {
		return nil, err
	}
	if err := m.takeStock(ctx, paths); err != nil {
		return nil, err
	}
	if len(m.items) == 0 {
		return nil, fmt.Errorf("%s holds no Talend job: give a Studio workspace, a project folder, or a zip from Export Items", m.Source)
	}
	m.nameOutputs()
	routines := m.routines()
	for _, text := range routines {
		m.vault.noteParameters(text)
	}
	for _, it := range m.items {
		m.files[it.output] = parser.Print(m.convert(it))
	}
	for _, output := range slices.Sorted(maps.Keys(routines)) {
		name := strings.TrimSuffix(filepath.Base(output), ".java")
		m.files[output] = m.vault.inJava(routines[output], secretPlace{file: output, words: []string{name}})
		m.report.Routines = append(m.report.Routines, filepath.ToSlash(output))
	}
	if err := m.refuseToReplace(); err != nil {
		return nil, err
	}
	if err := m.write(m.files); err != nil {
		return nil, err
	}
	if err := m.assess(ctx); err != nil {
		return nil, err
	}
	pages, err := m.report.files()
	if err != nil {
		return nil, err
	}
	return &m.report, m.write(pages)
}

func inParallel(ctx context.Context, items []*item, do func(*item) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, it := range items {
		group.Go(func() error {
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			return do(it)
		})
	}
	return group.Wait()
}

func (m *migration) refuseToReplace() error {
	existing := slices.DeleteFunc(append(slices.Sorted(maps.Keys(m.files)), PageFile, JSONFile), func(name string) bool {
		_, err := os.Lstat(filepath.Join(m.Output, name))
		return err != nil
	})
	if m.Force || len(existing) == 0 {
		return nil
	}
	return fmt.Errorf("%s already has %d of the files to write, such as %s: choose another folder, or replace them with --force",
		m.Output, len(existing), existing[0])
}

// write cannot leave the output folder, even by a symbolic link.
func (m *migration) write(files map[string]string) error {
	if err := os.MkdirAll(m.Output, 0o777); err != nil {
		return err
	}
	folder, err := os.OpenRoot(m.Output)
	if err != nil {
		return err
	}
	defer folder.Close()
	for name, text := range files {
		if err := folder.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := folder.WriteFile(name, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// relative returns a source's path from the root, or else its name in a folder for what lies outside.
func (m *migration) relative(path, outside string) string {
	if inside, err := filepath.Rel(m.root, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return filepath.Join(outside, filepath.Base(path))
}

// routines returns the latest version of each routine that a job can see, by its path in the output folder.
func (m *migration) routines() map[string]string {
	texts, seen := map[string]string{}, map[string]bool{}
	for _, it := range m.items {
		folder := filepath.Dir(it.path)
		if seen[folder] {
			continue
		}
		seen[folder] = true
		around := m.disk.Around(folder)
		for _, name := range around.Routines() {
			if file := around.Routine(name); file != nil && !m.disk.Properties(file.Name).Deleted {
				output := filepath.Join(filepath.Dir(m.relative(file.Name, "routines")), name+".java")
				texts[output] = cmp.Or(texts[output], file.Text)
			}
		}
	}
	return texts
}

// pathFrom returns the way from one output file's folder to another output file, as a script spells it.
func pathFrom(file, target string) string {
	path, _ := filepath.Rel(filepath.Dir(file), target) // both are relative to the same folder
	if path = filepath.ToSlash(path); !strings.HasPrefix(path, "../") {
		path = "./" + path
	}
	return path
}

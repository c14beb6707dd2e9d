package delimited

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/outfile"
)

func checkPartFiles(n *component.Node) bool {
	if !n.Flag("PART_FILES") {
		return false
	}
	for _, other := range []string{"APPEND", "SPLIT", "COMPRESS", "USESTREAM", "FLUSHONROW", "DELETE_EMPTYFILE"} {
		if n.Flag(other) {
			n.Invalid("PART_FILES", "it cannot be combined with %s", other)
		}
	}
	return true
}

// partFiles fills a folder aside, which then replaces the previous one, so that no part of an earlier run stays.
type partFiles struct {
	*output
	folder, aside string
	assembled     int
}

func beginPartFiles(out *output) (_ component.Operator, err error) {
	p := &partFiles{output: out}
	if p.folder, err = outfile.Absolute(out.run, out.path); err != nil {
		return nil, err
	}
	out.run.SetGlobal("FILE_NAME", filepath.ToSlash(p.folder))
	if target, err := filepath.EvalSymlinks(p.folder); err == nil {
		p.folder = target
	}
	p.aside = filepath.Join(filepath.Dir(p.folder), ".parts-"+rand.Text())
	if err := p.begin(); err != nil {
		p.Abort()
		return nil, err
	}
	return p, nil
}

func (p *partFiles) begin() error {
	previous, err := p.previous()
	if err != nil {
		return err
	} else if previous != nil && p.options.MustBeNew {
		return fmt.Errorf("%s already exists: remove it, or switch FILE_EXIST_EXCEPTION off to replace it", p.path)
	}
	if _, err := os.Stat(filepath.Dir(p.folder)); err != nil && !p.options.CreateFolders {
		return err
	}
	first, err := outfile.Create(p.run, p.part(0), outfile.Options{CreateFolders: true})
	if err != nil {
		return err
	}
	if p.files = append(p.files, first); previous != nil {
		_ = os.Chmod(p.aside, previous.Mode()) // some file systems have no modes
	}
	return p.startOn(first, true)
}

// previous returns the folder that is to be replaced, or nil. It must hold nothing but parts.
func (p *partFiles) previous() (fs.FileInfo, error) {
	entries, err := os.ReadDir(p.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("with PART_FILES, %s is to be a folder: %w", p.path, errors.Unwrap(err))
	}
	isPart := regexp.MustCompile(`^part-\d{5,}$`).MatchString
	for _, entry := range entries {
		if !isPart(entry.Name()) || entry.IsDir() {
			return nil, fmt.Errorf("%s holds %s, which is no part file and would be lost: name another folder", p.path, entry.Name())
		}
	}
	return os.Stat(p.folder)
}

func (p *partFiles) part(number int) string {
	return filepath.Join(p.aside, fmt.Sprintf("part-%05d", number))
}

func (p *partFiles) discardOwnPart() {
	for _, file := range p.files {
		file.Discard()
	}
	p.files, p.buffer = nil, nil
}

// Assemble implements [component.Assembler].
func (p *partFiles) Assemble(path string) error {
	p.discardOwnPart()
	target := p.part(p.assembled)
	if p.assembled++; os.Rename(path, target) == nil {
		return nil
	}
	from, err := os.Open(path) // it is on another file system
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

func (p *partFiles) End() error {
	if err := p.output.End(); err != nil || p.run.Env.DryRun {
		return err
	}
	previous, err := p.previous()
	if err != nil {
		return err
	} else if previous == nil {
		return os.Rename(p.aside, p.folder)
	}
	old := p.aside + ".old"
	if err := os.Rename(p.folder, old); err != nil {
		return err
	}
	if err := os.Rename(p.aside, p.folder); err != nil {
		return errors.Join(err, os.Rename(old, p.folder))
	}
	return os.RemoveAll(old)
}

func (p *partFiles) Abort() {
	p.discardOwnPart()
	_ = os.RemoveAll(p.aside)
}

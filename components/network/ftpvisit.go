package network

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/regex"
)

// visitSettings lists what the components that work in a remote folder share, after their own settings.
func visitSettings(own ...component.Setting) []component.Setting {
	return slices.Concat([]component.Setting{component.String("REMOTEDIR", `"."`, "The folder on the server.")}, own, []component.Setting{
		component.Flag("USE_EXISTING_CONNECTION", false, "Uses CONNECTION instead of the settings below. If it is left out and CONNECTION is not, it is on."),
		component.ComponentName("CONNECTION", "A tFTPConnection."),
		component.Flag("MOVE_TO_THE_CURRENT_DIRECTORY", true, "Makes REMOTEDIR the folder where a shared FTP connection's relative paths start from now on."),
	}, loginSettings())
}

// visit is one component's use of a session.
type visit struct {
	*session
	run *component.Run
	// given is REMOTEDIR as the job spells it, and dir the same as an absolute path.
	given, dir string
	files      int32
}

// checkVisit reads visitSettings. The function that it returns does some work with the session.
func checkVisit(n *component.Node, moves bool) func(r *component.Run, work func(*visit) error) error {
	folder := n.String("REMOTEDIR")
	moves = moves && n.Flag("MOVE_TO_THE_CURRENT_DIRECTORY")
	var open func(*component.Run) (*session, error)
	shares := n.Flag("USE_EXISTING_CONNECTION") || !n.Given("USE_EXISTING_CONNECTION") && n.Plain("CONNECTION") != ""
	if shares {
		shared := store.CheckShared(n, "tFTPConnection")
		open = func(r *component.Run) (*session, error) { return store.Opened[*session](r, shared) }
	} else {
		open = checkLogin(n)
	}
	return func(r *component.Run, work func(*visit) error) error {
		s, err := open(r)
		if err != nil {
			return err
		}
		if !shares {
			defer s.Close()
		}
		s.Lock()
		defer s.Unlock()
		v := &visit{session: s, run: r, given: folder.Get(r)}
		v.dir = resolve(s.folder, v.given)
		if err := work(v); err != nil {
			return fmt.Errorf("%s: %w", s.address, err)
		}
		if moves && !s.isSFTP {
			s.folder = v.dir
		}
		return nil
	}
}

// at adds a remote path to an error.
func at(file string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", file, err)
}

// find is Stat for a file that may be missing.
func (v *visit) find(file string) (entry remote.Entry, exists bool, err error) {
	if entry, err = v.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return entry, false, nil
	}
	return entry, err == nil, at(file, err)
}

// change alters the server, unless this is a dry run, and counts the file.
func (v *visit) change(file, done, failed string, alter func() error) error {
	if !v.run.Env.DryRun {
		if err := alter(); err != nil {
			v.run.SetGlobal("CURRENT_STATUS", failed)
			return at(file, err)
		}
	}
	v.count(done)
	return nil
}

func (v *visit) count(status string) {
	v.files++
	v.run.SetGlobal("CURRENT_STATUS", status)
	v.run.SetGlobal("NB_FILE", v.files)
}

// begin sets the variables that count and change keep up.
func (v *visit) begin(status string) {
	v.files = -1
	v.count(status)
}

func countGlobals(more ...component.Global) []component.Global {
	return append(more, component.IntGlobal("NB_FILE", "The number of files."), component.TextGlobal("CURRENT_STATUS", "What happened to the last one."))
}

var (
	fileMask  = component.String("FILEMASK", "", "A name, in which * and ? match any characters. It may start with a folder.").Needed()
	maskRegex = component.Flag("PERL5_REGEX", false, "Takes each FILEMASK as a regular expression.")
)

// mask chooses files by name.
type mask struct {
	text, folder string
	pattern      *regex.Pattern
	// everything says that the mask is *, with which tFTPGet also takes the folders.
	everything bool
}

func checkMask(row component.Settings, isRegex bool) component.Value[mask] {
	return component.Parsed(row, "FILEMASK", func(text string) (m mask, err error) {
		if m.text = text; !isRegex {
			text = strings.ReplaceAll(text, `\`, "/")
		}
		if m.folder, text = path.Split(text); !isRegex {
			// A name such as a[1].csv, which a loop passes on from a listing, also matches itself.
			if literal, glob := regex.Quote(text), regex.FromGlob(text); glob == ".*" {
				text = glob
			} else if _, thrown := regex.Compile(glob, 0); thrown != nil {
				text = literal
			} else {
				text = glob + "|" + literal
			}
		}
		pattern, thrown := regex.Compile(text, 0)
		if m.pattern, m.everything = pattern, text == ".*"; thrown != nil {
			return m, thrown
		}
		return m, nil
	})
}

func checkMasks(n *component.Node) (masks []component.Value[mask]) {
	isRegex := n.Spec.Setting(maskRegex.Name) != nil && n.Flag(maskRegex.Name)
	for _, row := range n.Table("FILES") {
		masks = append(masks, checkMask(row, isRegex))
	}
	return masks
}

// matches returns the folder that a mask is about, and its entries that match.
func (v *visit) matches(m mask) (folder string, entries []remote.Entry, err error) {
	folder = resolve(v.dir, m.folder)
	entries, err = v.List(folder)
	return folder, slices.DeleteFunc(entries, func(e remote.Entry) bool { return !m.pattern.Matches(e.Name) }), at(folder, err)
}

// eachMatch calls do with the path of each entry of a kind that a mask matches.
func (v *visit) eachMatch(masks []component.Value[mask], kind remote.Kind, do func(file string) error) error {
	for _, m := range masks {
		folder, entries, err := v.matches(m.Get(v.run))
		for i := 0; i < len(entries) && err == nil; i++ {
			if entry := entries[i]; entry.Kind == kind && !strings.Contains(entry.Name, "/") {
				err = do(path.Join(folder, entry.Name))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package network

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"

	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/outfile"
)

const maxFolderDepth = 100

func ftpGet() *component.Spec {
	return action(&component.Spec{
		Name: "tFTPGet",
		Doc: "Downloads files from an FTP, FTPS or SFTP server.\n\n" +
			"The mask * also takes the folders within. A download that fails leaves the previous file as it was, and no name from the server can lead out of LOCALDIR.",
		Settings: transferSettings(
			component.Path("LOCALDIR", "The folder to save in, which is created if it is missing."),
			component.Table("FILES", "The files.", fileMask).Needed(),
			component.Flag("PRINT_MESSAGE", false, "Prints a line for each file."),
			component.Inert("FTPSOVERWRITE")),
		Globals: countGlobals(transferMessages),
		Example: ftpExample("tFTPGet", `LOCALDIR: "\"in\"", FILES { FILEMASK: "\"*.csv\"" }`, "NB_FILE", "1"),
	}, func(n *component.Node) func(*component.Run) error {
		withSession, t, masks, prints := checkVisit(n, true), checkTransfer(n), checkMasks(n), n.Flag("PRINT_MESSAGE")
		return func(r *component.Run) error {
			return withSession(r, func(v *visit) error {
				d := &download{visit: v, transfer: t, prints: prints}
				v.begin(notTransferred)
				defer d.journal.close(v, "downloaded")
				for _, m := range masks {
					if err := d.all(m.Get(r), t.local.Get(r), 0); err != nil {
						return err
					}
				}
				return nil
			})
		}
	})
}

type download struct {
	*visit
	transfer
	journal journal
	prints  bool
}

func (d *download) all(m mask, local string, depth int) error {
	folder, entries, err := d.matches(m)
	switch {
	case err != nil:
		return err
	case depth > maxFolderDepth:
		return fmt.Errorf("%s is more than %d folders deep", folder, maxFolderDepth)
	case len(entries) == 0 && depth == 0:
		d.run.Noticef("nothing in %s matches %s", folder, m.text)
	}
	for _, entry := range entries {
		target, err := within(local, entry.Name)
		switch {
		case err != nil:
		case entry.Kind == remote.File:
			err = at(path.Join(folder, entry.Name), d.file(path.Join(folder, entry.Name), entry.Size, target))
		case entry.Kind == remote.Folder && m.everything:
			m.folder = path.Join(folder, entry.Name)
			err = d.all(m, target, depth+1)
		}
		if err != nil {
			d.run.SetGlobal("CURRENT_STATUS", transferFailed)
			return err
		}
	}
	return nil
}

func (d *download) file(source string, size int64, target string) error {
	var p plan
	if info, err := os.Stat(target); err == nil {
		if p, err = decide(d.rule(d.visit), size, info.Size()); err != nil {
			return err
		}
	}
	if p.skips {
		d.journal.skipped(d.visit, path.Base(source))
		return nil
	}
	if !d.run.Env.DryRun {
		err := outfile.Replace(d.run, target, outfile.Options{CreateFolders: true, Append: p.appends}, func(file io.Writer) error {
			if d.text && !d.isSFTP {
				return d.asText(source, file)
			}
			return d.Download(source, p.offset, file)
		})
		if err != nil {
			return err
		}
	}
	d.count(transferred)
	line := fmt.Sprintf("file [%s] downloaded successfully.\n", path.Base(source))
	if d.journal.WriteString(line); d.prints {
		_, _ = io.WriteString(d.run.Env.Out, line)
	}
	return nil
}

// asText converts the line endings here, since the server would also do that to a file that is no text.
func (d *download) asText(source string, file io.Writer) error {
	raw, sink := io.Pipe()
	done := make(chan error, 1)
	go func() {
		err := d.Download(source, 0, sink)
		_ = sink.CloseWithError(err)
		done <- err
	}()
	ending := "\n"
	if os.PathSeparator == '\\' {
		ending = "\r\n"
	}
	text, _ := remote.WithLineEnds(raw, ending)
	_, err := io.Copy(file, text)
	_ = raw.Close()
	return cmp.Or(err, <-done)
}

package network

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func ftpPut() *component.Spec {
	return action(&component.Spec{
		Name: "tFTPPut",
		Doc:  "Uploads files to an FTP, FTPS or SFTP server.\n\nA file is written in place, so one that fails halfway is left incomplete on the server.",
		Settings: transferSettings(
			component.Path("LOCALDIR", "The folder that has the files."),
			component.Table("FILES", "The files.", fileMask, component.String("NEWNAME", "", "The name on the server, for a mask that matches one file.")).Needed(),
			component.Flag("RENAME_AFTER", false, "Uploads under the file's own name, and gives it NEWNAME once it is complete."),
			component.Flag("CREATE_DIR_IF_NOT_EXIST", false, "Creates REMOTEDIR if it is missing."),
			component.Choice("FTPSOVERWRITE", "Where Studio shows it, it stands for OVERWRITE with FTPS.", "always", "never")),
		Globals: countGlobals(transferMessages, global("CURRENT_FILE_EXISTS", lang.BooleanClass, "Whether the last file was on the server already.")),
		Example: ftpExample("tFTPPut", `LOCALDIR: "\"out\"", REMOTEDIR: "\"done\"", FILES { FILEMASK: "\"*.csv\"" }`, "NB_FILE", "1"),
	}, checkPut)
}

func checkPut(n *component.Node) func(*component.Run) error {
	withSession, t, masks, creates, renames := checkVisit(n, true), checkTransfer(n), checkMasks(n), n.Flag("CREATE_DIR_IF_NOT_EXIST"), n.Flag("RENAME_AFTER")
	if entry := n.Values.Child("FTPSOVERWRITE"); entry != nil && !entry.Hidden && t.ftpRule != "append" && (n.Flag("FTPS") || n.Job.Document.IsItem) {
		t.ftpRule = n.Choice("FTPSOVERWRITE")
	}
	var names []component.Value[string]
	for _, row := range n.Table("FILES") {
		names = append(names, row.StringOrBlank("NEWNAME"))
	}
	return func(r *component.Run) error {
		return withSession(r, func(v *visit) error {
			u := &uploader{visit: v, transfer: t, renames: renames}
			v.begin(notTransferred)
			defer u.journal.close(v, "uploaded")
			var err error
			if creates && !r.Env.DryRun {
				err = u.makeFolders(v.dir)
			}
			for i := 0; i < len(masks) && err == nil; i++ {
				err = u.all(masks[i].Get(r), names[i].Get(r))
			}
			return err
		})
	}
}

type uploader struct {
	*visit
	transfer
	journal journal
	renames bool
}

func (u *uploader) makeFolders(folder string) error {
	if _, exists, err := u.find(folder); exists || err != nil || folder == path.Dir(folder) {
		return err
	}
	if err := u.makeFolders(path.Dir(folder)); err != nil {
		return err
	}
	return at(folder, u.MakeFolder(folder))
}

func (u *uploader) all(m mask, newName string) error {
	folder := filepath.Join(u.local.Get(u.run), m.folder)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var files []os.FileInfo
	for _, entry := range entries {
		if m.pattern.Matches(entry.Name()) {
			info, err := os.Stat(filepath.Join(folder, entry.Name()))
			if err != nil {
				return err
			} else if info.Mode().IsRegular() {
				files = append(files, info)
			}
		}
	}
	if len(files) == 0 {
		u.run.Noticef("nothing in %s matches %s", folder, m.text)
	} else if len(files) > 1 && newName != "" && u.rule(u.visit) != "append" {
		return fmt.Errorf("%d files match %s, and each would replace the one before as %s: leave NEWNAME blank", len(files), m.text, newName)
	}
	for _, info := range files {
		if err := u.file(filepath.Join(folder, info.Name()), info.Size(), resolve(u.dir, cmp.Or(newName, info.Name()))); err != nil {
			return err
		}
	}
	return nil
}

func (u *uploader) file(source string, size int64, target string) error {
	var p plan
	there, exists, err := u.find(target)
	if rule := u.rule(u.visit); exists {
		p, err = decide(rule, size, there.Size)
	} else if rule == "always" || rule == "overwrite" {
		err = nil // a drop box shows nobody what it holds
	}
	if u.run.SetGlobal("CURRENT_FILE_EXISTS", exists); err != nil {
		return err
	} else if p.skips {
		u.journal.skipped(u.visit, path.Base(target))
		return nil
	}
	return u.change(target, transferred, transferFailed, func() error {
		content, err := os.Open(source)
		if err != nil {
			return err
		}
		defer content.Close()
		first := target
		if u.renames && !p.appends {
			first = path.Join(u.dir, filepath.Base(source))
		}
		if err := u.Upload(first, io.NewSectionReader(content, p.offset, size-p.offset), remote.UploadMode{Append: p.appends, Text: u.text}); err != nil {
			return err
		}
		if fmt.Fprintf(&u.journal, "file: %s, size: %d bytes upload successfully\n", source, size); first != target {
			return u.Rename(first, target)
		}
		return nil
	})
}

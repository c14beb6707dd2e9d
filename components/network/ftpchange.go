package network

import (
	"strings"

	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/interp/component"
)

func ftpDelete() *component.Spec {
	return action(&component.Spec{
		Name: "tFTPDelete", Doc: "Deletes files or empty folders on an FTP, FTPS or SFTP server.",
		Settings: visitSettings(component.Table("FILES", "What to delete.", fileMask).Needed(), maskRegex,
			component.Choice("TARGET_TYPE", "What the masks match.", "FILE", "DIRECTORY"), dieOnError),
		Globals: countGlobals(),
		Example: ftpExample("tFTPDelete", `FILES { FILEMASK: "\"*.csv\"" }`, "NB_FILE", "1"),
	}, func(n *component.Node) func(*component.Run) error {
		withSession, masks, kind, remove := checkVisit(n, true), checkMasks(n), remote.File, remote.Server.Remove
		if n.Choice("TARGET_TYPE") == "DIRECTORY" {
			kind, remove = remote.Folder, remote.Server.RemoveFolder
		}
		return func(r *component.Run) error {
			return withSession(r, func(v *visit) error {
				v.begin("No file deleted.")
				return v.eachMatch(masks, kind, func(file string) error {
					return v.change(file, "File deleted.", "Deleting file action error", func() error { return remove(v.Server, file) })
				})
			})
		}
	})
}

func ftpTruncate() *component.Spec {
	return action(&component.Spec{
		Name: "tFTPTruncate", Doc: "Empties files on an FTP, FTPS or SFTP server.",
		Settings: visitSettings(component.Table("FILES", "The files.", fileMask).Needed(), maskRegex, dieOnError),
		Globals:  countGlobals(),
		Example:  ftpExample("tFTPTruncate", `FILES { FILEMASK: "\"*.csv\"" }`, "NB_FILE", "1"),
	}, func(n *component.Node) func(*component.Run) error {
		withSession, masks := checkVisit(n, true), checkMasks(n)
		return func(r *component.Run) error {
			return withSession(r, func(v *visit) error {
				v.begin("No file truncated.")
				return v.eachMatch(masks, remote.File, func(file string) error {
					return v.change(file, "File truncate OK.", "File truncate fail.", func() error { return v.Upload(file, strings.NewReader(""), remote.UploadMode{}) })
				})
			})
		}
	})
}

func ftpRename() *component.Spec {
	return action(&component.Spec{
		Name: "tFTPRename", Doc: "Renames or moves files on an FTP, FTPS or SFTP server.",
		Settings: visitSettings(pairTable("FILES", "Each file, and its new name.", "FILEMASK", "NEWNAME").Needed(),
			component.Choice("OVERWRITE", "Whether to replace a file that has the new name.", "always", "never", "size_differ"),
			dieOnError, component.Inert("SFTPOVERWRITE")),
		Globals: countGlobals(),
		Example: ftpExample("tFTPRename", `FILES { FILEMASK: "\"orders.csv\"", NEWNAME: "\"done/orders.csv\"" }`, "NB_FILE", "1"),
	}, func(n *component.Node) func(*component.Run) error {
		withSession, files, rule := checkVisit(n, true), checkPairs(n, "FILES"), n.Choice("OVERWRITE")
		return func(r *component.Run) error {
			return withSession(r, func(v *visit) error {
				v.begin("No file renamed.")
				for _, pair := range files {
					if err := v.rename(resolve(v.dir, pair[0].Get(r)), resolve(v.dir, pair[1].Get(r)), rule); err != nil {
						return err
					}
				}
				return nil
			})
		}
	})
}

func (v *visit) rename(from, to, rule string) error {
	source, err := v.Stat(from)
	if err != nil || from == to {
		return at(from, err)
	}
	target, exists, err := v.find(to)
	if p, _ := decide(rule, source.Size, target.Size); err != nil {
		return err
	} else if exists && p.skips {
		v.run.Noticef("%s keeps its name, since %s is there already", from, to)
		return nil
	}
	return v.change(from, "File rename OK.", "File rename fail.", func() error { return v.Rename(from, to) })
}

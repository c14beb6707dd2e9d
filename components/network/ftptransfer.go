package network

import (
	"fmt"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
)

const (
	notTransferred = "No file transfered." // Talend's words, which jobs compare with
	transferred    = "File transfer OK."
	transferFailed = "File transfer fail."
)

// transferSettings lists what tFTPGet and tFTPPut share, after their own settings.
func transferSettings(own ...component.Setting) []component.Setting {
	return visitSettings(append(own, maskRegex,
		component.Choice("MODE", "In FTP, ascii converts the line endings of each file that has no zero byte in its first 8 KiB.", "ascii", "binary"),
		component.Choice("OVERWRITE", "Whether FTP replaces a file that is there.", "never", "always", "size_differ"),
		component.Flag("APPEND", false, "Has FTP add to a file that is there."),
		component.Choice("SFTPOVERWRITE", "What SFTP does with a file that is there.", "overwrite", "resume", "append"),
		dieOnError)...)
}

// transfer is the checked transferSettings.
type transfer struct {
	local             component.Value[string]
	ftpRule, sftpRule string
	text              bool
}

func checkTransfer(n *component.Node) transfer {
	t := transfer{local: n.Path("LOCALDIR"), ftpRule: n.Choice("OVERWRITE"), sftpRule: n.Choice("SFTPOVERWRITE"), text: n.Choice("MODE") == "ascii"}
	if n.Flag("APPEND") {
		t.ftpRule = "append"
	}
	return t
}

func (t transfer) rule(v *visit) string {
	if v.isSFTP {
		return t.sftpRule
	}
	return t.ftpRule
}

// plan is what to do with a file.
type plan struct {
	skips, appends bool
	offset         int64
}

// decide applies a rule to a target that exists.
func decide(rule string, source, target int64) (plan, error) {
	switch rule {
	case "never":
		return plan{skips: true}, nil
	case "size_differ":
		return plan{skips: source == target}, nil
	case "resume":
		if target > source {
			return plan{}, fmt.Errorf("the transfer cannot resume, since the copy has %d bytes and the original only %d", target, source)
		}
		return plan{appends: true, offset: target}, nil
	}
	return plan{appends: rule == "append"}, nil
}

// journal collects TRANSFER_MESSAGES.
type journal struct{ strings.Builder }

func (j *journal) skipped(v *visit, name string) {
	v.run.SetGlobal("CURRENT_STATUS", notTransferred)
	v.run.Noticef("%s is there already and stays as it is; set OVERWRITE to always to replace it", name)
	fmt.Fprintf(j, "file [%s] exit transmission.\n", name)
}

func (j *journal) close(v *visit, verb string) {
	v.run.SetGlobal("TRANSFER_MESSAGES", fmt.Sprintf("%s%d files have been %s.\n", j, v.files, verb))
}

var transferMessages = component.TextGlobal("TRANSFER_MESSAGES", "A line for each file.")

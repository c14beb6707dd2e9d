package network

import (
	"os"
	"path"
	"path/filepath"

	"github.com/jobscript/jobscript/components/network/remote"
	"github.com/jobscript/jobscript/interp/component"
)

func scpPut() *component.Spec {
	return action(&component.Spec{
		Name: "tSCPPut",
		Doc: "Uploads files to an SSH server.\n\nLike OpenSSH's scp, it uses the server's SFTP. " +
			"As in Talend, a failed login fails the component, while a failed transfer is printed and the job goes on.",
		Settings: []component.Setting{
			component.String("HOST", "", "The server.").Needed(),
			component.Int("PORT", "22", "Its port."),
			component.String("USERNAME", "", "The user.").Needed(),
			component.Choice("AUTH_METHOD", "How to log in.", "PASSWORD", "PUBLICKEY", "KEYBOARDINTERACTIVE"),
			component.Secret("PASSWORD", "The password."),
			component.Path("PRIVATEKEY", "The file with the private key."),
			component.Secret("PASSPHRASE", "That key's passphrase."),
			knownHostsFile,
			component.String("REMOTEDIR", `"."`, "The folder on the server."),
			component.Table("FILELIST", "What to upload.", component.Path("SOURCE", "A file.")).Needed(),
			component.Unsupported("USE_EXISTING_CONNECTION", "Give this component its own login."), component.Inert("CONNECTION"),
		},
		Globals: []component.Global{component.IntGlobal("NB_FILE", "The number of files, or 0 if one failed."), component.TextGlobal("STATUS", "How it went.")},
		Example: scpExample(),
	}, checkSCPPut)
}

func checkSCPPut(n *component.Node) func(*component.Run) error {
	host, port, user, folder, dial := n.String("HOST"), n.Int("PORT"), n.String("USERNAME"), n.String("REMOTEDIR"), checkSFTP(n)
	var password component.Value[string]
	if n.Choice("AUTH_METHOD") != "PUBLICKEY" {
		password = n.Secret("PASSWORD")
	}
	var files []component.Value[string]
	for _, row := range n.Table("FILELIST") {
		files = append(files, row.Path("SOURCE"))
	}
	return func(r *component.Run) error {
		address := hostPort(host.Get(r), port.Or(r, 22))
		server, err := dial(r, remote.Login{
			Address: address, User: user.Get(r), Password: password.Get(r), Dialer: remote.Dialer{Context: r.Context(), Connect: connectTimeout, Silence: silenceTimeout},
		})
		if err != nil {
			return at(address, err)
		}
		defer server.Close()
		for i := 0; i < len(files) && err == nil && !r.Env.DryRun; i++ {
			err = putFile(server, files[i].Get(r), resolve(server.Home(), folder.Get(r)))
		}
		status, count := "File put OK.", len(files)
		if err != nil {
			status, count = "File put fail.", 0
			r.Skip(at(address, err))
		}
		r.SetGlobal("STATUS", status)
		r.SetGlobal("NB_FILE", int32(count))
		return r.Context().Err()
	}
}

func putFile(server remote.Server, file, folder string) error {
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	defer content.Close()
	target := path.Join(folder, filepath.Base(file))
	return at(target, server.Upload(target, content, remote.UploadMode{}))
}

package network

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

// The examples take each server's address from the environment, so that they name no host.
const (
	fileServer   = "an SFTP server that has `orders.csv` and a folder `done`"
	exampleLogin = `SFTP: "true", ` + sshLogin
	sshLogin     = `HOST: "System.getenv(\"SFTP_HOST\")", PORT: "System.getenv(\"SFTP_PORT\")", KNOWN_HOSTS: "\"known_hosts\"", ` +
		`USERNAME: "\"etl\"", PASSWORD: "System.getenv(\"SFTP_PASSWORD\")"`
)

func needing(server, line string, steps ...example.Step) component.Example {
	return component.Example{Script: example.Script(steps...), Needs: server, Prints: line + "\n"}
}

func shopURL(path string) string { return `"System.getenv(\"SHOP_URL\") + \"` + path + `\""` }

func webExample(line string, steps ...example.Step) component.Example {
	return needing("a web server", line, steps...)
}

func mailExample() component.Example {
	return component.Example{Needs: "a mail server", Script: example.Script(example.Step{
		Type: "tSendMail",
		Settings: `TO: "\"ops@example.com\"", FROM: "\"etl@example.com\"", SUBJECT: "\"Loaded\"", ` +
			`SMTP_HOST: "System.getenv(\"SMTP_HOST\")", SMTP_PORT: "System.getenv(\"SMTP_PORT\")"`,
	})}
}

// ftpExample runs a component, and prints one of its variables.
func ftpExample(kind, settings, variable, value string) component.Example {
	step := example.Step{Type: kind, Settings: exampleLogin + ", " + settings, Link: "SUBJOB_OK"}
	if kind == "tFTPFileList" {
		step.Link = "ITERATE"
	}
	e := needing(fileServer, value, step, example.Print(kind+"_1_"+variable))
	if kind == "tFTPPut" {
		e.Files = map[string]string{"out/stock.csv": "bolt;4\n"}
	}
	return e
}

func scpExample() component.Example {
	e := needing(fileServer, "File put OK.", example.Step{
		Type: "tSCPPut", Settings: sshLogin + `, REMOTEDIR: "\"done\"", FILELIST { SOURCE: "\"stock.csv\"" }`, Link: "SUBJOB_OK",
	}, example.Print("tSCPPut_1_STATUS"))
	e.Files = map[string]string{"stock.csv": "bolt;4\n"}
	return e
}

func connectionExample() component.Example {
	const shared = `CONNECTION: "tFTPConnection_1"`
	return needing(fileServer, "1", example.Step{Type: "tFTPConnection", Settings: exampleLogin, Link: "SUBJOB_OK"},
		example.Step{Type: "tFTPGet", Settings: shared + `, LOCALDIR: "\"in\"", FILES { FILEMASK: "\"*.csv\"" }`, Link: "SUBJOB_OK"},
		example.Step{Type: "tFTPClose", Settings: shared, Link: "SUBJOB_OK"}, example.Print("tFTPGet_1_NB_FILE"))
}

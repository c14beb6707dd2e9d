package s3

import (
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

func roundTrip() component.Example {
	const shared = `USE_EXISTING_CONNECTION: "true", CONNECTION: "tS3Connection_1", DIE_ON_ERROR: "true"`
	const object = shared + `, BUCKET: "\"reports\"", KEY: "\"2027/sales.csv\""`
	return component.Example{
		Script: example.Script(
			example.Step{Type: "tS3Connection", Settings: `CREDENTIAL_PROVIDER: "INHERIT_CREDENTIALS"`, Link: "SUBJOB_OK"},
			example.Step{Type: "tS3Put", Settings: object + `, FILE: "\"sales.csv\""`, Link: "SUBJOB_OK"},
			example.Step{Type: "tS3Get", Settings: object + `, FILE: "\"copy.csv\""`, Link: "SUBJOB_OK"},
			example.Step{Type: "tS3Delete", Settings: object, Link: "SUBJOB_OK"},
			example.Step{Type: "tS3Close", Settings: `CONNECTION: "tS3Connection_1"`}),
		Files: map[string]string{"sales.csv": "bolt;4\n"},
		Needs: "S3",
	}
}

func listExample() component.Example {
	return component.Example{
		Script: example.Script(
			example.Step{Type: "tS3List", Settings: `CREDENTIAL_PROVIDER: "INHERIT_CREDENTIALS", OBJECTS_PREFIX: "\"2027/\""`, Link: "ITERATE"},
			example.Print("tS3List_1_CURRENT_KEY")),
		Prints: "2027/sales.csv\n",
		Needs:  "S3",
	}
}

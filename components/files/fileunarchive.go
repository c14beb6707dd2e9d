package files

import (
	"fmt"
	"path"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/policy"
)

// The limits of an archive, unless MAX_UNPACKED_MB says otherwise.
const (
	alwaysUnpacked = 1 << 30
	maxExpansion   = 500
	maxEntries     = 1_000_000
)

func fileUnarchive() *component.Spec {
	return &component.Spec{
		Name: "tFileUnarchive",
		Doc: "Unpacks a zip, tar, tar.gz, tgz or gz archive, then runs its iterate links once for each entry.\n\n" +
			"The whole archive is unpacked aside first, so one that is damaged or refused replaces no file. It is refused if an entry would land outside " +
			"DIRECTORY, if it has over a million entries, or if it grows to over 1 GiB and over 500 times its own size. Links are never created.",
		Settings: []component.Setting{
			component.Path("ZIPFILE", "The archive. Its extension gives the format, and an unknown one means zip."),
			component.Path("DIRECTORY", "The folder to unpack into."),
			component.Flag("ROOTNAME", false, "Unpacks into a folder named after the archive."),
			component.Flag("EXTRACTPATH", true, "Keeps the archive's folders."),
			component.Flag("USE_ENCODING", false, "Reads the names in a zip in ENCORDING, unless they are marked as UTF-8."),
			component.String("ENCORDING", `"UTF-8"`, "That character set (so spelled)."),
			component.Flag("PRINTOUT", false, "Prints the name of each entry."),
			component.Flag("DIE_ON_ERROR", true, "Fails on an archive that cannot be read. If off, only `--like-talend=missing-file` carries on."),
			component.Int("MAX_UNPACKED_MB", "", "Replaces the limit on the unpacked size. Talend has no such setting."),
			component.Unsupported("CHECKPASSWORD", "Decrypt the archive first, with tSystem."),
			component.Inert("INTEGRITY", "DECRYPT_METHOD", "PASSWORD"),
		},
		Globals: []component.Global{component.TextGlobal("CURRENT_FILE", "The name of the entry."), component.TextGlobal("CURRENT_FILEPATH", "Its absolute path.")},
		Example: component.Example{
			Script: example.Script(packExample, example.Step{Type: "tFileUnarchive", Link: "ITERATE", Settings: `ZIPFILE: "\"months.zip\"", DIRECTORY: "\"out\""`},
				example.Print("tFileUnarchive_1_CURRENT_FILE")),
			Files:  map[string]string{"jan.csv": "1\n"},
			Prints: "jan.csv\n",
		},
		Check: checkFileUnarchive,
	}
}

func checkFileUnarchive(n *component.Node) component.Opener {
	archive, folder, limit := pathSetting(n, "ZIPFILE"), pathSetting(n, "DIRECTORY"), n.Int("MAX_UNPACKED_MB")
	ownFolder, flat, prints, die := n.Flag("ROOTNAME"), !n.Flag("EXTRACTPATH"), n.Flag("PRINTOUT"), n.Flag("DIE_ON_ERROR")
	var names component.Value[*charset.Charset]
	if n.Flag("USE_ENCODING") {
		names = n.Charset("ENCORDING")
	}
	return func(r *component.Run) (component.Operator, error) {
		from, into := archive(r), folder(r)
		if ownFolder {
			into = into.child(stem(from.Name()))
		}
		return component.ProduceFunc(func() error {
			if r.Env.DryRun {
				r.Noticef("a dry run unpacks nothing")
				return nil
			}
			u := &unpacker{run: r, flat: flat, names: names.Get(r), limit: int64(limit.Get(r)) << 20}
			if err := u.unpack(from.local, into.local); err != nil {
				return unreadable(r, die, fmt.Errorf("%s: %w", from.local, err))
			}
			absolute := into.Absolute(r.Env)
			for i, e := range u.entries {
				if prints {
					_, _ = fmt.Fprintln(r.Env.Out, "Source file  : "+e.name)
				}
				r.SetGlobal("CURRENT_FILE", path.Base(e.name))
				if r.SetGlobal("CURRENT_FILEPATH", absolute.Child(e.name).String()); !iterate(r, i) {
					break
				}
			}
			return nil
		}), nil
	}
}

func unreadable(r *component.Run, die bool, err error) error {
	if !die && !r.LikeTalend(policy.MissingFile) {
		return &policy.Strict{Case: policy.MissingFile, Err: err}
	}
	return failure(r, die, err)
}

func stem(name string) string {
	if strings.HasSuffix(strings.ToLower(name), ".tar.gz") {
		return name[:len(name)-len(".tar.gz")]
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

package network

import (
	"crypto/md5" //nolint:gosec // the checksum that the job asks for
	"encoding/hex"
	"path"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/regex"
)

func ftpFileList() *component.Spec {
	return &component.Spec{
		Name: "tFTPFileList", Doc: "Iterates over the files and folders in a folder of an FTP, FTPS or SFTP server.\n\nThey come mask by mask, in the server's order.",
		Settings: visitSettings(component.Table("FILES", "The names; none for all.", fileMask),
			component.Unsupported("DIR_FULL", "Get each file's size and time with tFTPFileProperties.")),
		Globals: []component.Global{
			component.TextGlobal("CURRENT_FILE", "The name."), component.TextGlobal("CURRENT_FILEPATH", "REMOTEDIR, a slash and the name."),
			component.IntGlobal("NB_FILE", "The number of files so far."),
		},
		Example: ftpExample("tFTPFileList", `FILES { FILEMASK: "\"*.csv\"" }`, "CURRENT_FILE", "orders.csv"),
		Check:   checkFileList,
	}
}

func checkFileList(n *component.Node) component.Opener {
	withSession, masks := checkVisit(n, true), checkMasks(n)
	return func(r *component.Run) (component.Operator, error) {
		return component.ProduceFunc(func() error {
			chosen := component.GetAll(r, masks)
			if len(chosen) == 0 {
				chosen = []mask{{pattern: regex.MustCompile("(?s).*", 0)}}
			}
			var paths []string
			err := withSession(r, func(v *visit) error {
				for _, m := range chosen {
					_, entries, err := v.matches(m)
					if err != nil {
						return err
					}
					for _, entry := range entries {
						paths = append(paths, v.given+"/"+m.folder+entry.Name)
					}
				}
				return nil
			})
			r.SetGlobal("NB_FILE", int32(0))
			for i := 0; i < len(paths) && err == nil && !r.Stopped(); i++ {
				r.SetGlobal("CURRENT_FILE", path.Base(paths[i]))
				r.SetGlobal("CURRENT_FILEPATH", paths[i])
				r.SetGlobal("NB_FILE", int32(i+1))
				r.Main.Send(&batch.Batch{Origin: []int64{int64(i)}})
			}
			return err
		}), nil
	}
}

var remoteName = component.String("FILENAME", "", "The file's name.").Needed()

func ftpFileExist() *component.Spec {
	return action(&component.Spec{
		Name: "tFTPFileExist", Doc: "Finds out whether a file is on an FTP, FTPS or SFTP server.\n\nA server that cannot be reached is an error, not a no.",
		Settings: visitSettings(remoteName),
		Globals:  []component.Global{global("EXISTS", lang.BooleanClass, "Whether it is there."), component.TextGlobal("FILENAME", "The name.")},
		Example:  ftpExample("tFTPFileExist", `FILENAME: "\"orders.csv\""`, "EXISTS", "true"),
	}, func(n *component.Node) func(*component.Run) error {
		withSession, file := checkVisit(n, false), n.String("FILENAME")
		return func(r *component.Run) error {
			return withSession(r, func(v *visit) error {
				name := file.Get(r)
				_, exists, err := v.find(path.Join(v.dir, name))
				r.SetGlobal("EXISTS", exists)
				r.SetGlobal("FILENAME", name)
				return err
			})
		}
	})
}

func propertiesSchema(n *component.Node) (schema batch.Schema) {
	for _, name := range []string{"abs_path", "dirname", "basename", "size", "mtime", "mtime_string", "md5"} {
		if name == "size" || name == "mtime" {
			schema = append(schema, batch.NewColumn(name, lang.LongClass.Type()))
		} else if name != "md5" || n.Flag("MD5") {
			schema = append(schema, batch.NewColumn(name, lang.StringType))
		}
	}
	return schema
}

func ftpFileProperties() *component.Spec {
	return &component.Spec{
		Name: "tFTPFileProperties",
		Doc: "Sends a row about a file on an FTP, FTPS or SFTP server.\n\n" +
			"Its columns are abs_path, dirname, basename, size, mtime and mtime_string. As in Talend, mtime counts milliseconds for FTP and seconds for SFTP. " +
			"A missing file gives a row of nulls.",
		Settings: visitSettings(remoteName, component.Flag("MD5", false, "Adds the column md5, of the file's bytes."), component.Inert("MODE", "SCHEMA_MD5")),
		Outputs:  []component.Connector{component.Flow}, DefaultSchema: propertiesSchema,
		Example: needing(fileServer, "7", example.Step{Type: "tFTPFileProperties", Settings: exampleLogin + `, FILENAME: "\"orders.csv\""`},
			example.Step{Type: "tJavaRow", Settings: `CODE: "System.out.println(input_row.size);"`}),
		Check: func(n *component.Node) component.Opener {
			expectColumns(n, n.Schema, propertiesSchema(n))
			withSession, file, hashes := checkVisit(n, false), n.String("FILENAME"), n.Flag("MD5")
			return func(r *component.Run) (component.Operator, error) {
				return component.ProduceFunc(func() error {
					var values map[string]lang.Object
					err := withSession(r, func(v *visit) (err error) {
						values, err = v.properties(file.Get(r), hashes)
						return err
					})
					if err == nil {
						r.Main.SendNamed(0, values)
					}
					return err
				}), nil
			}
		},
	}
}

func (v *visit) properties(name string, hashes bool) (map[string]lang.Object, error) {
	file := path.Join(v.dir, name)
	entry, exists, err := v.find(file)
	if !exists {
		return nil, err
	}
	modified := lang.Date{Millis: entry.Modified.UnixMilli()}
	values := map[string]lang.Object{
		"abs_path": strings.ReplaceAll(v.given+"/"+name, "//", "/"), "dirname": v.given, "basename": name, "size": entry.Size,
		"mtime": modified.Millis, "mtime_string": lang.ToString(modified),
	}
	if v.isSFTP {
		values["mtime"] = entry.Modified.Unix()
	}
	if hashes {
		sum := md5.New() //nolint:gosec // as above
		err = at(file, v.Download(file, 0, sum))
		values["md5"] = hex.EncodeToString(sum.Sum(nil))
	}
	return values, err
}

package s3

import (
	"io"

	"github.com/minio/minio-go/v7"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/outfile"
)

func getSpec() *component.Spec {
	return &component.Spec{
		Name: "tS3Get",
		Doc:  "Downloads an object to a file. A download that fails leaves the previous file as it was.",
		Settings: objectSettings(
			component.Path("FILE", "The file to write. Its folders are created."),
			component.Unsupported("USE_SELECT", "Download the object, and filter its rows in the job."),
			component.Unsupported("GLOBALMAP_INPUTSTREAM", "Download the object to a file."),
			component.Inert("USE_TEMP_FILES_FOR_PARALLEL_DOWNLOAD", "FILE_TYPE", "QUERY", "COMPRESSED_TYPE", "JSON_TYPE", "HEADER_TYPE", "FIELD_SEPARATOR",
				"ADVANCE_CSV", "CSV_CONFIGURATION", "CONFIG_OUTPUT", "OUTPUT_TYPE", "OUTPUT_CSV_CONFIG", "JSON_RECORDDELIMITER")),
		Example: roundTrip(),
		Check: func(n *component.Node) component.Opener {
			file := n.Path("FILE")
			return objectAction(n, "downloading", func(r *component.Run, client *Client, object Object) error {
				return download(r, client, object, file.Get(r))
			})
		},
	}
}

func download(r *component.Run, client *Client, object Object, path string) error {
	content, _, _, err := minio.Core{Client: client.Client}.GetObject(r.Context(), object.Bucket, object.Key, minio.GetObjectOptions{})
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := outfile.Create(r, path, outfile.Options{CreateFolders: true})
	if err != nil {
		return err
	}
	if _, err := io.Copy(file, content); err != nil {
		file.Discard()
		return err
	}
	return file.Commit()
}

package s3

import (
	"github.com/minio/minio-go/v7"

	"github.com/jobscript/jobscript/interp/component"
)

func deleteSpec() *component.Spec {
	return &component.Spec{
		Name:     "tS3Delete",
		Doc:      "Deletes an object. One that is not there is no error.",
		Settings: objectSettings(),
		Example:  roundTrip(),
		Check: func(n *component.Node) component.Opener {
			return objectAction(n, "deleting", func(r *component.Run, client *Client, object Object) error {
				return client.RemoveObject(r.Context(), object.Bucket, object.Key, minio.RemoveObjectOptions{})
			})
		},
	}
}

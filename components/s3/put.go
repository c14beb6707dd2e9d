package s3

import (
	"maps"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/encrypt"

	"github.com/jobscript/jobscript/interp/component"
)

func putSpec() *component.Spec {
	return &component.Spec{
		Name: "tS3Put",
		Doc:  "Uploads a file as an object. The object appears whole or not at all.",
		Settings: objectSettings(
			component.Path("FILE", "The file to upload."),
			component.Flag("ENABLE_SERVER_SIDE_ENCRYPTION", false, "Has the store encrypt the object."),
			component.Flag("ENABLE_KMS", false, "Has it encrypt with the KMS key KMSID."),
			component.String("KMSID", "", "The KMS key; blank for the account's default."),
			component.Choice("CANNED_ACCESS_CONTROL_LIST", "Who may access the object.", "NONE", "PRIVATE", "PUBLIC_READ", "PUBLIC_READ_WRITE",
				"AWS_EXEC_READ", "AUTHENTICATED_READ", "BUCKET_OWNER_READ", "BUCKET_OWNER_FULL_CONTROL", "LOG_DELIVERY_WRITE"),
			component.Unsupported("ACCESS_CONTROL_LIST", "Use CANNED_ACCESS_CONTROL_LIST or a bucket policy."),
			component.Unsupported("OBJECT_LOCK_ENABLED", "Give the bucket a default retention."),
			component.Inert("PART_SIZE", "MULTIPART_THRESHOLD", "ACL", "OBJECT_LOCK_MODE", "OBJECT_LOCK_RETENTION_DAYS")),
		Example: roundTrip(),
		Check:   checkPut,
	}
}

func checkPut(n *component.Node) component.Opener {
	file, encrypts := n.Path("FILE"), n.Flag("ENABLE_SERVER_SIDE_ENCRYPTION")
	withKMS := encrypts && n.Flag("ENABLE_KMS")
	var kmsKey component.Value[string]
	if withKMS {
		kmsKey = n.String("KMSID")
	}
	var headers map[string]string
	if access := n.Choice("CANNED_ACCESS_CONTROL_LIST"); access != "NONE" {
		headers = map[string]string{"x-amz-acl": strings.ToLower(strings.ReplaceAll(access, "_", "-"))}
	}
	return objectAction(n, "uploading", func(r *component.Run, client *Client, object Object) (err error) {
		options := minio.PutObjectOptions{UserMetadata: maps.Clone(headers)}
		switch {
		case withKMS:
			options.ServerSideEncryption, err = encrypt.NewSSEKMS(kmsKey.Get(r), nil)
		case encrypts:
			options.ServerSideEncryption = encrypt.NewSSE()
		}
		if err == nil {
			_, err = client.FPutObject(r.Context(), object.Bucket, object.Key, file.Get(r), options)
		}
		return err
	})
}

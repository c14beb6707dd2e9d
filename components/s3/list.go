package s3

import (
	"github.com/minio/minio-go/v7"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func listSpec() *component.Spec {
	return &component.Spec{
		Name: "tS3List",
		Doc:  "Runs its iterate links once for each object, in the order of the keys.",
		Settings: userSettings(
			component.Flag("LISTALL", true, "Lists every bucket of the account, instead of BUCKETS."),
			component.String("OBJECTS_PREFIX", "", "With LISTALL, what the keys must start with."),
			component.Table("BUCKETS", "The buckets to list.",
				component.String("BUCKET_NAME", "", "The bucket.").Needed(),
				component.String("OBJECT_PREFIX", "", "What the keys must start with.")).Needed()),
		Globals: []component.Global{
			{Name: "CURRENT_BUCKET", Type: lang.StringType, Doc: "The bucket of the current object."},
			{Name: "CURRENT_KEY", Type: lang.StringType, Doc: "The key of the current object."},
			{Name: "CURRENT_SIZE", Type: lang.LongType.Boxed(), Doc: "Its size in bytes."},
			{Name: "CURRENT_LASTMODIFIED", Type: lang.DateType, Doc: "When it was written."},
			component.IntGlobal("NB_BUCKET", "The number of buckets in which something was found."),
			component.IntGlobal("NB_BUCKET_OBJECT", "The number of objects found."),
		},
		Example: listExample(),
		Check:   checkList,
	}
}

func checkList(n *component.Node) component.Opener {
	connect, die, prefixes := checkClient(n), n.Flag("DIE_ON_ERROR"), checkPrefixes(n)
	return func(r *component.Run) (component.Operator, error) {
		client, err := connect(r)
		if err != nil {
			return nil, err
		}
		return component.ProduceFunc(func() error {
			l := &lister{Run: r, client: client, iterations: r.Main.Emitter()}
			defer l.setCounts()
			wanted, err := prefixes(r, client)
			if err != nil {
				return r.Tolerate(err, die)
			}
			for _, prefix := range wanted {
				if err := r.Tolerate(l.list(prefix), die); err != nil || r.Stopped() {
					return err
				}
			}
			return nil
		}), nil
	}
}

// checkPrefixes gives each bucket to list, with the start of the wanted keys.
func checkPrefixes(n *component.Node) func(*component.Run, *Client) ([]Object, error) {
	if n.Flag("LISTALL") {
		prefix := n.String("OBJECTS_PREFIX")
		return func(r *component.Run, client *Client) (wanted []Object, _ error) {
			buckets, err := client.ListBuckets(r.Context())
			for _, bucket := range buckets {
				wanted = append(wanted, Object{bucket.Name, prefix.Get(r)})
			}
			return wanted, Object{}.Failed("listing the buckets of", err)
		}
	}
	var buckets, prefixes []component.Value[string]
	for _, row := range n.Table("BUCKETS") {
		buckets, prefixes = append(buckets, row.String("BUCKET_NAME")), append(prefixes, row.String("OBJECT_PREFIX"))
	}
	return func(r *component.Run, _ *Client) (wanted []Object, _ error) {
		for i := range buckets {
			wanted = append(wanted, Object{buckets[i].Get(r), prefixes[i].Get(r)})
		}
		return wanted, nil
	}
}

type lister struct {
	*component.Run
	client           *Client
	iterations       *component.Emitter
	buckets, objects int32
}

func (l *lister) list(prefix Object) error {
	first := true
	for object := range l.client.ListObjectsIter(l.Context(), prefix.Bucket, minio.ListObjectsOptions{Prefix: prefix.Key, Recursive: true}) {
		if object.Err != nil {
			return prefix.Failed("listing", object.Err)
		}
		if first {
			first, l.buckets = false, l.buckets+1
		}
		l.SetGlobal("CURRENT_BUCKET", prefix.Bucket)
		l.SetGlobal("CURRENT_KEY", object.Key)
		l.SetGlobal("CURRENT_SIZE", object.Size)
		l.SetGlobal("CURRENT_LASTMODIFIED", lang.Date{Millis: object.LastModified.UnixMilli()})
		l.iterations.Add(int64(l.objects))
		if l.objects++; !l.iterations.Emit() {
			break
		}
	}
	return nil
}

func (l *lister) setCounts() {
	l.SetGlobal("NB_BUCKET", l.buckets)
	l.SetGlobal("NB_BUCKET_OBJECT", l.objects)
}

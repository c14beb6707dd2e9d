// Package components is the catalog of Talend components. Each family has a folder, and each component a file.
package components

import (
	"github.com/jobscript/jobscript/components/code"
	"github.com/jobscript/jobscript/components/console"
	"github.com/jobscript/jobscript/components/control"
	"github.com/jobscript/jobscript/components/couchdb"
	"github.com/jobscript/jobscript/components/cratedb"
	"github.com/jobscript/jobscript/components/database"
	"github.com/jobscript/jobscript/components/delimited"
	"github.com/jobscript/jobscript/components/excel"
	"github.com/jobscript/jobscript/components/files"
	"github.com/jobscript/jobscript/components/group"
	"github.com/jobscript/jobscript/components/json"
	"github.com/jobscript/jobscript/components/logs"
	"github.com/jobscript/jobscript/components/mapper"
	"github.com/jobscript/jobscript/components/memory"
	"github.com/jobscript/jobscript/components/network"
	"github.com/jobscript/jobscript/components/s3"
	"github.com/jobscript/jobscript/components/textfile"
	"github.com/jobscript/jobscript/components/transform"
	"github.com/jobscript/jobscript/components/xml"
	"github.com/jobscript/jobscript/interp/component"
)

// All returns every component. The catalog is the caller's own, to add to.
func All() component.Catalog {
	catalog := component.Catalog{}
	catalog.Add("Console", console.Specs()...)
	catalog.Add("Delimited", delimited.Specs()...)
	catalog.Add("Mapper", mapper.Specs()...)
	catalog.Add("Rows", transform.Specs()...)
	catalog.Add("Files", files.Specs()...)
	catalog.Add("Text files", textfile.Specs()...)
	catalog.Add("Excel", excel.Specs()...)
	catalog.Add("JSON", json.Specs()...)
	catalog.Add("XML", xml.Specs()...)
	catalog.Add("CouchDB and Cloudant", couchdb.Specs()...)
	catalog.Add("CrateDB", cratedb.Specs()...)
	catalog.Add("S3", s3.Specs()...)
	catalog.Add("HTTP, mail and FTP", network.Specs()...)
	catalog.Add("Java", code.Specs()...)
	catalog.Add("Control", control.Specs()...)
	catalog.Add("Logs and errors", logs.Specs()...)
	catalog.Add("Rows in memory", memory.Specs()...)
	catalog.Add("Sorting and grouping", group.Specs()...)
	catalog.Add("Databases", database.Specs()...)
	return catalog
}

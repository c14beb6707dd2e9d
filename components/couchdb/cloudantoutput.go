package couchdb

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jobscript/jobscript/components/store"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
)

func cloudantOutputSpec() *component.Spec {
	return &component.Spec{
		Name: "tCloudantOutput",
		Doc: "Writes each row to a Cloudant database as a document. The database is created, or dropped and created, " +
			"only when there is a first row to write.",
		Settings: slices.Concat(cloudantSettings(
			component.String("DATABASE", "", "The database.").Needed(),
			component.ColumnName("ID_COLUMN", "The column that gives each document's id. Without one, a column or field called _id does, or else the server."),
			component.Choice("TABLE_ACTION", "What to do to the database before the first row. NONE needs it to exist, and CREATE not to.",
				"CREATE_IF_NOT_EXISTS", "DROP_CREATE", "DROP_IF_EXISTS_AND_CREATE", "CREATE", "NONE"),
			component.Flag("GEOJSON", true, "Stores GeoJSON text as objects: a geometry in any column, and the geometry, properties and bbox of a feature."),
			component.Flag("DIE_ON_ERROR", true, "Fails at the first bad row, such as one whose id already exists."),
		), writerSettings()),
		Input:   component.Rows | component.ByName,
		Outputs: []component.Connector{component.Flow, component.Reject},
		Globals: writerGlobals(),
		Example: cloudantExample(),
		Check:   checkCloudantOutput,
	}
}

func checkCloudantOutput(n *component.Node) component.Opener {
	connect, name, action := checkCloudant(n), component.Parsed(n.Settings, "DATABASE", databaseName), n.Choice("TABLE_ACTION")
	plan, geoJSON := checkWriter(n, "ID_COLUMN"), n.Flag("GEOJSON")
	plan.drops = strings.HasPrefix(action, "DROP")
	plan.encoder.style = func(column *batch.Column) (store.Style, error) {
		style, err := datesAs(cmp.Or(column.Pattern, isoPattern), time.Local)
		switch {
		case geoJSON && slices.Contains([]string{"geometry", "properties", "bbox"}, fieldName(column)):
			style.Embeds = isObjectOrArray
		case geoJSON:
			style.Embeds = isGeometry
		}
		return style, err
	}
	return func(r *component.Run) (component.Operator, error) {
		s, err := connect(r)
		if err != nil {
			return nil, err
		}
		db := s.database(name.Get(r))
		return plan.open(r, db, func(ctx context.Context) error { return db.prepare(ctx, action) }), nil
	}
}

func (d *database) prepare(ctx context.Context, tableAction string) error {
	switch tableAction {
	case "NONE":
		exists, err := d.exists(ctx)
		if err == nil && !exists {
			return d.failed("opening", errors.New("there is no such database; TABLE_ACTION CREATE_IF_NOT_EXISTS creates it"))
		}
		return err
	case "DROP_CREATE", "DROP_IF_EXISTS_AND_CREATE":
		if err := d.client.DestroyDB(ctx, d.name); err != nil && !isNotFound(err) {
			return d.failed("dropping", err)
		}
		fallthrough
	case "CREATE":
		return d.failed("creating", d.client.CreateDB(ctx, d.name))
	}
	return d.createIfMissing(ctx)
}

func isObjectOrArray(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

func isGeometry(text string) bool {
	if !isObjectOrArray(text) {
		return false
	}
	switch gjson.Get(text, "type").Str {
	case "Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon":
		return gjson.Get(text, "coordinates").IsArray()
	case "GeometryCollection":
		return gjson.Get(text, "geometries").IsArray()
	}
	return false
}

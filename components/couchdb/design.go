package couchdb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/jobscript/jobscript/interp/component"
)

// viewPlan is the view that an input reads, and what it does to the design document first.
type viewPlan struct {
	design, view, mapper, reducer component.Value[string]
	action                        string
	createView                    bool
}

type viewFunctions struct {
	Map    string `json:"map"`
	Reduce string `json:"reduce,omitempty"`
}

func checkView(n *component.Node) *viewPlan {
	p := &viewPlan{design: n.String("DOC"), view: n.String("VIEW"), action: n.Choice("DOC_ACTION"), createView: n.Choice("VIEW_ACTION") == "CREATE"}
	switch {
	case p.createView:
		if p.mapper = n.String("MAP"); n.Flag("ISREDUCE") {
			p.reducer = n.String("REDUCE")
		}
	case p.startsAfresh():
		n.Invalid("DOC_ACTION", "%s leaves a design document with no view to read; set VIEW_ACTION to CREATE", p.action)
	}
	return p
}

func (p *viewPlan) startsAfresh() bool {
	return p.action != "NONE" && p.action != "CREATE_IF_NOT_EXISTS"
}

func (p *viewPlan) changesServer() bool { return p.createView || p.action != "NONE" }

func (p *viewPlan) designName(r *component.Run) string {
	return strings.TrimPrefix(p.design.Get(r), "_design/")
}

// apply drops and creates in one write, so a function that does not compile leaves the old design document in place.
func (p *viewPlan) apply(ctx context.Context, r *component.Run, db *database) error {
	id, members := "_design/"+p.designName(r), map[string]json.RawMessage{}
	err := db.docs.Get(ctx, id).ScanDoc(&members)
	exists := err == nil
	switch {
	case err != nil && !isNotFound(err):
	case exists && p.action == "CREATE":
		err = errors.New("it already exists; DOC_ACTION CREATE_IF_NOT_EXISTS keeps it, and DROP_IF_EXISTS_AND_CREATE replaces it")
	case !exists && (p.action == "NONE" || p.action == "DROP_CREATE"):
		err = errors.New("it does not exist; DOC_ACTION CREATE_IF_NOT_EXISTS or DROP_IF_EXISTS_AND_CREATE creates it")
	default:
		if exists && p.startsAfresh() {
			members = map[string]json.RawMessage{"_rev": members["_rev"]}
		}
		var added bool
		if added, err = p.addView(r, members); err == nil && (added || !exists) {
			_, err = db.docs.Put(ctx, id, members)
		}
	}
	return db.failed(fmt.Sprintf("preparing %s of", id), err)
}

// addView keeps a view that exists, as Talend does.
func (p *viewPlan) addView(r *component.Run, design map[string]json.RawMessage) (added bool, err error) {
	if !p.createView {
		return false, nil
	}
	views := map[string]json.RawMessage{}
	if text := design["views"]; text != nil && string(text) != "null" {
		if err := json.Unmarshal(text, &views); err != nil {
			return false, err
		}
	}
	name, wanted := p.view.Get(r), viewFunctions{p.mapper.Get(r), p.reducer.Get(r)}
	if text, found := views[name]; found {
		var kept viewFunctions
		if json.Unmarshal(text, &kept) != nil || kept.Map != wanted.Map || wanted.Reduce != "" && kept.Reduce != wanted.Reduce {
			r.Noticef("the view %s exists with other functions and is read as it is; DOC_ACTION DROP_IF_EXISTS_AND_CREATE replaces it", name)
		}
		return false, nil
	}
	if views[name], err = json.Marshal(wanted); err == nil {
		design["views"], err = json.Marshal(views)
	}
	return true, err
}

package console

import (
	"net/url"
	"strconv"

	"github.com/redrain/redrain/admin/internal/desk"
)

const pointsListed = 20

type setPage struct {
	Set desk.SetDetail
	desk.PointList
	// Form holds one point, which exists if "editing" is set.
	Search, Form *form
	Pager        pager
}

func (v *visit) setPage(f *form) (p setPage, err error) {
	query := v.r.URL.Query()
	p = setPage{Form: f, Search: newForm(url.Values{"q": {query.Get("q")}, "cursor": {query.Get("cursor")}})}
	if p.Set, err = v.desk.Set(v.ctx, v.actor, v.ref()); err != nil {
		return p, err
	}
	p.PointList, err = v.desk.Points(v.ctx, v.actor, desk.PointSearch{
		Ref: v.ref(), Text: p.Search.Get("q"), Page: desk.Page{Cursor: query.Get("cursor"), Limit: pointsListed},
	})
	p.Pager = p.Search.pager(p.NextCursor)
	return p, err
}

func showSet(v *visit) error {
	p, err := v.setPage(v.query())
	if err != nil {
		return err
	}
	return v.render("places-set", p)
}

func editPoint(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	notice, refusal := v.applyPoint(f)
	if refusal == nil {
		return v.redirect("/places/sets/"+url.PathEscape(v.ref().ID), notice)
	}
	p, err := v.setPage(f)
	if err != nil {
		return err
	}
	return v.reject(refusal, f, "places-set", p)
}

func (v *visit) applyPoint(f *form) (notice string, err error) {
	in := desk.PointEdit{
		PointRef: desk.PointRef{Ref: v.ref(), POI: f.Get("poi")},
		Name:     new(f.Get("name")), Lat: typedDegrees(f.Get("lat")), Lng: typedDegrees(f.Get("lng")), Datum: f.Get("datum"),
	}
	switch {
	case f.Get("remove") != "":
		_, err = v.desk.RemovePoint(v.ctx, v.actor, in.PointRef)
		return v.T("The point %s is removed.", in.POI), err
	case f.Get("editing") != "":
		_, err = v.desk.MovePoint(v.ctx, v.actor, in)
		return v.T("The point %s is saved.", in.POI), err
	}
	_, err = v.desk.AddPoint(v.ctx, v.actor, in)
	return v.T("The point %s is added.", in.POI), err
}

// typedDegrees returns nil for what is no number, which the desk refuses by name.
func typedDegrees(text string) *float64 {
	if degrees, err := strconv.ParseFloat(text, 64); err == nil {
		return &degrees
	}
	return nil
}

package places

import (
	"net/url"
	"strconv"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/places"
)

const pointsListed = 20

type setPage struct {
	Set places.SetDetail
	places.PointList
	// Form holds one point, which exists if "editing" is set.
	Search, Form *page.Form
	Pager        page.Pager
}

func loadSet(v *page.Visit, f *page.Form) (p setPage, err error) {
	query := v.R.URL.Query()
	p = setPage{Form: f, Search: page.NewForm(url.Values{"q": {query.Get("q")}, "cursor": {query.Get("cursor")}})}
	if p.Set, err = v.Places.Set(v.Ctx, v.Actor, v.Ref()); err != nil {
		return p, err
	}
	p.PointList, err = v.Places.Points(v.Ctx, v.Actor, places.PointSearch{
		Ref: v.Ref(), Text: p.Search.Get("q"), Page: action.Page{Cursor: query.Get("cursor"), Limit: pointsListed},
	})
	p.Pager = p.Search.Pager(p.NextCursor)
	return p, err
}

func showSet(v *page.Visit) error {
	p, err := loadSet(v, v.Query())
	if err != nil {
		return err
	}
	return v.Render("places-set", p)
}

func editPoint(v *page.Visit) error {
	f := v.Form
	notice, refusal := applyPoint(v, f)
	if refusal == nil {
		return v.Redirect("/places/sets/"+url.PathEscape(v.Ref().ID), notice)
	}
	p, err := loadSet(v, f)
	if err != nil {
		return err
	}
	return v.Reject(refusal, f, "places-set", p)
}

func applyPoint(v *page.Visit, f *page.Form) (notice string, err error) {
	in := places.PointEdit{
		PointRef: places.PointRef{Ref: v.Ref(), POI: f.Get("poi")},
		Name:     new(f.Get("name")), Lat: typedDegrees(f.Get("lat")), Lng: typedDegrees(f.Get("lng")), Datum: f.Get("datum"),
	}
	switch {
	case f.Get("remove") != "":
		_, err = v.Places.RemovePoint(v.Ctx, v.Actor, in.PointRef)
		return v.T("The point %s is removed.", in.POI), err
	case f.Get("editing") != "":
		_, err = v.Places.MovePoint(v.Ctx, v.Actor, in)
		return v.T("The point %s is saved.", in.POI), err
	}
	_, err = v.Places.AddPoint(v.Ctx, v.Actor, in)
	return v.T("The point %s is added.", in.POI), err
}

// typedDegrees returns nil for what is no number, which the service refuses by name.
func typedDegrees(text string) *float64 {
	if degrees, err := strconv.ParseFloat(text, 64); err == nil {
		return &degrees
	}
	return nil
}

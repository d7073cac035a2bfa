package places

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/poi"
)

const (
	pointsListed = 20
	// attributePrefix and an attribute's name, escaped so that it can be an element's id, name its field.
	attributePrefix = "attribute-"
)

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

// AttributeField is the form's field for one of the set's attributes.
func (p setPage) AttributeField(name string) page.Field {
	return p.Form.Field(attributePrefix+url.QueryEscape(name), name).As("textarea")
}

// EditLink fills the form with a point, for a browser that runs no scripts.
func (setPage) EditLink(point poi.SamplePoint) string {
	query := url.Values{"editing": {"on"}, "poi": {point.ID}, "name": {point.Name}, "lat": {fmt.Sprint(point.Lat)}, "lng": {fmt.Sprint(point.Lng)}}
	for name, value := range point.Attributes.Map() {
		query.Set(attributePrefix+url.QueryEscape(name), value)
	}
	return "?" + query.Encode()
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
		Attributes: typedAttributes(f),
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

func typedAttributes(f *page.Form) map[string]string {
	attributes := map[string]string{}
	for field := range f.Values {
		escaped, isAttribute := strings.CutPrefix(field, attributePrefix)
		if name, err := url.QueryUnescape(escaped); isAttribute && err == nil {
			attributes[name] = f.Get(field)
		}
	}
	if value := f.Get("new-value"); value != "" {
		attributes[f.Get("new-attribute")] = value
	}
	return attributes
}

// typedDegrees returns nil for what is no number, which the service refuses by name.
func typedDegrees(text string) *float64 {
	if degrees, err := strconv.ParseFloat(text, 64); err == nil {
		return &degrees
	}
	return nil
}

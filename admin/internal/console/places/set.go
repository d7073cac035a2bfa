package places

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/internal/ident"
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
	// Attributes are those that the form offers.
	Attributes []string
	// MadeID is for a point that is given none. A script numbers its points after it.
	MadeID string
}

// startSet asks for a name. The set exists only once it has a point.
func startSet(v *page.Visit) error {
	f := v.Form
	if !f.Values.Has("set") {
		return v.Render("places-new", f)
	}
	if refusal := v.Places.CheckNewSet(v.Ctx, v.Actor, action.Ref{ID: typedSet(f)}); refusal != nil {
		return v.Reject(refusal, f, "places-new", f)
	}
	return v.Redirect("/places/sets/"+typedSet(f)+"?new=on", "")
}

// typedSet joins words with hyphens, since an id has no spaces, and narrows full-width letters.
func typedSet(f *page.Form) string {
	return strings.Join(strings.Fields(width.Fold.String(f.Get("set"))), "-")
}

// loadSet shows a set that does not exist as an empty one, to an operator who is starting it.
func loadSet(v *page.Visit, f *page.Form, starting bool) (p setPage, err error) {
	query := v.R.URL.Query()
	p = setPage{Form: f, Search: page.NewForm(url.Values{"q": {query.Get("q")}, "cursor": {query.Get("cursor")}}), MadeID: newPointID(v.Now())}
	p.Set, err = v.Places.Set(v.Ctx, v.Actor, v.Ref())
	p.Attributes = offeredAttributes(v, p.Set.Attributes)
	if action.IsRefusal(err, action.CodeNotFound) && starting && v.Actor.MayOperate() && ident.Valid(v.Ref().ID) {
		p.Set.ID = v.Ref().ID
		return p, nil
	}
	if err != nil {
		return p, err
	}
	p.PointList, err = v.Places.Points(v.Ctx, v.Actor, places.PointSearch{
		Ref: v.Ref(), Text: p.Search.Get("q"), Page: action.Page{Cursor: query.Get("cursor"), Limit: pointsListed},
	})
	p.Pager = p.Search.Pager(p.NextCursor)
	return p, err
}

// newPointID starts with the time, so that lists and posters come in the order in which places were
// added. It is never made again, so a new place inherits no tries and no code from a removed one.
func newPointID(now time.Time) string {
	return strconv.FormatInt(now.Unix(), 36) + strings.ToLower(rand.Text()[:3])
}

// offeredAttributes suggests the usual two until a set has others.
func offeredAttributes(v *page.Visit, own []string) []string {
	usual := []string{v.T("address"), v.T("clue")}
	if slices.ContainsFunc(own, func(name string) bool { return !slices.Contains(usual, name) }) {
		return own
	}
	return usual
}

// AttributeField is the form's field for one of the set's attributes.
func (p setPage) AttributeField(name string) page.Field {
	return p.Form.Field(attributePrefix+url.QueryEscape(name), name).As("textarea")
}

// EditLink fills the form with a point, for a browser that runs no scripts.
func (setPage) EditLink(point poi.SamplePoint) string {
	query := url.Values{"editing": {"on"}, "poi": {point.ID}, "name": {point.Name}, "lat": {fmt.Sprint(point.Lat)}, "lng": {fmt.Sprint(point.Lng)}}
	query.Set("shown", query.Get("lat")+" "+query.Get("lng")+" wgs84")
	for name, value := range point.Attributes.Map() {
		query.Set(attributePrefix+url.QueryEscape(name), value)
	}
	return "?" + query.Encode()
}

func showSet(v *page.Visit) error {
	p, err := loadSet(v, v.Form, v.Form.Get("new") != "")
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
	p, err := loadSet(v, f, true)
	if err != nil {
		return err
	}
	return v.Reject(refusal, f, "places-set", p)
}

func applyPoint(v *page.Visit, f *page.Form) (notice string, err error) {
	in := places.PointEdit{
		PointRef: places.PointRef{Ref: v.Ref(), POI: f.Get("poi")},
		Name:     new(f.Get("name")), Lat: typedDegrees(f.Get("lat")), Lng: typedDegrees(f.Get("lng")), Datum: datumOfPoint(f),
		Attributes: typedAttributes(f),
	}
	in.POI = cmp.Or(in.POI, f.Get("made-id"))
	called := fmt.Sprintf("%.60s", cmp.Or(*in.Name, in.POI))
	switch {
	case f.Get("remove") != "":
		_, err = v.Places.RemovePoint(v.Ctx, v.Actor, in.PointRef)
		return v.T("The point %s is removed.", called), action.UnlessRefused(err, action.CodeNotFound) // it may have been sent twice
	case f.Get("editing") != "":
		_, err = v.Places.MovePoint(v.Ctx, v.Actor, in)
		return v.T("The point %s is saved.", called), err
	}
	_, err = v.Places.PlacePoint(v.Ctx, v.Actor, in)
	return v.T("The point %s is added.", called), err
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

// datumOfPoint is the chosen datum only for numbers that were typed. Those that the page filled
// in keep the datum that it wrote them in, so that choosing another never moves a point.
func datumOfPoint(f *page.Form) string {
	if datum, untouched := strings.CutPrefix(f.Get("shown"), f.Get("lat")+" "+f.Get("lng")+" "); untouched {
		return datum
	}
	return f.Get("datum")
}

// typedDegrees returns nil for what is no number, which the service refuses by name.
// Degrees have no thousands, so a comma is a decimal point.
func typedDegrees(text string) *float64 {
	text = strings.NewReplacer("。", ".", ",", ".", "−", "-").Replace(strings.TrimSuffix(width.Fold.String(text), "°"))
	if degrees, err := strconv.ParseFloat(text, 64); err == nil {
		return &degrees
	}
	return nil
}

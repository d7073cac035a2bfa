package uploads

import (
	"cmp"
	"context"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/ident"
)

// UploadSettings say where a file goes and how to read it. Those left empty are detected from the file.
type UploadSettings struct {
	Set         string `json:"set,omitempty" query:"set" doc:"For POIs and rain, and required."`
	Append      bool   `json:"append,omitempty" query:"append" doc:"Add to the set instead of replacing it."`
	SkipInvalid bool   `json:"skip_invalid,omitempty" query:"skip_invalid" doc:"Leave out bad rows of POIs."`
	AllowShrink bool   `json:"allow_shrink,omitempty" query:"allow_shrink" doc:"Let bad rows cost a set in use most of its points."`
	Columns     string `json:"columns,omitempty" query:"columns" doc:"For POIs: any of id=A,name=B,lat=C,lng=D,point=E,district=F, by name or number from 1."`
	Order       string `json:"order,omitempty" query:"order" doc:"lat,lng or lng,lat."`
	Datum       string `json:"datum,omitempty" query:"datum" doc:"wgs84, gcj02 or bd09."`
	Sheet       string `json:"sheet,omitempty" query:"sheet"`
	Encoding    string `json:"encoding,omitempty" query:"encoding"`

	Attributes string   `json:"attributes,omitempty" query:"attributes" doc:"For POIs: the columns that players can see, as A,B or NAME=A. By default those that the set has already; - for none."`
	Where      []string `json:"where,omitempty" query:"where" doc:"For POIs: each is COLUMN=VALUE. A row is taken if it has one of the values of each column."`

	IDProperty   string `json:"id_property,omitempty" query:"id_property" doc:"For districts."`
	NameProperty string `json:"name_property,omitempty" query:"name_property" doc:"For districts."`

	Campaign string `json:"campaign,omitempty" query:"campaign" doc:"For codes, and required."`
	Prize    string `json:"prize,omitempty" query:"prize" doc:"For codes, and required."`
	Column   string `json:"column,omitempty" query:"column" doc:"For codes, by name or number from 1."`

	Rain *RainSettings `json:"rain,omitempty" doc:"For rain, and required."`
}

func (s *Service) checkSettings(ctx context.Context, actor action.Actor, kind string, settings UploadSettings) error {
	if err := settings.check(kind); err != nil || kind != kindCodes {
		return err
	}
	list, err := s.campaigns.CodePrizes(ctx, actor)
	for _, prize := range list.Prizes {
		if prize.Campaign == settings.Campaign && prize.Prize == settings.Prize {
			return nil
		}
	}
	return cmp.Or(err, action.Invalid("prize", "admin:bad_code_prize", "must be a coupon of a published campaign that takes a partner's codes"))
}

func (s UploadSettings) check(kind string) error {
	switch {
	case kind == kindRain && s.Rain == nil:
		return action.Invalid("rain", "rain:no_settings", "is required; rain has no file, and starts with POST /sets/{id}/generate")
	case kind != kindPOIs && kind != kindDistricts && kind != kindCodes && kind != kindRain:
		return action.Invalid("kind", "admin:bad_kind", "must be pois, districts or codes")
	case s.misplaced(kind) != "":
		return action.Invalid(s.misplaced(kind), "admin:misplaced_setting", "is no setting of %s", kind)
	case (kind == kindPOIs || kind == kindRain) && !ident.Valid(s.Set):
		return places.ErrBadSetName
	case s.Order != "" && s.Order != "lat,lng" && s.Order != "lng,lat":
		return action.Invalid("order", "admin:bad_order", "must be lat,lng or lng,lat")
	}
	_, err := places.ReadDatum(s.Datum)
	return err
}

// misplaced names the first setting that is given and does not apply to the kind, or returns "".
func (s UploadSettings) misplaced(kind string) string {
	unless := func(fits, given bool, name string) string {
		if given && !fits {
			return name
		}
		return ""
	}
	pois, districts, codes, rain := kind == kindPOIs, kind == kindDistricts, kind == kindCodes, kind == kindRain
	return cmp.Or(
		unless(rain, s.Rain != nil, "rain"), unless(!rain, s.Encoding != "", "encoding"),
		unless(pois || rain, s.Set != "", "set"), unless(pois, s.Append, "append"), unless(pois, s.Columns != "", "columns"),
		unless(pois, s.SkipInvalid, "skip_invalid"), unless(pois, s.AllowShrink, "allow_shrink"),
		unless(pois, s.Attributes != "", "attributes"), unless(pois, len(s.Where) > 0, "where"),
		unless(pois || districts, s.Order != "", "order"), unless(pois || districts, s.Datum != "", "datum"), unless(pois || codes, s.Sheet != "", "sheet"),
		unless(districts, s.IDProperty != "", "id_property"), unless(districts, s.NameProperty != "", "name_property"),
		unless(codes, s.Campaign != "", "campaign"), unless(codes, s.Prize != "", "prize"), unless(codes, s.Column != "", "column"))
}

// statedDatum is nil if none was given, which leaves it to the file.
func (s UploadSettings) statedDatum() *geo.Datum {
	if datum, err := geo.ParseDatum(s.Datum); err == nil && s.Datum != "" {
		return &datum
	}
	return nil
}

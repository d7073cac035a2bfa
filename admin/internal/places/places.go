// Package places is what operators do with sets of POIs and with districts:
// import, list, draw, edit, export and delete them.
package places

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/admin/internal/auth"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/ident"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// ErrBadSetName refuses the field set.
var ErrBadSetName = action.Invalid("set", "admin:bad_set_name", "must be 1 to 64 letters from a to z, digits, _ or -")

var errSetExists = message.New("rain:set_exists", "a set has this name already; choose another")

// Service acts on sets and districts.
type Service struct {
	places    *poi.Store
	ledger    *lottery.Ledger
	auth      *auth.Service
	now       func() time.Time
	logger    *slog.Logger
	audit     *audit.Log
	published *campaigns.Published
	outlines  outlineCache
}

// New returns the service.
func New(stores action.Stores, log *audit.Log, published *campaigns.Published, auth *auth.Service) *Service {
	return &Service{places: stores.Places, ledger: stores.Ledger, auth: auth, now: stores.Now, logger: stores.Logger, audit: log, published: published}
}

// Routes returns the service's part of the API.
func (s *Service) Routes() []action.Binding {
	return []action.Binding{
		action.BindNoInput(listSets, s.Sets),
		action.Bind(readSet, s.Set),
		action.Bind(exportSet, s.export),
		action.Bind(startSet, s.start),
		action.Bind(deleteSet, s.DeleteSet),
		action.Bind(searchPoints, s.Points),
		action.Bind(addPoint, s.AddPoint),
		action.Bind(movePoint, s.MovePoint),
		action.Bind(removePoint, s.RemovePoint),
		action.Bind(convertPosition, s.convert),
		action.Bind(listDistricts, s.Districts),
		action.Bind(deleteDistricts, s.DeleteDistricts),
		action.Bind(readOutlines, s.Outlines),
		action.BindNoInput(readParents, s.parents),
		action.Bind(sketchSet, s.sketch),
	}
}

// SetList holds all sets, by id.
type SetList struct {
	Sets []poi.Set `json:"sets"`
}

var listSets = action.Route("GET /sets", action.View, "List the sets of POIs")

// Sets lists the sets of POIs.
func (s *Service) Sets(ctx context.Context, actor action.Actor) (SetList, error) {
	if err := listSets.Check(actor); err != nil {
		return SetList{}, err
	}
	sets, err := s.places.Sets(ctx)
	return SetList{sets}, err
}

// SetDetail is a set and what depends on it.
type SetDetail struct {
	poi.Set
	UsedBy     []string    `json:"used_by" doc:"The published campaigns that use it and have not ended, or whose coupons may still be redeemed there. Archived ones count."`
	Attributes []string    `json:"attributes" doc:"The names of those that its points have."`
	Reading    poi.Reading `json:"reading" doc:"The settings of the file that last replaced it. Send them with an upload to read another file alike."`
}

// FitsSheet reports whether the set can be exported as a workbook.
func (s SetDetail) FitsSheet() bool { return s.Points <= action.MaxSheetRows }

var readSet = action.Route("GET /sets/{id}", action.View, "Read a set, and what uses it")

// Set describes one set.
func (s *Service) Set(ctx context.Context, actor action.Actor, ref action.Ref) (SetDetail, error) {
	if err := readSet.Check(actor); err != nil {
		return SetDetail{}, err
	}
	set, err := s.findSet(ctx, ref.ID)
	if err != nil || set.ID == "" {
		return SetDetail{}, cmp.Or(err, placeRefusal(poi.ErrNoSet))
	}
	names, err := s.places.AttributeNames(ctx, set.ID)
	if err != nil {
		return SetDetail{}, err
	}
	reading, err := s.places.Reading(ctx, set.ID)
	if err != nil {
		return SetDetail{}, err
	}
	usedBy, err := s.campaignsOn(ctx, set.ID)
	return SetDetail{set, append([]string{}, usedBy...), append([]string{}, names...), reading}, err
}

// CheckNewSet refuses a name that is bad or taken.
func (s *Service) CheckNewSet(ctx context.Context, actor action.Actor, ref action.Ref) error {
	if err := addPoint.Check(actor); err != nil {
		return err
	}
	if !ident.Valid(ref.ID) {
		return ErrBadSetName
	}
	set, err := s.findSet(ctx, ref.ID)
	if set.ID != "" {
		return action.RefuseFor(action.CodeInvalid, "set", errSetExists)
	}
	return err
}

// setExport asks for a set as a file.
type setExport struct {
	action.Ref
	Format string `query:"format" choices:"csv xlsx" doc:"csv, which is the default, or xlsx."`
	Datum  string `query:"datum" doc:"wgs84, which is the default, gcj02 or bd09."`
}

var exportSet = action.Route("GET /sets/{id}/export", action.View, "Download a set")

// export returns a set as a file, which is read as it is written.
func (s *Service) export(ctx context.Context, actor action.Actor, in setExport) (action.Download, error) {
	if err := exportSet.Check(actor); err != nil {
		return action.Download{}, err
	}
	set, err := s.Set(ctx, actor, in.Ref)
	if err != nil {
		return action.Download{}, err
	}
	datum, err := ReadDatum(in.Datum)
	format := cmp.Or(in.Format, "csv")
	switch {
	case err != nil:
		return action.Download{}, err
	case format != "csv" && format != "xlsx":
		return action.Download{}, action.Invalid("format", "admin:bad_format", "must be csv or xlsx")
	case format == "xlsx" && !set.FitsSheet():
		return action.Download{}, action.Invalid("format", "admin:too_many_points", "must be csv for a set with more points than a sheet of Excel has rows")
	}
	return action.Download{Name: set.ID + "." + format, Logger: s.logger, Write: func(out io.Writer) error {
		return s.places.ExportPOIs(ctx, out, poi.ExportOptions{Set: set.ID, Datum: datum, Format: format})
	}}, nil
}

// ReadDatum parses the field datum, which is WGS-84 if empty.
func ReadDatum(name string) (geo.Datum, error) {
	datum, err := geo.ParseDatum(name)
	if err != nil {
		return 0, action.Invalid("datum", "admin:bad_datum", "must be wgs84, gcj02 or bd09")
	}
	return datum, nil
}

// findSet returns the zero value if there is no such set.
func (s *Service) findSet(ctx context.Context, id string) (poi.Set, error) {
	sets, err := s.places.Sets(ctx)
	if i := slices.IndexFunc(sets, func(set poi.Set) bool { return set.ID == id }); i >= 0 {
		return sets[i], err
	}
	return poi.Set{}, err
}

// placeRefusal turns the store's errors about a request into refusals.
func placeRefusal(err error) error {
	switch {
	case errors.Is(err, poi.ErrNoSet):
		return action.Refuse(action.CodeNotFound, "admin:no_set", "there is no such set")
	case errors.Is(err, poi.ErrBadID):
		return action.Invalid("poi", "admin:bad_point_id", "%s", poi.ErrBadID)
	case errors.Is(err, poi.ErrBadName):
		return action.Invalid("name", "admin:bad_point_name", "%s", poi.ErrBadName)
	case errors.Is(err, poi.ErrTooManyAttributes):
		return action.RefuseFor(action.CodeInvalid, "attributes", poi.ErrTooManyAttributes)
	case errors.Is(err, poi.ErrLastPoint):
		return action.Refuse(codeLastPoint, "admin:last_point", "%s", poi.ErrLastPoint)
	}
	return err
}

package campaigns

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi"
)

// Poster is what is put up at a place, for players to scan or type.
type Poster struct {
	POI  string `json:"poi"`
	Name string `json:"name"`
	Code string `json:"code"`
	URL  string `json:"url" doc:"A path on the players' address."`
}

func posterOf(campaign, task string, place poi.Details, code string) Poster {
	link := "/play?campaign=" + url.QueryEscape(campaign) + "&task=" + url.QueryEscape(task) + "&poi=" + url.QueryEscape(place.ID) + "&code=" + url.QueryEscape(code)
	return Poster{place.ID, place.Name, code, link}
}

// PosterRequest names a task, and the form of the table of its posters.
type PosterRequest struct {
	action.Ref
	Task   string `query:"task" doc:"Required."`
	Format string `query:"format" doc:"csv, which is the default, xlsx or json."`
}

var exportPosters = action.Route("GET /campaigns/{id}/posters/file", action.Operate, "Download the code and the link of each place of a task").
	Audited("posters.export", "Exported the codes of posters")

// DownloadPosters offers what [Service.ExportPosters] writes.
func (s *Service) DownloadPosters(ctx context.Context, actor action.Actor, in PosterRequest) (action.Download, error) {
	return action.Download{
		Name: in.ID + "-" + in.Task + "-posters." + cmp.Or(in.Format, "csv"), Logger: s.logger,
		Write: func(out io.Writer) error { return s.ExportPosters(ctx, actor, out, in) },
	}, exportPosters.Check(actor)
}

// ExportPosters writes a row for each place of a task. It is audited, since whoever has the codes can draw without going there.
func (s *Service) ExportPosters(ctx context.Context, actor action.Actor, out io.Writer, in PosterRequest) error {
	return s.audit.Record(ctx, actor, exportPosters, in.ID+"/"+in.Task, func() (audit.Effect, error) {
		written, err := s.writePosters(ctx, out, in)
		return audit.Changed(nil, map[string]int{"posters": written}), err
	})
}

func (s *Service) writePosters(ctx context.Context, out io.Writer, in PosterRequest) (written int, err error) {
	revision, task, err := s.taskWithPlaces(ctx, in.ID, in.Task)
	if err := cmp.Or(err, action.CheckChoice("format", in.Format, "csv", "xlsx", "json")); err != nil {
		return 0, err
	}
	code, err := s.ledger.PointCodes(ctx, in.ID, in.Task)
	if err != nil {
		return 0, err
	}
	rows, err := table.NewWriter(out, in.Format, "posters", []string{"poi", "name", "code", "url"})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for place, err := range s.livePlaces(ctx, revision, task) {
		if err != nil {
			return written, err
		}
		poster := posterOf(in.ID, in.Task, place.Details, code(place.ID))
		rows.Text(poster.POI, poster.Name, poster.Code, poster.URL)
		if err := rows.EndRow(); err != nil {
			return written, err
		}
		written++
	}
	return written, rows.Finish()
}

var renewCode = action.Route("POST /campaigns/{id}/places/renew-code", action.Operate, "Give one place another code, so that its old poster stops working").
	Audited("place.renew_code", "Renewed the code of a place")

// RenewCode gives a place another code, and returns its new poster. The audit log gets neither code, since viewers read it.
func (s *Service) RenewCode(ctx context.Context, actor action.Actor, in PlaceRef) (Poster, error) {
	var place poi.Details
	err := s.audit.Record(ctx, actor, renewCode, in.subject(), func() (_ audit.Effect, err error) {
		if place, err = s.findPlace(ctx, in); err == nil {
			err = s.ledger.RenewPointCode(ctx, in.point())
		}
		return audit.Changed(nil, nil), err
	})
	if err != nil {
		return Poster{}, err
	}
	code, err := s.ledger.PointCodes(ctx, in.ID, in.Task)
	if err != nil {
		return Poster{}, err
	}
	return posterOf(in.ID, in.Task, place, code(in.POI)), nil
}

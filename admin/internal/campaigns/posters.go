package campaigns

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"net/url"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/admin/internal/poster"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/internal/web"
	"github.com/redrain/redrain/poi"
)

// Poster is what is put up at a place, for players to scan or type.
type Poster struct {
	POI  string `json:"poi"`
	Name string `json:"name"`
	Code string `json:"code"`
	URL  string `json:"url" doc:"It starts with --public-url, or is a path."`
}

func (s *Service) posterOf(campaign, task string, place poi.Details, code string) Poster {
	link := poster.CampaignLink(s.address, campaign) + "&task=" + url.QueryEscape(task) + "&poi=" + url.QueryEscape(place.ID)
	if code != "" {
		link += "&code=" + url.QueryEscape(code)
	}
	return Poster{place.ID, place.Name, code, link}
}

// Address returns the one that players use, or "" if it is not known.
func (s *Service) Address() web.PublicURL { return s.address }

// OrAt returns the service with an address to use if the server was given none.
func (s *Service) OrAt(address web.PublicURL) *Service {
	placed := *s
	placed.address = cmp.Or(s.address, address)
	return &placed
}

// PosterRequest names a task, which of its posters are wanted, and in what form.
type PosterRequest struct {
	action.Ref
	Task     string `query:"task,required"`
	Format   string `query:"format" choices:"csv xlsx json html" doc:"csv, which is the default, xlsx, json, or html for sheets to print, which needs --public-url."`
	POI      string `query:"poi" doc:"Only this place."`
	From     int    `query:"from" doc:"The first poster, counting from 1 in the order of the places' ids."`
	Limit    int    `query:"limit" doc:"At most so many; all by default."`
	Language string `query:"language" choices:"en zh zh-Hans" doc:"For html: en or zh. By default that of the campaign's name and introduction."`
	Layout   string `query:"layout" choices:"sheet cards" doc:"For html: sheet, which is the default, or cards, four to a page."`
}

func (in PosterRequest) check() error {
	switch onlyForSheets := in.Language + in.Layout; {
	case in.From < 0:
		return action.Invalid("from", "poster:negative", "must be a whole number from 1")
	case in.Limit < 0:
		return action.Invalid("limit", "poster:negative", "must be a whole number from 1")
	case in.POI != "" && in.From > 1:
		return action.Invalid("from", "poster:range_of_one", "does not go with poi, which names one place")
	case onlyForSheets != "" && in.Format != "html":
		return action.Invalid("format", "poster:not_sheets", "must be html for a language or a layout")
	}
	return cmp.Or(action.CheckChoice("format", in.Format, "csv", "xlsx", "json", "html"), checkLanguage(in.Language), action.CheckChoice("layout", in.Layout, "sheet", "cards"))
}

var exportPosters = action.Route("GET /campaigns/{id}/posters/file", action.Operate, "Download a task's posters, as sheets to print or as a table of codes and links").
	Audited("posters.export", "Exported the codes of posters",
		"Exported the codes of posters for {task} of {campaign}[ ({posters} in all)]")

// DownloadPosters offers what [Service.ExportPosters] writes.
func (s *Service) DownloadPosters(ctx context.Context, actor action.Actor, in PosterRequest) (action.Download, error) {
	return action.Download{
		Name: in.ID + "-" + in.Task + "-posters." + cmp.Or(in.Format, "csv"), Logger: s.logger,
		Write: func(out io.Writer) error { return s.ExportPosters(ctx, actor, out, in) },
	}, exportPosters.Check(actor)
}

// ExportPosters writes a row or a sheet for each place of a task.
func (s *Service) ExportPosters(ctx context.Context, actor action.Actor, out io.Writer, in PosterRequest) error {
	return s.withPosters(ctx, actor, in, func(design poster.Design, places posterPlaces) (err error) {
		if in.Format != "html" {
			return writePosterTable(out, in.Format, places)
		}
		if design.Look, err = s.lookOf(ctx, design.Campaign); err != nil {
			return err
		}
		return design.WriteFile(out, places)
	})
}

// PosterPages are some of a task's posters, for a page that loads [Service.PosterStyle].
type PosterPages struct {
	poster.Design
	Markup string
	Count  int
	// More says that posters follow these.
	More bool
}

// PosterPages lays out the posters of a request that has a limit.
func (s *Service) PosterPages(ctx context.Context, actor action.Actor, in PosterRequest) (pages PosterPages, err error) {
	shown := in.Limit
	in.Format, in.Limit = "html", shown+1
	err = s.withPosters(ctx, actor, in, func(design poster.Design, places posterPlaces) (err error) {
		if design.Look, err = s.lookOf(ctx, design.Campaign); err != nil {
			return err
		}
		var markup strings.Builder
		err = design.WritePages(&markup, func(yield func(poster.Place, error) bool) {
			for place, err := range places {
				if pages.More = pages.Count == shown && err == nil; pages.More || !yield(place, err) {
					return
				}
				pages.Count++
			}
		})
		pages.Design, pages.Markup = design, markup.String()
		return err
	})
	return pages, err
}

// PosterStyle returns the style sheet of a campaign's posters, with its colour and pictures.
func (s *Service) PosterStyle(ctx context.Context, actor action.Actor, campaign action.Ref) (string, error) {
	revision, err := s.Terms(ctx, actor, campaign)
	if err != nil {
		return "", err
	}
	look, err := s.lookOf(ctx, revision.Campaign)
	return look.Style(), err
}

// lookOf leaves out a picture that was not uploaded, since the server fetches nothing on a file's say-so.
func (s *Service) lookOf(ctx context.Context, c *config.Campaign) (poster.Look, error) {
	read := func(link string) (image poster.Image, err error) {
		if link != "" {
			image.Data, image.ContentType, err = s.pictures.Read(ctx, link)
		}
		return image, action.UnlessRefused(err)
	}
	logo, logoErr := read(c.Page.Logo)
	picture, pictureErr := read(c.Page.Picture)
	return poster.Look{Colour: c.Page.Colour, Logo: logo, Picture: picture}, cmp.Or(logoErr, pictureErr)
}

type posterPlaces = iter.Seq2[poster.Place, error]

// withPosters checks a request, and hands its posters to use. That is audited, since whoever has the codes can draw without going there.
func (s *Service) withPosters(ctx context.Context, actor action.Actor, in PosterRequest, use func(poster.Design, posterPlaces) error) error {
	return s.audit.Record(ctx, actor, exportPosters, in.ID+"/"+in.Task, func() (audit.Effect, error) {
		revision, task, err := s.taskWithPlaces(ctx, in.ID, in.Task)
		if err := cmp.Or(err, in.check()); err != nil {
			return audit.Effect{}, err
		}
		if in.Format == "html" && s.address == "" {
			return audit.Effect{}, action.Refuse(action.CodeInvalid, "poster:no_address", "a poster needs the whole address that players use; give --public-url, such as https://play.example.com")
		}
		code := func(string) string { return "" }
		if task.Claim.NeedsCode() || in.Format != "html" { // a table is one of codes, so the ledger refuses a task without any
			if code, err = s.ledger.PointCodes(ctx, in.ID, in.Task); err != nil {
				return audit.Effect{}, err
			}
		}
		places, err := s.choosePlaces(ctx, revision, task, in)
		if err != nil {
			return audit.Effect{}, err
		}
		written := 0
		design := poster.Design{Campaign: revision.Campaign, Task: task, Address: s.address, Language: in.Language, Cards: in.Layout == "cards"}
		err = use(design, func(yield func(poster.Place, error) bool) {
			for place, err := range places {
				p := s.posterOf(in.ID, in.Task, place, code(place.ID))
				if !yield(poster.Place{ID: p.POI, Name: p.Name, Code: p.Code, URL: p.URL}, err) {
					return
				}
				written++
			}
		})
		return audit.Changed(nil, map[string]int{"posters": written}), err
	})
}

// choosePlaces yields the one place or the range that a request names. An error comes last.
func (s *Service) choosePlaces(ctx context.Context, revision *config.Revision, task *config.Task, in PosterRequest) (iter.Seq2[poi.Details, error], error) {
	if in.POI != "" {
		place, err := s.findPlace(ctx, PlaceRef{in.Ref, in.Task, in.POI})
		return func(yield func(poi.Details, error) bool) { yield(place, nil) }, err
	}
	return func(yield func(poi.Details, error) bool) {
		position, first := 0, max(1, in.From)
		for place, err := range s.livePlaces(ctx, revision, task) {
			if position++; position < first && err == nil {
				continue
			}
			if !yield(place.Details, err) || position-first+1 == in.Limit {
				return
			}
		}
	}, nil
}

func writePosterTable(out io.Writer, format string, places posterPlaces) (err error) {
	rows, err := table.NewWriter(out, format, "posters", []string{"poi", "name", "code", "url"})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for place, err := range places {
		if err != nil {
			return err
		}
		rows.Text(place.ID, place.Name, place.Code, place.URL)
		if err := rows.EndRow(); err != nil {
			return err
		}
	}
	return rows.Finish()
}

var renewCode = action.Route("POST /campaigns/{id}/places/renew-code", action.Operate, "Give one place another code, so that its old poster stops working").
	Audited("place.renew_code", "Renewed the code of a place", "Renewed the code of {place} in {task} of {campaign}")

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
	return s.posterOf(in.ID, in.Task, place, code(in.POI)), nil
}

package console

import (
	"github.com/redrain/redrain/admin/internal/desk"
)

const uploadsListed = 8

func placePages() []page {
	view, operate := desk.Actor.MayView, desk.Actor.MayOperate
	return []page{
		{"GET /places", view, showPlaces},
		{"GET /places/sets/{id}", view, showSet},
		{"POST /places/sets/{id}", operate, editPoint},
		{"GET /places/upload", operate, showUploadForm},
		{"POST /places/upload", operate, receiveUpload},
		{"GET /places/uploads/{id}", operate, showUpload},
		{"POST /places/uploads/{id}", operate, steerUpload},
	}
}

type placesPage struct {
	desk.SetList
	desk.UploadList
	DistrictCount int
	Pager         pager
}

func showPlaces(v *visit) (err error) {
	var p placesPage
	if p.SetList, err = v.desk.Sets(v.ctx, v.actor); err != nil {
		return err
	}
	outlines, err := v.desk.Outlines(v.ctx, v.actor, desk.MapView{})
	if err != nil {
		return err
	}
	p.DistrictCount = len(outlines.Districts)
	if f := v.query(); v.actor.MayOperate() {
		if p.UploadList, err = v.desk.Uploads(v.ctx, v.actor, desk.Page{Cursor: f.Get("cursor"), Limit: uploadsListed}); err != nil {
			return err
		}
		p.Pager = f.pager(p.NextCursor)
	}
	return v.render("places", p)
}

package desk

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
)

type draftRow struct {
	ID            string `db:"id,key"`
	Version       int64  `db:"version"`
	Campaign      string `db:"campaign"`
	Name          string `db:"name"`
	BaseCampaign  string `db:"base_campaign"`
	BaseRevision  int64  `db:"base_revision"`
	SavedBy       string `db:"saved_by"`
	SavedAtMillis int64  `db:"saved_at"`
	Content       []byte `db:"content"`
}

var draftTable = sqldb.NewTable[draftRow]("campaign_drafts")

// DraftSummary is a draft in a list.
type DraftSummary struct {
	ID       string    `json:"id"`
	Version  int64     `json:"version" doc:"Grows with every save."`
	Campaign string    `json:"campaign" doc:"The id in the file."`
	Name     string    `json:"name"`
	Base     int64     `json:"base" doc:"The revision of that campaign from which it started, or 0."`
	SavedBy  string    `json:"saved_by"`
	SavedAt  time.Time `json:"saved_at"`
}

// DraftList holds all drafts, the last saved first.
type DraftList struct {
	Drafts []DraftSummary `json:"drafts"`
}

// Draft is a campaign file that players do not see. It may be incomplete or wrong.
type Draft struct {
	DraftSummary
	File     string           `json:"file"`
	Problems []config.Problem `json:"problems" doc:"What keeps it from being published."`
}

func (r draftRow) summary() DraftSummary {
	return DraftSummary{r.ID, r.Version, r.Campaign, r.Name, r.baseOf(r.Campaign), r.SavedBy, time.UnixMilli(r.SavedAtMillis).UTC()}
}

// baseOf is 0 for any campaign but the one that the draft started from.
func (r draftRow) baseOf(campaign string) int64 {
	if campaign != r.BaseCampaign {
		return 0
	}
	return r.BaseRevision
}

// Drafts lists the drafts, the last saved first.
func (d *Desk) Drafts(ctx context.Context, actor Actor) (DraftList, error) {
	if err := actor.require(view); err != nil {
		return DraftList{}, err
	}
	var rows []draftRow
	err := d.db.SelectContext(ctx, &rows, `SELECT id, version, campaign, name, base_campaign, base_revision, saved_by, saved_at
		FROM campaign_drafts ORDER BY saved_at DESC, id`)
	return DraftList{describeAll(rows, draftRow.summary)}, err
}

// Draft returns a draft, checked against the places as they are now.
func (d *Desk) Draft(ctx context.Context, actor Actor, ref Ref) (Draft, error) {
	if err := actor.require(view); err != nil {
		return Draft{}, err
	}
	row, err := d.readDraft(ctx, ref.ID)
	if err != nil {
		return Draft{}, err
	}
	campaign, err := config.Parse(row.Content)
	if err == nil {
		err = d.publisher.checkDraft(ctx, campaign)
	}
	problems, refused := errors.AsType[config.Problems](err)
	if err != nil && !refused {
		return Draft{}, err
	}
	return Draft{row.summary(), string(row.Content), append([]config.Problem{}, problems...)}, nil
}

func (d *Desk) readDraft(ctx context.Context, id string) (row draftRow, err error) {
	err = d.db.Read(ctx, func(tx *sqldb.Tx) error {
		row, err = onlyDraft(draftTable.Find(ctx, tx, draftRow{ID: id}))
		return err
	})
	return row, err
}

func onlyDraft(rows []draftRow, err error) (draftRow, error) {
	switch {
	case err != nil:
		return draftRow{}, err
	case len(rows) == 0:
		return draftRow{}, refuse(codeNotFound, "there is no such draft; it may have been published or discarded")
	}
	return rows[0], nil
}

// fill takes a file, and keeps the old labels while it cannot be read.
func (r *draftRow) fill(file string, actor Actor, now time.Time) {
	r.Version, r.Content, r.SavedBy, r.SavedAtMillis = r.Version+1, append([]byte{}, file...), actor.Name, now.UnixMilli()
	if outline, err := config.ReadOutline(r.Content); err == nil {
		r.Campaign, r.Name = fmt.Sprintf("%.64s", outline.Get("id")), fmt.Sprintf("%.200s", outline.Get("name"))
	}
}

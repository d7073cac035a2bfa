package desk

import (
	"context"
	"crypto/rand"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
)

const maxDrafts = 500

// NewDraft starts a draft from a file or from a published campaign.
type NewDraft struct {
	File     string `json:"file,omitempty" doc:"A campaign file, YAML or JSON. It need not be valid."`
	From     string `json:"from,omitempty" doc:"The campaign that the draft changes. Without a file, it starts as that campaign."`
	Revision int64  `json:"revision,omitempty" doc:"Start with the terms of this earlier revision."`
	CloneAs  string `json:"clone_as,omitempty" doc:"Make a new campaign with this id, and leave the other as it is."`
}

// DraftVersion names a draft as someone last saw it.
type DraftVersion struct {
	Ref
	Version int64 `json:"version" doc:"The one last read. Any other is refused as stale."`
}

// DraftEdit replaces a draft's file.
type DraftEdit struct {
	DraftVersion
	File string `json:"file"`
}

// AddDraft stores a new draft.
func (d *Desk) AddDraft(ctx context.Context, actor Actor, in NewDraft) (DraftSummary, error) {
	row := draftRow{ID: strings.ToLower(rand.Text()[:12])}
	err := d.record(ctx, actor, deed{operate, "draft.add", row.ID}, func() (effect, error) {
		file, err := d.startingFile(ctx, in, &row)
		if err != nil {
			return effect{}, err
		}
		row.fill(file, actor, d.now())
		err = d.db.Write(ctx, func(tx *sqldb.Tx) error { return insertDraft(ctx, tx, row) })
		return draftEffect(draftRow{}, row), err
	})
	return row.summary(), err
}

func insertDraft(ctx context.Context, tx *sqldb.Tx, row draftRow) error {
	var drafts int
	if err := tx.GetContext(ctx, &drafts, "SELECT COUNT(*) FROM campaign_drafts"); err != nil {
		return err
	}
	if drafts >= maxDrafts {
		return refuse(codeInvalid, "there are %d drafts already; discard some", maxDrafts)
	}
	return draftTable.Insert(ctx, tx, row)
}

// startingFile also notes the draft's base.
func (d *Desk) startingFile(ctx context.Context, in NewDraft, row *draftRow) (string, error) {
	switch {
	case (in.File != "" || in.From == "") && (in.CloneAs != "" || in.Revision != 0):
		return "", invalid("from", "must come without a file, for clone_as or revision")
	case in.From == "":
		return in.File, checkDraftFile(in.File)
	}
	source, err := d.publisher.Published(ctx, in.From)
	if err != nil {
		return "", err
	}
	if in.CloneAs == "" {
		row.BaseCampaign, row.BaseRevision = in.From, source.Number
	}
	if in.File != "" {
		return in.File, checkDraftFile(in.File)
	}
	if in.Revision != 0 {
		if source, err = d.revision(ctx, in.From, in.Revision); err != nil {
			return "", err
		}
	}
	terms := *source.Campaign
	if in.CloneAs != "" {
		terms.ID = in.CloneAs
	}
	return string(terms.YAML()), nil
}

func checkDraftFile(file string) error {
	if strings.TrimSpace(file) == "" || len(file) > config.MaxFileBytes || !utf8.ValidString(file) {
		return invalid("file", "must be UTF-8 text of at most %d MiB, and not empty", config.MaxFileBytes>>20)
	}
	return nil
}

// SaveDraft stores a file as it is, unless someone else has saved first.
func (d *Desk) SaveDraft(ctx context.Context, actor Actor, in DraftEdit) (DraftSummary, error) {
	var before, after draftRow
	err := d.record(ctx, actor, deed{operate, "draft.save", in.ID}, func() (effect, error) {
		err := checkDraftFile(in.File)
		if err == nil {
			before, err = d.readDraftAt(ctx, in.DraftVersion)
		}
		if after = before; err != nil || string(before.Content) == in.File {
			return effect{}, err
		}
		after.fill(in.File, actor, d.now())
		err = d.changeDraft(ctx, in.DraftVersion, func(tx *sqldb.Tx) error { return draftTable.Upsert(ctx, tx, after) })
		return draftEffect(before, after), err
	})
	return after.summary(), err
}

// DiscardDraft deletes a draft, unless someone has saved it meanwhile.
func (d *Desk) DiscardDraft(ctx context.Context, actor Actor, in DraftVersion) (DraftSummary, error) {
	var row draftRow
	err := d.record(ctx, actor, deed{operate, "draft.discard", in.ID}, func() (_ effect, err error) {
		if row, err = d.readDraftAt(ctx, in); err != nil {
			return effect{}, err
		}
		return draftEffect(row, draftRow{}), d.deleteDraft(ctx, in)
	})
	return row.summary(), err
}

func (d *Desk) deleteDraft(ctx context.Context, seen DraftVersion) error {
	return d.changeDraft(ctx, seen, func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM campaign_drafts WHERE id = ?", seen.ID)
		return err
	})
}

func (d *Desk) changeDraft(ctx context.Context, seen DraftVersion, change func(*sqldb.Tx) error) error {
	return d.db.Write(ctx, func(tx *sqldb.Tx) error {
		if err := seen.check(onlyDraft(draftTable.Lock(ctx, tx, draftRow{ID: seen.ID}))); err != nil {
			return err
		}
		return change(tx)
	})
}

func (d *Desk) readDraftAt(ctx context.Context, seen DraftVersion) (draftRow, error) {
	row, err := d.readDraft(ctx, seen.ID)
	return row, seen.check(row, err)
}

func (seen DraftVersion) check(row draftRow, err error) error {
	if err != nil || row.Version == seen.Version {
		return err
	}
	return refuse(codeStale, "%s saved version %d of this draft at %s; read it, and make your change again",
		row.SavedBy, row.Version, row.summary().SavedAt.Format(time.RFC3339))
}

package desk

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

const (
	codeUploadState = "wrong_state"
	codeUploadsFull = "too_many_uploads"
)

// NewUpload is a file and what it is for.
type NewUpload struct {
	Kind string `query:"kind" doc:"pois, districts or codes."`
	Name string `query:"name" doc:"The file's, to tell it by."`
	UploadSettings
	File io.Reader `body:"file" json:"-"`
}

// AddUpload saves a file, and starts to check it in the background. Nothing
// changes, and so nothing is recorded, before it is confirmed.
func (d *Desk) AddUpload(ctx context.Context, actor Actor, in NewUpload) (Upload, error) {
	if err := actor.require(operate); err != nil {
		return Upload{}, err
	}
	if err := d.checkUploadSettings(ctx, actor, in.Kind, in.UploadSettings); err != nil {
		return Upload{}, err
	}
	return d.uploads.hold(ctx, d, in.File, Upload{
		ID: d.entryID(d.now()), Kind: in.Kind, Name: strings.ToValidUTF8(fmt.Sprintf("%.200s", in.Name), ""), By: actor.Name,
		CreatedAt: d.now().UTC(), Settings: in.UploadSettings, Stage: stageChecking, Turn: 1,
	}, actor)
}

func (d *Desk) checkUploadSettings(ctx context.Context, actor Actor, kind string, s UploadSettings) error {
	if err := s.check(kind); err != nil || kind != kindCodes {
		return err
	}
	list, err := d.CodePrizes(ctx, actor)
	for _, prize := range list.Prizes {
		if prize.Campaign == s.Campaign && prize.Prize == s.Prize {
			return nil
		}
	}
	return cmp.Or(err, invalid("prize", "must be a coupon of a published campaign that takes a partner's codes"))
}

// UploadList is a page of uploads, newest first.
type UploadList struct {
	Uploads    []Upload `json:"uploads"`
	NextCursor *string  `json:"next_cursor"`
}

// Uploads lists the uploads of the last week, newest first.
func (d *Desk) Uploads(ctx context.Context, actor Actor, page Page) (UploadList, error) {
	if err := actor.require(operate); err != nil {
		return UploadList{}, err
	}
	uploads, next, err := readPage(page, func(u Upload) string { return u.ID }, func(limit int) ([]Upload, error) {
		return d.listUploads(ctx, cmp.Or(page.Cursor, "~"), limit)
	})
	return UploadList{uploads, next}, err
}

// Upload says how far an upload is, and what has been found.
func (d *Desk) Upload(ctx context.Context, actor Actor, ref Ref) (UploadDetail, error) {
	if err := actor.require(operate); err != nil {
		return UploadDetail{}, err
	}
	state, err := d.readUpload(ctx, d.db, ref.ID, "")
	detail := UploadDetail{Upload: state.Upload}
	if err != nil || state.Busy() {
		return detail, err
	}
	var text strings.Builder
	if err := d.copyPieces(ctx, &text, state.Upload, pieceFindings); err != nil || text.Len() == 0 || state.Stage == stageCancelled || state.Stage == stageFailed {
		return detail, err
	}
	err = json.Unmarshal([]byte(text.String()), &detail.Findings)
	return detail, err
}

// uploadBadRows returns every bad row of a file of POIs, as CSV.
func (d *Desk) uploadBadRows(ctx context.Context, actor Actor, ref Ref) (Download, error) {
	detail, err := d.Upload(ctx, actor, ref)
	if err == nil && detail.Findings.BadRowCount == 0 {
		err = refuse(codeNotFound, "no bad rows are known for this upload")
	}
	return Download{Name: "bad-rows.csv", Logger: d.logger, Write: func(out io.Writer) error {
		return d.copyPieces(ctx, out, detail.Upload, pieceBadRows)
	}}, err
}

// UploadCorrection replaces all of an upload's settings.
type UploadCorrection struct {
	Ref
	Settings UploadSettings `json:"settings"`
}

// CorrectUpload checks the same file again.
func (d *Desk) CorrectUpload(ctx context.Context, actor Actor, in UploadCorrection) (Upload, error) {
	if err := actor.require(operate); err != nil {
		return Upload{}, err
	}
	state, err := d.readUpload(ctx, d.db, in.ID, "")
	if err != nil {
		return Upload{}, err
	}
	if err := d.checkUploadSettings(ctx, actor, state.Kind, in.Settings); err != nil {
		return Upload{}, err
	}
	return d.steerUpload(ctx, in.ID, func(s *uploadState) error {
		if s.Stage != stageChecking && s.Stage != stageReady && s.Stage != stageRefused {
			return refuse(codeUploadState, "this upload can no longer be changed")
		}
		s.Settings = in.Settings
		s.begin(stageChecking, actor)
		return nil
	})
}

// UploadConfirmation accepts what a check has shown.
type UploadConfirmation struct {
	Ref
	Turn int64 `json:"turn" doc:"As it was read, so that nobody confirms settings that they have not seen."`
}

// ConfirmUpload starts the import, which is recorded in the actor's name.
func (d *Desk) ConfirmUpload(ctx context.Context, actor Actor, in UploadConfirmation) (Upload, error) {
	if err := actor.require(operate); err != nil {
		return Upload{}, err
	}
	return d.steerUpload(ctx, in.ID, func(s *uploadState) error {
		if s.Stage != stageReady || s.Turn != in.Turn {
			return refuse(codeUploadState, "this upload is not ready, or has changed since you saw it; look at it again")
		}
		s.begin(stageImporting, actor)
		return nil
	})
}

// CancelUpload discards a file. An import that is under way may still get done first.
func (d *Desk) CancelUpload(ctx context.Context, actor Actor, ref Ref) (Upload, error) {
	if err := actor.require(operate); err != nil {
		return Upload{}, err
	}
	return d.steerUpload(ctx, ref.ID, func(s *uploadState) error {
		if s.Stage == stageImporting || s.Stage == stageCancelling {
			s.Stage = stageCancelling
		} else if !s.Ended() {
			s.Stage, s.Problem = stageCancelled, ""
		}
		return nil
	})
}

// steerUpload spares a holder on this node the wait for its next look.
func (d *Desk) steerUpload(ctx context.Context, id string, change func(*uploadState) error) (Upload, error) {
	state, err := d.changeUpload(ctx, id, change)
	d.uploads.nudge(id)
	return state.Upload, err
}

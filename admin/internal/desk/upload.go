package desk

import (
	"time"

	"github.com/redrain/redrain/admin/internal/outline"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// MaxUploadBytes is the size of the largest file that may be uploaded.
const MaxUploadBytes = 2 << 30

// The kinds of upload.
const (
	kindPOIs      = "pois"
	kindDistricts = "districts"
	kindCodes     = "codes"
)

// The stages of an upload. It stays in the last three.
const (
	stageChecking   = "checking"
	stageRefused    = "refused"
	stageReady      = "ready"
	stageImporting  = "importing"
	stageCancelling = "cancelling"
	stageDone       = "done"
	stageCancelled  = "cancelled"
	stageFailed     = "failed"
)

// Upload is a file on its way in: it is checked, perhaps corrected, and imported once confirmed.
type Upload struct {
	ID        string         `json:"id"`
	Kind      string         `json:"kind" doc:"pois, districts or codes."`
	Name      string         `json:"name"`
	Bytes     int64          `json:"bytes"`
	By        string         `json:"by"`
	CreatedAt time.Time      `json:"created_at"`
	Settings  UploadSettings `json:"settings"`
	Stage     string         `json:"stage" doc:"checking, then ready or refused; importing or cancelling; at last done, cancelled or failed."`
	Turn      int64          `json:"turn" doc:"Counts checks and imports. Confirming names the one that was seen."`
	Progress  UploadProgress `json:"progress"`
	Problem   string         `json:"problem,omitempty" doc:"Why it was refused, or has failed."`
}

// Busy reports whether the stage will change by itself.
func (u Upload) Busy() bool {
	return u.Stage == stageChecking || u.Stage == stageImporting || u.Stage == stageCancelling
}

// Ended reports whether the file is gone, so that nothing more can be done with it.
func (u Upload) Ended() bool {
	return u.Stage == stageDone || u.Stage == stageCancelled || u.Stage == stageFailed
}

// UploadProgress says how far a check or an import is.
type UploadProgress struct {
	Started bool  `json:"started" doc:"False while it waits for others."`
	Percent int64 `json:"percent"`
	Rows    int64 `json:"rows" doc:"Of POIs, read so far."`
}

// UploadFindings are what the last check or the import found. Each kind has its own report.
type UploadFindings struct {
	POIs      *poi.ImportReport   `json:"pois,omitempty"`
	Districts *poi.DistrictReport `json:"districts,omitempty"`
	Codes     *lottery.CodeReport `json:"codes,omitempty"`

	Preview     *poi.Preview       `json:"preview,omitempty" doc:"Of POIs, also when they are refused."`
	Columns     map[string]string  `json:"columns,omitempty"`
	BadRowCount int64              `json:"bad_row_count"`
	Outlines    []outline.District `json:"outlines,omitempty" doc:"Of the districts in the file."`
	Bounds      *poi.Bounds        `json:"bounds,omitempty" doc:"Of all that could be read."`
}

// UploadDetail is an upload with its findings, which are empty while it is busy.
type UploadDetail struct {
	Upload
	Findings UploadFindings `json:"findings"`
}

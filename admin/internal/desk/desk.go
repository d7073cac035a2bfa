package desk

import (
	"cmp"
	"context"
	"embed"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Options are the stores that a Desk works on.
type Options struct {
	// DB is the configuration database. It gets the tokens and the audit log.
	DB        *sqldb.DB
	Campaigns *config.Store
	Places    *poi.Store
	Ledger    *lottery.Ledger
	Now       func() time.Time
	// ScratchDir holds uploaded files. It is the system's temporary folder if empty.
	ScratchDir string
	// Logger hears of audit entries that could not be completed. It may be nil.
	Logger *slog.Logger
}

// Desk is the one place through which operators act. It is safe for concurrent use.
type Desk struct {
	db        *sqldb.DB
	places    *poi.Store
	ledger    *lottery.Ledger
	publisher *Publisher
	now       func() time.Time
	logger    *slog.Logger

	lastEntryMicros atomic.Int64
	// decimals holds those of each currency met so far.
	decimals sync.Map
	outlines outlineCache
	uploads  *uploadShelf
	// guessing bounds the passwords that wait to be checked.
	guessing *limit.Gate
	// strangers bounds the queries of those who are not yet known.
	strangers *limit.Gate
}

// Schema describes the desk's own tables, for backups.
func Schema() sqldb.Schema {
	return sqldb.Schema{Owner: "admin", Files: migrations, Transient: []string{"admin_passes", "admin_guesses", "admin_uploads", "admin_upload_pieces", "admin_overload"}}
}

// Open brings the desk's own tables up to date.
func Open(ctx context.Context, o Options) (*Desk, error) {
	if err := o.DB.Migrate(ctx, Schema()); err != nil {
		return nil, err
	}
	return &Desk{
		db: o.DB, places: o.Places, ledger: o.Ledger, now: o.Now, logger: cmp.Or(o.Logger, slog.Default()),
		uploads:   newUploadShelf(o.ScratchDir),
		publisher: newPublisher(o),
		guessing:  limit.NewGate(2, 64, 5*time.Second),
		strangers: limit.NewGate(4, 1024, 0),
	}, nil
}

// Close stops the checks and imports of uploads, and discards their files. The
// stores must still be open. It may be called again.
func (d *Desk) Close() { d.uploads.close() }

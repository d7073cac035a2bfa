package node

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/redrain/redrain/internal/sqldb"
)

// What the data folder holds.
const (
	configFile  = "config.db"
	ledgerFile  = "ledger.db"
	segmentsDir = "segments"
)

// Exists reports whether the stores were ever opened, and creates nothing.
func Exists(ctx context.Context, settings Settings) (exists bool, err error) {
	if settings.DatabaseURL == "" {
		if _, err = os.Stat(filepath.Join(settings.DataDir, ledgerFile)); errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
		return err == nil, err
	}
	db, err := sqldb.OpenMySQL(settings.DatabaseURL)
	if err != nil {
		return false, err
	}
	exists, err = db.Has(ctx, "ledger_migrations")
	return exists, errors.Join(err, db.Close())
}

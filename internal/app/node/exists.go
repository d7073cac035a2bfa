package node

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/redrain/redrain/internal/sqldb"
)

// The SQLite files within the data folder.
const (
	configFile = "config.db"
	ledgerFile = "ledger.db"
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
	err = db.GetContext(ctx, &exists,
		"SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'ledger_migrations'")
	return exists, errors.Join(err, db.Close())
}

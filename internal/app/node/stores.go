package node

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// Stores are the open databases.
type Stores struct {
	Campaigns *config.Store
	Places    *poi.Store
	Ledger    *lottery.Ledger
	Desk      *admin.Desk
	Tokens    *token.Keyring
	AppSecret string
	// WeChat is nil without its settings.
	WeChat *lottery.WeChat

	configDB, ledgerDB *sqldb.DB
}

// OpenStores connects to the databases and brings their tables up to date.
func OpenStores(ctx context.Context, settings Settings) (*Stores, error) {
	s := &Stores{}
	if err := s.connectAndCheck(ctx, settings); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := s.open(ctx, settings); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// connectAndCheck looks at all tables before any is migrated, so that a store that is refused stays as it is.
func (s *Stores) connectAndCheck(ctx context.Context, settings Settings) error {
	if err := s.connect(ctx, settings); err != nil {
		return err
	}
	return s.databases(settings).Check(ctx)
}

// connect gives the ledger a file, or a pool of connections, of its own, so
// that an import never stalls a draw.
func (s *Stores) connect(ctx context.Context, settings Settings) (err error) {
	open := func(file string) (*sqldb.DB, error) {
		if settings.DatabaseURL != "" {
			return sqldb.OpenMySQL(settings.DatabaseURL)
		}
		return sqldb.OpenSQLite(ctx, filepath.Join(settings.DataDir, file))
	}
	if s.configDB, err = open(configFile); err != nil {
		return err
	}
	s.ledgerDB, err = open(ledgerFile)
	return err
}

func (s *Stores) open(ctx context.Context, settings Settings) (err error) {
	if s.Campaigns, err = config.OpenStore(ctx, s.configDB); err != nil {
		return err
	}
	if s.Places, err = poi.OpenStore(ctx, s.configDB); err != nil {
		return err
	}
	if s.Ledger, err = lottery.Open(ctx, s.ledgerDB, lottery.Options{RedisURL: settings.Cluster.RedisURL, MaxWait: settings.Limits.MaxWait, Now: settings.Now}); err != nil {
		return err
	}
	if s.AppSecret = settings.AppSecret; s.AppSecret == "" {
		if s.AppSecret, err = s.Campaigns.Secret(ctx, "app"); err != nil {
			return err
		}
	}
	if settings.WeChat != nil {
		if s.WeChat, err = lottery.NewWeChat(s.Ledger, *settings.WeChat, settings.Logger); err != nil {
			return err
		}
	}
	s.Tokens = token.NewKeyring(s.AppSecret, settings.PreviousAppSecret, settings.Now).WithAudience(settings.TokenAudience)
	s.Desk, err = admin.Open(ctx, admin.Options{
		DB: s.configDB, Campaigns: s.Campaigns, Places: s.Places, Ledger: s.Ledger, Now: settings.Now, Logger: settings.Logger,
		ScratchDir: filepath.Join(settings.DataDir, "uploads"),
	})
	return err
}

func (s *Stores) warnOfDoubts(ctx context.Context, logger *slog.Logger) {
	doubts, _ := s.ledgerDB.Doubts(ctx) // an engine without these settings has its own
	for _, doubt := range doubts {
		logger.Warn("a power cut at the database could lose wins that players were told of", "because", doubt)
	}
}

// Close stops uploads, finishes the draws that are being committed, and disconnects.
func (s *Stores) Close() (err error) {
	if s.Desk != nil {
		s.Desk.Close()
	}
	if s.Ledger != nil {
		s.Ledger.Close()
	}
	for _, db := range []*sqldb.DB{s.configDB, s.ledgerDB} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return err
}

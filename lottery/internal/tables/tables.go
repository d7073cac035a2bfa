// Package tables holds the SQL ledger's schema and a Go type for each kind of
// row. The types say what the rows mean: a released migration never changes, so its comments may be of an earlier format.
package tables

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/sqldb"
)

//go:embed migrations
var migrations embed.FS

// The tables. Where a name differs from the stored one, the stored one is released and must stay.
var (
	States      = sqldb.NewTable[State]("ledger_state")
	ConfigLocks = sqldb.NewTable[ConfigStripe]("config_locks")
	PayoutLocks = sqldb.NewTable[LockStripe]("payout_gates")

	Publications  = sqldb.NewTable[Publication]("publications")
	Pauses        = sqldb.NewTable[Pause]("pauses")
	Archivings    = sqldb.NewTable[Archiving]("archivings")
	Pools         = sqldb.NewTable[Pool]("pools")
	PrizeCounters = sqldb.NewTable[PrizeCounter]("supplies")
	Codes         = sqldb.NewTable[Code]("codes")
	PointSettings = sqldb.NewTable[PointSetting]("point_settings")
	CodeSecrets   = sqldb.NewTable[CodeSecret]("code_secrets")
	Prunings      = sqldb.NewTable[Pruning]("prunings")

	Players    = sqldb.NewTable[Player]("players").ViewOf("player_rows", "(?, 'p', '', 0, '', '', ?, ?, ?, ?, ?, NULL)")
	Draws      = sqldb.NewTable[Draw]("draws").ViewOf("player_rows", "(?, 'd', ?, 0, '', '', ?, ?, ?, ?, ?, ?)")
	Tries      = sqldb.NewTable[Try]("tries").ViewOf("player_rows", "(?, 't', ?, ?, ?, ?, ?, NULL, NULL, NULL, NULL, NULL)")
	WinCounts  = sqldb.NewTable[WinCount]("standings").ViewOf("player_rows", "(?, 's', ?, 0, ?, '', ?, ?, ?, ?, NULL, NULL)")
	SpentItems = sqldb.NewTable[SpentItem]("spent_items")
	Spends     = sqldb.NewTable[Spend]("spends")

	Awards    = sqldb.NewTable[Award]("awards")
	Coupons   = sqldb.NewTable[Coupon]("coupons")
	Events    = sqldb.NewTable[Event]("events")
	Holds     = sqldb.NewTable[Hold]("holds")
	Endpoints = sqldb.NewTable[Endpoint]("endpoints")

	Bills           = sqldb.NewTable[Bill]("bills")
	Reconciliations = sqldb.NewTable[Reconciliation]("doubts")
	WeChatLimits    = sqldb.NewTable[WeChatLimit]("wechat_limits")
)

// ErrDamaged marks a row that is missing or makes no sense, though the database gave no error.
var ErrDamaged = errors.New("the ledger is damaged, so run `redrain verify`")

// Schema describes the tables.
func Schema() sqldb.Schema {
	return sqldb.Schema{Owner: "ledger", Files: migrations, Transient: []string{"gates", "config_locks", "payout_gates", "seats", "peers", "members"}}
}

// State is the ledger's one row about itself.
type State struct {
	ID   int    `db:"id,key"`
	Name string `db:"name"`
	// Redis is the identity of the one that nodes use, or empty.
	Redis string `db:"redis"`
	Epoch int64  `db:"epoch"`
}

// Open migrates the tables, adds the rows that must always exist, and returns the state.
func Open(ctx context.Context, db *sqldb.DB) (State, error) {
	if err := db.Migrate(ctx, Schema()); err != nil {
		return State{}, err
	}
	if err := seed(ctx, db, ConfigLocks, FirstBatchStripe+BatchStripes, func(i int) ConfigStripe { return ConfigStripe{Stripe: i, Version: 1} }); err != nil {
		return State{}, err
	}
	if err := seed(ctx, db, PayoutLocks, LockStripes, func(i int) LockStripe { return LockStripe{i, 1} }); err != nil {
		return State{}, err
	}
	first := State{Name: rand.Text()[:10], Epoch: time.Now().UnixMilli()}
	if err := seed(ctx, db, States, 1, func(int) State { return first }); err != nil {
		return State{}, err
	}
	return ReadState(ctx, db)
}

// seed fills a table at first use.
func seed[Row any](ctx context.Context, db *sqldb.DB, table *sqldb.Table[Row], count int, row func(int) Row) error {
	return db.Write(ctx, func(tx *sqldb.Tx) error {
		if found, err := table.Find(ctx, tx, row(0)); err != nil || len(found) > 0 {
			return err
		}
		rows := make([]Row, count)
		for i := range rows {
			rows[i] = row(i)
		}
		return table.Insert(ctx, tx, rows...)
	})
}

// ReadState returns the state.
func ReadState(ctx context.Context, q sqlx.QueryerContext) (State, error) {
	return Get[State](ctx, q, States.Select())
}

// LockState returns the state, and locks it until tx ends.
func LockState(ctx context.Context, tx *sqldb.Tx) (State, error) {
	state, found, err := First(States.Lock(ctx, tx, State{}))
	if !found {
		return state, errors.Join(errors.New("cannot read the ledger's state"), err)
	}
	return state, tx.Touch(ctx, "ledger_state", "epoch", "id = ?", state.ID)
}

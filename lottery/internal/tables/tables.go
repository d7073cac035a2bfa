// Package tables holds the SQL ledger's schema and a Go type for each kind of
// row. The migrations say what the rows mean.
package tables

import (
	"embed"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// Migrations builds the tables.
//
//go:embed migrations
var Migrations embed.FS

// The tables.
var (
	Gates        = sqldb.NewTable[Gate]("gates")
	PayoutGates  = sqldb.NewTable[Gate]("payout_gates")
	Publications = sqldb.NewTable[Publication]("publications")
	Pauses       = sqldb.NewTable[Pause]("pauses")
	Pools        = sqldb.NewTable[Pool]("pools")
	Supplies     = sqldb.NewTable[Supply]("supplies")
	Players      = sqldb.NewTable[Player]("players")
	Draws        = sqldb.NewTable[Draw]("draws")
	Tries        = sqldb.NewTable[Try]("tries")
	Standings    = sqldb.NewTable[Standing]("standings")
	Awards       = sqldb.NewTable[Award]("awards")
	Codes        = sqldb.NewTable[Code]("codes")
	Coupons      = sqldb.NewTable[Coupon]("coupons")
	Events       = sqldb.NewTable[Event]("events")
	Holds        = sqldb.NewTable[Hold]("holds")
)

// Gate keeps draws, or payouts, apart from an operator's changes.
type Gate struct {
	Gate    int   `db:"gate,key"`
	Version int64 `db:"version"`
}

// Publication puts a revision in force.
type Publication struct {
	Campaign    string       `db:"campaign,key"`
	Revision    int64        `db:"revision,key"`
	PublishedAt rules.Millis `db:"published_at"`
	Terms       []byte       `db:"terms"`
}

// Pause stops a task, or with an empty Task a campaign.
type Pause struct {
	Campaign string       `db:"campaign,key"`
	Task     string       `db:"task,key"`
	PausedAt rules.Millis `db:"paused_at"`
}

// PoolKey names a Pool.
type PoolKey struct {
	Campaign string `db:"campaign,key"`
	config.Pool
}

// Pool counts what one pool has issued.
type Pool struct {
	PoolKey
	Kind        config.Kind `db:"kind"`
	Currency    string      `db:"currency"`
	Ceiling     int64       `db:"stock"`
	BudgetMinor int64       `db:"budget"`
	rules.Stock
	IssuedAt rules.Millis `db:"issued_at"`
}

// SupplyKey names a Supply.
type SupplyKey struct {
	Campaign string `db:"campaign,key"`
	Prize    string `db:"prize,key"`
}

// Supply is what all pools of a prize share.
type Supply struct {
	SupplyKey
	rules.Supply
}

// Code is one of a partner's codes.
type Code struct {
	SupplyKey
	Position int64  `db:"position,key"`
	Code     string `db:"code"`
}

// Coupon leads from a code to the one award that holds it.
type Coupon struct {
	Code  string `db:"code,key"`
	Award string `db:"award"`
}

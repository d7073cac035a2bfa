package tables

import (
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// The tables through which nodes work together.
var (
	Peers  = sqldb.NewTable[Peer]("peers")
	States = sqldb.NewTable[State]("ledger_state")
	Seats  = sqldb.NewTable[Seat]("seats")
)

// State is the ledger's one row about itself.
type State struct {
	ID   int    `db:"id,key"`
	Name string `db:"name"`
	// Redis is the identity of the one that nodes use, or empty.
	Redis string `db:"redis"`
	Epoch int64  `db:"epoch"`
}

// Seat stands for a group of players.
type Seat struct {
	Seat int `db:"seat,key"`
}

// Peer is a server that draws from the ledger.
type Peer struct {
	Name   string       `db:"name,key"`
	URL    string       `db:"url"`
	SeenAt rules.Millis `db:"seen_at"`
}

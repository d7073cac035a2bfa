package tables

import "github.com/redrain/redrain/internal/sqldb"

// The tables through which nodes share a Redis.
var (
	States = sqldb.NewTable[State]("ledger_state")
	Seats  = sqldb.NewTable[Seat]("seats")
)

// State is the ledger's one row about itself.
type State struct {
	ID   int    `db:"id,key"`
	Name string `db:"name"`
	// Redis is the identity of the one that nodes use, or empty.
	Redis string `db:"redis"`
}

// Seat stands for a group of players.
type Seat struct {
	Seat int `db:"seat,key"`
}

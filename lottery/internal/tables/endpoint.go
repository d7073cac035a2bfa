package tables

import (
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// Endpoints is the table of webhook endpoints.
var Endpoints = sqldb.NewTable[Endpoint]("endpoints")

// Endpoint says which node sends to a webhook endpoint, and whether it is off.
type Endpoint struct {
	Name        string       `db:"name,key"`
	Node        string       `db:"node"`
	LeasedUntil rules.Millis `db:"leased_until"`
	OffAt       rules.Millis `db:"off_at"`
}

package tables

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// The tables of work that is left after a restore, or done by pruning.
var (
	Doubts   = sqldb.NewTable[Doubt]("doubts")
	Prunings = sqldb.NewTable[Pruning]("prunings")
)

// Doubt says that WeChat may hold bills of an award that a restore has lost, or may have paid one and forgotten it.
// While it stands, the award gets no new bill, and neither expires nor takes instructions.
type Doubt struct {
	Award     string       `db:"award,key"`
	LostFrom  rules.Millis `db:"lost_from"`
	LostUntil rules.Millis `db:"lost_until"`
	DueAt     rules.Millis `db:"due_at"`
	// Problem is why the last try to end it failed.
	Problem string `db:"problem"`
}

// InDoubt reports whether an award has a Doubt.
func InDoubt(ctx context.Context, tx *sqldb.Tx, award string) (bool, error) {
	found, err := Doubts.Find(ctx, tx, Doubt{Award: award})
	return len(found) > 0, err
}

// Pruning says that a campaign has no misses left, for as long as Revision is in force.
type Pruning struct {
	Campaign string `db:"campaign,key"`
	Revision int64  `db:"revision"`
}

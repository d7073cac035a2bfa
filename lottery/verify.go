package lottery

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/audit"
)

type (
	// Fault is one broken promise in a ledger.
	Fault = audit.Fault
	// Audit counts what Verify has looked at and found.
	Audit = audit.Summary
)

// Verify recounts the whole ledger from one snapshot, and hands each fault to
// report. It blocks no draw, and its memory does not grow with the ledger.
func (l *Ledger) Verify(ctx context.Context, report func(Fault)) (summary Audit, err error) {
	err = l.db.Read(ctx, func(tx *sqldb.Tx) error {
		summary, err = audit.Run(ctx, tx, report)
		return err
	})
	return summary, err
}

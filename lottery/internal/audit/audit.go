// Package audit proves a ledger from its own rows. It trusts no counter: each
// is checked against the awards and draws behind it, and each award against the
// revision that granted it. The database sorts and groups, and rows stream by.
package audit

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Fault is one broken promise in a ledger.
type Fault struct {
	// Check names the kind of fault, such as "counter" or "quota".
	Check  string `json:"check"`
	Detail string `json:"detail"`
}

// Summary counts what was looked at and found.
type Summary struct {
	Pools  int64 `json:"pools"`
	Awards int64 `json:"awards"`
	Faults int64 `json:"faults"`
}

type auditor struct {
	tx     *sqldb.Tx
	report func(Fault)
	Summary

	revisions map[revisionID]*config.Revision
	current   map[string]*config.Revision
	// mostTries is the highest that any revision allowed, since an edit may lower it.
	mostTries map[taskID]int64
}

type revisionID struct {
	campaign string
	number   int64
}

type taskID struct{ campaign, task string }

// Run makes every check within tx, which must be a snapshot.
func Run(ctx context.Context, tx *sqldb.Tx, report func(Fault)) (Summary, error) {
	a := &auditor{
		tx: tx, report: report,
		revisions: map[revisionID]*config.Revision{}, current: map[string]*config.Revision{}, mostTries: map[taskID]int64{},
	}
	for _, check := range []func(context.Context) error{
		a.readTerms, a.checkCounters, a.checkCeilings, a.checkKeys, a.checkTries, a.checkPlayers,
		a.checkCoupons, a.checkPrizeCounters, a.checkOrders, a.checkBills, a.checkBooks,
	} {
		if err := check(ctx); err != nil {
			return a.Summary, err
		}
	}
	return a.Summary, nil
}

func (a *auditor) fault(check, format string, args ...any) {
	a.Faults++
	a.report(Fault{check, fmt.Sprintf(format, args...)})
}

func (a *auditor) readTerms(ctx context.Context) error {
	return each(ctx, a.tx, tables.Publications.Select()+" ORDER BY campaign, revision", func(row tables.Publication) {
		revision, err := config.DecodeRevision(row.Terms)
		if err != nil {
			a.fault("terms", "revision %d of campaign %q cannot be read: %v", row.Revision, row.Campaign, err)
			return
		}
		a.revisions[revisionID{row.Campaign, row.Revision}], a.current[row.Campaign] = revision, revision
		for _, task := range revision.Campaign.Tasks {
			id := taskID{row.Campaign, task.ID}
			a.mostTries[id] = max(a.mostTries[id], task.Tries)
		}
	})
}

// each takes the query first, which reads better where it is long.
func each[Row any](ctx context.Context, tx *sqldb.Tx, query string, visit func(Row), args ...any) error {
	return tables.Each(ctx, tx, visit, query, args...)
}

package orders

import (
	"context"
	"slices"
	"strings"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// The index awards_by_shelf holds the orders of each kind and status by campaign
// and id. This file reads those of many campaigns, without a statement for each.

// UseStatusIndex follows the table awards in a query, and keeps MySQL from reading all of a status
// for each campaign. To SQLite, which needs no telling, it is a comment.
const UseStatusIndex = " /*! FORCE INDEX (awards_by_shelf) */ "

// campaignWithOrders is a campaign that has orders of a kind and status.
type campaignWithOrders struct {
	Campaign string `db:"campaign"`
	// Revision is the one in force.
	Revision int64 `db:"revision"`
	Test     bool  `db:"test"`
}

// campaignsWith lists the campaigns that have orders of a kind and status or, given an id, that one if it has. It
// looks at one order of each, and either all of a campaign's are tests or none is.
func campaignsWith(ctx context.Context, tx *sqldb.Tx, kind config.Kind, status tables.Status, only string) ([]campaignWithOrders, error) {
	where, args := "", []any{kind, status}
	if only != "" {
		where, args = "WHERE campaign = ?", append(args, strings.ToValidUTF8(only, "?"))
	}
	return tables.Select[campaignWithOrders](ctx, tx, `SELECT campaign, revision, test FROM (
		SELECT campaign, revision, (SELECT test FROM awards`+UseStatusIndex+`WHERE kind = ? AND status = ? AND campaign = published.campaign LIMIT 1) AS test
		FROM (SELECT campaign, MAX(revision) AS revision FROM publications `+where+` GROUP BY campaign) AS published
	) AS probed WHERE test IS NOT NULL`, args...)
}

// Part begins each row that [SumOldest] returns: some of one campaign's orders.
type Part struct {
	Campaign string `db:"campaign"`
	Orders   int64  `db:"orders"`
}

func (p Part) part() Part { return p }

// SumOldest runs a query that sums orders of one kind and status, for up to the oldest most of each campaign, and returns
// its rows by campaign. The query ends its condition with %s, after all its arguments. Each statement reads at
// most that many orders in all, so small campaigns share one, and a large one gets its own.
func SumOldest[Row interface{ part() Part }](ctx context.Context, tx *sqldb.Tx, campaigns []string, most int64, query string, args ...any) (all []Row, _ error) {
	for campaigns = slices.Sorted(slices.Values(campaigns)); len(campaigns) > 0; {
		done := min(len(campaigns), tables.CampaignsAtOnce)
		among, names := tables.Among(campaigns[:done])
		rows, err := tables.Select[Row](ctx, tx, strings.Replace(query, "%s", among+" ORDER BY campaign, id LIMIT ?", 1)+" ORDER BY campaign",
			slices.Concat(args, names, []any{most})...)
		if err != nil {
			return nil, err
		}
		var read int64
		for _, row := range rows {
			read += row.part().Orders
		}
		if read == most {
			last := rows[len(rows)-1].part().Campaign
			if done = slices.Index(campaigns, last); rows[0].part().Campaign == last {
				done++
			} else { // others have taken some of its room
				rows = slices.DeleteFunc(rows, func(row Row) bool { return row.part().Campaign == last })
			}
		}
		all, campaigns = append(all, rows...), campaigns[done:]
	}
	return all, nil
}

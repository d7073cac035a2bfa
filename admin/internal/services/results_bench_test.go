package services_test

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/results"
	"github.com/redrain/redrain/admin/internal/services"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/counting"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi"
)

// BenchmarkResults has 100,000 places in 3,000 districts, and a million awards: coupons, one in five
// redeemed at a store. "count" is what runs behind the page, and the others are what the page then costs.
func BenchmarkResults(b *testing.B) {
	testrig.BenchmarkEngines(b, func(b *testing.B, newDatabase testrig.Engine) {
		all, campaign := wellVisited(b, newDatabase(b)), results.Selection{Ref: springRef}
		b.Run("count", func(b *testing.B) {
			for b.Loop() {
				if err := all.Results.ExportResults(b.Context(), ann, io.Discard, results.FileRequest{Selection: campaign}); err != nil {
					b.Fatal(err)
				}
			}
		})
		read := func(b *testing.B, query results.ResultQuery, matches int) {
			if page, err := all.Results.Results(counting.For(b.Context(), &counting.Reader{Patience: time.Hour}), ann, query); err != nil || page.Matches != matches || page.Total.Redeemed != page.Total.RedeemedHere {
				b.Fatalf("got %d rows with %+v: %v", page.Matches, page.Total, err)
			}
		}
		read(b, results.ResultQuery{Selection: campaign}, 100_000)
		for _, c := range []struct {
			name, by, text, sort string
			matches              int
		}{{"sorted", "", "", "-redeemed", 100_000}, {"by name", "", "", "name", 100_000}, {"searched", "", "store 4242", "", 11}, {"districts", "district", "", "wins", 3000}} {
			b.Run(c.name, func(b *testing.B) {
				for b.Loop() {
					read(b, results.ResultQuery{Selection: results.Selection{Ref: springRef, By: c.by, Text: c.text}, Sort: c.sort, Page: action.Page{Limit: 25}}, c.matches)
				}
			})
		}
	})
}

// wellVisited writes the rows directly, since a million draws would take minutes.
func wellVisited(b *testing.B, database testrig.Opener) *services.All {
	ctx, db := b.Context(), database()
	stores, all := open(b, db, func() time.Time { return time.Date(2027, 2, 5, 12, 0, 0, 0, time.UTC) })
	var file strings.Builder
	file.WriteString("id,name,lat,lng,district\n")
	for i := range 100_000 {
		fmt.Fprintf(&file, "s%d,Store %[1]d,22.%03d,113.%03d,d%d\n", i, i/300, i%300, i%3000)
	}
	_, importErr := stores.Places.ImportPOIs(ctx, strings.NewReader(file.String()), poi.ImportOptions{Set: "stores"})
	campaign, err := config.Parse([]byte(spring))
	if err := cmp.Or(importErr, err); err != nil {
		b.Fatal(err)
	}
	plan, err := all.Campaigns.Plan(ctx, ann, campaign)
	if err == nil {
		err = all.Campaigns.Publish(ctx, ann, plan)
	}
	for _, statement := range []string{
		"CREATE TABLE digits (d BIGINT)",
		"INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
		"CREATE TABLE thousand AS SELECT 100*a.d + 10*b.d + c.d AS n FROM digits a, digits b, digits c",
		`INSERT INTO awards (id, player, campaign, revision, round, task, poi, district, pool_round, pool_district, prize, kind, name, merchant,
			amount, currency, payout, openid, code, nth_of_prize, nth_win, status, won_at, expires_at, collect_ms, endpoint, attempt)
		SELECT CONCAT('00', 10000000 + n), CONCAT('p', 10000000 + n), 'spring', 1, 0, 'snow', CONCAT('s', n * 7919 % 100000), '', 0, '', 'latte', 'coupon', 'Latte', '',
			0, '', '', '', '', 1, 1, CASE WHEN n % 5 = 0 THEN 'redeemed' ELSE 'won' END, 0, 0, 0, '', 1
		FROM (SELECT 1000*a.n + b.n AS n FROM thousand a, thousand b) AS numbers ORDER BY n`,
		"INSERT INTO tries SELECT player, campaign, round, task, poi, 3 FROM awards",
		`INSERT INTO events (award, seq, campaign, type, status, attempt, happened_at, actor, detail, delivery, endpoint, lane, due_at, sends, last_error, store)
		SELECT id, 2, campaign, 'award.redeemed', status, 1, 0, '', '', 'delivered', '', 2, 0, 1, '', CONCAT('stores/', poi) FROM awards WHERE status = 'redeemed'`,
	} {
		if err == nil {
			_, err = db.ExecContext(ctx, statement)
		}
	}
	if err != nil {
		b.Fatal(err)
	}
	return all
}
